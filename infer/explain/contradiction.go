package explain

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func (a *explainer) explainContradiction(f *finding, t trace) {
	if t.Step == nil && t.Other != nil {
		a.explainUnequal(f, t)
		return
	}
	steps := a.stepsToFirstEmpty(t)
	if len(steps) == 0 {
		f.Message = "no type fits " + a.describeUnderlined(variable{t.Node, 0})
		return
	}
	last := &steps[len(steps)-1]
	facts := a.minimalFacts(steps, subjectOf(last), types.Domain.Dead)
	other := a.otherDomain(steps)
	f.Message = a.describeClash(t, last, facts, other)
	a.noteFacts(f, facts)
	a.noteLegality(f, t, facts)
	a.noteUses(f, rankUses, t.Node, t.Record)
	for _, each := range facts {
		if stated := a.stated(each.Step); stated.Possible() && a.illegal(stated) && slices.ContainsFunc(facts, isLegality) {
			f.addSharedCause(a.t.Record.Head(), a.u.Format(stated), fewSites) // the cause is a class that is missing
		}
		c := a.constraintOf(each.Step)
		f.needsInteger = f.needsInteger || each.Reason == infer.IntegerLiteral || c != nil && c.Class == types.Integers
	}
	a.addSharedCauses(f, t, facts, a.u.Format(last.Before), a.u.Format(other))
}

// stepsToFirstEmpty returns the steps up to the one that first left the failing variable without a type.
// That may be in a fragment, which is allowed to have no type until it is used.
func (a *explainer) stepsToFirstEmpty(t trace) []infer.Step {
	steps, v := t.steps, variable{t.Node, max(0, slices.IndexFunc(t.Node.Domains, types.Domain.Dead))}
	if t.Step != nil {
		v = subjectOf(t.Step)
		if len(steps) == 0 || steps[len(steps)-1] != *t.Step {
			steps = append(slices.Clip(steps), *t.Step)
		}
	}
	facts, _ := a.factsAbout(steps, v)
	first := slices.IndexFunc(facts, func(each fact) bool { return each.After.Dead() })
	for i := range steps {
		if first >= 0 && &steps[i] == facts[first].Step {
			return steps[:i+1]
		}
	}
	if t.Step == nil {
		return nil
	}
	return steps
}

// otherDomain returns what the last step narrowed by.
func (a *explainer) otherDomain(steps []infer.Step) types.Domain {
	last := &steps[len(steps)-1]
	if stated := a.stated(last); stated != types.Unknown || last.From == nil {
		return stated
	}
	for _, st := range slices.Backward(steps[:len(steps)-1]) {
		if subjectOf(&st) == otherOf(last) {
			return st.After
		}
	}
	return types.Unknown
}

// describeClash contrasts what a variable was with what the last step demanded of it.
func (a *explainer) describeClash(t trace, last *infer.Step, facts []fact, other types.Domain) string {
	earlier := lists.Filter(facts, func(each fact) bool { return each.Step != last })
	subject, demand := a.subject(subjectOf(last)), a.rule(last, "it")
	// A result that only passes on the type of one operand to another is a detour.
	if n := len(earlier) - 1; n >= 0 && last.Node == last.At && earlier[n].Node == last.Node && earlier[n].At == last.At &&
		a.equates(last) && a.equates(earlier[n].Step) {
		subject = a.subject(otherOf(earlier[n].Step))
	}
	if last.From != nil && a.stated(last) == types.Unknown && other != types.Unknown {
		demand += ", which is " + a.describe(other) + a.because(earlier, otherOf(last))
	}
	before := a.describe(last.Before) + a.because(earlier, subjectOf(last))
	switch {
	case last.Reason == infer.RootExchange:
		source, result := before, a.describe(other)+a.because(earlier, otherOf(last))
		if last.Node == last.At {
			source, result = result, source
		}
		root := "the result"
		if last.At.Kind == infer.Instruction {
			root = last.At.Label()
		}
		return fmt.Sprintf("the source yields %s, but %s yields %s", source, root, result)
	case onlyCopies(last) && last.Before != types.Unknown:
		return fmt.Sprintf("%s is %s, but also %s%s", subject, before, a.describe(other), a.because(earlier, otherOf(last)))
	case t.Clash == types.Sizeless:
		return fmt.Sprintf("%s is %s, and %s, but pointers and Other have no size to compare; cast to a sized type", subject, a.describe(last.Before), demand)
	case last.Before == types.Unknown:
		return fmt.Sprintf("no legal type fits %s: %s", subject, demand)
	case other != types.Unknown && a.illegal(other) && slices.ContainsFunc(facts, isLegality):
		return fmt.Sprintf("%s can have only a legal type, but %s, and no register class holds %s", subject, demand, a.describe(other))
	}
	return fmt.Sprintf("%s is %s, but %s", subject, before, demand)
}

func (b *backend) equates(st *infer.Step) bool {
	c := b.constraintOf(st)
	return c != nil && c.Rule == target.SameAs
}

func (b *backend) illegal(d types.Domain) bool {
	return b.u.Meet(b.u.Entries(d).Union(), b.u.Legal()).Empty()
}

