package lsp

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A shelved catalog is the last good one of a document's first root.
type shelved struct {
	*ide.Catalog
	path string // by which it knows the document
}

// shelve brings the catalog of a document up to date with a check.
func (s *server) shelve(ctx context.Context, w *workspace, b *check.Backend, doc *document) error {
	p, file := w.project(b.Root), w.fileOf(b.Program, doc)
	if file == nil {
		return nil
	}
	if p.catalog.Outdated(b) {
		catalog, err := ide.NewCatalog(ctx, b)
		if err != nil {
			return err
		}
		p.catalog = catalog
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest.documents[doc.uri] != nil {
		s.catalogs[doc.uri] = shelved{p.catalog, file.Path}
	}
	return nil
}

// typing returns a catalog for a document, and the document as it is now, or nil if it is not open.
// It waits for no check but the document's first.
func (s *server) typing(ctx context.Context, about uri.URI) (*ide.Catalog, *source.File, error) {
	s.mu.Lock()
	doc, last := s.latest.documents[about], s.catalogs[about]
	s.mu.Unlock()
	if doc == nil {
		return nil, nil, nil
	}
	if last.Catalog == nil {
		first, err := answer(ctx, s, about, func(ctx context.Context, v view, file *source.File, found *[]shelved) (bool, error) {
			err := s.shelve(ctx, v.workspace, v.backend, doc)
			*found = append(*found, shelved{v.project(v.backend.Root).catalog, file.Path})
			return true, err
		})
		if len(first) == 0 {
			return nil, nil, err
		}
		last = first[0]
	}
	return last.Catalog, source.NewFile(last.path, doc.text), nil
}

var completionKinds = [...]protocol.CompletionItemKind{
	ide.RecordKind: protocol.CompletionItemKindValue, ide.ClassKind: protocol.CompletionItemKindClass,
	ide.MulticlassKind: protocol.CompletionItemKindModule, ide.ValueTypeKind: protocol.CompletionItemKindUnit,
	ide.OperatorKind: protocol.CompletionItemKindFunction, ide.InstructionKind: protocol.CompletionItemKindConstructor,
	ide.FieldKind: protocol.CompletionItemKindField, ide.ParameterKind: protocol.CompletionItemKindVariable,
	ide.VariableKind: protocol.CompletionItemKindVariable, ide.DagNameKind: protocol.CompletionItemKindReference,
	ide.BangKind: protocol.CompletionItemKindKeyword, ide.FileKind: protocol.CompletionItemKindFile, ide.FolderKind: protocol.CompletionItemKindFile,
}

// Completion keeps to the kinds of item that every client knows. Its list is always incomplete, since
// a longer word also finds names that hold it further in.
func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	catalog, file, err := s.typing(ctx, params.TextDocument.URI)
	list := &protocol.CompletionList{IsIncomplete: true, Items: []protocol.CompletionItem{}}
	if catalog == nil {
		return list, err
	}
	found := catalog.Complete(s.can.place(file, params.Position))
	word := s.can.rangeOf(found.Word)
	for i, each := range found.Items {
		edit := &protocol.TextEdit{Range: word, NewText: validText(each.Name)}
		item := protocol.CompletionItem{
			Label: edit.NewText, Kind: completionKinds[each.Kind], TextEdit: edit, SortText: protocol.NewOptional(fmt.Sprintf("%04d", i)),
		}
		if each.Detail != "" {
			item.Detail = protocol.NewOptional(validText(each.Detail))
		}
		if s.can.snippets && len(each.Operands) > 0 {
			item.InsertTextFormat, edit.NewText = protocol.InsertTextFormatSnippet, validText(snippet(each))
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

var snippetEscapes = strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`)

func snippet(item ide.Item) string {
	stops := make([]string, len(item.Operands))
	for i, operand := range item.Operands {
		stops[i] = fmt.Sprintf("${%d:%s}", i+1, snippetEscapes.Replace(operand))
	}
	return snippetEscapes.Replace(item.Name) + " " + strings.Join(stops, ", ")
}

func (s *server) SignatureHelp(ctx context.Context, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	catalog, file, err := s.typing(ctx, params.TextDocument.URI)
	if catalog == nil {
		return nil, err
	}
	found := catalog.SignatureAt(s.can.place(file, params.Position))
	if found == nil {
		return nil, nil
	}
	signature := protocol.SignatureInformation{Label: validText(found.Label)}
	offset := func(end int) uint32 { return uint32(len(utf16.Encode([]rune(validText(found.Label[:end]))))) }
	for _, p := range found.Parameters {
		var label protocol.ParameterInformationLabel = protocol.String(validText(found.Label[p[0]:p[1]]))
		if s.can.labelOffsets {
			label = protocol.ParameterInformationLabelTuple{offset(p[0]), offset(p[1])}
		}
		signature.Parameters = append(signature.Parameters, protocol.ParameterInformation{Label: label})
	}
	return &protocol.SignatureHelp{Signatures: []protocol.SignatureInformation{signature}, ActiveParameter: protocol.NewNullable(uint32(found.Active))}, nil
}
