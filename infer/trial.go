package infer

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A Trial is what imagined casts do to one record.
type Trial struct {
	Record *records.Record
	// Failure is the record's fault or the loss of its whole pattern under the casts, or nil.
	Failure *Failure
	// Changed says that the record's trees or types differ from those without the casts.
	Changed bool
	// LosesMode says that some hardware mode had a type at every node, and no longer has.
	LosesMode bool
	// VectorConstant says that a literal, an immediate or a symbol has become a vector.
	VectorConstant bool
}

// Try solves instructions and Pats with and without some casts. It is much cheaper than a [Result.Solve]
// for each. The fragments must be all whose text the casts touch, directly or through other fragments;
// one that the casts break is yielded first.
func (r *Result) Try(casts []Cast, fragments, patterns []*records.Record) iter.Seq[Trial] {
	return func(yield func(Trial) bool) {
		s := r.solver()
		defer func() {
			s.casts = nil
			r.solvers.Put(s)
		}()
		altered, broken := r.libraryWith(s, casts, fragments)
		if broken != nil && !yield(Trial{Record: broken.Record, Failure: broken, Changed: true}) {
			return
		}
		var before, after outline
		for _, record := range patterns {
			trial := Trial{Record: record}
			s.library, s.casts = r.library, nil
			s.solveAlone(record, &before)
			s.library, s.casts = altered, casts
			if f := s.solveAlone(record, &after); f != nil {
				trial.Failure = s.snapshot().failure(f)
			}
			trial.Changed = !slices.EqualFunc(before.domains, after.domains, s.algebra.Equal) || before.survivors != after.survivors
			trial.LosesMode = before.live&^after.live != 0
			trial.VectorConstant = after.vectorConstants > before.vectorConstants
			if !yield(trial) {
				return
			}
		}
	}
}

// libraryWith types some fragments again with casts, and returns the first that those break.
func (r *Result) libraryWith(s *solver, casts []Cast, fragments []*records.Record) (altered library, broken *Failure) {
	if len(fragments) == 0 {
		return r.library, nil
	}
	var indices []int
	for _, f := range fragments {
		indices = append(indices, r.fragmentsUsedBy(f)...)
	}
	slices.Sort(indices)
	working := s.arena
	s.casts, s.arena = casts, arena{} // the new one stays with the library
	s.buildLibrary(slices.Compact(indices), func() {
		if broken == nil && !r.library.at(r.t.Symbol(s.record).Index).broken {
			broken = s.snapshot().failure(s.fault)
		}
	})
	s.arena = working
	return s.library, broken
}

// An outline is as much of a solved record as a trial compares.
type outline struct {
	domains                    []types.Domain
	live                       types.Modes
	survivors, vectorConstants int
}

// solveAlone solves a record in an empty arena, and returns its fault or the drop that loses it all.
func (s *solver) solveAlone(record *records.Record, o *outline) *fault {
	s.arena.reset()
	if s.t.Traits(record).Any(target.IsDefaultOperand) {
		s.solveDefaults(record)
	} else {
		s.solve(job{record, s.t.Traits(record).Any(target.IsInstruction)})
	}
	*o = outline{domains: o.domains[:0], live: types.AllModes, survivors: len(s.survivors)}
	if s.ok() || s.fault.kind == Ambiguous {
		for _, tree := range slices.Concat(s.source.trees, s.result.trees) {
			tree.walk(func(n *node) { o.add(s.t.Types, n) })
		}
	}
	if s.ok() && len(s.survivors) == 0 && len(s.drops) > 0 {
		return s.drops[0]
	}
	return s.fault
}

func (o *outline) add(u *types.Universe, n *node) {
	o.domains = append(o.domains, n.types...)
	for _, d := range n.types {
		if d.Modal() {
			_, live := u.Modes(d)
			o.live &= live
		}
		if d.Possible() && !d.Open() && isScalarConstant(n.kind, n.role()) && u.Info(u.Entries(d).Union().Min()).Vector {
			o.vectorConstants++
		}
	}
}

func isScalarConstant(kind NodeKind, role target.Role) bool {
	return kind == Literal || kind == Operation && (role == target.Immediate || role == target.ResultNode)
}

// IsScalarConstant reports whether the node is a literal, an immediate or a symbol. Typing lets such a
// node be a vector, but it never is one at run time.
func (n *Node) IsScalarConstant() bool {
	if n.Record == nil {
		return n.Kind == Literal
	}
	return isScalarConstant(n.Kind, n.t.Symbol(n.Record).Role)
}
