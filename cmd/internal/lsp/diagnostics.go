package lsp

import (
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A view puts one checked backend into the client's terms.
type view struct {
	*workspace
	backend *check.Backend
	capabilities
}

// keyOf returns the canonical URI of a file, by way of the links through which the client reaches it.
func (v view) keyOf(file *source.File) uri.URI {
	if doc := v.documentOf(file); doc != nil {
		return doc.uri
	}
	path, _ := filepath.Abs(file.Path) // fails only without a working directory, and then so did reading
	return v.spelling.route(path, v.realPath)
}

// uriOf spells a file as the client does.
func (v view) uriOf(file *source.File) uri.URI { return v.spelling.of(v.keyOf(file)) }

func (v view) location(span source.Span) protocol.Location {
	return protocol.Location{URI: v.uriOf(span.File), Range: v.rangeOf(span)}
}

func (v view) locations(spans []source.Span) []protocol.Location {
	list := []protocol.Location{}
	for _, span := range spans {
		if prelude.CanOpen(span) {
			list = append(list, v.location(span))
		}
	}
	return list
}

// report has an entry for each open file of the backend, and for each other file with diagnostics.
// In an orphan, the names that a root would supply are no faults.
func (v view) report(orphan bool) report {
	r := report{}
	for _, file := range v.backend.Program.Files() {
		if doc := v.documentOf(file); doc != nil {
			r[doc.uri] = nil
		}
	}
	if orphan {
		r[v.keyOf(v.backend.Program.Root.File)] = []protocol.Diagnostic{fileDiagnostic(protocol.DiagnosticSeverityInformation,
			"found no root that includes this file, and it defines no target, so its patterns are not checked")}
	}
	for _, d := range v.backend.Diagnostics() {
		if !orphan || d.Code == diag.Syntax || d.Code != diag.Target && d.Missing == "" {
			file := v.keyOf(v.backend.PlaceOf(d).File)
			r[file] = append(r[file], v.diagnostic(d))
		}
	}
	return r
}

// fileDiagnostic is a diagnostic about a whole file.
func fileDiagnostic(severity protocol.DiagnosticSeverity, message string) protocol.Diagnostic {
	headline, _, _ := strings.Cut(message, "\n")
	return protocol.Diagnostic{Severity: severity, Source: protocol.NewOptional("tdinfer"), Message: protocol.String(validText(headline))}
}

func (v view) diagnostic(d *diag.Diagnostic) protocol.Diagnostic {
	message := d.Message
	out := protocol.Diagnostic{
		Range: v.rangeOf(v.backend.PlaceOf(d)), Severity: protocol.DiagnosticSeverityError,
		Code: protocol.String(d.Code), Source: protocol.NewOptional("tdinfer"),
	}
	if d.Severity() == diag.Warning {
		out.Severity = protocol.DiagnosticSeverityWarning
	}
	for _, note := range d.Notes {
		switch {
		case !prelude.CanOpen(note.Span):
			message += "\nnote: " + note.Message
		case !v.relatedInformation:
			message += "\nnote: " + note.Span.Brief() + ": " + note.Message
		default:
			out.RelatedInformation = append(out.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: v.location(note.Span), Message: validText(note.Message)})
		}
	}
	for advice := range strings.Lines(d.Help) {
		message += "\nhelp: " + strings.TrimSuffix(advice, "\n")
	}
	out.Message = protocol.String(validText(message))
	return out
}

// A fault is what the same diagnostic from two roots has in common.
type fault struct {
	at       protocol.Range
	headline string
}

func faultOf(d protocol.Diagnostic) fault {
	headline, _, _ := strings.Cut(string(d.Message.(protocol.String)), "\n")
	return fault{d.Range, headline}
}
