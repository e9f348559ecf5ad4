package lint

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

func memoryFlags() Check {
	return eachPattern(diag.MemoryFlags, func(pass *Pass, p *infer.Pattern) {
		for n := range p.Source.All() {
			if n.Kind == infer.Operation && pass.Target.Symbol(n.Record).Properties&(target.MayLoad|target.MayStore) != 0 && pass.isNew(n.Record) {
				checkMemoryNode(pass, n.Record)
			}
		}
	})
}

func checkMemoryNode(pass *Pass, node *records.Record) {
	if pass.Target.InHeader(node.Head()) {
		return
	}
	has := func(name string) bool {
		return slices.ContainsFunc(node.Defs("Properties"), func(r *records.Record) bool { return r.Name() == name })
	}
	verb := "loads"
	if has("SDNPMayStore") {
		verb = "stores"
	}
	addresses := lists.Filter(node.Def("TypeProfile").Defs("Constraints"), func(r *records.Record) bool { return r.Is(pass.Target.Records.Class("SDTCisPtrTy")) })
	place := pass.field(node, "Properties")
	switch {
	case !has("SDNPHasChain"):
		d := diag.New(diag.MemoryFlags, place, "%s %s, but has no chain to order it with other accesses", node.Name(), verb)
		d.Help = "add SDNPHasChain, and give the node a chain where C++ builds it"
		pass.Report(node, d)
	case has("SDNPSideEffect"), has("SDNPInGlue"), has("SDNPOptInGlue"), len(addresses) > 1,
		has("SDNPMayLoad") && has("SDNPMayStore") && pass.Target.Symbol(node).Results == 0:
		// A barrier, or an operation on strings or blocks, is no single access that one operand could describe.
	case !has("SDNPMemOperand"):
		d := diag.New(diag.MemoryFlags, place, "%s %s, but its instructions get no memory operand", node.Name(), verb)
		d.Help = "add SDNPMemOperand, and build the node with getMemIntrinsicNode"
		pass.add(report{Diagnostic: d, record: node, habit: "SDNPMemOperand"})
	}
}
