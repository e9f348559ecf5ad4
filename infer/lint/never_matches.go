package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func neverMatches() Check {
	return Check{Codes: []diag.Code{diag.NeverMatches}, Sieve: siftMatches, Run: findNeverMatches}
}

func siftMatches(pass *Pass) sieve {
	c := matchChecker{Pass: pass}
	var possible []records.Value // the last such predicates, which the next record is likely to share
	return func(_ int, patterns []*infer.Pattern) concern {
		if predicates := patterns[0].Record.List("Predicates"); !slices.Equal(predicates, possible) {
			if c.isImpossible(patterns[0].Predicates()) {
				return suspect
			}
			possible = predicates
		}
		if !slices.ContainsFunc(patterns, c.canMatch) {
			return suspect
		}
		if slices.ContainsFunc(patterns, func(p *infer.Pattern) bool { return hasPlainConstant(p.Source) || hasPlainConstant(p.Result) }) {
			return witness
		}
		return cleared
	}
}

func hasPlainConstant(n *infer.Node) bool {
	return isPlainConstant(n) || slices.ContainsFunc(n.Operands, hasPlainConstant)
}

func findNeverMatches(pass *Pass) {
	c := matchChecker{Pass: pass, matchesPlain: map[source.Span]bool{}}
	for patterns := range pass.Records() {
		c.checkPredicates(patterns[0].Record)
		c.checkSources(patterns)
	}
	for _, use := range c.plainAtImmArg {
		c.reportPlain(use)
	}
}

type matchChecker struct {
	*Pass
	plainAtImmArg []immArgUse
	// matchesPlain holds the text that gives some pattern an imm that it needs: the node's own, or the head of a leaf.
	matchesPlain map[source.Span]bool
}

// An immArgUse is an imm where an intrinsic has a target constant.
type immArgUse struct {
	record              *records.Record
	intrinsic, constant *infer.Node
	operand             int
}

func (c *matchChecker) isImpossible(predicates []*records.Record) bool {
	return len(predicates) > 1 && c.Target.Features().Of(predicates...).Impossible()
}

// checkPredicates reports two predicates that exclude each other. One that is false alone is meant to be.
func (c *matchChecker) checkPredicates(r *records.Record) {
	predicates, model := r.Defs("Predicates"), c.Target.Features()
	if !c.isImpossible(predicates) || slices.ContainsFunc(predicates, func(p *records.Record) bool { return model.Of(p).Impossible() }) {
		return
	}
	for i := len(predicates) - 1; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(predicates), i, i+1); model.Of(rest...).Impossible() {
			predicates = rest
		}
	}
	d := diag.New(diag.NeverMatches, c.field(r, "Predicates"), "no subtarget has %s at once", titles(predicates))
	for _, p := range predicates {
		d.Notef(p.Head(), "%s tests %s", explain.Title(p), strings.Join(strings.Fields(p.Text("CondString")), " "))
	}
	c.Report(r, d)
}

// checkSources reports a record's sources only if none of them can match. It is usual for some modes or
// alternatives of a fragment to be of no use in one pattern.
func (c *matchChecker) checkSources(patterns []*infer.Pattern) {
	r, first := patterns[0].Record, patterns[0]
	if slices.ContainsFunc(patterns, c.canMatch) {
		for _, p := range patterns {
			c.notePlain(p.Source, nil)
			c.notePlain(p.Result, nil)
		}
		return
	}
	uses := c.plainAtImmArgs(first)
	c.plainAtImmArg = append(c.plainAtImmArg, uses...)
	c.notePlain(first.Source, uses)
	for n := range first.Source.All() {
		if problem := c.problemOf(n); problem != "" {
			d := diag.New(diag.NeverMatches, c.at(r, n), "%s", problem)
			if n.Kind == infer.Intrinsic {
				d.Notef(n.Record.Head(), "%s is declared here", n.Label())
			}
			c.add(report{Diagnostic: d, record: r, node: n})
			return
		}
	}
}

func (c *matchChecker) canMatch(p *infer.Pattern) bool {
	for n := range p.Source.All() {
		if c.problemOf(n) != "" {
			return false
		}
	}
	return c.plainAtImmArgs(p) == nil
}

func (c *matchChecker) plainAtImmArgs(p *infer.Pattern) (uses []immArgUse) {
	for n := range p.Source.All() {
		for i, operand := range n.Operands {
			if n.Kind == infer.Intrinsic && isPlainConstant(operand) && n.IsImmArg(i) {
				uses = append(uses, immArgUse{p.Record, n, operand, i})
			}
		}
	}
	return uses
}

