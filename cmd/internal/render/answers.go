package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// The rows of each list that text shows, unless all are asked for.
const (
	shownPatterns = 12
	shownInner    = 5
	shownMentions = 5
)

// AnswersText shows answers for people, after a remark on the input if there is one.
func AnswersText(remark string, answers []*selection.Answer, all bool) string {
	var blocks []string
	if remark != "" {
		blocks = append(blocks, Escape(remark)+"\n")
	}
	for _, a := range answers {
		blocks = append(blocks, answerText(a, all))
	}
	if len(answers) > 1 {
		blocks = append(blocks, countVerdicts(answers))
	}
	return strings.Join(blocks, "\n")
}

func verdictOf(a *selection.Answer) selection.Verdict {
	if a.Handled {
		return a.Verdict + " (handled)"
	}
	return a.Verdict
}

func countVerdicts(answers []*selection.Answer) string {
	counts := map[selection.Verdict]int{}
	for _, a := range answers {
		counts[verdictOf(a)]++
	}
	parts := lists.Map(slices.Sorted(maps.Keys(counts)), func(v selection.Verdict) string { return fmt.Sprintf("%d %s", counts[v], v) })
	return fmt.Sprintf("%d operations: %s\n", len(answers), strings.Join(parts, ", "))
}

func answerText(a *selection.Answer, all bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n", Escape(a.Query), verdictOf(a))
	if a.Handled && !all {
		return fmt.Sprintf("%s  %s\n", b.String(), Escape(a.Help))
	}
	for _, line := range paragraph(a) {
		fmt.Fprintf(&b, "  %s\n", Escape(line))
	}
	section := func(title string, rows []string, shown int) {
		if all || len(rows) <= shown+1 {
			shown = len(rows)
		}
		if shown == 0 {
			return
		}
		var table strings.Builder
		columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
		fmt.Fprintln(columns, strings.Join(rows[:shown], "\n"))
		columns.Flush() // into memory, which cannot fail
		fmt.Fprintf(&b, "\n  %s:\n", title)
		for row := range strings.Lines(table.String()) {
			fmt.Fprintf(&b, "    %s\n", strings.TrimRight(row, " \n"))
		}
		if shown < len(rows) {
			fmt.Fprintf(&b, "    ... and %d more; --all shows them\n", len(rows)-shown)
		}
	}
	table := func(title string, uses []selection.Use) {
		if len(uses) > 0 {
			uses, signatures := signaturesFirst(uses, all)
			section(title, append([]string{"types\tinstruction\tpredicates\tplace"}, lists.Map(uses, useRow)...), 1+max(shownPatterns, signatures))
		}
	}
	section("Patterns that cover the tree", lists.Map(a.Cover, func(step selection.Step) string { return row(step.Tree) + "\t" + useRow(step.Use) }), len(a.Cover))
	table("Patterns that select it, in the order in which LLVM tries them", a.Patterns)
	if a.Verdict != selection.Selectable && a.Verdict != selection.MissingFeature || all {
		table("Patterns for other types or operands", a.Others)
	}
	section("Patterns that only use it inside a larger tree", lists.Map(a.Inner, innerRow), shownInner)
	section("C++ that names it", lists.Map(a.Mentions, mentionRow), shownMentions)
	return b.String()
}

// paragraph returns the message, the notes and the next step.
func paragraph(a *selection.Answer) []string {
	lines := append([]string{a.Message}, lists.Map(a.Notes, func(note string) string { return "note: " + note })...)
	if a.Help != "" {
		lines = append(lines, "help: "+a.Help)
	}
	return lines
}

// signaturesFirst picks the rows of a table that is cut short, so that it has as many signatures as can be read, and
// moves them to the front in their order. It returns their number.
func signaturesFirst(uses []selection.Use, all bool) ([]selection.Use, int) {
	const mostSignatures = 40
	if all || len(uses) <= shownPatterns+1 {
		return uses, 0
	}
	chosen := map[string]int{} // of a signature, the first general pattern, or else the first
	for i, use := range uses {
		if at, seen := chosen[use.Signature]; !seen && len(chosen) < mostSignatures || seen && use.General() && !uses[at].General() {
			chosen[use.Signature] = i
		}
	}
	var first, later []selection.Use
	spare := shownPatterns - len(chosen)
	for i, use := range uses {
		switch at, seen := chosen[use.Signature]; {
		case seen && at == i:
			first = append(first, use)
		case spare > 0:
			first, spare = append(first, use), spare-1
		default:
			later = append(later, use)
		}
	}
	return append(first, later...), len(first)
}

func row(cells ...string) string {
	return strings.Join(lists.Map(cells, func(cell string) string { return Escape(strings.ReplaceAll(cell, "\t", " ")) }), "\t")
}

