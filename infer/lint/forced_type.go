package lint

import (
	"fmt"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

func forcedType() Check {
	return eachPattern(diag.ForcedType, func(pass *Pass, p *infer.Pattern) {
		for n := range p.Result.All() {
			if n.Forced != types.Unknown {
				checkForced(pass, p, n)
			}
		}
	})
}

func checkForced(pass *Pass, p *infer.Pattern, n *infer.Node) {
	u := pass.Target.Types
	open := u.Entries(n.Forced).Union()
	taken := u.Info(open.Min())
	differs := func(vt types.Type) bool {
		info := u.Info(vt)
		return info.Bits != taken.Bits && hasSize(info)
	}
	if !hasSize(taken) || open.Where(differs).Empty() {
		return
	}
	names := lists.Filter(u.Candidates(n.Forced), func(name string) bool { return name != taken.Name })
	d := diag.New(diag.ForcedType, pass.at(p.Record, n), "llvm-tblgen takes this %s to be %s, though it could as well be %s",
		n.Label(), taken.Name, prose.Series(names, len(names), 4, "or"))
	d.Help = "cast it to the type that is meant"
	pass.add(report{Diagnostic: d, record: p.Record, habit: fmt.Sprint(taken.Name, names)})
}

// hasSize reports whether a type's size means anything in a register. Masks and scalable vectors fill theirs whatever it is.
func hasSize(info types.Info) bool {
	return (info.Integer || info.Float) && !info.Scalable && info.Bits > max(1, info.Count)
}
