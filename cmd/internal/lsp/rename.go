package lsp

import (
	"cmp"
	"context"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func (s *server) PrepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	found, err := answer(ctx, s, params.TextDocument.URI, func(_ context.Context, v view, file *source.File, found *[]protocol.Range) (bool, error) {
		name, err := ide.Renamable(v.backend, v.place(file, params.Position))
		if err == nil {
			*found = append(*found, v.rangeOf(name))
		}
		return true, err
	})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	found, err := answer(ctx, s, params.TextDocument.URI, func(ctx context.Context, v view, file *source.File, found *[]*protocol.WorkspaceEdit) (bool, error) {
		edits, err := ide.Rename(ctx, v.backend, v.opts, v.place(file, params.Position), params.NewName)
		*found = append(*found, v.edit(diag.Fix{Edits: edits}))
		return true, cmp.Or(v.seen.ctx.Err(), err) // after an edit of another file, these would land in the wrong places
	})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// failure returns the error that answers a request. A refusal is no fault of the server.
func failure(err error) error {
	if _, refused := errors.AsType[ide.Refusal](err); refused {
		return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), validText(err.Error()))
	}
	return jsonrpc2.NewError(jsonrpc2.InternalError, validText(err.Error()))
}
