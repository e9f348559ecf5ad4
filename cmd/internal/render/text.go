package render

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Text presents diagnostics to people, in the `file:line:col:` form that editors parse.
type Text struct {
	Color bool
	Limit int // the most diagnostics to show; 0 shows all
	// Columns is the width of the terminal, or 0.
	Columns int
}

// shownNotes caps the notes of one diagnostic, since a name can have thousands of uses.
const shownNotes = 16

// Diagnostics shows list, or as much as the limit allows with errors taking precedence.
func (t Text) Diagnostics(list []*diag.Diagnostic) string {
	var b strings.Builder
	room := map[diag.Severity]int{diag.Error: t.Limit, diag.Warning: t.Limit - Count(list).Errors}
	for _, d := range list {
		room[d.Severity()]--
		if t.Limit == 0 || room[d.Severity()] >= 0 {
			t.diagnostic(&b, d)
		}
	}
	if t.Limit > 0 && len(list) > t.Limit {
		fmt.Fprintf(&b, "%d of %d shown; --max-errors 0 shows all\n", t.Limit, len(list))
	}
	return b.String()
}

// Notes shows notes that belong to no diagnostic. Their messages may have several lines.
func (t Text) Notes(notes []diag.Note) string {
	var b strings.Builder
	for _, note := range notes {
		fmt.Fprintf(&Escaper{W: &b}, "%snote: %s\n", place(note.Span), note.Message)
	}
	return b.String()
}

func (t Text) diagnostic(b *strings.Builder, d *diag.Diagnostic) {
	hue := color.FgRed
	if d.Severity() == diag.Warning {
		hue = color.FgMagenta
	}
	fmt.Fprintf(b, "%s%s %s [%s]\n", t.paint(place(d.Span), color.Bold), t.paint(string(d.Severity())+":", color.Bold, hue),
		t.paint(Escape(d.Message), color.Bold), d.Code)
	if d.Span.IsValid() && d.Span.File.Text != "" {
		line, indent, width := excerpt(d.Span)
		number := fmt.Sprintf("%5d", d.Span.Position().Line)
		fmt.Fprintf(b, "%s | %s\n%*s | %*s%s\n", number, line, len(number), "", indent, "", t.paint("^"+strings.Repeat("~", width-1), color.Bold, hue))
	}
	for i, note := range d.Notes {
		if i == shownNotes && t.Limit > 0 {
			fmt.Fprintf(b, "%d of %d notes shown; --max-errors 0 shows all\n", shownNotes, len(d.Notes))
			break
		}
		fmt.Fprintf(b, "%s%s %s\n", place(note.Span), t.paint("note:", color.Bold, color.FgCyan), Escape(note.Message))
	}
	help := t.paint("help:", color.Bold, color.FgGreen)
	for _, fix := range d.Fixes {
		fmt.Fprintf(b, "%s %s\n", help, Escape(advice(fix)))
	}
	for line := range strings.Lines(d.Help) {
		fmt.Fprintf(b, "%s %s\n", help, Escape(strings.TrimSuffix(line, "\n")))
	}
}

func (t Text) paint(text string, attributes ...color.Attribute) string {
	if !t.Color {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func place(span source.Span) string {
	if !span.IsValid() {
		return ""
	}
	return Escape(span.Location()) + ": "
}
