package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// tokenTypes is the legend of semantic tokens. They are the protocol's own, which every theme colours.
var tokenTypes = [...]string{
	ide.RecordKind: "enumMember", ide.ClassKind: "class", ide.MulticlassKind: "macro", ide.ValueTypeKind: "type",
	ide.OperatorKind: "function", ide.InstructionKind: "method", ide.FieldKind: "property", ide.ParameterKind: "parameter",
	ide.VariableKind: "variable", ide.DagNameKind: "typeParameter",
}

func (s *server) SemanticTokensFull(ctx context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	catalog, file, err := s.typing(ctx, params.TextDocument.URI)
	if file == nil {
		return nil, err
	}
	tokens := &protocol.SemanticTokens{Data: []uint32{}}
	var last protocol.Position
	for _, word := range catalog.Words(file) {
		at, modifiers := s.can.position(file, word.Start), uint32(0)
		if at.Line != last.Line {
			last.Character = 0
		}
		if word.Declares {
			modifiers = 1
		}
		// A name is ASCII, so it is as long in every encoding.
		tokens.Data = append(tokens.Data, at.Line-last.Line, at.Character-last.Character, word.End-word.Start, uint32(word.Kind), modifiers)
		last = at
	}
	return tokens, nil
}

func (s *server) DocumentHighlight(ctx context.Context, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	catalog, file, err := s.typing(ctx, params.TextDocument.URI)
	if file == nil {
		return nil, err
	}
	return lists.Map(catalog.Highlights(s.can.place(file, params.Position)), func(word ide.Word) protocol.DocumentHighlight {
		kind := protocol.DocumentHighlightKindRead
		if word.Declares || word.Assigns {
			kind = protocol.DocumentHighlightKindWrite
		}
		return protocol.DocumentHighlight{Range: s.can.rangeOf(word.Span), Kind: kind}
	}), nil
}

func (s *server) FoldingRanges(_ context.Context, params *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	doc := s.snapshot().documents[params.TextDocument.URI]
	if doc == nil {
		return nil, nil
	}
	folds := ide.Folds(source.NewFile(doc.path, doc.text))
	if limit := s.can.foldLimit; limit > 0 && len(folds) > limit {
		slices.SortStableFunc(folds, func(a, b ide.Fold) int { return (b.Last - b.First) - (a.Last - a.First) })
		folds = folds[:limit]
	}
	return lists.Map(folds, func(fold ide.Fold) protocol.FoldingRange {
		out := protocol.FoldingRange{StartLine: uint32(fold.First - 1), EndLine: uint32(fold.Last - 1)}
		if fold.Comment {
			out.Kind = protocol.FoldingRangeKindComment
		}
		return out
	}), nil
}

var symbolKinds = [...]protocol.SymbolKind{
	ide.RecordKind: protocol.SymbolKindConstant, ide.ClassKind: protocol.SymbolKindClass, ide.MulticlassKind: protocol.SymbolKindClass,
	ide.ValueTypeKind: protocol.SymbolKindConstant, ide.OperatorKind: protocol.SymbolKindFunction,
	ide.InstructionKind: protocol.SymbolKindConstructor, ide.VariableKind: protocol.SymbolKindVariable,
}

// Symbols searches the backends of the open documents.
func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	type identity struct {
		name string
		at   protocol.Location
	}
	found, searched := protocol.SymbolInformationSlice{}, map[*ide.Catalog]bool{nil: true}
	snap := s.snapshot()
	_, _, _ = s.typing(ctx, snap.focus) // waits for a first check; a document that cannot be checked has no symbols
	for _, doc := range snap.inOrder() {
		s.mu.Lock()
		catalog := s.catalogs[doc.uri]
		s.mu.Unlock()
		if searched[catalog.Catalog] {
			continue
		}
		searched[catalog.Catalog] = true
		more := lists.Map(catalog.Symbols(params.Query), func(symbol ide.Symbol) protocol.SymbolInformation {
			return protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: validText(symbol.Name), Kind: symbolKinds[symbol.Kind], ContainerName: &symbol.Class},
				Location:              protocol.Location{URI: catalog.uris[symbol.Span.File], Range: s.can.rangeOf(symbol.Span)},
			}
		})
		found = union(found, more, func(symbol protocol.SymbolInformation) identity { return identity{symbol.Name, symbol.Location} })
	}
	return found, nil
}
