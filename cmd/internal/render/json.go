package render

import (
	"encoding/json"
	"io"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

type jsonPlace struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

type jsonRange struct {
	jsonPlace
	EndLine   int `json:"end_line"`
	EndColumn int `json:"end_column"`
}

type jsonDiagnostic struct {
	Severity diag.Severity `json:"severity"`
	Code     diag.Code     `json:"code"`
	Message  string        `json:"message"`
	jsonRange
	Records    []string   `json:"records"`
	Candidates []string   `json:"candidates"`
	Notes      []jsonNote `json:"notes"`
	Help       string     `json:"help,omitempty"`
	Fixes      []jsonFix  `json:"fixes"`
}

type jsonNote struct {
	Message string `json:"message"`
	jsonPlace
}

type jsonFix struct {
	Title string     `json:"title"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	jsonRange
	Text string `json:"text"`
}

// JSON writes the result of a check for programs. No list in it is ever null.
func JSON(w io.Writer, list []*diag.Diagnostic, summary Summary) error {
	return newEncoder(w, "  ").Encode(struct {
		Diagnostics []jsonDiagnostic `json:"diagnostics"`
		Summary     Summary          `json:"summary"`
	}{lists.Map(list, toDiagnostic), summary})
}

func newEncoder(w io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder
}

func toDiagnostic(d *diag.Diagnostic) jsonDiagnostic {
	return jsonDiagnostic{
		Severity:   d.Severity(),
		Code:       d.Code,
		Message:    d.Message,
		jsonRange:  toRange(d.Span),
		Records:    append([]string{}, d.Records...),
		Candidates: append([]string{}, d.Candidates...),
		Notes:      lists.Map(d.Notes, func(n diag.Note) jsonNote { return jsonNote{n.Message, toPlace(n.Span)} }),
		Help:       d.Help,
		Fixes:      lists.Map(d.Fixes, toFix),
	}
}

func toFix(fix diag.Fix) jsonFix {
	return jsonFix{fix.Title, lists.Map(fix.Edits, func(e diag.Edit) jsonEdit { return jsonEdit{toRange(e.Span), e.Text} })}
}

func toPlace(span source.Span) jsonPlace {
	at := span.Position()
	return jsonPlace{span.Path(), at.Line, at.Column}
}

func toRange(span source.Span) jsonRange {
	end := span.EndPosition()
	return jsonRange{toPlace(span), end.Line, end.Column}
}
