package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// InlayHint puts its type after each operand and operator whose text does not give it.
func (s *server) InlayHint(ctx context.Context, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	return answer(ctx, s, params.TextDocument.URI, func(ctx context.Context, v view, file *source.File, hints *[]protocol.InlayHint) (bool, error) {
		sites, err := ide.Within(ctx, v.backend.PartialTypes, v.span(file, params.Range))
		for _, site := range sites {
			if label := site.Hint(); label != "" {
				*hints = append(*hints, protocol.InlayHint{
					Position: v.position(file, site.Label.End), Label: protocol.String(": " + validText(label)), Kind: protocol.InlayHintKindType,
				})
			}
		}
		return len(*hints) > 0, err
	})
}
