package selection

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
)

// neverSelected matches the generic intrinsics that LLVM removes, or turns into other operations or a call, on every target.
var neverSelected = regexp.MustCompile(`^llvm\.(?:mem(?:cpy|move|set)|lifetime|dbg|invariant|assume|expect|objectsize|is\.constant|` +
	`(?:var\.|ptr\.|codeview\.)?annotation|(?:launder|strip)\.invariant|donothing|sideeffect|ssa\.copy|fake\.use|pseudoprobe|allow|` +
	`experimental\.(?:noalias|widenable)|arithmetic\.fence|ptrmask|threadlocal\.address|load\.relative|eh\.typeid|stackprotector|` +
	`fmuladd|va_end|vector\.reduce)(?:\.|$)`)

// expandedByDefault matches the opcodes that LLVM expands, or calls a library for, unless a backend says that it selects them.
var expandedByDefault = regexp.MustCompile(`^ISD::(?:[SU](?:MIN|MAX|CMP|(?:ADD|SUB|SHL)SAT|(?:ADD|SUB|MUL)O)|ABS|FSH[LR]|BITREVERSE|` +
	`IS_FPCLASS|FP_TO_[SU]INT_SAT|F(?:MIN|MAX)NUM|F(?:FLOOR|CEIL|TRUNC|RINT|NEARBYINT|ROUND|ROUNDEVEN|EXP2?|LOG(?:2|10)?|POWI)|L?L(?:ROUND|RINT)|` +
	`PREFETCH|TRAP|DEBUGTRAP|UBSANTRAP)$`)

// explainLowered words the answer for an operation of IR that needs no pattern, and reports whether it is one.
func (x *Index) explainLowered(a *Answer, named, s *resolvedQuery, illegal bool) bool {
	if named.Origin == Logged || s.Failure == Selection || s.isTargetSpecific() {
		return false
	}
	action := slices.IndexFunc(a.Mentions, func(m cxx.Mention) bool {
		return len(s.Results) > 0 && m.Unconditional() && expands.MatchString(m.Text()) && strings.Contains(m.Text(), "MVT::"+string(s.Results[0])+",")
	})
	scalar := !slices.ContainsFunc(s.asked, func(t irtype.Type) bool { return t.IsVector() || t.IsFloat() && t.Bits() != 32 && t.Bits() != 64 })
	switch {
	case neverSelected.MatchString(named.label) && (named.Origin == Declared || !strings.HasPrefix(named.label, "llvm.vector")) &&
		!slices.ContainsFunc(s.asked, irtype.Type.IsScalable):
		a.conclude(Selectable, "%s needs no pattern: LLVM lowers it before selection", named.label)
	case named.Origin != Declared || !scalar || strings.Contains(s.label, "ATOMIC"):
		return false
	case expandedByDefault.MatchString(s.label) && !(illegal && slices.ContainsFunc(s.asked, irtype.Type.IsFloat)):
		a.conclude(Selectable, "%s needs no pattern: LLVM expands it unless a backend makes it legal", s.describe())
	case action >= 0 && !illegal:
		a.conclude(Selectable, "%s needs no pattern: %s has it expanded", s.describe(), location(a.Mentions[action]))
	default:
		return false
	}
	a.Patterns = nil
	return true
}

var expands = regexp.MustCompile(`^setOperationAction\(.*\b(?:Expand|LibCall)\);`)
