package explain

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The bounds on the search for repairs.
const (
	maxFixes          = 3  // offered for one finding
	maxTypesTried     = 24 // types tried for one finding
	maxNodesTried     = 8  // for one cast
	maxCastsPerRecord = 16
)

// repair returns the proven fixes of a finding, one for each choice of type.
func (a *explainer) repair(f *finding, typeName string) []diag.Fix {
	first := f.failures[0]
	switch {
	case f.unrepairable:
		return nil
	case first.Kind != infer.Ambiguous && first.Kind != infer.Untyped:
		return a.recast(f)
	}
	offered := a.typeChoicesFor(first, faultyResult(first.Node))
	choices := offered.types[:offered.sound]
	if wanted := a.t.Records.Def(typeName); a.is(wanted, target.IsValueType) && (first.Kind == infer.Untyped && offered.sound > 1 || slices.Contains(choices, wanted)) {
		choices = lists.Distinct(slices.Concat([]*records.Record{wanted}, choices))
	}
	if fixes := a.fixesAmong(f, choices, false); fixes != nil {
		return fixes
	}
	fixes := a.fixesAmong(f, choices, true)
	if r := first.Record; fixes == nil && f.Help == "" && len(choices) > 0 && !a.t.InHeader(f.Span) && (len(r.Expansions()) > 0 || !r.Span().Contains(f.Span)) {
		f.advise("no one cast suits every use of this text; take the type as a parameter, and cast to that")
	}
	return fixes
}

func (a *explainer) fixesAmong(f *finding, choices []*records.Record, lenient bool) []diag.Fix {
	var plans []*plan
	tried := 0
	for ; tried < min(len(choices), maxTypesTried) && len(plans) < maxFixes; tried++ {
		vt := choices[tried]
		p := a.newPlan(f, vt)
		p.lenient = lenient
		if !p.complete() {
			continue
		}
		// A constant may pass in every instance, and still make them all alike.
		plans = append(plans, p)
		if p.passedOver && !slices.ContainsFunc(plans, func(other *plan) bool { return other.byParameter }) {
			general := a.newPlan(f, vt)
			general.lenient, general.byParameter = lenient, true
			if general.complete() && general.fix().Title != p.fix().Title {
				plans = slices.Insert(plans, 0, general)
			}
		}
	}
	var fixes []diag.Fix
	for _, p := range plans {
		fix := p.fix()
		fix.Certain = len(plans) == 1 && tried == len(choices) && !lenient && !p.chose && !p.guessed
		if !p.guessed && !lenient && !p.byParameter {
			fix.Type = p.choice.Name()
		}
		fixes = append(fixes, fix)
	}
	if rest := choices[tried:]; len(rest) > 0 && len(fixes) > 0 {
		f.advise("tdinfer fix --type also tries " + titles(rest, 6))
	}
	return fixes
}

// A plan is the casts that repair a finding, given the type for its first open node.
type plan struct {
	*explainer
	finding *finding
	choice  *records.Record
	// lenient allows a cast to rule out a hardware mode, or to make a constant a vector.
	lenient bool
	// byParameter prefers a parameter to a constant, and passedOver says that there was one to prefer.
	byParameter, passedOver bool
	// restores holds each cast to the types that the records had in the past.
	restores bool

	casts    []cast
	touching map[*records.Record][]int // the casts in each pattern's text
	// chose says that a further node had other types open too and was given the same one, and guessed
	// that it had to be given another.
	chose, guessed bool
}

func (a *explainer) newPlan(f *finding, choice *records.Record) *plan {
	return &plan{explainer: a, finding: f, choice: choice, touching: map[*records.Record][]int{}}
}

// complete adds casts until every record of the finding passes, and reports whether it got there.
func (p *plan) complete() bool {
	for _, own := range p.finding.failures {
		failure := own
		if len(p.touching[own.Record]) > 0 {
			failure = p.trial(own.Record, nil).Failure
		}
		for n := 0; failure != nil && !p.leftToOthers(own, failure); n++ {
			var ok bool
			failure, ok = p.extend(failure)
			if !ok || n == maxCastsPerRecord {
				return false
			}
		}
	}
	return true
}

// leftToOthers reports whether what still fails in a record is the cause of another finding.
func (p *plan) leftToOthers(own, now *infer.Failure) bool {
	other := p.groups[p.keyOf(now)]
	return other != nil && now.Span != own.Span && other.failures[0].Record != own.Record &&
		!slices.ContainsFunc(now.Open, func(n *infer.Node) bool { return n.OwnSpan() == own.Span }) &&
		!slices.Contains(p.finding.failures, other.failures[0])
}

