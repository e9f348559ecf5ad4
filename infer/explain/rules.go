package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// rule says in a clause what a step's rule demands of its variable, which it calls subject.
func (b *backend) rule(st *infer.Step, subject string) string {
	stated := func() string { return b.describe(b.stated(st)) }
	switch st.Reason {
	case infer.WrittenCast:
		if b.t.InHeader(st.Span()) {
			return Title(ownerOf(st.Node, 0, st.Within)) + " makes " + subject + " " + stated()
		}
		return "the cast makes " + subject + " " + stated()
	case infer.Declared:
		if b.stated(st) != b.t.Symbol(st.Record).Named {
			return st.Record.Name() + " without a name is " + stated()
		}
		if stated() == st.Record.Name() {
			return "the pattern declares " + subject + " as " + stated()
		}
		return st.Record.Name() + " makes " + subject + " " + stated()
	case infer.IntegerLiteral:
		return "a literal is an integer"
	case infer.Constraint:
		return b.label(st.At) + " needs " + subject + " " + b.demand(st)
	case infer.IntrinsicType:
		if b.stated(st).Dead() {
			return st.At.Label() + " declares " + subject + " as " + writtenName(st.Record) + ", and no legal type is of that kind"
		}
		if b.overloaded(st) {
			return st.At.Label() + " lets " + subject + " be any legal type of its kind: " + stated()
		}
		return st.At.Label() + " declares " + subject + " as " + stated()
	case infer.InstructionOperand:
		return b.operandName(st) + " is " + st.Record.Name() + ", which makes " + subject + " " + stated()
	case infer.ImplicitDef:
		return st.Record.Name() + ", the first of the Defs of " + st.At.Label() + ", counts as a result and makes " + subject + " " + stated()
	case infer.InsertedInto:
		return "INSERT_SUBREG needs " + subject + " to have the type of " + b.other(st)
	case infer.SameName:
		if b.inResult(st) {
			return "its name gives " + subject + " the type of $" + st.From.Name + " in the source"
		}
		return "its name gives " + subject + " the type of the other $" + st.From.Name
	case infer.RootExchange:
		return "source and result must agree, so " + subject + " needs the type of " + b.other(st)
	case infer.Forced:
		return subject + " can be " + b.describe(st.Before) + " and nothing chooses, so it is forced to the first, " + b.describe(st.After)
	case infer.FragmentRoot:
		return "the cast on " + st.Record.Name() + " gives " + subject + " its type"
	case infer.Destination:
		return "set gives " + subject + " the type of " + b.other(st)
	}
	return subject + " starts as " + b.other(st)
}

// inResult reports whether a step carries a name from a Pat's source to its result.
func (b *backend) inResult(st *infer.Step) bool {
	return slices.ContainsFunc(st.Within.List("ResultInstrs"), func(value records.Value) bool {
		dag, ok := value.(*records.Dag)
		return ok && dag.Span().Contains(st.Node.Span()) && !dag.Span().Contains(st.From.Span())
	})
}

func (b *backend) overloaded(st *infer.Step) bool {
	if st.Reason != infer.IntrinsicType || st.Record == nil {
		return false
	}
	vt := st.Record.Def("VT")
	return b.stated(st).Open() || b.stated(st).Dead() || vt != nil && strings.HasSuffix(vt.Name(), "Any")
}

// other names the second variable of a step.
func (b *backend) other(st *infer.Step) string { return b.inRule(st, otherOf(st)) }

// inRule names a variable in the clause of a step, where the rule's own node has been named already.
func (b *backend) inRule(st *infer.Step, v variable) string {
	if v.node == st.At && len(v.node.Domains) == 1 && (st.Reason == infer.Constraint || st.Reason == infer.IntrinsicType || st.Reason == infer.InsertedInto) {
		return "its result"
	}
	return b.subject(v)
}

func (b *backend) demand(st *infer.Step) string {
	switch c := b.constraintOf(st); c.Rule {
	case target.HasType:
		if c.Domain == b.t.IPTR {
			return "to be a pointer, which is a scalar integer"
		}
		return "to be " + b.describe(c.Domain)
	case target.InClass:
		return "to be " + classWords[c.Class]
	case target.SameAs:
		return "to have the type of " + b.other(st)
	case target.HasElement:
		return "to be a vector of " + b.describe(c.Domain)
	case target.NamesSmaller:
		return "to be larger than " + st.From.Label()
	default:
		return describeRelation(c.Relation, onFirstSide(st, c)) + " " + b.other(st)
	}
}

func (b *backend) operandName(st *infer.Step) string {
	if slot, ok := b.slotOf(st.At, subjectOf(st)); ok && slot.Record != st.Record {
		return "a part of operand $" + slot.Name() + " of " + st.At.Label()
	} else if ok {
		return "operand $" + slot.Name() + " of " + st.At.Label()
	}
	return "an operand of " + st.At.Label()
}

