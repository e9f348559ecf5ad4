package explain

import (
	"iter"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
)

// explainFlags points at the flag, and at the node whose effect disagrees with it.
func (a *explainer) explainFlags(f *finding, failure *infer.Failure) {
	inst, flag := failure.Declaration, failure.Flag
	f.Message = failure.Message
	unset := a.t.Symbol(inst).Instruction.UnsetFlags&flag.Effect != 0
	if place := inst.FieldSpan(flag.Field); unset {
		a.noteOwn(f, rankCause, place, flag.Field+" is left unset here")
	} else if !a.t.InHeader(place) {
		f.note(rankCause, place, flag.Field+" is set here")
	}
	if unset && !a.t.GuessesFlags {
		f.note(rankCause, a.t.Record.Def("InstructionSet").FieldSpan("guessInstructionProperties"), "unset flags are not guessed")
	}
	if inst != failure.Record && unset {
		f.note(rankCause, inst.Head(), Title(inst)+" leaves "+flag.Field+" unset, and its first pattern does not imply it")
		for n := range sourceNodes(a.result.Solve(inst, infer.Query{})) {
			a.noteProperties(f, rankUses, n)
		}
	} else if inst != failure.Record {
		f.minorNote(rankCause, inst.Head(), Title(inst)+" is defined here")
	}
	solution := a.result.Solve(failure.Record, infer.Query{})
	for n := range sourceNodes(solution) {
		if n.Record != nil && a.t.Symbol(n.Record).Properties&flag.Effect != 0 {
			f.note(rankCause, operatorOf(n.OwnSpan()), a.label(n)+" needs "+flag.Field)
			a.noteProperties(f, rankCause, n)
			a.noteUses(f, rankUses, n, failure.Record)
			break
		}
	}
	for n := range solution.Nodes() {
		if n.Kind == infer.Instruction && n.Record != failure.Record && !a.t.InHeader(n.Record.Head()) {
			f.minorNote(rankUses, n.Record.Head(), n.Label()+" is defined here")
		}
		a.noteProperties(f, rankOthers, n)
		a.noteUses(f, rankOthers, n, failure.Record)
	}
}

// noteProperties points at the properties of a node, an intrinsic or a ComplexPattern of the backend.
func (a *explainer) noteProperties(f *finding, level rank, n *infer.Node) {
	if !a.is(n.Record, target.IsNode|target.IsIntrinsic|target.IsComplex) || n.Kind != infer.Intrinsic && a.t.InHeader(n.Record.Head()) {
		return
	}
	for _, field := range []string{"Properties", "IntrProperties"} {
		for i := range n.Record.List(field) {
			f.minorNote(level, itemPlace(n.Record, field, i), "the properties of "+n.Label()+" are listed here")
		}
	}
	f.minorNote(level, n.Record.Head(), n.Label()+" is defined here")
}

func sourceNodes(s *infer.Solution) iter.Seq[*infer.Node] {
	return (&infer.Solution{Sources: s.Sources}).Nodes()
}
