package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Outcome says what happened to the entries of a cause.
type Outcome string

// The outcomes. All but Renamed change behaviour.
const (
	Appeared  Outcome = "appeared"
	Vanished  Outcome = "vanished"
	Changed   Outcome = "changed"
	Reordered Outcome = "reordered"
	Renamed   Outcome = "renamed"
)

// A Cause is one thing that happened, to however many entries.
type Cause struct {
	Outcome Outcome
	Message string // what stands between backquotes is the backend's own text
	Span    source.Span
	// Changes holds the entries that it happened to, then the patterns that changed as a result. In each of a
	// Reordered cause, Old used to be tried first and New is now.
	Changes  []Change
	Patterns int // that changed, or that depend on a definition that did

	direct int    // the length of the first part of Changes
	phrase string // the message without its subject
}

// Alters reports whether one of the causes changes behaviour.
func Alters(causes []*Cause) bool {
	return slices.ContainsFunc(causes, func(c *Cause) bool { return c.Outcome != Renamed })
}

// A grouping gathers changes under their causes.
type grouping struct {
	*comparison
	list     []*Cause
	byKey    map[causeKey]*Cause
	byName   map[string]*Cause // of each definition that appeared, vanished or changed
	shapedBy map[*Entry]*Cause // of the patterns that depend on a definition with a change in shapingFacts
	users    map[string][]*Entry
	kept     map[*Snapshot]map[source.Span]int // for each defm of a side, the number of its entries that the other side has too
}

type causeKey struct {
	outcome Outcome
	kind    Kind
	phrase  string
	span    source.Span
}

func (c *comparison) causes() []*Cause {
	g := &grouping{comparison: c, byKey: map[causeKey]*Cause{}, byName: map[string]*Cause{}, shapedBy: map[*Entry]*Cause{}, kept: map[*Snapshot]map[source.Span]int{}}
	for _, change := range c.changes {
		if e := change.Entry(); e.Kind != Pattern && (change.Old != nil && change.New != nil || standsAlone(e)) {
			g.byName[e.Head] = g.addChange(change)
		}
	}
	for _, cause := range g.list {
		if cause.Outcome == Changed && slices.ContainsFunc(cause.Changes[0].Facts(), func(f FactChange) bool { return slices.Contains(shapingFacts, f.Key) }) {
			for _, pattern := range g.dependents(cause.Changes) {
				g.shapedBy[pattern] = cmp.Or(g.shapedBy[pattern], cause)
			}
		}
	}
	for _, change := range c.changes {
		if change.Entry().Kind != Pattern {
			continue
		}
		if cause := g.behind(change); cause != nil {
			cause.Changes = append(cause.Changes, change)
		} else {
			g.addChange(change)
		}
	}
	g.addSwaps()
	for _, change := range c.renamed {
		g.add(causeKey{outcome: Renamed, kind: change.New.Kind, phrase: renaming(change)}, change)
	}
	for _, cause := range g.list {
		g.word(cause)
	}
	slices.SortStableFunc(g.list, func(a, b *Cause) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Span.Path(), b.Span.Path()), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return g.list
}

// rank puts what is easiest to overlook first, since a report may be cut short.
func rank(c *Cause) int {
	return slices.Index([]Outcome{Changed, Reordered, Vanished, Appeared, Renamed}, c.Outcome)
}

// standsAlone reports whether a definition has an entry even if nothing uses it, so that its coming or going is news.
func standsAlone(e *Entry) bool {
	return e.Kind == "class" || e.Kind == "target" || e.Kind == Instruction && e.fact("Namespace") != `"`+genericNamespace+`"`
}

func (g *grouping) add(key causeKey, change Change) *Cause {
	cause := g.byKey[key]
	if cause == nil {
		cause = &Cause{Outcome: key.outcome, phrase: key.phrase, Span: cmp.Or(key.span, change.Entry().Span())}
		g.byKey[key], g.list = cause, append(g.list, cause)
	}
	cause.Changes = slices.Insert(cause.Changes, cause.direct, change)
	cause.direct++
	return cause
}

