package selection

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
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
		if isIntrinsic && s.intrinsic != nil && s.isTargetSpecific() {
			// Tables name an intrinsic through a macro, which adds the scope and perhaps the prefix.
			keep(name, "")
			keep(strings.TrimPrefix(name, s.intrinsic.Text("TargetPrefix")+"_"), "INTRINSIC")
		}
	}
	found = prose.Distinct(found)
	x.steps += len(found)
	asked := prose.Distinct(slices.Concat(s.Results, s.operandTypes(), s.Types, []irtype.Type{s.Access.Memory}))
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
	opcodes = slices.DeleteFunc(prose.Distinct(opcodes), func(opcode string) bool { return len(x.users[opcode]) == 0 })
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

// conditionalTypes returns a note for each of the types that the C++ makes legal only on some
// subtargets, and the features that would do.
func (x *Index) conditionalTypes(asked []irtype.Type) (notes []string, sum requirement) {
	for _, t := range prose.Distinct(asked) {
		if !t.IsNumeric() || !x.isLegal(t) {
			continue
		}
		places := x.sources().Registrations(string(t))
		if len(places) == 0 {
			continue
		}
		required := func(r cxx.Registration) requirement {
			return x.features().ofCode("("+strings.Join(r.Conditions, ") && (")+")", true)
		}
		easiest := slices.MinFunc(places, func(a, b cxx.Registration) int { return required(a).cost() - required(b).cost() })
		if own := required(easiest); len(own.features) > 0 {
			notes = append(notes, fmt.Sprintf("%s is not legal on every subtarget: %s makes it so if %s",
				t, location(easiest.Mention), strings.Join(easiest.Conditions, " and ")))
			sum = sum.and(own)
		}
	}
	return notes, sum
}

// featureInName returns the feature that an intrinsic is named after, as llvm.x86.avx.* are, or "".
func (x *Index) featureInName(s *resolvedQuery) string {
	const position = 2 // after llvm and the target's prefix
	if parts := strings.Split(s.label, "."); len(parts) > position {
		if feature := x.features()["has"+normalize(parts[position])]; feature != nil {
			return feature.Text("Name")
		}
	}
	return ""
}
