package selection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A Step is one pattern of those that cover a tree.
type Step struct {
	Tree string // the part of the query whose root the pattern selects
	Use
}

// cover selects a tree as LLVM does: the first pattern for the root, and then the same for each operation that it
// leaves. If one of those has no pattern, the answer is about that.
func (x *Index) cover(a *Answer, s *resolvedQuery, uses []Use) {
	if !s.isTree() {
		return
	}
	first := uses[firstSure(uses)]
	a.Cover = []Step{{s.Text, first}}
	for _, q := range first.rest {
		q.Subtarget, q.assumed = s.Subtarget, lists.Distinct(slices.Concat(s.assumed, lists.Map(a.Cover, func(step Step) *features.Condition { return step.when[0] })))
		part := x.Ask(q)
		a.Cover = append(a.Cover, part.Cover...)
		if part.Verdict != Selectable && a.Verdict == Selectable {
			a.conclude(part.Verdict, "%s is left to other patterns, but %s", q.Text, part.Message)
			a.Notes, a.Features, a.Help = part.Notes, part.Features, part.Help
		}
	}
}

// explainOperandCount words the answer for a tree of which some node has the wrong number of operands, and reports whether it has one.
func (x *Index) explainOperandCount(a *Answer, q *Query) bool {
	if !q.isTree() || !strings.HasPrefix(q.Text, "(") {
		return false
	}
	if def, count := x.operandCount(q.Name); count >= 0 && count != len(q.Operands) {
		a.conclude(BadSignature, "%s takes %s, but %s has %d", q.Name, prose.Count(count, "operand"), q.Text, len(q.Operands))
		a.note("%s declares it", def.Span().Brief())
		a.Help = "write each operand; a name such as x stands for any value"
		return true
	}
	return slices.ContainsFunc(q.Operands, func(o Operand) bool { return o.Tree != nil && x.explainOperandCount(a, o.Tree) })
}

// operandCount returns the node or fragment of a name and how many operands it takes, which is negative if that is not fixed.
func (x *Index) operandCount(name string) (*records.Record, int) {
	def := x.t.Records.Def(name)
	switch traits := x.t.Traits(def); {
	case traits.Any(target.IsFragment) && def.Dag("Operands") != nil:
		return def, len(def.Dag("Operands").Args)
	case traits.Any(target.IsNode) && x.t.Symbol(def).Profile != nil:
		return def, x.t.Symbol(def).Profile.Operands
	}
	return nil, -1
}

// goingWith returns those of the uses that none of the conditions excludes or, if there are none, all.
func goingWith(uses []Use, conditions []*features.Condition) []Use {
	kept := lists.Filter(uses, func(use Use) bool { return !slices.ContainsFunc(conditions, use.when[0].Excludes) })
	if len(kept) == 0 {
		return uses
	}
	return kept
}

// isTree reports whether a person wrote the operands out.
func (q *Query) isTree() bool {
	return q.Origin == Written && slices.ContainsFunc(q.Operands, func(o Operand) bool { return o.Node != "" || o.Value != "" })
}

// firstSure returns the place of the first pattern that matches whatever C++ says, or else 0.
func firstSure(uses []Use) int {
	return max(0, slices.IndexFunc(uses, func(use Use) bool { return !use.doubtful }))
}

// noteWinner says why the first pattern comes before the next one of its types that could apply with it.
func (x *Index) noteWinner(a *Answer, s *resolvedQuery, uses []Use) {
	if at := firstSure(uses); s.isTree() && at > 0 {
		titles := lists.Distinct(lists.Map(uses[:at], Use.title))
		a.note("%s may come first, if C++ accepts the operands", prose.Series(titles, len(titles), 3, "or"))
		uses = uses[at:]
	}
	first := uses[0]
	at := slices.IndexFunc(uses[1:], func(use Use) bool {
		return use.Signature == first.Signature && !use.when[0].Excludes(first.when[0])
	})
	if at < 0 {
		return
	}
	next := uses[1+at]
	p, q := first.Priority(), next.Priority()
	reason := fmt.Sprintf("both have complexity %d, and llvm-tblgen lists it earlier", p.Complexity)
	switch _, criterion := p.Decide(&q); criterion {
	case infer.ByComplexity:
		reason = fmt.Sprintf("its complexity is %d against %d", p.Complexity, q.Complexity)
	case infer.ByCost:
		reason = fmt.Sprintf("both have complexity %d, and its result costs %d against %d", p.Complexity, p.Cost, q.Cost)
	case infer.ByCodeSize:
		reason = fmt.Sprintf("both have complexity %d, and its CodeSize is %d against %d", p.Complexity, p.CodeSize, q.CodeSize)
	}
	a.note("LLVM tries %s before %s: %s", first.title(), next.title(), reason)
}

func (u Use) title() string {
	if u.Record.Anonymous() {
		return "the pattern at " + u.Record.Statement().Brief()
	}
	return u.Record.Name()
}