// noteLegality says which types are legal, if the contradiction rests on that.
func (a *explainer) noteLegality(f *finding, t trace, facts []fact) {
	i := slices.IndexFunc(facts, func(each fact) bool { return each.legal || a.overloaded(each.Step) })
	if i < 0 {
		return
	}
	seeded := facts[i]
	if seeded.legal {
		f.note(rankCause, operatorOf(seeded.Node.OwnSpan()), "nothing has typed "+a.subject(subjectOf(seeded.Step))+" yet, so only legal types are open to it")
	}
	near := a.u.Entries(cmp.Or(seeded.After, a.every)).Union()
	a.noteHolders(f, rankUses, cmp.Or(near, a.u.Legal()), nil)
	if !t.SecondInference {
		return
	}
	f.advise("the matcher infers each source again without its casts, names and register classes; use a legal type, or add a class for this one")
	// The first inference gave the node a type, and what did so is most likely at fault.
	for n := range t.Nodes() {
		if len(n.Domains) > 0 && n.Domains[0].Possible() && a.illegal(n.Domains[0]) && slices.ContainsFunc(facts, func(each fact) bool { return each.Node.Site() == n.Site() }) {
			v := variable{n, 0}
			f.Message = fmt.Sprintf("%s is %s, which no register class holds, and the matcher allows it only a legal type", a.subject(v), a.describe(v.domain()))
			f.addSharedCause(a.t.Record.Head(), a.u.Format(v.domain()), fewSites)
			a.noteFacts(f, a.reasonsFor(t.steps, v))
			return
		}
	}
}

// addSharedCauses records what a contradiction may have in common with others.
func (a *explainer) addSharedCauses(f *finding, t trace, facts []fact, oneSide, otherSide string) {
	for _, each := range facts {
		if each.Reason == infer.WrittenCast && !each.legal {
			f.casts = append(f.casts, each.Step)
		}
	}
	sides := min(oneSide, otherSide) + max(oneSide, otherSide)
	var outside []source.Span
	for _, c := range f.notes {
		if c.rank == rankCause && !t.Record.Span().Contains(c.Span) && !a.t.InHeader(c.Span) {
			outside = append(outside, c.Span)
			f.addSharedCause(c.Span, sides, fewSites)
			f.addSharedCause(c.Span, "", manySites)
		}
	}
	f.addSharedCause(f.Span, "", 3)
	if len(outside) > 0 {
		slices.SortFunc(outside, source.Compare)
		f.addSharedCause(outside[0], sides+strings.Join(lists.Map(slices.Compact(outside), source.Span.Location), ""), 2)
	}
}

// explainUnequal explains two nodes of one name whose types were never made to meet.
func (a *explainer) explainUnequal(f *finding, t trace) {
	f.Message = t.Message
	for _, n := range []*infer.Node{t.Node, t.Other} {
		for i, d := range n.Domains {
			f.note(rankCause, operatorOf(n.OwnSpan()), "here "+a.subject(variable{n, i})+" is "+a.describe(d))
			a.noteFacts(f, a.reasonsFor(t.steps, variable{n, i}))
		}
	}
}

func (a *explainer) explainRange(f *finding, t trace) {
	v := variable{t.Node, 0}
	facts := a.reasonsFor(t.steps, v)
	f.Message = fmt.Sprintf("%d is out of range for %s", t.Node.Value, a.describe(v.domain()))
	if because := a.because(facts, v); because != "" {
		f.Message += ", which it has" + because
	}
	a.noteFacts(f, facts)
	a.noteUses(f, rankUses, t.Node, t.Record)
	if slices.ContainsFunc(facts, isLegality) {
		a.noteHolders(f, rankCause, a.u.Entries(v.domain()).Union(), nil)
	}
	if width := a.algebra.Width(v.domain()); 0 < width && width < 64 {
		f.advise(fmt.Sprintf("a literal of %d bits must be from %d to %d", width, int64(-1)<<(width-1), uint64(1)<<width-1))
	}
	a.addSharedCauses(f, t, facts, a.u.Format(v.domain()), "range")
}

// explainModes says, for each hardware mode, which node is left without a type in it.
func (a *explainer) explainModes(f *finding, t trace) {
	var reasons []string
	var all []fact
	for mode := range a.listedModes(t.Nodes()).All() {
		empty := func(d types.Domain) bool {
			_, live := a.u.Modes(d)
			return d != types.Unknown && (d.Dead() || d.Modal() && !live.Has(mode))
		}
		v, found := firstVariable(t.Failure, empty)
		if !found {
			continue
		}
		facts, _ := a.factsAbout(t.steps, v)
		if i := slices.IndexFunc(facts, func(each fact) bool { return empty(each.After) }); i >= 0 {
			v = subjectOf(facts[i].Step)
		}
		reasons = append(reasons, a.subject(v)+" has none "+a.inMode(mode))
		all = append(all, a.minimalFacts(t.steps, v, empty)...)
	}
	f.Message = "no hardware mode gives every node a type: " + prose.Series(reasons, len(reasons), 3, "and")
	a.noteFacts(f, all)
	a.addSharedCauses(f, t, all, "", "")
}

// listedModes returns the modes for which some node has an entry.
func (b *backend) listedModes(nodes iter.Seq[*infer.Node]) types.Modes {
	var listed types.Modes
	for n := range nodes {
		for _, d := range n.Domains {
			own, _ := b.u.Modes(d)
			listed |= own
		}
	}
	return listed
}

func firstVariable(f *infer.Failure, match func(types.Domain) bool) (variable, bool) {
	for n := range f.Nodes() {
		if i := slices.IndexFunc(n.Domains, match); i >= 0 {
			return variable{n, i}, true
		}
	}
	return variable{}, false
}

func (b *backend) indexHolders() map[types.Type][]*target.RegisterClass {
	holders := map[types.Type][]*target.RegisterClass{}
	for _, class := range b.t.Classes {
		for vt := range b.u.Entries(class.Domain).Union().All() {
			holders[vt] = append(holders[vt], class)
		}
	}
	return holders
}
