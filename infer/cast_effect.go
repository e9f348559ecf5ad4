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
		w := r.worker()
		defer r.workers.put(w)
		altered, broken := r.libraryWith(w, casts, fragments)
		if broken != nil && !yield(CastEffect{Record: broken.Record, Failure: broken, Changed: true}) {
			return
		}
		var before, after outline
		for _, record := range patterns {
			effect := CastEffect{Record: record}
			w.library, w.builder.casts = r.library, nil
			w.solveAlone(record, &before)
			w.library, w.builder.casts = altered, casts
			if f := w.solveAlone(record, &after); f != nil {
				effect.Failure = w.exporter().failure(f)
			}
			effect.Changed = !slices.EqualFunc(before.domains, after.domains, w.algebra.Equal) || before.accepted != after.accepted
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
func (r *Result) libraryWith(w *worker, casts []Cast, fragments []*records.Record) (altered library, broken *Failure) {
	if len(fragments) == 0 {
		return r.library, nil
	}
	working := w.arena
	w.builder.casts, w.arena = casts, arena{} // the new one stays with the library
	w.buildLibrary(r.fragmentsUsedBy(fragments...), func() {
		if broken == nil && !r.library.at(r.t.Symbol(w.record).Index).broken {
			broken = w.exporter().failure(w.fault)
		}
	})
	w.arena = working
	return w.library, broken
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
func (w *worker) solveAlone(record *records.Record, o *outline) *fault {
	w.arena.reset()
	if w.t.Traits(record).Any(target.IsDefaultOperand) {
		w.solveDefaults(record)
	} else {
		w.solve(job{record, w.t.Traits(record).Any(target.IsInstruction)})
	}
	*o = outline{domains: o.domains[:0], live: types.AllModes, accepted: len(w.validator.accepted)}
	if w.ok() || w.fault.Kind == Ambiguous {
		for _, tree := range slices.Concat(w.source.trees, w.result.trees) {
			tree.walk(func(n *node) { o.add(w.t.Types, n) })
		}
	}
	if w.ok() || w.fault.Kind == Ambiguous || w.fault.Kind == Contradiction {
		for _, tree := range w.source.trees {
			tree.walk(func(n *node) { w.countInSource(o, n) })
		}
	}
	return w.verdict()
}

func (w *worker) countInSource(o *outline, n *node) {
	if n.kind == Intrinsic && w.exporter().export(n).Misfit() != "" {
		o.misfits++
	} else if n.isBitconvert() && !w.keepsType(n) {
		o.bitconverts++
	}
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
