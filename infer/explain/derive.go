package explain

import (
	"fmt"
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

// A Derivation is how one record is typed, whether or not it passes.
type Derivation struct {
	Record *records.Record
	// Sources holds the alternatives, and Result the result, as far as the record got. Both may be missing.
	Sources []*Tree
	Result  *Tree
	// Steps lists the steps that bear on those trees, in order.
	Steps []Step
	// Remarks says which alternatives and hardware modes yield no pattern without a diagnostic, and why.
	Remarks []string
	// Blocker is the fragment whose own fault keeps the record from being typed, or nil.
	Blocker *records.Record
}

// A Tree is a node with its types in words.
type Tree struct {
	Label    string   // the operator or leaf, with its name
	Fragment string   // the fragment, as the record names it, whose root this is; or ""
	Types    []string // for each result, with the modes if they differ
	// Forced names the candidates among which a type was chosen by force, or is "".
	Forced   string
	Operands []*Tree
}

// A Step is one narrowing of one node.
type Step struct {
	Span   source.Span // where the rule is written
	Reason string      // what the rule demands
	Types  string      // what it leaves
}

// HasPattern reports whether a record has trees to type: an instruction with a pattern, a Pat, a
// fragment or an operand with defaults.
func HasPattern(r *infer.Result, record *records.Record) bool {
	return r.Target() != nil && len(r.Target().Trees(record, target.AllTrees)) > 0
}

// Derive solves a record again and describes each step. The backend must have a target.
func Derive(r *infer.Result, record *records.Record) *Derivation {
	b := newBackend(r)
	solution := r.Solve(record, infer.Query{Trace: true})
	d := &Derivation{Record: record}
	forced := map[*infer.Node]string{}
	for _, st := range b.shownSteps(solution) {
		reason := b.rule(st, b.inRule(st, subjectOf(st)))
		if b.seeds(st) {
			reason += ", among the legal types"
		}
		if st.Within != record {
			reason = "in " + Title(st.Within) + ", " + reason
		}
		if st.Reason == infer.Forced {
			forced[st.Node] = b.describe(st.Before)
		}
		d.Steps = append(d.Steps, Step{firstLine(b.rulePlace(st)), reason, b.describeOrNone(st.After)})
	}
	d.Steps = slices.Compact(d.Steps)
	d.Sources = lists.Map(solution.Sources, func(n *infer.Node) *Tree { return b.treeOf(n, nil, forced) })
	if solution.Result != nil {
		d.Result = b.treeOf(solution.Result, nil, forced)
	}
	d.Remarks = b.remarks(record, solution)
	if solution.Failure != nil && solution.Failure.Record != record {
		d.Blocker = solution.Failure.Record
		d.Remarks = append(d.Remarks, "it cannot be typed until "+Title(d.Blocker)+" is mended")
	}
	return d
}

// shownSteps leaves out mere copies, and the work on fragments that did not reach the trees.
func (b *backend) shownSteps(solution *infer.Solution) []*infer.Step {
	bears := map[*infer.Node]bool{}
	for n := range solution.Nodes() {
		bears[n] = true
	}
	if solution.Failure != nil {
		bears[solution.Failure.Node] = true
	}
	var shown []*infer.Step
	for i := len(solution.Steps) - 1; i >= 0; i-- {
		if st := &solution.Steps[i]; bears[st.Node] {
			bears[st.From] = true
			if st.Reason != infer.Copied {
				shown = append(shown, st)
			}
		}
	}
	slices.Reverse(shown)
	return shown
}

func (b *backend) describeOrNone(d types.Domain) string {
	switch {
	case d == types.Unknown:
		return "unknown"
	case d.Dead():
		return "no type"
	}
	return b.describe(d)
}

func (b *backend) treeOf(n, parent *infer.Node, forced map[*infer.Node]string) *Tree {
	tree := &Tree{Label: n.Label(), Forced: forced[n]}
	if n.Kind == infer.Placeholder {
		tree.Label = "$" + n.Name
	} else if n.Name != "" {
		tree.Label += ":$" + n.Name
	}
	if len(n.Uses) > 0 {
		if use := n.Uses[len(n.Uses)-1]; parent == nil || !slices.Contains(parent.Uses, use) {
			tree.Fragment = Title(use.Fragment)
		}
	}
	tree.Types = lists.Map(n.Domains, b.describeOrNone)
	tree.Operands = lists.Map(n.Operands, func(operand *infer.Node) *Tree { return b.treeOf(operand, n, forced) })
	return tree
}

func (b *backend) remarks(record *records.Record, solution *infer.Solution) []string {
	for _, tree := range b.t.Trees(record, target.AllTrees) {
		if dag, ok := tree.(*records.Dag); ok && solution.Failure == nil && b.t.Disabled(dag) {
			return []string{"null_frag switches the pattern off"}
		}
	}
	if len(solution.Patterns) == 0 {
		return nil
	}
	var lost []string
	a := b.newExplainer()
	for _, drop := range solution.Drops {
		f := &finding{}
		a.explainTrace(f, trace{drop, solution.Steps})
		lost = append(lost, fmt.Sprintf("alternative %d is dropped: %s", drop.Alternative+1, f.Message))
	}
	for mode := range b.listedModes(solution.Nodes()).All() {
		if !slices.ContainsFunc(solution.Patterns, func(p *infer.Pattern) bool { return p.Mode == b.t.ModeName(mode) }) {
			lost = append(lost, "there is no pattern "+b.inMode(mode)+", where some node has no type")
		}
	}
	return lost
}

// An Answer says why a node has its types.
type Answer struct {
	Span    source.Span // where the node is written
	Subject string
	Types   string
	// Reasons is a minimal set of rules and declarations that give it those types.
	Reasons []diag.Note
}

// Why explains the innermost node of an instruction, a Pat or a fragment that is written at a byte of a
// file. It returns nil if there is none.
func Why(r *infer.Result, record *records.Record, file *source.File, offset uint32) *Answer {
	if r.Target() == nil {
		return nil
	}
	solution := r.Solve(record, infer.Query{Trace: true})
	n, span := nodeAt(solution, source.Span{File: file, Start: offset, End: offset + 1})
	if n == nil {
		return nil
	}
	a := newBackend(r).newExplainer()
	answer, f := &Answer{Span: span, Subject: a.subject(variable{n, 0})}, &finding{}
	for i, d := range n.Domains {
		v := variable{n, i}
		facts := a.reasonsFor(solution.Steps, v)
		for _, each := range facts {
			if each.legal {
				a.noteHolders(f, rankCause, a.u.Entries(d).Union(), nil)
			} else if !onlyCopies(each.Step) {
				f.note(rankCause, a.rulePlace(each.Step), a.rule(each.Step, a.inRule(each.Step, subjectOf(each.Step))))
				if !a.is(each.Record, target.IsValueType) || a.is(each.Record, target.IsModeSelect) {
					a.noteDeclared(f, each.Record, types.Set{})
				}
			}
		}
	}
	words := lists.Map(n.Domains, a.describeOrNone)
	answer.Types = prose.Series(words, len(words), len(words), "and")
	if len(words) > 1 {
		answer.Subject = "the results of " + a.label(n)
	}
	answer.Reasons, _ = chooseNotes(slices.DeleteFunc(f.notes, func(c rankedNote) bool { return c.minor }), span)
	return answer
}

// nodeAt returns the node with results whose text, or whose fragment's use, most closely holds a place.
// The destination of a set stands for the root of the source.
func nodeAt(solution *infer.Solution, at source.Span) (found *infer.Node, where source.Span) {
	consider := func(n *infer.Node, span source.Span) {
		if len(n.Domains) > 0 && span.Contains(at) && (found == nil || span.End-span.Start < where.End-where.Start) {
			found, where = n, span
		}
	}
	for n := range solution.Nodes() {
		consider(n, n.Span())
		consider(n, n.ArgSpan())
		for _, use := range n.Uses {
			consider(n, use.Span)
		}
		for _, written := range n.Casts() {
			consider(n, written.Span())
		}
	}
	for _, st := range solution.Steps {
		if st.Reason == infer.Destination && len(solution.Sources) > 0 && len(solution.Sources[0].Domains) == 1 {
			consider(solution.Sources[0], st.From.Span())
		}
	}
	return found, where
}
