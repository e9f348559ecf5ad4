package render

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/tdinfer/tdinfer/infer/explain"
)

// maxSteps is the most steps of a derivation that are shown while there is a limit.
const maxSteps = 100

// Derivation draws the trees of a record with their types, then lists the steps that led to those.
func (t Text) Derivation(d *explain.Derivation) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s%s\n", place(explain.Statement(d.Record)), t.paint(Escape(explain.Title(d.Record)), color.Bold))
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for i, tree := range d.Sources {
		if len(d.Sources) == 1 {
			fmt.Fprintln(table, "source:")
		} else {
			fmt.Fprintf(table, "source, alternative %d:\n", i+1)
		}
		drawTree(table, tree, "  ", "  ")
	}
	if d.Result != nil {
		fmt.Fprintln(table, "result:")
		drawTree(table, d.Result, "  ", "  ")
	}
	steps := d.Steps
	if t.Limit > 0 {
		steps = steps[:min(len(steps), maxSteps)]
	}
	if len(steps) > 0 {
		fmt.Fprintln(table, "steps:")
	}
	for _, step := range steps {
		text := step.Reason
		if !strings.HasSuffix(text, " "+step.Types) {
			text += " -> " + step.Types
		}
		fmt.Fprintf(table, "%s%s\n", place(step.Span), Escape(text))
	}
	table.Flush() // into memory, which cannot fail
	if len(steps) < len(d.Steps) {
		fmt.Fprintf(&b, "%d of %d steps shown; --max-errors 0 shows all\n", len(steps), len(d.Steps))
	}
	for _, remark := range d.Remarks {
		fmt.Fprintf(&b, "%s %s\n", t.paint("note:", color.Bold, color.FgCyan), Escape(remark))
	}
	return b.String()
}

// drawTree writes a node after its own indent, and its operands after theirs.
func drawTree(w io.Writer, tree *explain.Tree, indent, operandIndent string) {
	label, types := tree.Label, strings.Join(tree.Types, "; ")
	if tree.Fragment != "" {
		label += " (" + tree.Fragment + ")"
	}
	if len(tree.Types) == 0 {
		types = "no result"
	}
	if tree.Forced != "" {
		types += ", forced from " + tree.Forced
	}
	fmt.Fprintf(w, "%s%s\t%s\n", indent, Escape(label), Escape(types))
	for i, operand := range tree.Operands {
		if i < len(tree.Operands)-1 {
			drawTree(w, operand, operandIndent+"|- ", operandIndent+"|  ")
		} else {
			drawTree(w, operand, operandIndent+"`- ", operandIndent+"   ")
		}
	}
}
