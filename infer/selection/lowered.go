package selection

import (
	"cmp"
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
	namedType = regexp.MustCompile(`MVT::([a-z]+\d\w*)`)
	// alwaysCustom matches the opcodes that LLVM hands to LowerOperation with no action set.
	alwaysCustom = regexp.MustCompile(`^ISD::(?:FRAMEADDR|RETURNADDR|ADDROFRETURNADDR|SPONENTRY)$`)
	// softened matches those that LLVM can do on floats that no register holds. Not every target has a function for sin and cos.
	softened = regexp.MustCompile(`^ISD::(?:F(?:ADD|SUB|MUL|DIV|REM|MA|NEG|ABS|COPYSIGN|SQRT|POWI?|EXP2?|LOG(?:2|10)?|M(?:IN|AX)NUM|` +
		`FLOOR|CEIL|TRUNC|RINT|NEARBYINT|ROUND|P_(?:ROUND|EXTEND|TO_(?:[SU]INT|FP16|BF16)))|(?:[SU]INT|FP16|BF16)_TO_FP|` +
		`L?L(?:ROUND|RINT)|IS_FPCLASS|SETCC|BITCAST)$`)
)

// noteHandled marks an operation of IR that has no pattern on the subtarget, but that LLVM or the backend's C++ sees to.
// Other queries keep their status, but are not told to ask for an action that the C++ has.
func (x *Index) noteHandled(a *Answer, named, s *resolvedQuery) {
	if s.isTargetSpecific() || !slices.Contains([]Verdict{MissingFeature, IllegalType, NoPatternForType, NoPattern}, a.Verdict) {
		return
	}
	if named.Origin == Declared && s.Failure == NoStage {
		if how := x.handling(a, s); how != "" {
			a.Handled, a.Help = true, "nothing to do unless it fails: "+how
		}
		return
	}
	at := slices.IndexFunc(a.Mentions, func(m cxx.Mention) bool {
		return x.lowersAt(s, m) && namedType.MatchString(m.Text()) && len(m.Enclosing("if")) == 0 && strings.HasSuffix(a.Help, actionIn(m))
	})
	if at >= 0 {
		a.Help = "if selection fails in spite of " + location(a.Mentions[at]) + ", add a pattern, or make the action Custom and lower it"
	}
}

// actionIn returns the call on a line, as a help would write it.
func actionIn(m cxx.Mention) string {
	call, _, _ := strings.Cut(m.Text(), ";")
	return strings.Join(strings.Fields(call), " ")
}

// handling says what sees to an operation of IR before selection, or nothing.
func (x *Index) handling(a *Answer, s *resolvedQuery) string {
	places := lists.Filter(a.Mentions, func(m cxx.Mention) bool {
		return x.lowersAt(s, m) || m.IsCase() && alwaysCustom.MatchString(s.label)
	})
	atomic := strings.Contains(s.label, "ATOMIC") && s.label != "ISD::ATOMIC_FENCE"
	if atomic {
		limits := x.sources().Find("setMaxAtomicSizeInBitsSupported")
		switch {
		case len(limits) == 1 && allowsNoAtomics(limits[0]) && len(limits[0].Enclosing("if")) == 0:
			places = limits
		case !x.isLegal(s.Access.Memory) || s.Access.Memory.IsFloat() && x.isUnregistered(s, s.Access.Memory):
			return ""
		case len(places) == 0 && a.Verdict == MissingFeature:
			places = lists.Filter(limits, allowsNoAtomics)
		case len(places) == 0 && strings.HasPrefix(s.label, "ISD::ATOMIC_LOAD_"):
			places = x.sources().Find("shouldExpandAtomicRMWInIR")
		}
	}
	unregistered := func(t irtype.Type) bool { return x.isUnregistered(s, t) }
	floats := lists.Filter(s.asked, irtype.Type.IsFloat)
	switch {
	case len(places) > 0:
		return location(places[0]) + " has it expanded or lowered"
	case !atomic && slices.ContainsFunc(s.asked, irtype.Type.IsVector):
		return x.vectorHandling(a, s)
	case !atomic && slices.ContainsFunc(floats, isHalf):
		return x.halfHandling(a, s, floats[slices.IndexFunc(floats, isHalf)])
	case !s.isScalar() || s.needsWideLibraryCall():
		return ""
	case slices.ContainsFunc(floats, unregistered):
		if softened.MatchString(s.label) && !x.sources().RefusesLibraryCalls() {
			return "without registers for floating point, LLVM uses integers or calls a library"
		}
	case resizes.MatchString(s.label) && len(x.typeModes()) > 0 && x.sources().Registrations("i64") == nil:
		return "LLVM promotes or splits integers to the one size of the hardware mode"
	case slices.ContainsFunc(lists.Filter(s.asked, irtype.Type.IsInteger), unregistered):
		// The parts need a pattern or an action in their turn.
		if len(a.Supported) > 0 || resizes.MatchString(s.label) ||
			!atomic && slices.ContainsFunc(a.Mentions, isLowering) {
			return "LLVM promotes or splits integers"
		}
	}
	return ""
}

