package coverage

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Call is one of an intrinsic.
type Call struct {
	Name              string // with its overload suffix
	Results, Operands []irtype.Type
	// Constants holds the value of each operand that must be constant, by its place from 0.
	Constants map[int]string
}

// CallOf returns a call that a pattern with an intrinsic at its root matches, or nil if it cannot write one.
func CallOf(t *target.Target, p *infer.Pattern) *Call {
	s := signature{t.Declaration(p.Source.Record), p.Source.Record}
	return s.call(s.overloads(p), p)
}

// Module returns a function that makes the call.
func (c Call) Module(triple string) string { return module(triple, c.write) }

// A signature is an intrinsic with its declaration.
type signature struct {
	*target.Declaration
	record *records.Record
}

// overloads returns the types that a pattern gives the slots of the overload suffix.
func (s signature) overloads(p *infer.Pattern) []irtype.Type {
	return lists.Map(s.Suffix, func(slot int) irtype.Type {
		n, at := p.Source, slot
		if slot >= s.Results && slot-s.Results < len(n.Operands) {
			n, at = n.Operands[slot-s.Results], 0
		}
		if declared := s.Slots[slot].Declared; declared == "pAny" || declared == "iPTRAny" {
			return "p0"
		} else if at >= len(n.Types) {
			return irtype.Unknown
		}
		return irtype.Type(n.Types[at])
	})
}

// call returns a call with some overloads that a pattern, which may be nil, matches. It returns nil if it cannot write one.
func (s signature) call(overloads []irtype.Type, p *infer.Pattern) *Call {
	c := &Call{Name: target.IntrinsicName(s.record), Constants: map[int]string{}}
	if len(overloads) != len(s.Suffix) || s.Variadic || needsContext.MatchString(c.Name) {
		return nil
	}
	all := make([]irtype.Type, len(s.Slots))
	for i, t := range overloads {
		all[s.Suffix[i]], c.Name = t, c.Name+"."+t.Mangled()
	}
	if s.Complete(all, func(got, want irtype.Type) bool {
		return got == want || got == irtype.Unknown || want == irtype.Unknown
	}) != "" {
		return nil
	}
	for i, slot := range s.Slots {
		if all[i] == irtype.Pointer {
			all[i] = irtype.Type("p" + strconv.FormatInt(slot.AddressSpace(), 10))
		}
	}
	if slices.ContainsFunc(all, func(t irtype.Type) bool { return t.IR() == "" }) {
		return nil
	}
	c.Results, c.Operands = all[:s.Results], all[s.Results:]
	for i, t := range c.Operands {
		var n *infer.Node
		if p != nil && i < len(p.Source.Operands) {
			n = p.Source.Operands[i]
		}
		switch {
		case !s.Slots[s.Results+i].Immediate && (n == nil || !t.IsInteger() || !isConstant(p, n)):
		case t.IsInteger():
			c.Constants[i] = strconv.FormatInt(s.constant(i, n), 10)
		default:
			c.Constants[i] = "zeroinitializer"
		}
	}
	return c
}

// needsContext matches the intrinsics that LLVM's verifier accepts only with attributes, metadata, constants or
// callers that no record tells of.
var needsContext = regexp.MustCompile(`^llvm\.(?:(?:aarch64|arm)\.(?:ld|st)[al]?(?:xr|r?ex)$|bpf\.(?:preserve|btf)|` +
	`amdgcn\..*(?:from\.input|chain|f8f6f4|cooperative\.atomic))`)

// isConstant reports whether either side of a pattern takes an operand for a constant.
func isConstant(p *infer.Pattern, operand *infer.Node) bool {
	for n := range p.Result.All() {
		if n.Name != "" && n.Name == operand.Name && n.IsImmediate() {
			return true
		}
	}
	return operand.IsImmediate() || operand.Kind == infer.Literal
}

// constant returns a value for an operand that its declaration and its node in a pattern, if it has one, accept.
func (s signature) constant(operand int, n *infer.Node) (value int64) {
	if n != nil && n.Kind == infer.Literal {
		return n.Value
	} else if n != nil && n.IsImmediate() {
		sure, known := n.Values().Sure.Example()
		if !known {
			sure, _ = n.Values().Possible.Example()
		}
		value = sure
	}
	for _, property := range s.record.Defs("IntrProperties") {
		place, _ := property.Int("ArgNo")
		lower, isRange := property.Int("Lower")
		if upper, _ := property.Int("Upper"); isRange && int(place) == operand+1 && (value < lower || value >= upper) {
			return lower
		}
	}
	return value
}

// tile is what a value of the type x86amx is in memory.
const tile irtype.Type = "v256i32"

func (c Call) write(f *function) {
	var arguments []value
	for i, t := range c.Operands {
		switch {
		case c.Constants[i] != "":
			arguments = append(arguments, value{t, c.Constants[i]})
		case t == "x86amx":
			arguments = append(arguments, f.cast("bitcast", f.let(tile, "load %s, %s", tile.IR(), f.pointer), t))
		case isScalable(t):
			arguments = append(arguments, f.parameter(t))
		default:
			arguments = append(arguments, f.load(t))
		}
	}
	result := cmp.Or(append(slices.Clip(c.Results), irtype.Void)...)
	if len(c.Results) > 1 {
		result = irtype.Struct(c.Results)
	}
	whole := f.call(result, c.Name, arguments...)
	if slices.ContainsFunc(c.Results, isScalable) {
		f.result = whole
		return
	}
	for i, t := range c.Results {
		v := whole
		if len(c.Results) > 1 {
			v = f.let(t, "extractvalue %s, %d", whole, i)
		}
		if t == "x86amx" {
			f.do("store %s, %s", f.cast("bitcast", v, tile), f.pointer)
		} else {
			f.store(v)
		}
	}
}

// isScalable reports whether a type has no fixed size. Not all of those can be loaded, but all can be passed.
func isScalable(t irtype.Type) bool { return t.IsScalable() || strings.HasPrefix(t.IR(), "target(") }
