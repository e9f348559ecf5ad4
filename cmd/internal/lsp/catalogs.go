package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A shelved catalog is the last good one of a document's first root.
type shelved struct {
	*ide.Catalog
	path string                   // by which it knows the document
	uris map[*source.File]uri.URI // of its files that can be opened
}

// shelve brings the catalog of a document up to date with a check.
func (s *server) shelve(ctx context.Context, v view, doc *document, file *source.File) (shelved, error) {
	p, b := v.project(v.backend.Root), v.backend
	if p.catalog.Outdated(b) {
		catalog, err := ide.NewCatalog(ctx, b)
		if err != nil {
			return shelved{}, err
		}
		p.catalog = catalog
	}
	latest := shelved{p.catalog, file.Path, map[*source.File]uri.URI{}}
	for _, each := range p.catalog.Files() {
		if !prelude.Has(each) {
			latest.uris[each] = v.uriOf(each)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest.documents[doc.uri] != nil {
		s.catalogs[doc.uri] = latest
	}
	return latest, nil
}

// typing returns a catalog for a document, and the document as it is now, or nil if it is not open.
// It waits for no check but the document's first, and lets later messages be read meanwhile.
func (s *server) typing(ctx context.Context, about uri.URI) (shelved, *source.File, error) {
	s.mu.Lock()
	doc, last := s.latest.documents[about], s.catalogs[about]
	s.mu.Unlock()
	if doc == nil {
		return last, nil, nil
	}
	if last.Catalog != nil {
		jsonrpc2.Async(ctx)
	} else {
		first, err := answer(ctx, s, about, func(ctx context.Context, v view, file *source.File, found *[]shelved) (bool, error) {
			made, err := s.shelve(ctx, v, doc, file)
			*found = append(*found, made)
			return true, err
		})
		if len(first) == 0 {
			return last, nil, err
		}
		last = first[0]
	}
	return last, source.NewFile(last.path, doc.text), nil
}
