package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/fix"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// applyFix is the command that stands for a fix, for a client that takes no code action literals.
// Its arguments are the Location that was asked about and the fix's [offer]. It holds no edit, which
// could be stale by the time that the user chooses it.
const applyFix = "tdinfer.applyFix"

// CodeAction offers the fixes of the diagnostics on the lines asked about, and of those whose notes stand there.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	offers := []protocol.CommandOrCodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return offers, nil
	}
	at := protocol.Location{URI: params.TextDocument.URI, Range: params.Range}
	fixes, err := s.fixesAt(ctx, at)
	for _, fix := range fixes {
		switch {
		case s.can.actionLiterals:
			offers = append(offers, fix)
		case s.can.applyEdit:
			where, _ := protocol.Marshal(at)
			which, _ := protocol.Marshal(offerOf(fix))
			offers = append(offers, &protocol.Command{Title: fix.Title, Command: applyFix, Arguments: []protocol.LSPAny{where, which}})
		}
	}
	return offers, err
}

// ExecuteCommand has the client apply a fix, if it is still on offer.
func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	var at protocol.Location
	var chosen offer
	args := params.Arguments
	if params.Command != applyFix || len(args) != 2 || protocol.Unmarshal(args[0], &at) != nil || protocol.Unmarshal(args[1], &chosen) != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the server offered no such command")
	}
	fixes, err := s.fixesAt(ctx, at)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(fixes, func(fix *protocol.CodeAction) bool { return offerOf(fix) == chosen })
	if i < 0 {
		return nil, jsonrpc2.NewError(protocol.CodeContentModified, "the text has changed since the fix was offered")
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	_, err = s.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Label: &fixes[i].Title, Edit: *fixes[i].Edit})
	return protocol.LSPAny("null"), err
}

func (s *server) fixesAt(ctx context.Context, at protocol.Location) ([]*protocol.CodeAction, error) {
	return answer(ctx, s, at.URI, func(ctx context.Context, v view, file *source.File, found *[]*protocol.CodeAction) (bool, error) {
		lines := file.Line(int(at.Range.Start.Line) + 1).To(file.Line(int(at.Range.End.Line) + 1))
		actions, err := v.actions(ctx, lines)
		*found = union(*found, actions, offerOf)
		return false, err
	})
}

// An offer is what the same fix from two roots has in common.
type offer struct {
	Title, Headline string
	At              protocol.Range
}

func offerOf(fix *protocol.CodeAction) offer {
	fault := faultOf(fix.Diagnostics[0])
	return offer{fix.Title, fault.headline, fault.at}
}

// actions leaves out a fix that would harm another root, or the other side of an #ifdef.
func (v view) actions(ctx context.Context, lines source.Span) (actions []*protocol.CodeAction, err error) {
	touches := func(span source.Span) bool {
		return span.File == lines.File && span.Start <= lines.End && lines.Start <= span.End
	}
	for _, d := range v.backend.Diagnostics() {
		if !touches(v.backend.PlaceOf(d)) && !slices.ContainsFunc(d.Notes, func(note diag.Note) bool { return touches(note.Span) }) {
			continue
		}
		offers := slices.Concat(d.Fixes, d.Guesses)
		if silence, can := lint.Silence(v.backend.Program, d); can && !v.backend.IsHeader(d.Span) {
			offers = append(offers, silence)
		}
		for i, offer := range offers {
			if slices.ContainsFunc(offer.Edits, func(e diag.Edit) bool { return !prelude.CanOpen(e.Span) }) {
				continue
			}
			if i < len(d.Fixes) {
				if v.offers[v.backend] == nil {
					v.offers[v.backend] = fix.NewQuickFixes(v.backend, v.opts)
				}
				objection, err := v.offers[v.backend].Objection(ctx, offer)
				if err != nil {
					return nil, err
				}
				if objection != "" {
					continue
				}
			}
			action := &protocol.CodeAction{
				Title: validText(offer.Title), Kind: new(protocol.CodeActionKindQuickFix),
				Diagnostics: []protocol.Diagnostic{v.diagnostic(d)}, Edit: v.edit(offer),
			}
			if v.preferredAction {
				action.IsPreferred = new(offer.Certain)
			}
			actions = append(actions, action)
		}
	}
	return actions, nil
}

// edit names the version of each open file if the client allows, so that it refuses a stale fix.
func (v view) edit(fix diag.Fix) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	var files []*source.File
	for _, e := range fix.Edits {
		file := v.uriOf(e.Span.File)
		if changes[file] == nil {
			files = append(files, e.Span.File)
		}
		changes[file] = append(changes[file], protocol.TextEdit{Range: v.rangeOf(e.Span), NewText: e.Text})
	}
	if !v.versionedEdits {
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	out := &protocol.WorkspaceEdit{}
	for _, file := range files {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = v.uriOf(file)
		if v.documentOf(file) != nil {
			change.TextDocument.Version = new(v.documentOf(file).version)
		}
		for _, e := range changes[change.TextDocument.URI] {
			change.Edits = append(change.Edits, &e)
		}
		out.DocumentChanges = append(out.DocumentChanges, change)
	}
	return out
}
