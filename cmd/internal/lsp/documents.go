package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A document is one version of an open buffer.
type document struct {
	uri     uri.URI // canonical
	path    string  // as the client has it
	version int32
	text    string
}

// A snapshot is the open documents at one moment. It never changes once it is the latest.
type snapshot struct {
	ctx       context.Context // ends with the next edit
	cancel    context.CancelFunc
	documents map[uri.URI]*document
	focus     uri.URI  // of the document that was touched last
	written   []string // the URIs of the workspace folders and of all documents so far, as the client wrote them, the latest last
	serial    int
	layout    int // counts the events after which a path may lead elsewhere, or a file have other roots
}

func firstSnapshot(life context.Context) *snapshot {
	first := &snapshot{documents: map[uri.URI]*document{}}
	first.ctx, first.cancel = context.WithCancel(life)
	return first
}

// inOrder returns the documents, the focus first.
func (snap *snapshot) inOrder() []*document {
	var list []*document
	for _, key := range slices.Sorted(maps.Keys(snap.documents)) {
		list = append(list, snap.documents[key])
		if key == snap.focus {
			list[0], list[len(list)-1] = list[len(list)-1], list[0]
		}
	}
	return list
}

func (s *server) snapshot() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

// advance makes a new snapshot and has it checked. If its documents differ, the work on older ones
// is dropped. Otherwise that work goes on, as requests about them can still be answered.
func (s *server) advance(change func(next *snapshot)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.latest
	next.documents, next.serial = maps.Clone(next.documents), next.serial+1
	change(&next)
	if !maps.Equal(next.documents, s.latest.documents) {
		s.latest.cancel()
		next.ctx, next.cancel = context.WithCancel(s.lifetime)
	}
	s.latest = &next
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	if !item.URI.IsFile() {
		return nil // an untitled buffer or an old revision belongs to no backend
	}
	doc := &document{uri: item.URI, path: pathOf(item.URI), version: item.Version, text: item.Text}
	s.advance(func(next *snapshot) { next.documents[doc.uri], next.focus = doc, doc.uri })
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	old := s.snapshot().documents[params.TextDocument.URI]
	if old == nil {
		if params.TextDocument.URI.IsFile() {
			return fmt.Errorf("%s is not open", params.TextDocument.URI)
		}
		return nil
	}
	doc := *old
	doc.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			doc.text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			span := s.can.encoding.span(source.NewFile(doc.path, doc.text), change.Range)
			doc.text = doc.text[:span.Start] + change.Text + doc.text[span.End:]
		}
	}
	s.advance(func(next *snapshot) { next.documents[doc.uri], next.focus = &doc, doc.uri })
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.advance(func(next *snapshot) {
		delete(next.documents, params.TextDocument.URI)
		delete(s.catalogs, params.TextDocument.URI)
	})
	return nil
}

func (s *server) diskChanged() { s.advance(func(next *snapshot) { next.layout++ }) }

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.diskChanged()
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.diskChanged()
	return nil
}
