package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// hintedTypes is how many types a hint lists, where records give one operand several.
const hintedTypes = 3

// InlayHint puts its type after each operand and operator whose text does not give it.
func (s *server) InlayHint(ctx context.Context, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	return answer(ctx, s, params.TextDocument.URI, func(ctx context.Context, v view, file *source.File, hints *[]protocol.InlayHint) (bool, error) {
		sites, err := ide.Within(ctx, v.backend.PartialTypes, v.span(file, params.Range))
		for _, site := range sites {
			if label := hintFor(site); label != "" {
				*hints = append(*hints, protocol.InlayHint{
					Position: v.position(file, site.Label.End), Label: protocol.String(validText(label)), Kind: protocol.InlayHintKindType,
				})
			}
		}
		return len(*hints) > 0, err
	})
}

// hintFor is empty for a site that some record leaves open, as a fragment may, and for one that
// is no value, such as a basic block.
func hintFor(site *ide.Site) string {
	if site.Spelled || slices.ContainsFunc(site.Groups, func(g *ide.Group) bool { return !g.Settled || g.Types == "Other" }) {
		return ""
	}
	var names []string
	for i, group := range site.Groups {
		if i == hintedTypes {
			names = append(names, "…")
			break
		}
		names = append(names, group.Types)
	}
	return ": " + strings.Join(names, " | ")
}
