package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// explainMalformed adds the other side to a fault of form, which the solver has worded.
func (a *explainer) explainMalformed(f *finding, failure *infer.Failure) {
	f.Message, f.listsUses = failure.Message, a.countedBy(failure) != nil
	f.addSharedCause(f.Span, "", 2)
	switch failure.Kind {
	case infer.OperandList:
		a.noteOperandList(f, failure)
	case infer.UnboundName:
		a.noteUnbound(f, failure)
	default:
		a.noteOther(f, failure)
	}
	if r := failure.Declaration; r != nil && r != failure.Record {
		a.noteDeclaration(f, failure, r)
	}
	a.noteUses(f, rankUses, failure.Node, failure.Record)
	a.noteUses(f, rankUses, failure.Other, failure.Record)
	n := failure.Node
	if n != nil && n.Record != nil && !a.t.InHeader(n.Record.Head()) && !a.is(n.Record, target.IsRegisterClass) {
		f.minorNote(rankUses, n.Record.Head(), n.Label()+" is defined here")
	}
	if n != nil && n.Kind == infer.Operation {
		a.noteOwn(f, rankUses, a.t.Symbol(n.Record).Profile.Record.Head(), "the profile of "+n.Label()+" gives it "+counted(len(n.Domains), "result"))
		a.noteOwn(f, rankOthers, a.givenAt(a.t.Records.Origin(n.Record, "TypeProfile")), n.Label()+" is given its profile here")
		a.noteProperties(f, rankOthers, n)
	}
	a.noteFields(f, failure)
	if failure.Node == nil && a.is(failure.Record, target.IsFragment) {
		a.notePatternLines(f, a.t.Trees(failure.Record, target.AllTrees))
	}
	if n != nil && failure.Kind == infer.OperandCount {
		if end := n.Span(); end.End > end.Start {
			end.Start = end.End - 1
			a.noteOwn(f, rankOthers, end, "the operands end here")
		}
		for _, operand := range n.Operands[:min(len(n.Operands), maxNotes)] {
			f.minorNote(rankOthers, operatorOf(operand.ArgSpan()), "the operands go on here")
			if n.Kind == infer.Instruction && a.is(operand.Record, target.IsComplex) {
				f.note(rankCause, operand.Record.Head(), operand.Label()+" stands for "+counted(a.t.Symbol(operand.Record).Width, "operand"))
			}
		}
	}
}

// noteFields points at the fields that the message of a failure names, in the record at its place.
func (a *explainer) noteFields(f *finding, failure *infer.Failure) {
	if failure.Node != nil || failure.Kind != infer.Malformed {
		return
	}
	for _, r := range append(a.result.Mentions(failure.Record), failure.Record) {
		if r.Head() != failure.Span {
			continue
		}
		for _, word := range strings.Fields(strings.NewReplacer(",", " ", ":", " ").Replace(failure.Message)) {
			if r.Get(word) != nil && !a.t.InHeader(r.FieldSpan(word)) {
				f.minorNote(rankCause, r.FieldSpan(word), word+" is set here")
			}
		}
	}
}

func (a *explainer) noteOther(f *finding, failure *infer.Failure) {
	switch other, span := failure.Other, failure.OtherSpan; {
	case other != nil:
		f.note(rankCause, operatorOf(span), "the other is "+a.describeUnderlined(variable{other, 0}))
	case failure.Kind == infer.OperandCount:
		f.note(rankCause, span, "nothing is left for this operand")
	case a.is(failure.Record, target.IsFragment) && span.IsValid():
		f.note(rankCause, span, "its operands are listed here")
		used := namesIn(a.t.Trees(failure.Record, target.AllTrees))
		suggest(f, failure.Node.Name, slices.DeleteFunc(argumentNames(failure.Record.Dag("Operands")), func(name string) bool { return used[name].IsValid() }))
	default:
		f.note(rankCause, span, "it disagrees with this")
	}
}

