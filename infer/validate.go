package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A validator decides which alternatives of a typed source become patterns, and checks those that do.
type validator struct {
	*workspace
	accepted []acceptedSource
	drops    []*fault

	second  solver // for the second inference
	scratch side
	// These go by the numbers of the source's names.
	uses    []nameUse
	matched []bool
}

// An acceptedSource is a source alternative that becomes a pattern in some modes.
type acceptedSource struct {
	alternative   int
	modes, listed types.Modes
	effects       target.Properties
}

// validate fills in accepted and drops for a pattern whose source has the given number of names.
func (v *validator) validate(sources []*node, result *node, names int) {
	if !v.ok() {
		return
	}
	v.uses, v.matched = slices.Grow(v.uses[:0], names)[:names], slices.Grow(v.matched[:0], names)[:names]
	if len(sources) == 0 {
		v.drop(NoAlternative, nil, wholeRecord)
	}
	emitted := summary{live: types.AllModes}
	v.summarize(result, &emitted)
	if emitted.impossible != nil {
		v.dropImpossible(emitted.impossible, wholeRecord)
		return
	}
	for i, source := range sources {
		both := summary{listed: emitted.listed, live: emitted.live}
		v.summarize(source, &both)
		if both.impossible != nil {
			v.dropImpossible(both.impossible, i)
			continue
		}
		if both.misplaced != nil {
			v.drop(NeverMatches, both.misplaced, i)
			continue
		}
		if source.is(target.IsComplex) && !source.sym.Selectable {
			v.fail(Malformed, source, "the ComplexPattern %s is the root of a source, so it must list its RootNodes", source.label()).declaredBy(source.sym.Record)
		}
		v.checkNames(source, result)
		v.requireModes(both.listed, source, result)
		if modes := both.listed & both.live; modes != 0 || both.listed == 0 {
			v.accepted = append(v.accepted, acceptedSource{i, max(modes, 1), both.listed, both.effects})
			v.checkMatchable(source, max(modes, 1))
		} else {
			v.drop(NoMode, source, i)
			if !v.t.Release.SplitsModes {
				v.checkMatchable(source, 0)
				v.checkEmittable(result)
			}
		}
	}
	if len(v.accepted) > 0 {
		v.checkEmittable(result)
		v.checkPredicates()
	}
}

const wholeRecord = -1

func (v *validator) drop(kind FailureKind, at *node, alternative int) {
	v.drops = append(v.drops, &fault{Failure: Failure{Kind: kind, Alternative: alternative}, node: at})
}

func (v *validator) dropImpossible(n *node, alternative int) {
	if slices.Contains(n.types, types.Unknown) {
		v.drop(Untyped, n, alternative)
	} else {
		v.drop(DeadType, n, alternative)
	}
}

// A summary is what one pass over a typed tree finds.
type summary struct {
	listed, live types.Modes
	effects      target.Properties
	impossible   *node // the first node without a type
	misplaced    *node // a constant on the wrong side of a commutative node
}

func (v *validator) summarize(n *node, sum *summary) {
	for _, operand := range n.operands {
		v.summarize(operand, sum)
	}
	for _, d := range n.types {
		if d.Modal() {
			listed, live := v.t.Types.Modes(d)
			sum.listed, sum.live = sum.listed|listed, sum.live&live
		} else {
			sum.listed |= 1 << types.DefaultMode
		}
		if !d.Possible() && sum.impossible == nil {
			sum.impossible = n
		}
	}
	if n.kind != Operation && n.kind != Intrinsic && n.kind != Leaf {
		return
	}
	if n.kind == Intrinsic { // its number is an operand, of the type iPTR
		sum.listed |= 1 << types.DefaultMode
	}
	sum.effects |= n.sym.Properties & target.Effects
	if last := len(n.operands) - 1; n.sym.Properties&target.Commutative != 0 && last > 0 && !isConstant(n.operands[last]) {
		if i := slices.IndexFunc(n.operands, isConstant); i >= 0 {
			sum.misplaced = n.operands[i]
		}
	}
}

func isConstant(n *node) bool { return isConstantKind(n.kind, n.role()) }

func isConstantKind(kind NodeKind, role target.Role) bool {
	return kind == Literal || kind == Operation && role == target.Immediate || kind == Leaf && role == target.ConstantVector
}

// nameUse is how one alternative and the result use one name.
type nameUse struct {
	source, result *node
	repeated       bool
}

// checkNames checks that the result and one alternative of the source agree on their names.
func (v *validator) checkNames(source, result *node) {
	clear(v.uses)
	v.noteNames(source, false)
	v.noteNames(result, true)
	for _, use := range v.uses {
		if use.source == nil && use.result != nil {
			v.fail(UnboundName, use.result, "the result uses $%s, which one alternative of the source does not name", use.result.name).other = source
		} else if use.source != nil && use.result == nil && !use.repeated {
			v.fail(UnboundName, use.source, "the source names $%s, but the result does not use it", use.source.name).other = result
		}
	}
}

func (v *validator) noteNames(n *node, inResult bool) {
	if n.name != "" {
		use := &v.uses[n.group]
		first := &use.source
		if inResult {
			first = &use.result
		}
		if *first == nil {
			*first = n
		} else {
			use.repeated = use.repeated || !inResult
			v.requireSameTypes(n, *first)
		}
	}
	for _, operand := range n.operands {
		v.noteNames(operand, inResult)
	}
}

func (v *validator) checkPredicates() {
	for _, item := range v.record.List("Predicates") {
		if predicate, ok := item.(*records.Record); ok {
			if _, set := predicate.Get("CondString").(*records.String); !set {
				v.fail(Malformed, nil, "the predicate %s has no CondString", predicate.Name()).Span = predicate.Head()
			}
		}
	}
}
