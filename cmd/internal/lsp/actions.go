package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// CodeAction offers the fixes of the diagnostics on the lines asked about, and of those whose notes stand there.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return []protocol.CommandOrCodeAction{}, nil
	}
	return answer(ctx, s, params.TextDocument.URI, (*check.Session).Check, func(_ context.Context, v view, file *source.File, found *[]protocol.CommandOrCodeAction) (bool, error) {
		lines := file.Line(int(params.Range.Start.Line) + 1).To(file.Line(int(params.Range.End.Line) + 1))
		*found = union(*found, v.actions(lines, s.can.versionedEdits), offerOf)
		return false, nil
	})
}

// An offer is what the same fix from two roots has in common.
type offer struct {
	title string
	fault
}

func offerOf(action protocol.CommandOrCodeAction) offer {
	fix := action.(*protocol.CodeAction)
	return offer{fix.Title, faultOf(fix.Diagnostics[0])}
}

func (v view) actions(lines source.Span, versioned bool) (actions []protocol.CommandOrCodeAction) {
	touches := func(span source.Span) bool {
		return span.File == lines.File && span.Start <= lines.End && lines.Start <= span.End
	}
	for _, d := range v.backend.Diagnostics() {
		if !touches(v.placeOf(d)) && !slices.ContainsFunc(d.Notes, func(note diag.Note) bool { return touches(note.Span) }) {
			continue
		}
		for _, fix := range d.Fixes {
			if !slices.ContainsFunc(fix.Edits, func(e diag.Edit) bool { return !canOpen(e.Span) }) {
				actions = append(actions, &protocol.CodeAction{
					Title: validText(fix.Title), Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(fix.Certain),
					Diagnostics: []protocol.Diagnostic{v.diagnostic(d)}, Edit: v.edit(fix, versioned),
				})
			}
		}
	}
	return actions
}

// edit names the version of each open file if the client allows, so that it refuses a stale fix.
func (v view) edit(fix diag.Fix, versioned bool) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	var files []*source.File
	for _, e := range fix.Edits {
		file := v.uriOf(e.Span.File)
		if changes[file] == nil {
			files = append(files, e.Span.File)
		}
		changes[file] = append(changes[file], protocol.TextEdit{Range: v.rangeOf(e.Span), NewText: e.Text})
	}
	if !versioned {
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	out := &protocol.WorkspaceEdit{}
	for _, file := range files {
		change := &protocol.TextDocumentEdit{}
		if change.TextDocument.URI = v.uriOf(file); v.documentOf(file) != nil {
			change.TextDocument.Version = new(v.documentOf(file).version)
		}
		for _, e := range changes[change.TextDocument.URI] {
			change.Edits = append(change.Edits, &e)
		}
		out.DocumentChanges = append(out.DocumentChanges, change)
	}
	return out
}
