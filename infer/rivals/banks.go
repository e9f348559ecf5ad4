package rivals

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// servesGlobalISel reports whether GlobalISel may choose the loser all the same. Unlike the selector of dags,
// it tests the banks of registers, has predicates of its own, and passes over some patterns.
func (s Shadow) servesGlobalISel(t *target.Target) bool {
	if s.Winner.Record.Bool("GISelShouldIgnore") && !s.Loser.Record.Bool("GISelShouldIgnore") {
		return true
	}
	return t.DisjointClasses(outputClass(t, s.Winner), outputClass(t, s.Loser)) || differsForGlobalISel(t, s.Winner.Source, s.Loser.Source)
}

func differsForGlobalISel(t *target.Target, wide, narrow *infer.Node) bool {
	for _, use := range wide.Uses {
		shared := slices.ContainsFunc(narrow.Uses, func(other infer.Use) bool { return other.Fragment == use.Fragment })
		if p := t.Symbol(use.Fragment).Predicate; !shared && p.GISelCode != "" && !p.Tests() {
			return true
		}
	}
	for i, operand := range wide.Operands {
		if i < len(narrow.Operands) && differsForGlobalISel(t, operand, narrow.Operands[i]) {
			return true
		}
	}
	return t.DisjointClasses(wide.Record, narrow.Record)
}

// outputClass returns what the main instruction of a pattern defines, or nil.
func outputClass(t *target.Target, p *infer.Pattern) *records.Record {
	main := MainInstruction(p)
	if main == nil || t.Symbol(main).Instruction.Outs == 0 {
		return nil
	}
	return t.Symbol(main).Instruction.Operands[0].Record
}

// MainInstruction returns the outermost instruction of a result that is the backend's own, or else its root, or nil.
func MainInstruction(p *infer.Pattern) *records.Record {
	instructions := p.Instructions()
	if len(instructions) == 0 {
		return nil
	}
	own := slices.IndexFunc(instructions, func(r *records.Record) bool { return r.Text("Namespace") != "TargetOpcode" })
	return instructions[max(own, 0)]
}
