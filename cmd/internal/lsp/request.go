package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A question is asked of each root of a document in turn, until it is done. It adds to what it found so far.
type question[T any] func(ctx context.Context, v view, file *source.File, found *[]T) (done bool, err error)

// answer asks a question about a document as it is now, and lets later messages be read meanwhile.
// It gives up if one of them edits the document or cancels the request, and starts again after an
// edit of another.
func answer[T any](request context.Context, s *server, about uri.URI, ask question[T]) ([]T, error) {
	snap := s.snapshot()
	doc := snap.documents[about]
	if doc == nil {
		return []T{}, nil
	}
	jsonrpc2.Async(request)
	for ; snap.documents[about] == doc && s.lifetime.Err() == nil; snap = s.snapshot() {
		ctx, cancel := context.WithCancel(request)
		stop := context.AfterFunc(snap.ctx, cancel)
		found := []T{}
		err := s.withWorkspace(ctx, snap, func(w *workspace) error {
			return w.eachRoot(ctx, doc, func(b *check.Backend, file *source.File) (bool, error) {
				return ask(ctx, view{w, b, s.can}, file, &found)
			})
		})
		stop()
		cancel()
		switch {
		case err == nil:
			return found, nil
		case request.Err() != nil:
			return nil, protocol.ErrRequestCancelled
		case snap.ctx.Err() == nil:
			return nil, failure(err)
		}
	}
	return nil, protocol.ErrContentModified
}

// eachRoot visits the checked roots of a document. That it cannot be checked is no error here: a diagnostic says so
// once, whereas editors pop up each failed request.
func (w *workspace) eachRoot(ctx context.Context, doc *document, visit func(*check.Backend, *source.File) (done bool, err error)) error {
	h, err := w.rootsOf(doc)
	if err != nil {
		return ctx.Err()
	}
	for _, root := range h.roots {
		b, err := w.check(ctx, w.project(root))
		if err != nil {
			return ctx.Err()
		}
		if file := w.fileOf(b.Program, doc); file != nil {
			if done, err := visit(b, file); done || err != nil {
				return err
			}
		}
	}
	return nil
}

// union appends to list those of more whose keys are new.
func union[T any, K comparable](list, more []T, key func(T) K) []T {
	seen := map[K]bool{}
	for _, each := range list {
		seen[key(each)] = true
	}
	for _, each := range more {
		if !seen[key(each)] {
			seen[key(each)], list = true, append(list, each)
		}
	}
	return list
}