func (a *explainer) noteOperandList(f *finding, failure *infer.Failure) {
	r, n := failure.Record, failure.Node
	for _, slot := range a.t.Symbol(r).Instruction.Operands {
		if slot.Span() == failure.OtherSpan {
			f.note(rankCause, slot.Span(), fmt.Sprintf("the operand list has %s:$%s", slot.Record.Name(), slot.Name()))
			a.noteArgument(f, r, slot.Span(), slot.Record.Name())
			f.addSharedCause(slot.Span(), "", 2)
		}
		f.minorNote(rankOthers, slot.Span(), "the operand list goes on here")
	}
	var names []string
	for _, field := range []string{"OutOperandList", "InOperandList"} {
		if list := r.Dag(field); list != nil {
			f.minorNote(rankUses, list.Span(), "the "+records.Format(list.Operator)+" are listed here")
			names = append(names, argumentNames(list)...)
		}
	}
	if n.Name != "" && !slices.Contains(names, n.Name) {
		used := namesIn(r.List("Pattern"))
		suggest(f, n.Name, slices.DeleteFunc(names, func(name string) bool { return used[name].IsValid() }))
	}
	a.notePatternLines(f, r.List("Pattern"))
}

func (a *explainer) noteUnbound(f *finding, failure *infer.Failure) {
	r, n := failure.Record, failure.Node
	source, result := []records.Value{r.Get("PatternToMatch")}, r.List("ResultInstrs")
	if a.is(r, target.IsInstruction) {
		a.noteOther(f, failure)
		return
	}
	own, others, side := namesIn(source), namesIn(result), "result"
	if failsInResult(failure) {
		own, others, side = others, own, "source"
	}
	spare := slices.DeleteFunc(slices.Sorted(maps.Keys(others)), func(name string) bool { return own[name].IsValid() })
	for _, name := range spare {
		f.note(rankCause, others[name], "only the "+side+" names $"+name)
	}
	suggest(f, n.Name, spare)
	if other := failure.Other; other != nil {
		f.note(rankCause, operatorOf(other.OwnSpan()), "this "+side+" lacks $"+n.Name)
	}
	a.notePatternLines(f, slices.Concat(source, result))
}

// notePatternLines points at the further lines of a pattern in which a name may be missing.
func (a *explainer) notePatternLines(f *finding, trees []records.Value) {
	budget := maxNotes * maxNotes
	for dag := range records.Within[*records.Dag](trees...) {
		a.noteOwn(f, rankOthers, operatorOf(dag.Span()), "the pattern goes on here")
		budget--
		if budget == 0 {
			break
		}
	}
}

// suggest advises the name that was probably meant: a similar one, or the only one that is spare.
func suggest(f *finding, name string, spare []string) {
	similar := diag.Similar(name, slices.Values(spare))
	if len(similar) == 0 && len(spare) == 1 {
		similar = spare
	}
	if len(similar) > 0 {
		f.advise("did you mean $" + strings.Join(similar, " or $") + "?")
		f.Guess(f.Span, "$"+name, lists.Map(similar, func(other string) string { return "$" + other })...)
	}
}

func argumentNames(dag *records.Dag) []string {
	var names []string
	for i := 0; dag != nil && i < len(dag.Args); i++ {
		names = append(names, dag.ArgName(i))
	}
	return names
}

// namesIn returns a place of each name in some written trees.
func namesIn(trees []records.Value) map[string]source.Span {
	names := map[string]source.Span{}
	for dag := range records.Within[*records.Dag](trees...) {
		names[dag.Name()] = dag.OperatorSpan()
		for i := range dag.Args {
			names[dag.ArgName(i)] = dag.ArgSpan(i)
		}
	}
	delete(names, "")
	return names
}

