package lint

import (
	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// isPlainConstant reports whether a node is an imm, which a timm does not match.
func isPlainConstant(n *infer.Node) bool { return n.Opcode() == "ISD::Constant" }

func (p *Pass) isVector(n *infer.Node) bool {
	u := p.Target.Types
	return len(n.Domains) > 0 && u.Info(u.Entries(n.Domains[0]).Union().Min()).Vector
}

func (p *Pass) intrinsic(r *records.Record) *target.Declaration {
	if p.intrinsics[r] == nil {
		p.intrinsics[r] = p.Target.Declaration(r)
	}
	return p.intrinsics[r]
}

// isImmArg reports whether an operand of a node is an ImmArg of an intrinsic.
func (p *Pass) isImmArg(n *infer.Node, operand int) bool {
	if n == nil || n.Kind != infer.Intrinsic {
		return false
	}
	d := p.intrinsic(n.Record)
	return d.Results+operand < len(d.Slots) && d.Slots[d.Results+operand].Immediate
}

// titles lists some records in running text.
func titles(list []*records.Record) string {
	return prose.Series(lists.Map(list, explain.Title), len(list), 4, "and")
}