func (c *matchChecker) notePlain(tree *infer.Node, except []immArgUse) {
	for n := range tree.All() {
		if !isPlainConstant(n) || slices.ContainsFunc(except, func(use immArgUse) bool { return use.constant == n }) {
			continue
		}
		if len(n.Uses) == 0 {
			c.matchesPlain[n.Span()] = true
		}
		for _, use := range n.Uses {
			c.matchesPlain[use.Fragment.Head()] = true
		}
	}
}

func (c *matchChecker) problemOf(n *infer.Node) string {
	switch opcode := n.Opcode(); {
	case n.Kind == infer.Intrinsic:
		if misfit := n.Misfit(); misfit != "" {
			return fmt.Sprintf("no call of %s has these types: %s", n.Label(), misfit)
		}
	case opcode == "ISD::SHL" || opcode == "ISD::SRL" || opcode == "ISD::SRA":
		if len(n.Operands) == 2 && c.isVector(n) && !c.isVector(n.Operands[1]) {
			return fmt.Sprintf("%s shifts a %s by a vector, never by the scalar %s", n.Label(), typeOf(n), typeOf(n.Operands[1]))
		}
	case n.IsImmediate() && c.isVector(n):
		return fmt.Sprintf("%s has the type %s here, but a constant is always a scalar", nameOf(n), typeOf(n))
	case n.IsImmediate() && len(n.Predicates) > 0 && n.Values().Possible.Empty():
		return c.whyEmpty(n)
	}
	return ""
}

// whyEmpty words the fault of a constant whose leaves accept no value. One that is plainly false is meant to be.
func (c *matchChecker) whyEmpty(n *infer.Node) string {
	wide := ranges.All()
	for _, leaf := range n.Predicates {
		if p := c.Target.Symbol(leaf).Predicate; slices.Equal(strings.Fields(p.Code+p.ImmediateCode), []string{"return", "false;"}) {
			return ""
		}
		wide = wide.And(c.Target.Accepts(leaf, 64).Possible)
	}
	if wide.Empty() {
		return nameOf(n) + " accepts no value"
	}
	return fmt.Sprintf("%s accepts no %s, since Imm is sign-extended from that type", nameOf(n), typeOf(n))
}

// reportPlain points at the leaf's definition if no other pattern needs it as it is, and else at its use.
// The fixes are sound since timm has the types of imm, and every pattern that shares the text has this fault.
func (c *matchChecker) reportPlain(use immArgUse) {
	n, leaf := use.constant, leafOf(use.constant)
	d := diag.New(diag.NeverMatches, c.at(use.record, n), "%s never matches operand %d of %s: an ImmArg is a timm, not an imm",
		nameOf(n), use.operand+1, use.intrinsic.Label())
	found := report{Diagnostic: d, record: use.record, node: n}
	switch word := firstWord(n.Span()); {
	case leaf != nil && !c.matchesPlain[leaf.Head()] && !c.Target.InHeader(leaf.Head()):
		d.Notef(d.Span, "it is used here").Span, found.node = leaf.Head(), nil
		d.Fixes = c.makeTargetLeaf(leaf)
	case len(n.Uses) == 0 && word.Text() == "imm" && !c.matchesPlain[n.Span()]:
		d.Fixes = []diag.Fix{{Title: "write timm", Certain: true, Edits: []diag.Edit{{Span: word, Text: "timm"}}}}
	}
	if d.Fixes == nil {
		d.Help = "match it with timm or a TImmLeaf"
	}
	d.Notef(use.intrinsic.Record.Head(), "%s is declared here", use.intrinsic.Label())
	c.add(found)
}

// makeTargetLeaf returns the fix for a leaf whose def makes no other, and names ImmLeaf itself.
func (c *matchChecker) makeTargetLeaf(leaf *records.Record) []diag.Fix {
	if c.Target.Records.Class("TImmLeaf") == nil || leaf.Head().Text() != "def "+leaf.Name() || len(leaf.Expansions()) > 0 {
		return nil
	}
	for _, parent := range leaf.Parents() {
		if parent.Name.Text() == "ImmLeaf" && len(parent.Args) <= 3 && !strings.Contains(parent.Text(), "ImmNode") {
			return []diag.Fix{{Title: "write TImmLeaf instead of ImmLeaf", Certain: true, Edits: []diag.Edit{{Span: parent.Name.Span, Text: "TImmLeaf"}}}}
		}
	}
	return nil
}
