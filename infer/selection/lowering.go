package selection

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// mentions returns the lines of the backend's C++ that name the operation, the most telling first.
func (x *Index) mentions(s *resolvedQuery) []cxx.Mention {
	var found []cxx.Mention
	keep := func(name, alongside string) {
		for _, m := range x.sources().Find(name) {
			if strings.Contains(m.Text(), alongside) {
				found = append(found, m)
			}
		}
	}
	if s.Access.Conversion == target.Truncate {
		keep("setTruncStoreAction", "MVT::"+string(s.Access.Memory))
	} else if s.Access.Conversion.Changes() {
		keep("setLoadExtAction", "MVT::"+string(s.Access.Memory))
	}
	for _, operation := range s.operations {
		name, isIntrinsic := strings.CutPrefix(operation, intrinsicScope)
		keep(operation, "")
		if operation == "ISD::ATOMIC_CMP_SWAP" {
			keep(operation+"_WITH_SUCCESS", "") // which is what IR becomes first
		}
		if isIntrinsic && s.intrinsic != nil && s.isTargetSpecific() {
			// Tables name an intrinsic through a macro, which adds the scope and perhaps the prefix.
			keep(name, "")
			keep(strings.TrimPrefix(name, s.intrinsic.Text("TargetPrefix")+"_"), "INTRINSIC")
		}
	}
	found = lists.Distinct(found)
	x.steps += len(found)
	asked := lists.Distinct(slices.Concat(s.Results, s.operandTypes(), s.Types, []irtype.Type{s.Access.Memory}))
	ranks := map[cxx.Mention]int{}
	for _, m := range found {
		ranks[m] = relevance(m, asked)
	}
	slices.SortStableFunc(found, func(a, b cxx.Mention) int { return ranks[b] - ranks[a] })
	return found
}

// relevance puts actions for the types that were asked for before other actions, and those before cases.
func relevance(m cxx.Mention, asked []irtype.Type) int {
	switch {
	case strings.Contains(m.Text(), "Action("):
		rank := 2
		for _, t := range asked {
			if strings.Contains(m.Text(), "MVT::"+string(t)+",") {
				rank++
			}
		}
		return rank
	case m.IsCase():
		return 1
	}
	return 0
}

func location(m cxx.Mention) string { return fmt.Sprintf("%s:%d", filepath.Base(m.File.Path), m.Line) }

// noteLowering says what the C++ has to do with an operation that no pattern selects.
func (x *Index) noteLowering(a *Answer, s *resolvedQuery) {
	switch {
	case x.sources().Len() == 0:
		a.note("C++ may still lower or select it, and there is none beside %s to search", filepath.Base(x.backend.Root))
	case len(a.Mentions) == 0:
		a.note("it is not named in the %s beside %s; generic code, or C++ that builds its name, may still handle it",
			prose.Count(x.sources().Len(), "C++ file"), filepath.Base(x.backend.Root))
	case s.intrinsic == nil && strings.HasSuffix(a.Mentions[0].Text(), "Expand);"):
		a.note("%s already asks for it to be expanded, at least for some types and subtargets", location(a.Mentions[0]))
	case s.intrinsic == nil:
		a.note("C++ may expand, lower or select it, perhaps only on some subtargets: see %s", location(a.Mentions[0]))
	default:
		a.note("it may be lowered or selected in C++: see %s", location(a.Mentions[0]))
		x.noteLoweredNodes(a, s)
	}
}

// noteLoweredNodes follows an intrinsic to the nodes that the C++ for it names.
func (x *Index) noteLoweredNodes(a *Answer, s *resolvedQuery) {
	const most = 4
	var opcodes []string
	for _, m := range a.Mentions {
		opcodes = append(opcodes, m.Opcodes()...)
	}
	opcodes = slices.DeleteFunc(lists.Distinct(opcodes), func(opcode string) bool { return len(x.users[opcode]) == 0 })
	if len(opcodes) == 0 || len(opcodes) > most {
		return
	}
	a.note("that code names %s", list(opcodes, "and"))
	for _, opcode := range opcodes {
		node := &resolvedQuery{Query: Query{Origin: Logged, Results: s.Results}, label: opcode, operations: []string{opcode}}
		if uses := x.findCandidates(node).matching; len(uses) > 0 && len(s.Results) > 0 {
			a.note("patterns match %s%s", node.describe(), predicateClause(uses))
		}
	}
}
