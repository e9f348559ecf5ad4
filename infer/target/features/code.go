package features

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/cond"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// maxCalls bounds the getters that are opened for one condition.
const maxCalls = 64

// A codeReader turns one C++ condition into a formula.
type codeReader struct {
	*Model
	calls int
	// inGetter says that a bare name is a member of the subtarget.
	inGetter bool
}

func (r *codeReader) read(e *cond.Expr) *formula {
	switch {
	case e.Kind == cond.Number:
		return constant(e.Value != 0)
	case e.Kind == cond.Unary && e.Name == "!":
		return r.read(e.Args[0]).not()
	case e.Kind == cond.Binary && e.Name == "&&":
		return allOf(r.read(e.Args[0]), r.read(e.Args[1]))
	case e.Kind == cond.Binary && e.Name == "||":
		return anyOf(r.read(e.Args[0]), r.read(e.Args[1]))
	case e.Kind == cond.Binary && slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, e.Name):
		return r.readComparison(e.Name, e.Args[0], e.Args[1])
	case !r.isMember(e):
		return r.ofBound(bound{code: e.String()})
	}
	named := r.byMethod[fold(e.Name)]
	// The order of levels is in a C++ enum, so the name of a level's getter says more than its body.
	if len(named) == 0 || flagOf(named[0]) != "" {
		if body := r.body(e); body != nil {
			defer func(outer bool) { r.inGetter = outer }(r.inGetter)
			r.inGetter = true
			return r.read(body)
		}
	}
	if len(named) > 0 {
		return r.anyFeature(named)
	}
	return r.ofBound(bound{code: r.spell(e)})
}

func (m *Model) anyFeature(features []*records.Record) *formula {
	return anyOf(lists.Map(features, func(feature *records.Record) *formula { return &formula{fact: m.facts[feature]} })...)
}

// isMember reports whether e is a field or a getter of the subtarget, to which backends give many names.
func (r *codeReader) isMember(e *cond.Expr) bool {
	switch {
	case e.Kind != cond.Call && e.Kind != cond.Name || len(e.Args) > 0:
		return false
	case e.Receiver == nil:
		return r.inGetter
	}
	return strings.Contains(fold(e.Receiver.Name), "subtarget") || e.Receiver.Kind == cond.Name && strings.Contains(e.Receiver.Name, "ST")
}

// spell returns the text of e, which for a member is the same by whatever name the subtarget is reached.
func (r *codeReader) spell(e *cond.Expr) string {
	if r.isMember(e) {
		return (&cond.Expr{Kind: e.Kind, Name: e.Name, Template: e.Template}).String()
	}
	return e.String()
}

// body returns what a getter returns, or nil if that is unknown or only a field that no feature sets.
func (r *codeReader) body(call *cond.Expr) *cond.Expr {
	if call.Kind != cond.Call || r.getters[call.Name] == "" || r.calls == maxCalls {
		return nil
	}
	r.calls++
	body := cond.Parse(r.getters[call.Name])
	if body.Kind == cond.Opaque || body.Kind == cond.Name && r.byField[body.Name] == nil {
		return nil
	}
	return body
}

func (r *codeReader) readComparison(operator string, left, right *cond.Expr) *formula {
	if opposite := map[string]string{"!=": "==", "<": ">=", "<=": ">"}[operator]; opposite != "" {
		return r.readComparison(opposite, left, right).not()
	}
	if right.Kind != cond.Number || right.Unsigned || right.Value >= math.MaxInt32 {
		return r.readLevel(operator, left, right)
	}
	switch operator {
	case ">=":
		return r.atLeast(left, right.Value)
	case ">":
		return r.atLeast(left, right.Value+1)
	}
	return allOf(r.atLeast(left, right.Value), r.atLeast(left, right.Value+1).not())
}

// readLevel reads a comparison of a field with an enumerator. Only two say the same whatever the order of the enum.
func (r *codeReader) readLevel(operator string, left, right *cond.Expr) *formula {
	setters := r.byField[left.Name]
	if r.isMember(left) && right.Kind == cond.Name && len(setters) > 0 {
		level := unscoped(right.Name)
		at := lists.Filter(setters, func(feature *records.Record) bool { return unscoped(feature.Text("Value")) == level })
		switch {
		case operator == ">=" && len(at) > 0 && r.isChain(setters):
			return r.anyFeature(at[len(at)-1:])
		case operator == ">" && len(at) == 0 && strings.HasPrefix(level, "No"):
			return r.anyFeature(setters)
		}
	}
	return r.ofBound(bound{code: r.spell(left) + " " + operator + " (" + right.String() + ")"})
}

// isChain reports whether, of any two of the features, one implies the other.
func (m *Model) isChain(features []*records.Record) bool {
	return !slices.ContainsFunc(features, func(a *records.Record) bool {
		return slices.ContainsFunc(features, func(b *records.Record) bool { return !m.facts[a].implied()[b] && !m.facts[b].implied()[a] })
	})
}

func unscoped(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// atLeast reads e >= least. A field that features set to numbers takes the greatest of them.
func (r *codeReader) atLeast(e *cond.Expr, least uint64) *formula {
	inner := codeReader{r.Model, r.calls, r.inGetter}
	for value, limit := e, least; limit > 0 && limit < math.MaxInt32; inner.inGetter = true {
		if value.Kind == cond.Binary && value.Name == "/" && value.Args[1].Kind == cond.Number && value.Args[1].Value < math.MaxInt32 {
			value, limit = value.Args[0], limit*value.Args[1].Value
		}
		if !inner.isMember(value) {
			break
		}
		if setters := r.byField[value.Name]; len(setters) > 1 && !slices.ContainsFunc(setters, func(f *records.Record) bool { return numberOf(f) == 0 }) {
			return r.anyFeature(lists.Filter(setters, func(f *records.Record) bool { return numberOf(f) >= limit }))
		}
		value = inner.body(value)
		if value == nil {
			break
		}
	}
	return r.ofBound(bound{r.spell(e), true, least})
}

// numberOf returns the number that a feature sets its field to, or 0.
func numberOf(feature *records.Record) uint64 {
	n, _ := strconv.ParseUint(feature.Text("Value"), 10, 64)
	return n
}