// rulePlace returns where the rule of a step is written.
func (b *backend) rulePlace(st *infer.Step) source.Span {
	switch st.Reason {
	case infer.WrittenCast:
		if span := st.Span(); !b.t.InHeader(span) {
			return span
		}
		owner := ownerOf(st.Node, 0, st.Within)
		return cmp.Or(b.givenAt(b.usedAt(owner, st.Span())), owner.Head())
	case infer.Constraint:
		if span := st.Span(); span != st.At.Span() {
			return span
		}
		return b.t.Symbol(st.At.Record).Profile.Record.Head()
	case infer.IntrinsicType:
		return signaturePlace(st.At, subjectOf(st))
	case infer.InstructionOperand:
		if slot, ok := b.slotOf(st.At, subjectOf(st)); ok {
			return slot.Span()
		}
		return st.At.Record.Head()
	case infer.ImplicitDef:
		return st.At.Record.FieldSpan("Defs")
	}
	return operatorOf(st.Node.OwnSpan())
}

// onlyCopies reports whether a step only carries types between copies of the same text.
func onlyCopies(st *infer.Step) bool {
	switch st.Reason {
	case infer.Copied, infer.FragmentRoot, infer.Destination:
		return true
	case infer.SameName:
		return st.Node.Span() == st.From.Span()
	}
	return false
}

// noteFacts gives each fact a note at its own line.
func (a *explainer) noteFacts(f *finding, facts []fact) {
	for _, each := range facts {
		if !each.legal {
			a.noteRule(f, each.Step)
		}
	}
	for _, each := range facts {
		a.noteUses(f, rankUses, each.Node, each.Within)
		if each.At != each.Node {
			a.noteUses(f, rankUses, each.At, each.Within)
		}
	}
}

func (a *explainer) noteRule(f *finding, st *infer.Step) {
	if onlyCopies(st) {
		return
	}
	place := a.rulePlace(st)
	// The declaration says it all, unless the leaf is on a line of its own.
	minor := st.Reason == infer.Declared && !a.is(st.Record, target.IsValueType) || st.Reason == infer.SameName || st.Reason == infer.RootExchange
	f.add(rankCause, place, a.rule(st, a.inRule(st, subjectOf(st))), minor)
	switch st.Reason {
	case infer.WrittenCast:
		a.noteArgument(f, ownerOf(st.Node, 0, st.Within), st.Span(), st.Record.Name())
		a.noteDeclared(f, st.Record, types.Set{})
	case infer.Declared, infer.ImplicitDef:
		if a.stated(st) == a.t.Symbol(st.Record).Named {
			a.noteDeclared(f, st.Record, types.Set{})
		}
	case infer.Constraint:
		a.noteDeclared(f, st.Record.Def("VT"), types.Set{})
		a.noteOwn(f, rankUses, st.At.Record.Head(), st.At.Label()+" is defined here")
		a.noteHead(f, a.t.Symbol(st.At.Record).Profile.Record, place)
	case infer.IntrinsicType:
		a.noteHead(f, st.At.Record, place)
	case infer.InstructionOperand:
		if slot, ok := a.slotOf(st.At, subjectOf(st)); ok {
			a.noteArgument(f, st.At.Record, place, slot.Record.Name())
			if parts := slot.Record.Dag("MIOperandInfo"); slot.Record != st.Record && parts != nil {
				f.minorNote(rankCause, parts.Span(), st.Record.Name()+" is a part of "+slot.Record.Name())
			}
		}
		a.noteDeclared(f, st.Record, types.Set{})
		a.noteHead(f, st.At.Record, place)
	}
}

// because names what a variable has its types from, going by the facts: " because of GPR", or "".
func (b *backend) because(facts []fact, v variable) string {
	var names []string
	reached := []variable{v}
	for _, each := range slices.Backward(facts) {
		if !slices.Contains(reached, subjectOf(each.Step)) {
			continue
		}
		if each.From != nil {
			reached = append(reached, otherOf(each.Step))
		} else if name := b.causeOf(each); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	slices.Reverse(names)
	return " because of " + prose.Series(names, len(names), 2, "and")
}

func (b *backend) causeOf(f fact) string {
	switch {
	case f.legal:
		return "the legal types"
	case f.Reason == infer.WrittenCast && b.t.InHeader(f.Span()):
		return Title(ownerOf(f.Node, 0, f.Within))
	case f.Reason == infer.WrittenCast:
		return "a cast"
	case f.Reason == infer.Declared && b.is(f.Record, target.IsValueType):
		return "its declared type"
	case f.Reason == infer.InstructionOperand && f.At.Record != f.Within && f.At != f.Node:
		return b.operandName(f.Step)
	case f.Reason == infer.Declared || f.Reason == infer.InstructionOperand:
		return f.Record.Name()
	case f.Reason == infer.ImplicitDef:
		return "the implicit def " + f.Record.Name()
	case f.Reason == infer.IntegerLiteral:
		return ""
	case f.Reason == infer.Forced:
		return "a forced choice"
	}
	return b.label(f.At)
}
