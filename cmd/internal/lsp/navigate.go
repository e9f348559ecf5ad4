package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func (v view) names() *ide.Names { return ide.NewNames(v.backend.Program, v.backend.Records) }

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	found, err := answer(ctx, s, params.TextDocument.URI, func(_ context.Context, v view, file *source.File, found *[]protocol.Location) (bool, error) {
		_, declared := v.names().Definition(v.place(file, params.Position))
		*found = v.locations(declared)
		return len(*found) > 0, nil
	})
	return protocol.LocationSlice(found), err
}

// References gathers the uses in all the roots of the document.
func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	return answer(ctx, s, params.TextDocument.URI, func(_ context.Context, v view, file *source.File, found *[]protocol.Location) (bool, error) {
		uses := v.names().References(v.place(file, params.Position), params.Context.IncludeDeclaration)
		*found = lists.Distinct(append(*found, v.locations(uses)...))
		return false, nil
	})
}

func (s *server) DocumentSymbol(ctx context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	var written uri.URI
	tree, err := answer(ctx, s, params.TextDocument.URI, func(_ context.Context, v view, file *source.File, tree *[]protocol.DocumentSymbol) (bool, error) {
		*tree, written = v.symbols(v.names().Outline(file)), v.uriOf(file)
		return true, nil
	})
	if s.can.symbolTree {
		return protocol.DocumentSymbolSlice(tree), err
	}
	flat := protocol.SymbolInformationSlice{}
	var add func(symbols []protocol.DocumentSymbol, container *string)
	add = func(symbols []protocol.DocumentSymbol, container *string) {
		for _, symbol := range symbols {
			flat = append(flat, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: symbol.Kind, ContainerName: container},
				Location:              protocol.Location{URI: written, Range: symbol.Range},
			})
			add(symbol.Children, &symbol.Name)
		}
	}
	add(tree, nil)
	return flat, err
}

func (v view) symbols(outline []resolve.Symbol) []protocol.DocumentSymbol {
	list := make([]protocol.DocumentSymbol, len(outline))
	for i, symbol := range outline {
		list[i] = protocol.DocumentSymbol{
			Name: validText(symbol.Name.Text()), Detail: new(validText(symbol.Detail)), Kind: symbolKind(symbol.Kind),
			Range: v.rangeOf(symbol.Whole), SelectionRange: v.rangeOf(symbol.Name), Children: v.symbols(symbol.Children),
		}
	}
	return list
}

func symbolKind(kind resolve.Kind) protocol.SymbolKind {
	switch kind {
	case resolve.Class, resolve.Multiclass, resolve.Deftype:
		return protocol.SymbolKindClass
	case resolve.Def, resolve.Defm:
		return protocol.SymbolKindConstant
	case resolve.Field:
		return protocol.SymbolKindField
	}
	return protocol.SymbolKindVariable
}
