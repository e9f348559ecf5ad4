package explain

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
)

func (a *explainer) explainUntyped(f *finding, failure *infer.Failure) {
	n := failure.Node
	f.Message = "nothing gives " + a.describeUnderlined(variable{n, max(0, slices.Index(n.Domains, types.Unknown))}) + " a type"
	a.noteUntypedBy(f, rankCause, failure, n)
	a.noteUses(f, rankUses, n, failure.Record)
	if n.Kind == infer.Transform && n.Operands[0].Site() == n.Site() {
		f.advise("a fragment attaches the transform, so no cast can reach it; write it out in the result, inside a cast")
	}
	for other := range failure.Nodes() {
		if other != n && slices.Contains(other.Domains, types.Unknown) {
			f.minorNote(rankUses, operatorOf(other.OwnSpan()), a.subject(variable{other, 0})+" has no type either")
			a.noteUses(f, rankUses, other, failure.Record)
		}
	}
	if n.Label() == "COPY_TO_REGCLASS" {
		f.advise("the register class of COPY_TO_REGCLASS does not type its result")
	}
}

func (a *explainer) explainNeverMatches(f *finding, failure *infer.Failure) {
	n := failure.Node
	name := n.Label()
	if len(n.Uses) > 0 {
		name = Title(n.Uses[0].Fragment)
	}
	f.Message = "the constant " + name + " comes first in a commutative node, where it never stands at run time"
	if parent, _ := parentOf(failure, n); parent != nil {
		f.note(rankCause, parent.Record.Head(), parent.Label()+" is commutative, so its constants are moved to the right")
		a.noteUses(f, rankUses, parent, failure.Record)
	}
	a.noteUses(f, rankUses, n, failure.Record)
	for _, use := range n.Uses {
		a.noteOwn(f, rankCause, use.Fragment.Head(), Title(use.Fragment)+" brings in the constant")
	}
	f.advise("make the constant the last operand")
}

func (a *explainer) explainNoAlternative(f *finding, failure *infer.Failure) {
	f.Message = "it uses a fragment without alternatives"
	for _, r := range a.result.Mentions(failure.Record) {
		if !a.is(r, target.IsFragment) {
			continue
		}
		if bodies, _ := target.Alternatives(r); len(bodies) == 0 {
			f.note(rankCause, r.Head(), Title(r)+" has no alternatives")
			f.addSharedCause(r.Head(), "", 2)
		}
	}
	f.advise("to switch a pattern off on purpose, write null_frag in its source")
}
