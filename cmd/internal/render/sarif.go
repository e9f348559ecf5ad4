package render

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// GitHub's code scanning rejects a log with more results or bytes than these, and drops further locations.
const (
	sarifResults    = 25_000
	sarifCompressed = 10_000_000
	sarifLocations  = 100
)

// sarifCharacters cuts a message short, so that no one result can fill the log.
const sarifCharacters = 4000

const sarifBase = "%SRCROOT%"

// SARIF writes the diagnostics as a SARIF 2.1.0 log. Unless all are asked for, it leaves out those that
// would make GitHub reject the log, warnings first, and says so in the log.
func SARIF(w io.Writer, list []Placed, backends []RootBasis, all bool) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	room := len(list)
	if !all {
		room = min(room, sarifResults)
	}
	for ; ; room /= 2 {
		var log bytes.Buffer
		if err := newEncoder(&log, "  ").Encode(checkout(here).sarifReport(list, backends, room)); err != nil {
			return err
		}
		if all || fitsUpload(log.Bytes()) {
			_, err := log.WriteTo(w)
			return err
		}
	}
}

func fitsUpload(log []byte) bool {
	if len(log) < sarifCompressed {
		return true
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // a valid level, and the one that packs least
	_, err := packer.Write(log)
	return errors.Join(err, packer.Close()) == nil && packed.Len() < sarifCompressed
}

func (c checkout) sarifReport(list []Placed, backends []RootBasis, room int) *sarif.Report {
	kinds := diag.Kinds()
	driver := sarif.NewToolComponent().WithName("tdinfer").WithRules(lists.Map(kinds, sarifRule))
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints")
	run.NewlineSequences = []string{"\r\n", "\n", "\r"}
	run.Properties = sarif.NewPropertyBag().Add("backends", backends)
	base := strings.TrimSuffix(filepath.ToSlash(string(c)), "/") + "/"
	run.OriginalUriBaseIds = map[string]sarif.ArtifactLocation{sarifBase: *sarif.NewArtifactLocation().WithURI(fileURI(base))}
	if room < len(list) {
		left := fmt.Sprintf("%d of %d results shown, to stay within GitHub's limits; --max-errors 0 shows all", room, len(list))
		run.AddInvocation(sarif.NewInvocation().WithExecutionSuccessful(true).
			AddToolExecutionNotification(sarif.NewNotification().WithLevel("warning").WithMessage(sarifMessage(left))))
		// "error" sorts before "warning".
		list = slices.SortedStableFunc(slices.Values(list), func(a, b Placed) int { return cmp.Compare(a.Severity(), b.Severity()) })[:room]
	}
	for i, fingerprint := range c.fingerprints(list) {
		rule := slices.IndexFunc(kinds, func(k diag.Kind) bool { return k.Code == list[i].Code })
		run.Results = append(run.Results, c.sarifResult(list[i]).WithRuleIndex(rule).
			WithPartialFingerprints(map[string]string{"primaryLocationLineHash": fingerprint}))
	}
	return sarif.NewReport().AddRun(run)
}

func sarifRule(k diag.Kind) *sarif.ReportingDescriptor {
	text := func(text string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(sarifText(text))
	}
	return sarif.NewReportingDescriptor().WithID(string(k.Code)).
		WithShortDescription(text(strings.ToUpper(k.Summary[:1]) + k.Summary[1:] + ".")).
		WithFullDescription(text(k.Detail)).WithHelp(text(k.Help)).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithEnabled(k.On == diag.ByDefault).WithLevel(string(k.Severity)))
}

// fingerprints names each diagnostic by its code, its file and the text of its line without blanks, so that
// the name outlives moving or indenting the line. Those that agree in all three are numbered.
func (c checkout) fingerprints(list []Placed) []string {
	type site struct {
		code diag.Code
		line source.Span
	}
	hashes, seen := map[site]string{}, map[string]int{}
	return lists.Map(list, func(d Placed) string {
		s := site{d.Code, d.At.File.Line(d.At.Position().Line)}
		if hashes[s] == "" { // once, since a line can hold any number of faults
			path, _ := c.path(d.At.File)
			sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %s", d.Code, path, strings.Join(strings.Fields(s.line.Text()), "")))
			hashes[s] = fmt.Sprintf("%x", sum[:8])
		}
		seen[hashes[s]]++
		return fmt.Sprintf("%s:%d", hashes[s], seen[hashes[s]])
	})
}

