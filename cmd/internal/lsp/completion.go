package lsp

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/infer/ide"
)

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
	if file == nil {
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
	if file == nil {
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