func (g *grouping) addChange(change Change) *Cause {
	e := change.Entry()
	switch {
	case change.Old == nil && e.Kind == Pattern && g.old.failing > g.current.failing:
		return g.add(causeKey{outcome: Appeared, phrase: "appeared or stopped failing"}, change)
	case change.New == nil && e.Kind == Pattern && g.current.failing > g.old.failing: // the errors tell these apart
		return g.add(causeKey{outcome: Vanished, phrase: "vanished or began to fail"}, change)
	case change.Old == nil:
		return g.add(causeKey{Appeared, e.Kind, string(Appeared), g.statementOf(e, g.current)}, change)
	case change.New == nil && e.record == nil: // a stored entry does not tell which came from one line
		return g.add(causeKey{outcome: Vanished, kind: e.Kind, phrase: string(Vanished)}, change)
	case change.New == nil:
		return g.add(causeKey{Vanished, e.Kind, string(Vanished), g.statementOf(e, g.old)}, change)
	case g.old.Version > 1 && change.Old.behaviour() == e.behaviour():
		if change.Old.name() != e.name() {
			return g.add(causeKey{outcome: Renamed, kind: e.Kind, phrase: renaming(change)}, change)
		}
		return g.add(causeKey{outcome: Renamed, phrase: "renamed " + operandRenames(change)}, change)
	}
	key := causeKey{outcome: Changed, kind: e.Kind, phrase: phraseOf(change)}
	if facts := change.Facts(); len(facts) == 1 && facts[0].Key == predicatesKey { // one let gives them to instructions and patterns
		key.kind = ""
	}
	return g.add(key, change)
}

// statementOf returns the text that came or went with an entry that only one side has: the outermost defm of which the
// other side has nothing, or else the def.
func (g *grouping) statementOf(e *Entry, side *Snapshot) source.Span {
	if g.kept[side] == nil {
		g.kept[side] = map[source.Span]int{}
		count := func(e *Entry, n int) {
			for _, defm := range e.record.Expansions() {
				g.kept[side][defm.Span] += n
			}
		}
		for _, each := range side.Entries {
			count(each, 1)
		}
		for _, change := range g.changes {
			if side == g.current && change.Old == nil || side == g.old && change.New == nil {
				count(change.Entry(), -1)
			}
		}
	}
	span := e.Span()
	for _, defm := range e.record.Expansions() {
		if g.kept[side][defm.Span] == 0 {
			span = defm.Keyword.To(defm.Span)
		}
	}
	return span
}

// shapingFacts are those of a definition from which the types or the complexity of a pattern follow.
var shapingFacts = []string{"RegTypes", "RegClass", "Type", "Ty", "Objects", "outs", "ins", "Complexity", "NumOperands", "constraints", "RetTypes", "ParamTypes"}

// behind returns the cause of a definition that accounts for all of a pattern's change, or nil.
func (g *grouping) behind(change Change) *Cause {
	if change.Old != nil && change.New != nil {
		isOwn := func(f FactChange) bool { return f.Key != complexityKey && f.Key != exceptKey }
		if untyped(change.Old) != untyped(change.New) || slices.ContainsFunc(change.Facts(), isOwn) {
			return nil
		}
		return g.shapedBy[change.New]
	}
	for name := range change.Entry().mentions {
		if cause := g.byName[name]; cause != nil && (cause.Outcome == Appeared && change.Old == nil || cause.Outcome == Vanished && change.New == nil) {
			return cause
		}
	}
	return nil
}

// addSwaps makes one cause of the swaps that share a place: that of the pattern that moved.
func (g *grouping) addSwaps() {
	count := map[source.Span]int{}
	for _, swap := range g.swapped {
		count[swap.Old.Span()]++
		count[swap.New.Span()]++
	}
	for _, swap := range g.swapped {
		key := causeKey{Reordered, Pattern, "before", swap.New.Span()}
		if count[swap.Old.Span()] > count[key.span] {
			key.phrase, key.span = "after", swap.Old.Span()
		}
		g.add(key, swap)
	}
}

