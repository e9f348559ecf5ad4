package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Verdict is the short answer. The first that applies is given.
type Verdict string

// The verdicts, in order.
const (
	UnknownName      Verdict = "unknown-name"
	OtherTarget      Verdict = "other-target"
	BadSignature     Verdict = "bad-signature"
	BadOperand       Verdict = "bad-operand"
	MissingFeature   Verdict = "missing-feature"
	Selectable       Verdict = "selectable"
	IllegalType      Verdict = "illegal-type"
	NoPatternForType Verdict = "no-pattern-for-type"
	NoPattern        Verdict = "no-pattern"
)

// An Answer is what a backend's files say about an operation.
type Answer struct {
	Query   string
	Verdict Verdict
	Message string
	// Handled says that the verdict is no failure: the operation is of IR, and is legalized before selection.
	Handled bool
	Notes   []string
	Help    string // the next step
	// Features holds those that Help says to enable, as -mattr names them.
	Features []string
	// Constants holds the operands that Help says to change.
	Constants []Constant

	// Patterns select the operation as it was asked for. They are in the order in which LLVM tries them.
	Patterns []Use
	// Others have the operation at their root too, but with other types or operands.
	Others []Use
	// Inner have it only inside a larger tree, which does not make it selectable.
	Inner []Use
	// Cover holds, for a tree, the patterns that select it, from the root down.
	Cover []Step
	// Supported lists the signatures of Patterns and Others.
	Supported []string

	// Mentions holds the lines of C++ that name the operation, the most telling first.
	Mentions []cxx.Mention
	Similar  []string
}

func (a *Answer) conclude(verdict Verdict, format string, args ...any) {
	a.Verdict, a.Message = verdict, fmt.Sprintf(format, args...)
}

func (a *Answer) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// startOf returns the subtarget to which advice adds.
func (x *Index) startOf(s Subtarget) *features.Subtarget {
	if !s.Known() {
		s = Subtarget{CPU: features.NoCPU}
	}
	on, _ := x.Resolve(s) // Ask tells of unknown names
	return on
}

// search finds the patterns for a query, or for the node that its operation becomes, which it then returns instead.
func (x *Index) search(s *resolvedQuery) (_ *resolvedQuery, v *candidates, problem string) {
	s.on = x.startOf(s.Subtarget)
	problem, s.asked = x.completeTypes(s)
	s = cmp.Or(x.halfConversion(s), s)
	v = x.findCandidates(s)
	if problem != "" {
		return s, &candidates{otherTypes: v.roots()}, problem
	}
	if len(v.roots()) == 0 && s.intrinsic != nil {
		if node := x.asNode(s, s.asked); node != nil {
			return node, x.findCandidates(node), ""
		}
	}
	return s, v, ""
}

// Ask answers a query.
func (x *Index) Ask(q Query) *Answer {
	a := &Answer{Query: q.Text}
	named := x.resolve(q)
	if unknown := x.firstUnknown(q); unknown != nil {
		x.explainUnknown(a, *unknown)
		return a
	}
	if x.explainOperandCount(a, &q) {
		return a
	}
	s, v, problem := x.search(named)
	if s != named {
		a.note("%s reaches instruction selection as %s", named.label, s.label)
	}
	if _, err := x.Resolve(q.Subtarget); err != nil && q.Subtarget.Known() {
		a.note("in %s, %v", x.t.Name, err)
	}
	a.Patterns, a.Inner = v.matching, x.innerUses(s)
	a.Others = x.nearestFirst(s, slices.Concat(v.otherOperands, v.dead, v.otherTypes))
	for _, use := range v.roots() {
		a.Supported = append(a.Supported, use.Signature)
	}
	a.Supported, a.Mentions = lists.Distinct(a.Supported), x.mentions(s)

	illegal := x.illegalTypes(s.asked, v)
	malformed, breach := x.brokenProfile(s)
	usable := slices.ContainsFunc(v.matching, func(use Use) bool { return use.Applies != features.False })
	switch {
	case s.intrinsic != nil && len(v.roots()) == 0 && x.isOfOtherTarget(s.intrinsic):
		x.explainOtherTarget(a, s)
	case problem != "":
		x.explainBadSignature(a, s, problem)
	case s.Failure == GlobalLegalization:
		x.explainGlobalLegalization(a, s)
	case s.Failure == GlobalMapping:
		a.conclude(NoPattern, "GlobalISel has no register banks for the operands of %s, so no pattern was tried", s.describe())
		a.Help = "map it in getInstrMapping, in the backend's RegisterBankInfo, " + orFallBack
	case malformed != nil && len(v.matching) == 0:
		x.explainMalformed(a, s, malformed, breach)
	case !usable && x.explainLowered(a, named, s, len(illegal) > 0):
	case len(v.matching) > 0:
		x.explainMatching(a, s, v)
	case len(v.otherOperands) > 0 && len(a.Others[0].refusals) > 0:
		x.explainBadOperand(a, s, x.nearestFirst(s, v.otherOperands))
	case len(illegal) > 0:
		x.explainIllegal(a, s, illegal)
	default:
		x.explainMissing(a, s, v)
	}
	x.noteHandled(a, named, s)
	return a
}