func allowsNoAtomics(m cxx.Mention) bool { return strings.Contains(m.Text(), "(0)") }

// needsWideLibraryCall reports whether the query converts between floating point and an integer of more than 64 bits,
// for which not every target has a function.
func (s *resolvedQuery) needsWideLibraryCall() bool {
	return slices.ContainsFunc(s.asked, irtype.Type.IsFloat) && slices.ContainsFunc(s.asked, func(t irtype.Type) bool { return t.Bits() > 64 })
}

// lowersAt reports whether a line of C++ has an operation expanded or lowered, for its type and on its subtarget. Where
// neither the call nor its loops name a type, it is taken to be for the common scalars, unless they speak of vectors.
func (x *Index) lowersAt(s *resolvedQuery, m cxx.Mention) bool {
	if !isLowering(m) || x.isRuledOut(s, m) {
		return false
	}
	named, text := typesAt(m)
	switch {
	case s.isScalar() && len(named) == 0:
		return !strings.Contains(strings.ToLower(text), "vec")
	case s.isScalar():
		return slices.ContainsFunc(named, func(t irtype.Type) bool { return t == s.Access.Memory || slices.Contains(s.asked, t) })
	}
	// The type that it is promoted to may fail in turn, and LLVM cannot take a scalable vector apart.
	return len(lists.Distinct(s.asked)) == 1 && slices.Contains(named, s.asked[0]) && !s.asked[0].IsScalable() && !strings.Contains(text, "Promote")
}

// isForgotten reports whether arithmetic is close to certain to fail: its types are legal, no pattern has it, and the
// C++ never names it, so that LLVM takes it for legal.
func (x *Index) isForgotten(q Query) bool {
	s := x.resolve(q)
	if s == nil || x.sources().Len() == 0 {
		return false
	}
	s.on = x.startOf(s.Subtarget)
	_, s.asked = x.completeTypes(s)
	s = cmp.Or(x.halfConversion(s), s)
	return len(x.sources().Find(s.label)) == 0 && !(s.isScalar() && resizes.MatchString(s.label)) &&
		!slices.ContainsFunc(s.asked, func(t irtype.Type) bool { return !t.IsNumeric() || x.isUnregistered(s, t) }) &&
		len(x.findCandidates(s).matching) == 0
}

// halfConversion returns the node by which LLVM converts to or from an f16 or bf16 that no register holds, or nil.
func (x *Index) halfConversion(s *resolvedQuery) *resolvedQuery {
	if s.Origin != Declared || len(s.Results) != 1 || len(s.Operands) != 1 {
		return nil
	}
	node, from, to := *s, s.Operands[0].Type, s.Results[0]
	switch {
	case s.label == "ISD::FP_ROUND" && halves[to] != "" && !x.isLegal(to):
		node.label, node.Results, node.asked = "ISD::FP_TO_"+halves[to], nil, []irtype.Type{from}
	case s.label == "ISD::FP_EXTEND" && halves[from] != "" && !x.isLegal(from):
		node.label, node.Operands, node.asked = "ISD::"+halves[from]+"_TO_FP", nil, []irtype.Type{to}
	default:
		return nil
	}
	node.operations = []string{node.label}
	return &node
}

// isUnregistered reports whether the subtarget has no registers for a type. A class may hold a type that
// the C++ never registers, or only on other subtargets.
func (x *Index) isUnregistered(s *resolvedQuery, t irtype.Type) bool {
	if !x.isLegal(t) {
		return true
	}
	places := x.sources().Registrations(string(t))
	if places == nil && t.IsVector() {
		places = x.registrationsByClass(t)
	}
	if places == nil {
		return x.sources().Registrations("i32") != nil && (t.Bits() < 32 || x.sources().RegistersByName())
	}
	return s.Subtarget.Known() && !slices.ContainsFunc(places, func(place cxx.Registration) bool { return s.on.Holds(x.allOf(place.Conditions)) != features.False })
}