// extend adds one cast that helps a failure, and returns what is left of it. It keeps to the plan's type
// where it can, and prefers a cast that leaves nothing, so that the fix is small.
func (p *plan) extend(failure *infer.Failure) (*infer.Failure, bool) {
	nodes := failure.Open
	if failure.Kind == infer.Untyped {
		nodes = []*infer.Node{failure.Node}
	}
	if len(nodes) == 0 {
		return nil, false
	}
	first := faultyResult(nodes[0])
	tries, open := []*records.Record{p.choice}, 1
	if len(p.casts) > 0 && (failure.Span != p.finding.failures[0].Span || !p.algebra.Narrow(first.domain(), p.t.Symbol(p.choice).Named).Possible()) {
		offered := p.typeChoicesFor(failure, first)
		tries, open = offered.types[:min(offered.sound, maxNodesTried)], offered.sound
		if slices.Contains(offered.types[:offered.sound], p.choice) {
			tries = lists.Distinct(slices.Concat([]*records.Record{p.choice}, tries))
		}
	}
	alike := lists.Filter(nodes, func(n *infer.Node) bool { return faultyResult(n).domain() == first.domain() })
	for _, vt := range tries {
		for _, whole := range []bool{true, false} {
			for _, n := range alike[:min(len(alike), maxNodesTried)] {
				if left, ok := p.castNode(failure, n, vt, whole); ok {
					opensSeveral := slices.ContainsFunc(n.Domains[faultyResult(n).result+1:], types.Domain.Open)
					p.chose, p.guessed = p.chose || open > 1, p.guessed || open > 1 && vt != p.choice || opensSeveral
					return left, true
				}
				if !whole && len(p.castSitesOf(n, failure.Record)) > 0 {
					break // the type does not suit the node that the finding is about
				}
			}
		}
	}
	return nil, false
}

// castNode tries the sites of one node, and keeps the first cast that is safe.
func (p *plan) castNode(failure *infer.Failure, n *infer.Node, vt *records.Record, whole bool) (*infer.Failure, bool) {
	for _, at := range p.castSitesOf(n, failure.Record) {
		if slices.ContainsFunc(p.touching[failure.Record], func(i int) bool { return p.casts[i].Span == at.span }) {
			continue
		}
		for _, parameter := range p.waysToWrite(vt, at) {
			c, ok := p.castAt(at, faultyResult(n), vt, parameter)
			if !ok {
				continue
			}
			left, ok := p.helps(failure, &c, whole)
			if !ok {
				break // however it is written
			}
			if p.isSafe(&c, failure.Record) && (!p.restores || p.keepsPast(&c)) {
				p.keep(c)
				return left, true
			}
		}
	}
	return nil, false
}

// waysToWrite returns "" for the type's own name, and the parameters that hold the type at a site
// unless they hold it in every record there.
func (p *plan) waysToWrite(vt *records.Record, at castSite) []string {
	owners := p.users().owners[at.dag.Span()]
	if len(owners) < 2 {
		return []string{""}
	}
	var parameters []string
	for _, name := range p.namesFor(vt, at, p.restores) {
		differs := func(owner *records.Record) bool {
			return p.typeNamed(p.t.Records.OriginAt(owner, at.dag.Span()), name) != vt
		}
		if len(parameters) < maxFixes && slices.ContainsFunc(owners, differs) {
			parameters = append(parameters, name)
		}
	}
	p.passedOver = p.passedOver || len(parameters) > 0
	if p.byParameter {
		return append(parameters, "")
	}
	return slices.Insert(parameters, 0, "")
}

// helps reports whether a cast brings a record nearer to passing, or if whole, all the way.
func (p *plan) helps(failure *infer.Failure, c *cast, whole bool) (*infer.Failure, bool) {
	trial := p.trial(failure.Record, c)
	left := trial.Failure
	switch {
	case !p.lenient && (trial.LosesMode || trial.VectorConstant), trial.BreaksIntrinsic, trial.IdlesBitconvert && p.makesBitconvertIdentity(c):
		return nil, false
	case left == nil:
		return nil, true
	case whole || left.Record != failure.Record:
		return nil, false
	}
	return left, left.Kind == infer.Untyped && (failure.Kind != infer.Untyped || left.Span != failure.Span) ||
		left.Kind == infer.Ambiguous && trial.Changed
}

// makesBitconvertIdentity reports whether a cast gives a bitconvert the same type on both sides in every record of the
// finding. In one instance of a multiclass among others, that is usual.
func (p *plan) makesBitconvertIdentity(c *cast) bool {
	return !slices.ContainsFunc(p.finding.failures, func(f *infer.Failure) bool {
		return slices.Contains(c.sharers.patterns, f.Record) && !p.trial(f.Record, c).IdlesBitconvert
	})
}

// trial solves one record with the casts so far and one more, which may be nil.
func (p *plan) trial(r *records.Record, extra *cast) infer.CastEffect {
	casts, fragments := p.castsOn([]*records.Record{r}, extra)
	for trial := range p.result.TryCasts(casts, fragments, []*records.Record{r}) {
		return trial
	}
	return infer.CastEffect{}
}

