package selection

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/tdparse/lists"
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
	if named.Origin == Logged || s.Failure != NoStage && !s.OneOfSeveral || s.isTargetSpecific() {
		return false
	}
	switch {
	case neverSelected.MatchString(named.label) && (named.Origin == Declared || !strings.HasPrefix(named.label, "llvm.vector")) &&
		!slices.ContainsFunc(s.asked, irtype.Type.IsScalable):
		a.conclude(Selectable, "%s needs no pattern: LLVM lowers it before selection", named.label)
	case named.Origin == Declared && s.isScalar() && expandedByDefault.MatchString(s.label) && !(illegal && slices.ContainsFunc(s.asked, irtype.Type.IsFloat)):
		a.conclude(Selectable, "%s needs no pattern: LLVM expands it unless a backend makes it legal", s.describe())
	default:
		return false
	}
	a.Patterns = nil
	return true
}

// isScalar reports whether the query has no vectors and none of the floating-point types that backends often forget.
func (s *resolvedQuery) isScalar() bool {
	return !slices.ContainsFunc(s.asked, func(t irtype.Type) bool { return t.IsVector() || t.IsFloat() && t.Bits() != 32 && t.Bits() != 64 })
}

var (
	lowers    = regexp.MustCompile(`(?s)setOperationAction\(.*\b(?:Expand|LibCall|Custom|Promote|\w+Action)\b|ToExpand|LibCallOps`)
	resizes   = regexp.MustCompile(`^ISD::(?:TRUNCATE|(?:SIGN|ZERO)_EXTEND)$`)
	namesType = regexp.MustCompile(`(?s)setOperationAction\(.*MVT::[a-z]`)
)

// noteHandled marks a scalar operation of IR that has no pattern on the subtarget, but that LLVM or the backend's C++ sees to.
func (x *Index) noteHandled(a *Answer, named, s *resolvedQuery, illegal []irtype.Type) {
	atomic := strings.Contains(s.label, "ATOMIC")
	if named.Origin != Declared || s.Failure != NoStage || s.isTargetSpecific() || !s.isScalar() ||
		!slices.Contains([]Verdict{MissingFeature, IllegalType, NoPatternForType, NoPattern}, a.Verdict) || atomic && !x.isLegal(s.Access.Memory) {
		return
	}
	action := slices.IndexFunc(a.Mentions, func(m cxx.Mention) bool {
		text := m.Statement()
		return lowers.MatchString(text) && (!namesType.MatchString(text) ||
			slices.ContainsFunc(append(s.asked, s.Access.Memory), func(t irtype.Type) bool { return t != irtype.Unknown && strings.Contains(text, "MVT::"+string(t)) }))
	})
	var places []cxx.Mention
	if action >= 0 {
		places = a.Mentions[action:]
	} else if atomic {
		places = x.atomicExpansions(s, a.Verdict)
	}
	switch {
	case len(places) > 0:
		a.Help = "nothing to do unless it fails: " + location(places[0]) + " has it expanded or lowered"
	case (len(a.Supported) > 0 || resizes.MatchString(s.label)) && !slices.ContainsFunc(illegal, irtype.Type.IsFloat) &&
		slices.ContainsFunc(s.asked, func(t irtype.Type) bool { return x.isIllegalInteger(s, t) }):
		a.Help = "nothing to do unless it fails: LLVM promotes or splits integers"
	default:
		return
	}
	a.Handled = true
}

// isIllegalInteger reports whether the subtarget has no registers for an integer type. A class may hold a type that
// the C++ never registers, or only on other subtargets.
func (x *Index) isIllegalInteger(s *resolvedQuery, t irtype.Type) bool {
	if !t.IsInteger() || !x.isLegal(t) {
		return t.IsInteger()
	}
	places := x.sources().Registrations(string(t))
	if places == nil {
		return t.Bits() < 32 && x.sources().Registrations("i32") != nil
	}
	return s.Subtarget.Known() && !slices.ContainsFunc(places, func(place cxx.Registration) bool { return s.on.Holds(x.conditionAt(place)) != features.False })
}

// atomicExpansions returns the C++ that has an atomic operation turned into a call or a loop while it is still IR.
func (x *Index) atomicExpansions(s *resolvedQuery, verdict Verdict) []cxx.Mention {
	if verdict == MissingFeature {
		return lists.Filter(x.sources().Find("setMaxAtomicSizeInBitsSupported"), func(m cxx.Mention) bool { return strings.Contains(m.Text(), "(0)") })
	}
	if strings.HasPrefix(s.label, "ISD::ATOMIC_LOAD_") {
		return x.sources().Find("shouldExpandAtomicRMWInIR")
	}
	return nil
}