// noteDeclaration points at the part of a declaration that a use disagrees with.
func (a *explainer) noteDeclaration(f *finding, failure *infer.Failure, r *records.Record) {
	if place, operator := a.constraintPlace(failure, r); place.IsValid() {
		f.note(rankCause, place, "this "+className(r)+" of "+operator.Label()+" demands that")
		a.noteHead(f, a.t.Symbol(operator.Record).Profile.Record, place)
		a.noteUses(f, rankUses, operator, failure.Record)
		f.addSharedCause(place, "", 2)
		return
	}
	if failure.Node == nil {
		a.noteArgument(f, failure.Record, failure.Span, r.Name())
	}
	if !a.t.InHeader(r.Head()) && failure.Kind != infer.OperandCount {
		f.addSharedCause(r.Head(), failure.Message, 2)
	}
	if place, what := a.operandsPlace(r); failure.Kind == infer.OperandCount && place.IsValid() {
		f.note(rankCause, place, what)
		a.noteOwn(f, rankCause, r.Head(), Title(r)+" is defined here")
		a.noteListLines(f, r)
	} else if !a.t.InHeader(r.Head()) || failure.Kind == infer.OperandCount {
		f.note(rankCause, r.Head(), Title(r)+" is defined here, with the class "+className(r))
	}
	switch sym := a.t.Symbol(r); {
	case failure.Node == nil && a.is(failure.Record, target.IsFragment) && !a.is(failure.Record, target.IsOutFragment) && sym.Traits.Any(target.IsInstruction|target.IsTransform):
		f.advise("a fragment for results must be an OutPatFrag")
	case failure.Kind == infer.Malformed && failure.Node != nil && failure.Node.Kind == infer.Leaf && sym.Traits.Any(target.IsOperand):
		f.advise("match the value with imm or timm, or make " + r.Name() + " an ImmLeaf too")
	}
}

// constraintPlace finds a constraint in the profile of a node near a failure.
func (a *explainer) constraintPlace(failure *infer.Failure, constraint *records.Record) (source.Span, *infer.Node) {
	parent, _ := parentOf(failure, failure.Node)
	for _, n := range []*infer.Node{parent, failure.Node} {
		if n == nil || n.Kind != infer.Operation {
			continue
		}
		profile := a.t.Symbol(n.Record).Profile.Record
		if i := slices.Index(profile.List("Constraints"), records.Value(constraint)); i >= 0 {
			return itemPlace(profile, "Constraints", i), n
		}
	}
	return source.Span{}, nil
}

// operandsPlace returns where an operator's operands are declared, and what stands there.
func (a *explainer) operandsPlace(r *records.Record) (source.Span, string) {
	switch sym := a.t.Symbol(r); {
	case sym.Profile != nil:
		return sym.Profile.Record.Head(), fmt.Sprintf("the profile of %s declares %s and %s", r.Name(), counted(sym.Results, "result"), counted(sym.Profile.Operands, "operand"))
	case sym.Signature != nil:
		names := lists.Map(sym.Signature.Parameters, func(p target.Parameter) string { return writtenName(p.Record) })
		return itemPlace(r, "ParamTypes", len(names)-1), r.Name() + " takes [" + strings.Join(names, ", ") + "]"
	case sym.Instruction != nil && r.Dag("InOperandList") != nil:
		return r.Dag("InOperandList").Span(), r.Name() + " takes " + records.Format(r.Dag("InOperandList"))
	case sym.Traits.Any(target.IsFragment) && r.Dag("Operands") != nil:
		return r.Dag("Operands").Span(), r.Name() + " takes " + records.Format(r.Dag("Operands"))
	}
	return source.Span{}, ""
}

// noteListLines points at each further line that has a part in the number of an operator's operands.
func (a *explainer) noteListLines(f *finding, r *records.Record) {
	for i := range r.List("ParamTypes") {
		f.minorNote(rankUses, itemPlace(r, "ParamTypes", i), "its parameters go on here")
	}
	if len(r.List("RetTypes")) > 0 {
		f.minorNote(rankOthers, itemPlace(r, "RetTypes", 0), "its signature starts here")
	}
	if inst := a.t.Symbol(r).Instruction; inst != nil {
		if inst.ImplicitDef != nil {
			f.minorNote(rankOthers, r.FieldSpan("Defs"), inst.ImplicitDef.Name()+", the first of its Defs, counts as a result")
		}
		for _, slot := range inst.Operands {
			a.noteOwn(f, rankUses, slot.Span(), "its operands go on here")
			if len(slot.Parts) > 1 {
				f.note(rankUses, slot.Record.Dag("MIOperandInfo").Span(), fmt.Sprintf("$%s is %s, which has %d parts", slot.Name(), slot.Record.Name(), len(slot.Parts)))
			}
		}
	}
}

func writtenName(r *records.Record) string {
	if r.Anonymous() {
		return firstLine(r.Span()).Text()
	}
	return r.Name()
}

func counted(n int, noun string) string {
	if n < 0 {
		return "any number of " + noun + "s"
	}
	return prose.Count(n, noun)
}