// word fills in what is known only once a cause has all its changes.
func (g *grouping) word(c *Cause) {
	direct, first := c.Changes[:c.direct], c.Changes[0]
	if c.Outcome == Reordered {
		c.Patterns, c.Message = wordSwaps(c)
		return
	}
	subject := countKinds(direct)
	isRename := c.Outcome == Renamed && first.Old.name() != first.New.name()
	if len(direct) == 1 {
		subject = title(cmp.Or(first.Old, first.New))
		if isRename {
			c.phrase = "was renamed " + quote(first.New.name())
		}
	} else if isRename {
		c.phrase += ", such as " + quote(first.Old.name()) + " to " + quote(first.New.name())
	}
	if facts := first.Facts(); c.Outcome == Changed && len(facts) > 0 {
		c.Span = cmp.Or(g.placeOf(first.New, facts[0].Key), c.Span)
		if len(direct) == 1 && len(facts) == 1 && isTest(facts[0]) {
			c.phrase = "now tests " + quote(shorten(strings.TrimSuffix(strings.TrimPrefix(bareCode(facts[0].New), "return "), ";")))
		}
	}
	c.Message = subject + " " + c.phrase
	if slices.ContainsFunc(direct, func(change Change) bool { return change.Entry().Kind == Pattern }) {
		for _, change := range direct {
			if change.Entry().Kind == Pattern {
				c.Patterns++
			}
		}
		return
	}
	c.Patterns = len(c.Changes) - c.direct
	if first.Old != nil && first.New != nil {
		c.Patterns = len(g.dependents(direct))
	}
	if c.Patterns > 0 {
		c.Message += ": " + prose.Count(c.Patterns, "pattern")
	}
}

func wordSwaps(c *Cause) (patterns int, message string) {
	var moved, others []*Entry
	for _, swap := range c.Changes {
		moved, others = append(moved, swap.New), append(others, swap.Old)
	}
	if c.phrase == "after" {
		moved, others = others, moved
	}
	moved, others = lists.Distinct(moved), lists.Distinct(others)
	subject := title(moved[0]) + " is"
	if len(moved) > 1 {
		subject = prose.Count(len(moved), "pattern") + " are"
	}
	return len(moved) + len(others), fmt.Sprintf("%s now tried %s %s", subject, c.phrase, prose.Count(len(others), "rival"))
}

// dependents returns the patterns that lead to some definitions. An instruction passes on only what its operands are.
func (g *grouping) dependents(changes []Change) (patterns []*Entry) {
	if g.users == nil {
		g.users = map[string][]*Entry{}
		for _, e := range g.current.Entries {
			for name := range e.mentions {
				if list := g.users[name]; len(list) == 0 || list[len(list)-1] != e {
					g.users[name] = append(list, e)
				}
			}
		}
	}
	seen := map[*Entry]bool{}
	var visit func(*Entry)
	visit = func(e *Entry) {
		for _, user := range g.users[e.Head] {
			if seen[user] || user.Kind == Instruction && e.Kind != "operand" {
				continue
			}
			seen[user] = true
			if user.Kind == Pattern {
				patterns = append(patterns, user)
			} else {
				visit(user)
			}
		}
	}
	for _, change := range changes {
		visit(change.New)
	}
	return patterns
}

// fieldsBehind gives the field of each fact that is not named after one.
var fieldsBehind = map[string]string{
	"outs": "OutOperandList", "ins": "InOperandList", "ties": "Constraints", "earlyclobber": "Constraints", "members": "MemberList",
	"constraints": "TypeProfile",
}

// placeOf returns the backend's own text that gives a fact its value, or no place.
func (g *grouping) placeOf(e *Entry, key string) source.Span {
	chain := g.current.target.Records.Origin(e.record, cmp.Or(fieldsBehind[key], key)).Chain()
	for _, origin := range slices.Backward(chain) {
		if span := origin.Span(); span.IsValid() && !g.current.target.InHeader(span) {
			return span
		}
	}
	return source.Span{}
}
