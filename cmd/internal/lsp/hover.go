package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// What a hover shows before it counts the rest.
const (
	shownGroups       = 24
	shownRecords      = 12
	shownMade         = 40
	shownDeclarations = 4
)

// Hover tells the types of an operand and why it has them, or else shows a name's declaration.
// It goes on to the instructions and patterns that the place names or makes.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	found, err := answer(ctx, s, params.TextDocument.URI, func(ctx context.Context, v view, file *source.File, found *[]*protocol.Hover) (bool, error) {
		at, out := v.place(file, params.Position), &markup{markdown: s.can.markdown}
		site, err := ide.At(ctx, v.backend.PartialTypes, at)
		summary := ide.Summarize(v.backend, v.project(v.backend.Root).session.GlobalISel(), at)
		if site != nil {
			at = site.Span
			v.describeSite(out, site)
			out.line("")
		} else if err == nil {
			at = v.describeName(out, at)
		}
		if summary != nil && err == nil {
			at = summary.Span
			describeRecords(out, summary)
		}
		if out.Len() > 0 {
			*found = append(*found, &protocol.Hover{Contents: out.content(), Range: new(v.rangeOf(at))})
		}
		return out.Len() > 0, err
	})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// describeSite puts the types in its first line, as some editors show no other.
func (v view) describeSite(out *markup, site *ide.Site) {
	out.line(out.code(site.Label.Text()) + " is " + out.strong(site.Types()))
	for i, group := range site.Groups {
		out.line("")
		if i == shownGroups {
			out.line(fmt.Sprintf("and %d more types", len(site.Groups)-i))
			break
		}
		kinds, reasons := group.Why(v.backend.PartialTypes)
		out.line(out.strong(kinds) + " in " + listRecords(out, group.Records, shownRecords))
		for _, reason := range reasons {
			out.line("- " + out.text(reason.Message) + v.cite(out, reason.Span))
		}
	}
}

func describeRecords(out *markup, summary *ide.Summary) {
	if len(summary.Made) > 0 {
		out.line("makes " + prose.Count(len(summary.Made), "record") + ": " + listRecords(out, summary.Made, shownMade) + "\n")
	}
	for _, each := range summary.Described {
		out.line(listRecords(out, []*records.Record{each.Record}, 1))
		for _, fact := range each.Facts {
			text := out.text(fact.Text)
			if fact.Code {
				text = out.code(fact.Text)
			}
			out.line("- " + out.text(fact.Topic) + ": " + text)
		}
		out.line("")
	}
}

// listRecords names records. An anonymous one goes by the defm that made it, or else by its line.
func listRecords(out *markup, list []*records.Record, most int) string {
	var names []string
	for _, r := range list[:min(len(list), most)] {
		name, at := out.code(r.Name()), r.Head()
		if made := r.Expansions(); len(made) > 0 {
			at = made[len(made)-1].Span
		}
		if r.Anonymous() {
			name = "the pattern at " + out.text(at.Brief())
		}
		names = append(names, name)
	}
	names = lists.Distinct(names)
	text := strings.Join(names, ", ")
	if rest := len(list) - len(names); rest > 0 {
		text += fmt.Sprintf(" and %d more", rest)
	}
	return text
}

func (v view) cite(out *markup, span source.Span) string {
	switch {
	case !span.IsValid():
		return ""
	case prelude.CanOpen(span):
		return " (" + out.link(span.Brief(), fmt.Sprintf("%s#L%d", v.uriOf(span.File), span.Position().Line)) + ")"
	}
	return " (the built-in prelude)"
}

// describeName shows the head of each declaration of the name at a place, and returns the name.
func (v view) describeName(out *markup, at source.Span) source.Span {
	name, declared := v.names().Definition(at)
	for _, span := range declared[:min(len(declared), shownDeclarations)] {
		if span != name && span.Start < span.End {
			out.block(ide.Excerpt(span))
			out.line(strings.TrimSpace(v.cite(out, span)) + "\n")
		}
	}
	return name
}
