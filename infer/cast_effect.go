package infer

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A CastEffect is what imagined casts do to one record.
type CastEffect struct {
	Record *records.Record
	// Failure is the record's fault or the loss of its whole pattern under the casts, or nil.
	Failure *Failure
	// Changed says that the record's trees or types differ from those without the casts.
	Changed bool
	// LosesMode says that some hardware mode had a type at every node, and no longer has.
	LosesMode bool
	// VectorConstant says that a literal, an immediate or a symbol has become a vector.
	VectorConstant bool
	// BreaksIntrinsic says that the types of an intrinsic no longer satisfy its declaration.
	BreaksIntrinsic bool
	// IdlesBitconvert says that a bitconvert of the source has got the same type on both sides.
	IdlesBitconvert bool
}

// TryCasts solves instructions and Pats with and without some casts. It is much cheaper than a [Result.Solve]
// for each. The fragments must be all whose text the casts touch, directly or through other fragments;
// one that the casts break is yielded first.
func (r *Result) TryCasts(casts []Cast, fragments, patterns []*records.Record) iter.Seq[CastEffect] {
	return func(yield func(CastEffect) bool) {
		s := r.solver()
		defer func() {
			s.casts = nil
			r.solvers.Put(s)
		}()
		altered, broken := r.libraryWith(s, casts, fragments)
		if broken != nil && !yield(CastEffect{Record: broken.Record, Failure: broken, Changed: true}) {
			return
		}
		var before, after outline
		for _, record := range patterns {
			effect := CastEffect{Record: record}
			s.library, s.casts = r.library, nil
			s.solveAlone(record, &before)
			s.library, s.casts = altered, casts
			if f := s.solveAlone(record, &after); f != nil {
				effect.Failure = s.snapshot().failure(f)
			}
			effect.Changed = !slices.EqualFunc(before.domains, after.domains, s.algebra.Equal) || before.accepted != after.accepted
			effect.LosesMode = before.live&^after.live != 0
			effect.VectorConstant = after.vectorConstants > before.vectorConstants
			effect.BreaksIntrinsic, effect.IdlesBitconvert = after.misfits > before.misfits, after.bitconverts < before.bitconverts
			if !yield(effect) {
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

// An outline is as much of a solved record as TryCasts compares.
type outline struct {
	domains                   []types.Domain
	live                      types.Modes
	accepted, vectorConstants int
	// Of the sources: the intrinsics that break their declarations, and the bitconverts that may change a type.
	misfits, bitconverts int
}

// solveAlone solves a record in an empty arena, and returns its fault or the drop that loses it all.
func (s *solver) solveAlone(record *records.Record, o *outline) *fault {
	s.arena.reset()
	if s.t.Traits(record).Any(target.IsDefaultOperand) {
		s.solveDefaults(record)
	} else {
		s.solve(job{record, s.t.Traits(record).Any(target.IsInstruction)})
	}
	*o = outline{domains: o.domains[:0], live: types.AllModes, accepted: len(s.accepted)}
	if s.ok() || s.fault.kind == Ambiguous {
		for _, tree := range slices.Concat(s.source.trees, s.result.trees) {
			tree.walk(func(n *node) { o.add(s.t.Types, n) })
		}
	}
	if s.ok() || s.fault.kind == Ambiguous || s.fault.kind == Contradiction {
		for _, tree := range s.source.trees {
			tree.walk(func(n *node) { s.countInSource(o, n) })
		}
	}
	if s.ok() && len(s.accepted) == 0 && len(s.drops) > 0 {
		return s.drops[0]
	}
	return s.fault
}

func (s *solver) countInSource(o *outline, n *node) {
	switch {
	case n.kind == Intrinsic:
		if s.snapshot().export(n).Misfit() != "" {
			o.misfits++
		}
	case n.role() == target.BitConvert && len(n.types) > 0 && len(n.operands) > 0 && len(n.operands[0].types) > 0:
		if !n.types[0].Concrete() || !s.algebra.Equal(n.types[0], n.operands[0].types[0]) {
			o.bitconverts++
		}
	}
}

// Misfit says how the types of an intrinsic break its declaration, which typing does not hold it to.
// It returns "" if they do not, and for any other node.
func (n *Node) Misfit() string {
	if n.Kind != Intrinsic {
		return ""
	}
	return n.t.Declaration(n.Record).Misfit(n.Signature())
}

// Signature returns the domains of a node's results, and then one for each operand.
func (n *Node) Signature() []types.Domain {
	domains := slices.Clone(n.Domains)
	for _, operand := range n.Operands {
		d := types.Unknown
		if len(operand.Domains) > 0 {
			d = operand.Domains[0]
		}
		domains = append(domains, d)
	}
	return domains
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
