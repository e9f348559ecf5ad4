package render

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// SARIF writes the diagnostics as a SARIF 2.1.0 log.
func SARIF(w io.Writer, list []*diag.Diagnostic) error {
	encoder := newEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifReport(list))
}

func sarifReport(list []*diag.Diagnostic) *sarif.Report {
	driver := sarif.NewToolComponent().WithName("tdinfer")
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints")
	var codes []diag.Code
	for _, d := range list {
		if !slices.Contains(codes, d.Code) {
			codes = append(codes, d.Code)
			driver.AddRule(sarif.NewReportingDescriptor().WithID(string(d.Code)))
		}
		run.Results = append(run.Results, sarifResult(d).WithRuleIndex(slices.Index(codes, d.Code)))
	}
	return sarif.NewReport().AddRun(run)
}

func sarifResult(d *diag.Diagnostic) *sarif.Result {
	text := d.Message
	if d.Help != "" {
		text += "\nhelp: " + d.Help
	}
	result := sarif.NewResult().WithRuleID(string(d.Code)).WithLevel(string(d.Severity())).WithMessage(sarifMessage(text))
	result.Locations = []*sarif.Location{sarifLocation(d.Span)}
	for i, note := range d.Notes {
		result.RelatedLocations = append(result.RelatedLocations, sarifLocation(note.Span).WithID(i).WithMessage(sarifMessage(note.Message)))
	}
	result.Fixes = convert(d.Fixes, sarifFix)
	return result
}

// sarifText keeps braces from being placeholders, and brackets from making a link.
var sarifText = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func sarifMessage(text string) *sarif.Message {
	return sarif.NewMessage().WithText(sarifText.Replace(text))
}

func sarifFix(fix diag.Fix) *sarif.Fix {
	out := sarif.NewFix().WithDescription(sarifMessage(fix.Title))
	changes := map[*source.File]*sarif.ArtifactChange{}
	for _, edit := range fix.Edits {
		change := changes[edit.Span.File]
		if change == nil {
			change = sarif.NewArtifactChange().WithArtifactLocation(sarifArtifact(edit.Span))
			changes[edit.Span.File], out.ArtifactChanges = change, append(out.ArtifactChanges, change)
		}
		change.AddReplacement(sarif.NewReplacement().WithDeletedRegion(sarifRegion(edit.Span)).
			WithInsertedContent(sarif.NewArtifactContent().WithText(edit.Text)))
	}
	return out
}

func sarifLocation(span source.Span) *sarif.Location {
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(sarifArtifact(span)).WithRegion(sarifRegion(span)))
}

func sarifArtifact(span source.Span) *sarif.ArtifactLocation {
	uri := url.URL{Path: portablePath(span.Path())}
	if filepath.IsAbs(uri.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return sarif.NewArtifactLocation().WithURI(uri.String())
}

func sarifRegion(span source.Span) *sarif.Region {
	start, end := span.Position(), span.EndPosition()
	column := func(offset uint32, at source.Position) int {
		return 1 + utf8.RuneCountInString(span.File.Text[int(offset)-(at.Column-1):offset])
	}
	return sarif.NewRegion().WithStartLine(start.Line).WithStartColumn(column(span.Start, start)).
		WithEndLine(end.Line).WithEndColumn(column(span.End, end))
}