// castsOn returns the casts that bear on some patterns, and the fragments that those touch.
func (p *plan) castsOn(patterns []*records.Record, extra *cast) (casts []infer.Cast, fragments []*records.Record) {
	indices := slices.Concat(lists.Map(patterns, func(r *records.Record) []int { return p.touching[r] })...)
	slices.Sort(indices)
	for _, i := range slices.Compact(indices) {
		casts, fragments = append(casts, p.casts[i].Cast), append(fragments, p.casts[i].sharers.fragments...)
	}
	if extra != nil {
		casts, fragments = append(casts, extra.Cast), append(fragments, extra.sharers.fragments...)
	}
	return casts, fragments
}

// isSafe solves every other pattern that shares a cast's text. None that passed may change, and none
// that failed may fail in a new way.
func (p *plan) isSafe(c *cast, proven *records.Record) bool {
	if len(c.sharers.patterns) == 1 && c.sharers.patterns[0] == proven {
		return true
	}
	casts, fragments := p.castsOn(c.sharers.patterns, c)
	for trial := range p.result.TryCasts(casts, fragments, c.sharers.patterns) {
		switch before, after := p.failed[trial.Record], trial.Failure; {
		case trial.BreaksIntrinsic:
			return false
		case before == nil || before.Kind == infer.Flags:
			if after != nil || trial.Changed {
				return false
			}
		case after != nil && after.Kind != before.Kind && after.Kind != infer.Untyped:
			return false
		case !p.lenient && (before.Kind == infer.Ambiguous || before.Kind == infer.Untyped) && (trial.LosesMode || trial.VectorConstant):
			return false
		}
	}
	return true
}

func (p *plan) keep(c cast) {
	for _, r := range c.sharers.patterns {
		p.touching[r] = append(p.touching[r], len(p.casts))
	}
	p.casts = append(p.casts, c)
}

func (p *plan) fix() diag.Fix {
	var fix diag.Fix
	var shown []string
	for _, c := range p.casts {
		fix.Edits = append(fix.Edits, c.edits()...)
		if len(shown) > maxFixes {
			continue
		}
		text := c.String()
		if at := c.site.span; lineOf(at) != lineOf(p.finding.failures[0].Span) {
			text += " at " + at.Brief()
		}
		shown = append(shown, text)
	}
	slices.SortStableFunc(fix.Edits, func(x, y diag.Edit) int { return source.Compare(x.Span, y.Span) })
	fix.Title = "write " + prose.Series(shown, len(p.casts), maxFixes, "and")
	return fix
}

// recast returns the changes to one written cast that end a contradiction. None is certain, because
// the other side may be the one at fault.
func (a *explainer) recast(f *finding) []diag.Fix {
	var fixes []diag.Fix
	for _, st := range f.casts[:min(len(f.casts), maxNodesTried)] {
		i := slices.IndexFunc(st.Node.Casts(), func(dag *records.Dag) bool { return dag.Operator == st.Record })
		if i < 0 || a.t.InHeader(st.Span()) || st.Span().Text() != st.Record.Name() {
			continue
		}
		written := st.Node.Casts()[i]
		c := cast{Cast: infer.Cast{Span: written.OperatorSpan(), Replaces: true}, site: castSite{span: written.ArgSpan(0)}, sharers: a.sharersOf(written)}
		for _, vt := range a.replacementTypes(f.failures[0], st.Record) {
			c.Types, c.text = []*records.Record{vt}, vt.Name()
			p := a.newPlan(f, vt)
			fails := func(each *infer.Failure) bool {
				trial := p.trial(each.Record, &c)
				return trial.Failure != nil || trial.VectorConstant || trial.BreaksIntrinsic
			}
			if len(fixes) < maxFixes && len(c.sharers.patterns) > 0 && !a.is(f.failures[0].Record, target.IsFragment) &&
				!slices.ContainsFunc(f.failures, fails) && !p.makesBitconvertIdentity(&c) && p.isSafe(&c, f.failures[0].Record) {
				p.keep(c)
				fix := p.fix()
				fix.Title += " instead"
				fixes = append(fixes, fix)
				break
			}
		}
	}
	return fixes
}

// replacementTypes returns the types of a failed pattern that might take the place of a cast's.
func (a *explainer) replacementTypes(f *infer.Failure, written *records.Record) []*records.Record {
	domains := []types.Domain{f.Wanted}
	if f.Step != nil {
		domains = append(domains, f.Step.Before)
	}
	for n := range f.Nodes() {
		domains = append(domains, n.Domains...)
	}
	var list []*records.Record
	for _, d := range domains {
		if set := a.u.Entries(d).Union(); set.Len() <= maxFixes {
			list = append(list, a.typeRecords(set)...)
		}
	}
	list = slices.DeleteFunc(lists.Distinct(list), func(vt *records.Record) bool { return vt == written })
	return list[:min(len(list), maxNodesTried)]
}