func useRow(use selection.Use) string {
	conditions := strings.Join(use.Requirements(), ", ")
	if len(use.Modes) > 0 {
		conditions = strings.TrimSpace(conditions + " in " + strings.Join(use.Modes, " or "))
	}
	place := use.Record.Statement().Brief()
	if use.Dead != "" {
		place += "  never: " + use.Dead
	} else if len(use.Conditions) > 0 {
		place += "  if " + strings.Join(use.Conditions, " and ")
	}
	return row(use.Signature, instructionsOf(use), cmp.Or(conditions, "-"), place)
}

func innerRow(use selection.Use) string {
	return row(use.Signature, "under "+use.Source.Label(), instructionsOf(use), use.Record.Statement().Brief())
}

func mentionRow(m cxx.Mention) string {
	const widest = 100
	text := strings.Join(strings.Fields(m.Text()), " ")
	if len(text) > widest {
		text = strings.ToValidUTF8(text[:widest], "") + "..."
	}
	return row(fmt.Sprintf("%s:%d", filepath.Base(m.File.Path), m.Line), text)
}

// instructionsOf names the instruction nearest the root that does more than move a register.
func instructionsOf(use selection.Use) string {
	all := use.Instructions()
	own := lists.Filter(all, func(r *records.Record) bool { return r.Text("Namespace") != "TargetOpcode" })
	switch {
	case len(own) > 1:
		return fmt.Sprintf("%s +%d", own[0].Name(), len(own)-1)
	case len(own) == 1:
		return own[0].Name()
	case len(all) > 0:
		return all[0].Name()
	}
	return "(none)"
}

type jsonLine struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type jsonUse struct {
	Record string `json:"record"`
	jsonLine
	Result     string   `json:"result"`
	Predicates []string `json:"predicates"`
	Signature  string   `json:"signature"`
	Complexity int      `json:"complexity"`
	Tree       string   `json:"tree,omitempty"`
	Features   []string `json:"features,omitempty"`
	Modes      []string `json:"modes,omitempty"`
	Conditions []string `json:"conditions,omitempty"`
}

type jsonConstant struct {
	Operand int    `json:"operand"`
	Accepts string `json:"accepts"`
	Example int64  `json:"example"`
}

type jsonAnswer struct {
	Query     string            `json:"query"`
	Verdict   selection.Verdict `json:"verdict"`
	Handled   bool              `json:"handled,omitempty"`
	Message   string            `json:"message"`
	Features  []string          `json:"features"`
	Constants []jsonConstant    `json:"constants,omitempty"`
	Cover     []jsonUse         `json:"cover,omitempty"`
	Supported []string          `json:"supported"`
	Patterns  []jsonUse         `json:"patterns"`
	Others    []jsonUse         `json:"other_patterns"`
	Inner     []jsonUse         `json:"inner_patterns"`
	Mentions  []jsonLine        `json:"mentions"`
	Similar   []string          `json:"similar"`
}

// AnswersJSON writes `{"answers": [...]}`, with a remark on the input as "message" if there is one.
func AnswersJSON(w io.Writer, remark string, answers []*selection.Answer) error {
	return newEncoder(w, "  ").Encode(struct {
		Answers []jsonAnswer `json:"answers"`
		Message string       `json:"message,omitempty"`
	}{lists.Map(answers, toAnswer), remark})
}

func toAnswer(a *selection.Answer) jsonAnswer {
	return jsonAnswer{
		Query: a.Query, Verdict: a.Verdict, Handled: a.Handled, Message: strings.Join(paragraph(a), "\n"),
		Features: append([]string{}, a.Features...), Supported: append([]string{}, a.Supported...), Similar: append([]string{}, a.Similar...),
		Patterns: lists.Map(a.Patterns, toUse), Others: lists.Map(a.Others, toUse), Inner: lists.Map(a.Inner, toUse),
		Constants: lists.Map(a.Constants, func(c selection.Constant) jsonConstant { return jsonConstant{c.Operand, c.Accepts.String(), c.Example} }),
		Cover: lists.Map(a.Cover, func(step selection.Step) jsonUse {
			use := toUse(step.Use)
			use.Tree = step.Tree
			return use
		}),
		Mentions: lists.Map(a.Mentions, func(m cxx.Mention) jsonLine { return jsonLine{m.File.Path, m.Line} }),
	}
}

func toUse(use selection.Use) jsonUse {
	place := toPlace(use.Record.Statement())
	return jsonUse{
		Record: use.Record.Name(), jsonLine: jsonLine{place.File, place.Line}, Result: use.Result.Brief(),
		Predicates: lists.Map(use.Predicates(), (*records.Record).Name),
		Signature:  use.Signature, Complexity: use.Complexity(), Features: use.Features, Modes: use.Modes, Conditions: use.Conditions,
	}
}
