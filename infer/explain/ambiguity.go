package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func openResult(n *infer.Node) variable {
	return variable{n, max(0, slices.IndexFunc(n.Domains, types.Domain.Open))}
}

func (a *explainer) explainAmbiguity(f *finding, t trace) {
	v := openResult(t.Node)
	candidates := a.u.Entries(v.domain()).Union()
	f.Candidates = t.Candidates
	f.Message = fmt.Sprintf("could not infer all types in %s: %s can be %s", a.partOf(t.Failure), a.describeUnderlined(v), a.describe(v.domain()))
	a.noteUntypedBy(f, rankCause, t.Failure, t.Node)

	facts := a.reasonsFor(t.steps, v)
	classes := a.openClasses(f, t, facts, candidates)
	for _, class := range classes {
		a.noteDeclared(f, class, candidates)
	}
	for _, class := range f.declared {
		if a.is(class, target.IsRegisterClass) && a.t.Symbol(class).Named.Open() {
			f.addSharedCause(a.typePlace(class, types.Set{}), "", manySites)
		}
	}
	if len(classes) == 0 {
		a.noteHolders(f, rankCause, candidates, &v)
	}
	a.noteUses(f, rankUses, t.Node, t.Record)
	for _, n := range t.Open[1:min(len(t.Open), maxNotes)] {
		f.minorNote(rankUses, operatorOf(n.OwnSpan()), a.subject(openResult(n))+" is open too")
		a.noteUses(f, rankUses, n, t.Record)
		a.noteUntypedBy(f, rankOthers, t.Failure, n)
	}
}

// openClasses returns the register classes in a pattern that allow all of an open node's candidates, and
// points at their uses. Where there is one, it is a nearer cause than the legal types.
func (a *explainer) openClasses(f *finding, t trace, facts []fact, candidates types.Set) []*records.Record {
	var classes []*records.Record
	add := func(class *records.Record, use source.Span, owner *records.Record) {
		if d := a.t.Symbol(class).Named; d.Open() && candidates.Without(a.u.Entries(d).Union()).Empty() && !slices.Contains(classes, class) && len(classes) < 2 {
			classes = append(classes, class)
			f.minorNote(rankUses, use, class.Name()+" is used here")
			a.noteArgument(f, owner, use, class.Name())
		}
	}
	for _, each := range facts {
		switch each.Reason {
		case infer.Declared:
			add(each.Record, each.Node.Span(), ownerOf(each.Node, 0, each.Within))
		case infer.InstructionOperand:
			add(each.Record, a.rulePlace(each.Step), each.At.Record)
		}
	}
	same := openResult(t.Node).domain()
	for n := range t.Nodes() {
		if n.Kind == infer.Leaf && n.Name != "" && n.Domains[0] == same {
			add(n.Record, n.Span(), ownerOf(n, 0, t.Record))
		}
	}
	if root := t.Result; root != nil && root.Kind == infer.Instruction {
		if slot, ok := a.slotOf(root, openResult(root)); ok && slices.Contains(root.Domains, same) {
			add(slot.Record, slot.Span(), root.Record)
		}
	}
	return classes
}

func (a *explainer) partOf(f *infer.Failure) string {
	switch {
	case a.is(f.Record, target.IsDefaultOperand) && len(f.Sources) == 0:
		return "default operands"
	case failsInResult(f):
		return "pattern result"
	}
	return "pattern"
}

// noteUntypedBy points at the declarations that could have typed a node, and do not.
func (a *explainer) noteUntypedBy(f *finding, level rank, failure *infer.Failure, n *infer.Node) {
	v, subject := openResult(n), "it"
	if level != rankCause {
		subject = a.subject(v)
	} else if len(n.Uses) > 0 && !a.t.InHeader(n.Span()) && n.Kind == infer.Operation && len(n.Operands) == 0 {
		subject = Title(n.Uses[0].Fragment)
	}
	if len(n.Operands) > 0 || n.Record != nil && !a.t.InHeader(n.Record.Head()) {
		lead := subject + " is the result of "
		if level != rankCause {
			lead = "so is the result of "
		}
		a.noteSlot(f, level, failure.Record, n, v, lead)
	}
	if level == rankCause {
		a.noteUnusedDefs(f, failure)
	}
	if parent, i := parentOf(failure, n); parent != nil {
		if parent.Kind == infer.Operation {
			i += len(parent.Domains) // as its profile counts
		}
		a.noteSlot(f, level, failure.Record, parent, v, fmt.Sprintf("%s is operand %d of ", subject, i))
	}
}

