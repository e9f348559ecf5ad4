package render

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/infer/snapshot"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A Difference is what an edit did to a backend.
type Difference struct {
	Rev         string // at which the old backend was read, or ""
	Compared    bool   // both sides got as far as their patterns
	Patterns    int    // of the new backend
	Causes      []*snapshot.Cause
	Diagnostics []*diag.Diagnostic // those that are new
	OldErrors   int                // that the new backend still has
}

// shownChanges is the number of entries that are shown under a cause.
const shownChanges = 3

// Text shows the difference to people. The style's limit is that of the diagnostics: every cause is shown.
func (d Difference) Text(style Text) string {
	return showCauses(d.Causes, 0, style.Limit == 0) + style.Diagnostics(d.Diagnostics) + d.summary() + "\n"
}

func (d Difference) summary() string {
	parts := []string{countCauses(d.Causes)}
	if !d.Compared {
		parts[0] = "errors kept the patterns from being compared"
	} else if len(d.Causes) == 0 {
		parts[0] = "no differences in " + prose.Count(d.Patterns, "typed pattern")
	}
	count := Count(d.Diagnostics)
	for i, n := range [...]int{count.Errors, count.Warnings, d.OldErrors} {
		if n > 0 {
			parts = append(parts, prose.Count(n, [...]string{"new error", "new warning", "old error"}[i]))
		}
	}
	if d.OldErrors > 0 {
		parts[len(parts)-1] += ", which tdinfer check shows"
	}
	return strings.Join(parts, "; ")
}

// countCauses sums causes up, as in "2 changes and 1 rename".
func countCauses(causes []*snapshot.Cause) string {
	renames := len(lists.Filter(causes, func(c *snapshot.Cause) bool { return c.Outcome == snapshot.Renamed }))
	switch renames {
	case 0:
		return prose.Count(len(causes), "change")
	case len(causes):
		return prose.Count(renames, "rename") + " and no change of behaviour"
	}
	return prose.Count(len(causes)-renames, "change") + " and " + prose.Count(renames, "rename")
}

// showCauses shows each cause under its place, at most limit of them unless that is 0.
func showCauses(causes []*snapshot.Cause, limit int, whole bool) string {
	var out strings.Builder
	for i, c := range causes {
		if i == limit && limit > 0 {
			fmt.Fprintf(&out, "%d of %d changes shown; use --max-errors 0 to see all\n", limit, len(causes))
			break
		}
		fmt.Fprintf(&out, "%s%s\n%s", place(c.Span), Escape(c.Message), showChanges(c, whole))
	}
	return out.String()
}

// showChanges shows the entries of a cause as a patch does.
func showChanges(c *snapshot.Cause, whole bool) string {
	var out strings.Builder
	line := func(mark, text string) { fmt.Fprintf(&out, "%s %s\n", mark, Escape(text)) }
	for i, change := range c.Changes {
		switch {
		case c.Outcome == snapshot.Renamed && !whole:
			return ""
		case i == shownChanges && !whole:
			line(" ", fmt.Sprintf("and %d more; --max-errors 0 shows all", len(c.Changes)-i))
			return out.String()
		case c.Outcome == snapshot.Reordered:
			line(" ", change.New.String())
			line("+", "  before: "+change.Old.Head)
			continue
		case change.Old == nil:
			line("+", change.New.String())
		case change.New == nil:
			line("-", change.Old.String())
		case change.Old.String() == change.New.String():
			line(" ", change.New.String())
		default:
			line("-", change.Old.String())
			line("+", change.New.String())
		}
		for _, fact := range change.Facts() {
			if fact.Old != "" {
				line("-", "  "+fact.Key+": "+fact.Old)
			}
			if fact.New != "" {
				line("+", "  "+fact.Key+": "+fact.New)
			}
		}
	}
	return out.String()
}

// Markdown shows the difference for a pull request, with at most limit causes and diagnostics unless that is 0.
// All text from the backend stands in code spans and blocks.
func (d Difference) Markdown(limit int) string {
	var out strings.Builder
	out.WriteString("### Instruction selection")
	if d.Rev != "" {
		out.WriteString(" since " + codeSpan(d.Rev))
	}
	fmt.Fprintf(&out, ": %s\n", d.summary())
	for i, c := range d.Causes {
		if i == limit && limit > 0 {
			fmt.Fprintf(&out, "\n%d of %d changes shown; `--max-errors 0` shows all.\n", limit, len(d.Causes))
			break
		}
		fmt.Fprintf(&out, "\n**%s** at %s: %s\n%s", c.Outcome, codeSpan(c.Span.Location()), Escape(c.Message), codeBlock("diff", showChanges(c, limit == 0)))
	}
	if len(d.Diagnostics) > 0 {
		out.WriteString("\n#### New errors and warnings\n" + codeBlock("text", Text{Limit: limit}.Diagnostics(d.Diagnostics)))
	}
	return out.String()
}

var backquotes = regexp.MustCompile("`+")

// fence returns a run of at least some backquotes that text does not hold.
func fence(text string, least int) string {
	for _, run := range backquotes.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func codeSpan(text string) string {
	if mark := fence(text, 1); len(mark) > 1 {
		return mark + " " + Escape(text) + " " + mark
	}
	return "`" + Escape(text) + "`"
}

func codeBlock(language, text string) string {
	if text == "" {
		return ""
	}
	return "\n" + fence(text, 3) + language + "\n" + text + fence(text, 3) + "\n"
}

type jsonCause struct {
	Outcome snapshot.Outcome `json:"outcome"`
	Message string           `json:"message"`
	jsonPlace
	Patterns int          `json:"patterns"`
	Entries  []jsonChange `json:"entries"`
}

type jsonChange struct {
	Kind snapshot.Kind `json:"kind"`
	Old  string        `json:"old,omitempty"`
	New  string        `json:"new,omitempty"`
	jsonPlace
	Facts []snapshot.FactChange `json:"facts"`
}

// JSON writes the whole difference for programs. No list in it is ever null.
func (d Difference) JSON(w io.Writer) error {
	count := Count(d.Diagnostics)
	type summary struct {
		Compared         bool `json:"compared"`
		BehaviourChanged bool `json:"behaviour_changed"`
		Patterns         int  `json:"patterns"`
		NewErrors        int  `json:"new_errors"`
		NewWarnings      int  `json:"new_warnings"`
		OldErrors        int  `json:"old_errors"`
	}
	return newEncoder(w, "  ").Encode(struct {
		Causes      []jsonCause      `json:"causes"`
		Diagnostics []jsonDiagnostic `json:"diagnostics"`
		Summary     summary          `json:"summary"`
	}{
		lists.Map(d.Causes, toCause), lists.Map(d.Diagnostics, toDiagnostic),
		summary{d.Compared, snapshot.Alters(d.Causes), d.Patterns, count.Errors, count.Warnings, d.OldErrors},
	})
}

func toCause(c *snapshot.Cause) jsonCause {
	return jsonCause{c.Outcome, c.Message, toPlace(c.Span), c.Patterns, lists.Map(c.Changes, func(change snapshot.Change) jsonChange {
		out := jsonChange{Kind: change.Entry().Kind, jsonPlace: toPlace(change.Entry().Span()), Facts: []snapshot.FactChange{}}
		if change.Old != nil {
			out.Old = change.Old.Head
		}
		if change.New != nil {
			out.New = change.New.Head
		}
		if c.Outcome != snapshot.Reordered {
			out.Facts = append(out.Facts, change.Facts()...)
		}
		return out
	})}
}
