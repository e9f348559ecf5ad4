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

var (
	// expandedOnVectors matches the opcodes whose action on a vector type is Expand until a backend sets another.
	expandedOnVectors = regexp.MustCompile(`^ISD::(?:[SU](?:MIN|MAX|CMP|(?:ADD|SUB|SHL)SAT|(?:ADD|SUB|MUL)O)|ABS|FSH[LR]|BITREVERSE|` +
		`F(?:MIN|MAX)NUM|FCOPYSIGN)$`)
	// notWidened matches the opcodes that LLVM does not simply do on f32 in place of a half, or that may then need a library.
	notWidened   = regexp.MustCompile(`^ISD::(?:FP_ROUND|FP_EXTEND|SETCC|BITCAST|FPOWI?|FEXP2?|FLOG\d*)$`)
	makesLegal   = regexp.MustCompile(`(?s)setOperationAction\(.*\bLegal\b`)
	typeVariable = regexp.MustCompile(`,\s*(?:VT|Ty?|\w*Vec\w*),`)
	scalarLoop   = regexp.MustCompile(`\b(?:integer|fp)_valuetypes`)
)

// vectorHandling says what sees to an operation on vectors of fixed length, or nothing. Whichever way LLVM
// takes, it may end at the elements, so the operation must pass on those.
func (x *Index) vectorHandling(a *Answer, s *resolvedQuery) string {
	vectors := lists.Filter(s.asked, irtype.Type.IsVector)
	if slices.ContainsFunc(vectors, irtype.Type.IsScalable) || !x.passesAs(s, irtype.Type.Element) {
		return ""
	}
	if !x.holdsAll(s, vectors) {
		count := x.nearestCount(s, vectors)
		if count > 0 && !x.passesAs(s, func(t irtype.Type) irtype.Type { return withCount(t, count) }) {
			return ""
		}
		return "LLVM splits, widens or scalarizes vectors that no register holds"
	}
	actions := lists.Filter(a.Mentions, func(m cxx.Mention) bool { return x.mayActOn(s, m, vectors) })
	if at := slices.IndexFunc(actions, isLowering); at >= 0 {
		return location(actions[at]) + " has it expanded or lowered"
	}
	// Backends often forget their vectors of one element, so those take an action for the very operation.
	if vectors[0].Count() == 1 || slices.ContainsFunc(actions, func(m cxx.Mention) bool { return makesLegal.MatchString(m.Statement()) }) {
		return ""
	}
	for _, m := range x.sources().Find("ISD::BUILTIN_OP_END") {
		// A loop for one named type marks a type that is only moved about, with too few operations to expand into.
		if strings.HasPrefix(m.Text(), "for (") && isLowering(m) && typeVariable.MatchString(m.Statement()) && x.mayActOn(s, m, vectors) {
			return location(m) + " has every operation expanded that is given no other action"
		}
	}
	if expandedOnVectors.MatchString(s.label) {
		return "LLVM expands it unless a backend makes it legal"
	}
	return ""
}

// halfHandling says what sees to arithmetic on an f16 or bf16, or nothing. It takes the operation on f32 and both conversions.
func (x *Index) halfHandling(a *Answer, s *resolvedQuery, half irtype.Type) string {
	if !softened.MatchString(s.label) || notWidened.MatchString(s.label) || s.needsWideLibraryCall() || x.sources().RefusesLibraryCalls() {
		return ""
	}
	promotes := func(m cxx.Mention) bool {
		named, _ := typesAt(m)
		return slices.Contains(named, half) && strings.Contains(m.Statement(), "Promote") && !x.isRuledOut(s, m)
	}
	converts := func(name string, from, to irtype.Type) bool {
		return x.passes(Query{Name: name, Origin: Declared, Subtarget: s.Subtarget, Results: []irtype.Type{to}, Operands: []Operand{{Type: from}}})
	}
	if (x.isUnregistered(s, half) || slices.ContainsFunc(a.Mentions, promotes)) &&
		x.passesAs(s, func(irtype.Type) irtype.Type { return "f32" }) && converts("ISD::FP_EXTEND", half, "f32") && converts("ISD::FP_ROUND", "f32", half) {
		return "LLVM computes it as f32"
	}
	return ""
}

func isHalf(t irtype.Type) bool { return halves[t] != "" }

func isLowering(m cxx.Mention) bool { return lowers.MatchString(m.Statement()) }

// passesAs reports whether the operation is selectable or handled once each of its vectors and halves is changed.
func (x *Index) passesAs(s *resolvedQuery, change func(irtype.Type) irtype.Type) bool {
	changed := func(types []irtype.Type) []irtype.Type {
		types = slices.Clone(types)
		for i, t := range types {
			if t.IsVector() || isHalf(t) {
				types[i] = change(t)
			}
		}
		return types
	}
	q := Query{Name: s.label, Origin: Declared, Subtarget: s.Subtarget, Results: changed(s.Results), Types: changed(s.Types)}
	if s.Operands != nil {
		q.Operands = OperandsOf(changed(s.operandTypes()))
	}
	return x.passes(q)
}

func (x *Index) passes(q Query) bool {
	a := x.Ask(q)
	return a.Verdict == Selectable || a.Handled
}

func withCount(t irtype.Type, count int) irtype.Type {
	if !t.IsVector() {
		return t
	}
	return t.WithCount(count)
}

func (x *Index) holdsAll(s *resolvedQuery, types []irtype.Type) bool {
	return !slices.ContainsFunc(types, func(t irtype.Type) bool { return x.isUnregistered(s, t) })
}

// nearestCount returns the length at which registers hold all the vectors: the greatest below theirs, to which
// LLVM splits them, or else the least above. It returns 0 if there is none.
func (x *Index) nearestCount(s *resolvedQuery, vectors []irtype.Type) int {
	const longest = 2048
	found := 0
	for count := 2; count <= longest && (found == 0 || count < vectors[0].Count()); count *= 2 {
		if x.holdsAll(s, lists.Map(vectors, func(t irtype.Type) irtype.Type { return t.WithCount(count) })) {
			found = count
		}
	}
	return found
}

// mayActOn reports whether a line of C++ may set an action for one of the vectors on the subtarget: it or
// its loops name the type, or they name none and the type is in a variable.
func (x *Index) mayActOn(s *resolvedQuery, m cxx.Mention, vectors []irtype.Type) bool {
	text := m.Statement()
	if !strings.Contains(text, "setOperationAction(") || x.isRuledOut(s, m) {
		return false
	}
	named, scope := typesAt(m)
	if len(named) == 0 {
		return typeVariable.MatchString(text) && !scalarLoop.MatchString(scope)
	}
	return slices.ContainsFunc(vectors, func(t irtype.Type) bool { return slices.Contains(named, t) })
}

// isRuledOut reports whether the if statements round a line keep the subtarget from running it.
func (x *Index) isRuledOut(s *resolvedQuery, m cxx.Mention) bool {
	return s.Subtarget.Known() && s.on.Holds(x.allOf(m.Enclosing("if"))) == features.False
}

// typesAt returns the types that a statement or else its loops name, and the text in which it looked.
func typesAt(m cxx.Mention) (named []irtype.Type, text string) {
	text = m.Statement()
	if !namedType.MatchString(text) {
		text += strings.Join(m.Enclosing("for"), " ")
	}
	return lists.Map(namedType.FindAllStringSubmatch(text, -1), func(match []string) irtype.Type { return irtype.Type(match[1]) }), text
}