// noteUnusedDefs says why the Defs of a result's instruction do not type a root that has no out to match.
func (a *explainer) noteUnusedDefs(f *finding, failure *infer.Failure) {
	root := failure.Result
	if root == nil || root.Kind != infer.Instruction || len(failure.Sources) == 0 {
		return
	}
	spare := failure.Sources[0].Domains[min(len(root.Domains), len(failure.Sources[0].Domains)):]
	if !slices.ContainsFunc(spare, func(d types.Domain) bool { return d.Open() || d == types.Unknown }) {
		return
	}
	defs := root.Record.Defs("Defs")
	if len(defs) == 0 || a.t.Symbol(root.Record).Instruction.ImplicitDef != nil {
		f.note(rankCause, root.Record.Head(), root.Label()+" has "+counted(len(root.Domains), "result")+", so it does not type all that the source yields")
		return
	}
	f.note(rankCause, root.Record.FieldSpan("Defs"), defs[0].Name()+", the first of the Defs of "+root.Label()+", does not count as a result, because it has no single type")
	a.noteDeclared(f, defs[0], types.Set{})
}

// noteSlot points at where an operator declares one of its results or operands, which lead names.
func (a *explainer) noteSlot(f *finding, level rank, within *records.Record, operator *infer.Node, v variable, lead string) {
	lead += a.label(operator)
	r, minor := operator.Record, level != rankCause
	if minor && a.t.InHeader(r.Head()) {
		return
	}
	switch operator.Kind {
	case infer.Operation:
		profile, name := a.t.Symbol(r).Profile.Record, "its profile"
		if !profile.Anonymous() {
			name = profile.Name()
		}
		f.add(level, profile.Head(), lead+", which "+name+" leaves open", minor)
		if !a.t.InHeader(r.Head()) && a.t.InHeader(profile.Head()) {
			f.minorNote(max(level, rankUses), r.Head(), r.Name()+" is given that profile here")
		}
		for i := range profile.List("Constraints") {
			a.noteOwn(f, rankOthers, itemPlace(profile, "Constraints", i), "the constraints of "+r.Name()+" go on here")
		}
	case infer.Intrinsic:
		place := signaturePlace(operator, v)
		f.add(level, place, lead+", which is overloaded", minor)
		a.noteHead(f, r, place)
	case infer.Instruction:
		if slot, ok := a.slotOf(operator, v); ok && slot.Domain == types.Unknown {
			f.add(level, slot.Span(), lead+", whose $"+slot.Name()+" has no type", minor)
		} else if ok {
			f.add(level, slot.Span(), lead+", whose $"+slot.Name()+" is "+slot.Record.Name(), minor)
		} else if v.node != operator {
			f.add(level, r.Head(), lead+", which does not type its variadic operands", minor)
		}
	case infer.Transform:
		f.add(level, r.Head(), lead+", and a transform relates no types", minor)
	case infer.Complex:
		f.add(level, r.Head(), lead+", and a ComplexPattern types no more than its own result", minor)
	default:
		return
	}
	a.noteUses(f, max(level, rankUses), operator, within)
}

// noteHolders names the register class that makes each type legal. The types that fewest classes
// hold come first, then those of the latest class: they are the likeliest to be new.
// If an open variable is given, it also says what is left of that without the class.
func (a *explainer) noteHolders(f *finding, level rank, set types.Set, open *variable) {
	type holding struct {
		class  *target.RegisterClass
		types  types.Set
		shared int
	}
	var list []holding
	for vt := range set.All() {
		classes := a.holders()[vt]
		if len(classes) == 0 {
			continue
		}
		class := slices.MinFunc(classes, func(x, y *target.RegisterClass) int { return cmp.Compare(x.Record.ID(), y.Record.ID()) })
		i := slices.IndexFunc(list, func(h holding) bool { return h.class == class && (h.shared == 1) == (len(classes) == 1) })
		if i < 0 {
			i, list = len(list), append(list, holding{class: class, shared: len(classes)})
		}
		list[i].types.Add(vt)
	}
	slices.SortStableFunc(list, func(x, y holding) int {
		return cmp.Or(cmp.Compare(x.shared, y.shared), cmp.Compare(y.class.Record.ID(), x.class.Record.ID()))
	})
	for i, h := range list {
		verb := " is"
		if h.types.Len() > 1 {
			verb = " are"
		}
		message := prose.Series(a.u.Names(h.types), h.types.Len(), 6, "and") + verb + " legal because of " + Title(h.class.Record)
		if rest := set.Without(h.types); open != nil && i == 0 && h.shared == 1 && rest.Len() == 1 {
			message += "; without it, this is " + a.oneOf(rest)
		}
		if i == 4 {
			level = rankOthers
		}
		place := a.typePlace(h.class.Record, h.types)
		f.note(level, place, message)
		a.noteHead(f, h.class.Record, place)
		for _, vt := range h.class.Types {
			if a.is(vt, target.IsModeSelect) && a.typesOf(vt).Overlaps(h.types) {
				f.minorNote(rankOthers, vt.Head(), Title(vt)+" is "+a.describe(a.t.Symbol(vt).Named))
			}
		}
	}
}