// firstUnknown returns the query, or a part of a tree that a person wrote, if the backend does not know its name.
func (x *Index) firstUnknown(q Query) *Query {
	if x.resolve(q) == nil {
		return &q
	}
	for _, operand := range q.Operands {
		if operand.Tree != nil && q.Origin == Written {
			if unknown := x.firstUnknown(*operand.Tree); unknown != nil {
				return unknown
			}
		}
	}
	return nil
}

// completeTypes completes the types of an intrinsic from its declaration, or says what does not fit it.
// It also returns the types that were asked for and that a register must hold.
func (x *Index) completeTypes(s *resolvedQuery) (problem string, asked []irtype.Type) {
	if s.intrinsic == nil || s.Origin == Logged {
		asked = slices.Concat(s.Results, s.Types)
		for _, operand := range s.Operands {
			if !strings.HasPrefix(operand.Node, "Target") && operand.Node != "ValueType" {
				asked = append(asked, operand.Type)
			}
		}
		if s.intrinsic == nil || s.suffix == "" {
			return "", asked
		}
	}
	d := x.t.Declaration(s.intrinsic)
	suffix, unparsed := irtype.ParseSuffix(s.suffix)
	if unparsed != "" {
		return fmt.Sprintf("%q in the overload suffix is no type", unparsed), nil
	}
	if len(suffix) == 0 && len(s.Types) == len(d.Suffix) {
		if _, problem := bind(d, &s.Query, s.Types); problem == "" {
			suffix, s.Types = s.Types, nil
		}
	}
	if len(suffix) == 0 && s.Results == nil && s.Operands == nil {
		return "", s.Types
	}
	bound, problem := bind(d, &s.Query, suffix)
	if problem != "" {
		return problem, nil
	}
	operands := OperandsOf(bound[d.Results:])
	for i := range min(len(operands), len(s.Operands)) {
		operands[i] = s.Operands[i]
		operands[i].Type = bound[d.Results+i]
	}
	s.Results, s.Operands = bound[:d.Results], operands
	generic := s.intrinsic.Text("TargetPrefix") == ""
	for i, t := range bound {
		// The fixed types of a generic intrinsic, such as an i1 flag, never reach a register as they are.
		if !d.Slots[i].Immediate && (!generic || slices.Contains(d.Overloads, i)) {
			asked = append(asked, t)
		}
	}
	return "", slices.Concat(asked, s.Types)
}

// asNode returns the node that a target-independent intrinsic becomes, or nil.
func (x *Index) asNode(s *resolvedQuery, overloads []irtype.Type) *resolvedQuery {
	opcode := x.nodeOf(s.intrinsic)
	if opcode == "" {
		return nil
	}
	numeric := slices.DeleteFunc(slices.Clone(overloads), func(t irtype.Type) bool { return !t.IsNumeric() })
	q := Query{Origin: Declared, Failure: s.Failure, OneOfSeveral: s.OneOfSeveral, Subtarget: s.Subtarget, Types: numeric}
	if len(s.Results) > 0 && slices.Contains(numeric, s.Results[0]) {
		q.Results = s.Results[:1]
	}
	return &resolvedQuery{Query: q, label: opcode, operations: []string{opcode}, asked: overloads, on: s.on}
}

// illegalTypes returns those of the types that no register class holds. A type that a pattern for the
// operation has anyway, as that of a constant, is not the obstacle.
func (x *Index) illegalTypes(asked []irtype.Type, v *candidates) []irtype.Type {
	roots := v.roots()
	return slices.DeleteFunc(lists.Distinct(asked), func(t irtype.Type) bool {
		return !t.IsNumeric() || x.isLegal(t) || slices.ContainsFunc(roots, func(use Use) bool { return slices.Contains(use.typed.operands, t) })
	})
}

func (x *Index) isLegal(t irtype.Type) bool {
	return x.t.Types.Named(string(t)).Overlaps(x.t.Types.Legal())
}
