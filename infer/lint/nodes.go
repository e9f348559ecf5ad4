package lint

import (
	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// isPlainConstant reports whether a node is an imm, which a timm does not match.
func isPlainConstant(n *infer.Node) bool { return n.Opcode() == "ISD::Constant" }

// typeInfo describes the type of a node's first result, if it has one.
func (p *Pass) typeInfo(n *infer.Node) types.Info {
	if len(n.Domains) == 0 {
		return types.Info{}
	}
	u := p.Target.Types
	return u.Info(u.Entries(n.Domains[0]).Union().Min())
}

func (p *Pass) isVector(n *infer.Node) bool { return p.typeInfo(n).Vector }

// titles lists some records in running text.
func titles(list []*records.Record) string {
	return prose.Series(lists.Map(list, explain.Title), len(list), 4, "and")
}