func (c checkout) sarifResult(d Placed) *sarif.Result {
	result := sarif.NewResult().WithRuleID(string(d.Code)).WithLevel(string(d.Severity())).AddLocation(c.sarifLocation(d.At))
	lines, notes := []string{sarifText(d.headline())}, d.Notes[:min(len(d.Notes), sarifLocations-1)]
	for _, note := range notes {
		line := "note: " + sarifText(note.Message+inPrelude(note.Span))
		if prelude.CanOpen(note.Span) { // GitHub shows only the related locations that the message links to
			id := len(result.RelatedLocations) + 1
			result.AddRelatedLocation(c.sarifLocation(note.Span).WithID(id).WithMessage(sarifMessage(note.Message)))
			line = fmt.Sprintf("[%s](%d): %s", sarifText(note.Span.Brief()), id, line)
		}
		lines = append(lines, line)
	}
	if len(notes) < len(d.Notes) {
		lines = append(lines, fmt.Sprintf("%d of %d notes shown", len(notes), len(d.Notes)))
	}
	for _, fix := range d.Fixes {
		if !slices.ContainsFunc(fix.Edits, func(e diag.Edit) bool { return !prelude.CanOpen(e.Span) }) {
			result.Fixes = append(result.Fixes, c.sarifFix(fix))
		}
	}
	lines = append(lines, lists.Map(d.advice(), sarifText)...)
	return result.WithMessage(sarif.NewMessage().WithText(strings.Join(lines, "\n")))
}

// sarifMarks keeps braces from being placeholders, brackets from making a link, and backslashes from undoing that.
var sarifMarks = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`, `\`, `\\`)

func sarifText(text string) string {
	if start := fmt.Sprintf("%.*s", sarifCharacters, text); start != text {
		text = start + ellipsis
	}
	return sarifMarks.Replace(text)
}

func sarifMessage(text string) *sarif.Message { return sarif.NewMessage().WithText(sarifText(text)) }

func (c checkout) sarifFix(fix diag.Fix) *sarif.Fix {
	out := sarif.NewFix().WithDescription(sarifMessage(fix.Title))
	changes := map[*source.File]*sarif.ArtifactChange{}
	for _, edit := range fix.Edits {
		change := changes[edit.Span.File]
		if change == nil {
			change = sarif.NewArtifactChange().WithArtifactLocation(c.sarifArtifact(edit.Span.File))
			changes[edit.Span.File], out.ArtifactChanges = change, append(out.ArtifactChanges, change)
		}
		change.AddReplacement(sarif.NewReplacement().WithDeletedRegion(sarifRegion(edit.Span)).
			WithInsertedContent(sarif.NewArtifactContent().WithText(edit.Text)))
	}
	return out
}

func (c checkout) sarifLocation(span source.Span) *sarif.Location {
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(c.sarifArtifact(span.File)).WithRegion(sarifRegion(span)))
}

func (c checkout) sarifArtifact(file *source.File) *sarif.ArtifactLocation {
	path, below := c.path(file)
	if !below {
		return sarif.NewArtifactLocation().WithURI(fileURI(path))
	}
	return sarif.NewArtifactLocation().WithURI((&url.URL{Path: path}).String()).WithURIBaseID(sarifBase)
}

func fileURI(absolute string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(absolute, "/")}).String()
}

func sarifRegion(span source.Span) *sarif.Region {
	column := func(offset uint32) int { return 1 + int(span.File.Column(offset, source.CodePoints)) }
	return sarif.NewRegion().WithStartLine(span.Position().Line).WithStartColumn(column(span.Start)).
		WithEndLine(span.EndPosition().Line).WithEndColumn(column(span.End))
}
