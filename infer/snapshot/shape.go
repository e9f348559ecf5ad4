package snapshot

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A shape is what a source is sure to require of a node, in far less memory than the tree. An empty field requires nothing.
type shape struct {
	operation, vt string
	leaf          string // a condition code, a register, a type or a constant vector
	tests         []*test
	operands      []shape
}

// A test is what a literal or one fragment's predicate is sure to require.
type test struct {
	memory    target.MemoryTest
	values    *ranges.Set // of a constant
	condition string      // the ISD::CondCode that a constant must be
}

type testKey struct {
	fragment *records.Record // nil for a literal
	value    int64
	width    int // of a constant's type, or 0
}

type shaper struct {
	t          *target.Target
	operations map[*records.Record]string
	tests      map[testKey]*test
}

func newShaper(t *target.Target) *shaper {
	return &shaper{t, map[*records.Record]string{}, map[testKey]*test{}}
}

const constant = "ISD::Constant"

func (s *shaper) operationOf(node *records.Record) string {
	operation, known := s.operations[node]
	if !known {
		operation = node.Name()
		if s.t.Traits(node).Any(target.IsNode) {
			operation = strings.Replace(node.Text("Opcode"), "ISD::TargetConstant", constant, 1) // a literal matches both
		}
		s.operations[node] = operation
	}
	return operation
}

func (s *shaper) shapeOf(n *infer.Node) (out shape) {
	if len(n.Types) > 0 && n.Types[0] != "iPTR" {
		out.vt = n.Types[0]
	}
	switch traits := s.t.Traits(n.Record); {
	case n.Kind == infer.Literal:
		out.operation, out.tests = constant, []*test{s.testOf(testKey{value: n.Value})}
	case n.Kind == infer.Operation || n.Kind == infer.Intrinsic:
		out.operation, out.operands = s.operationOf(n.Record), lists.Map(n.Operands, s.shapeOf)
		if s.t.Symbol(n.Record).Role == target.MaskOperator && len(n.Operands) == 2 && n.Operands[1].Kind == infer.Literal {
			out.operands[1].tests = nil // a mask also matches one whose other bits are known
		}
	case traits.Any(target.IsCondCode|target.IsRegister) || traits.Any(target.IsValueType) && n.Name == "",
		n.Record != nil && s.t.Symbol(n.Record).Role == target.ConstantVector:
		out.leaf = n.Record.Name()
	}
	for _, fragment := range n.Predicates {
		key := testKey{fragment: fragment}
		if out.operation == constant {
			key.width, _ = strconv.Atoi(strings.TrimPrefix(out.vt, "i")) // 0 leaves the values unknown
		}
		if t := s.testOf(key); t.tells() {
			out.tests = append(out.tests, t)
		}
	}
	return out
}

var conditionTest = regexp.MustCompile(`^\[\{ return \(?(?:Imm|N->get[SZ]ExtValue\(\)) == ISD::(SET\w+)\)?; \}\]$`)

func (s *shaper) testOf(key testKey) *test {
	found := s.tests[key]
	if found != nil {
		return found
	}
	found = &test{values: new(ranges.Between(key.value, key.value))}
	if key.fragment != nil {
		p := s.t.Symbol(key.fragment).Predicate
		found.memory, found.values = p.ApparentMemory(), nil
		if key.width > 0 {
			found.values = new(s.t.Accepts(key.fragment, key.width).Possible)
		}
		if match := conditionTest.FindStringSubmatch(code(p.Code + p.ImmediateCode)); match != nil {
			found.condition = match[1]
		}
	}
	s.tests[key] = found
	return found
}

func differ[T comparable](a, b T) bool {
	var none T
	return a != b && a != none && b != none
}

// overlaps reports whether some node may have both shapes.
func (s *shape) overlaps(other *shape) bool {
	if differ(s.vt, other.vt) || differ(s.operation, other.operation) || differ(s.leaf, other.leaf) {
		return false
	}
	for i := range min(len(s.operands), len(other.operands)) {
		if !s.operands[i].overlaps(&other.operands[i]) {
			return false
		}
	}
	for _, t := range s.tests {
		for _, u := range other.tests {
			if t.excludes(u) {
				return false
			}
		}
	}
	return true
}

// eachConstant visits the nodes that only one constant matches. A place spells the way from the root.
func (s *shape) eachConstant(place string, visit func(place string, value int64)) {
	for _, t := range s.tests {
		if t.values != nil && t.values.Extent() == 0 {
			value, _ := t.values.Example()
			visit(place, value)
		}
	}
	for i := range s.operands {
		s.operands[i].eachConstant(place+string(rune(i)), visit)
	}
}

// orderings is the number of atomic orderings.
const orderings = 6

// tells reports whether the test may exclude another. Most C++ does not.
func (t *test) tells() bool {
	m := &t.memory
	return t.condition != "" || t.values != nil || m.Conversion != "" || m.Type != "" || m.AddressSpaces != nil || m.Refused != nil
}

func (t *test) excludes(other *test) bool {
	a, b := &t.memory, &other.memory
	shared := func(space int64) bool { return slices.Contains(b.AddressSpaces, space) }
	return t != other && (differ(t.condition, other.condition) ||
		differ(a.Conversion, b.Conversion) || a.PerElement == b.PerElement && differ(a.Type, b.Type) ||
		a.AddressSpaces != nil && b.AddressSpaces != nil && !slices.ContainsFunc(a.AddressSpaces, shared) ||
		a.Refused != nil && len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Refused, b.Refused))))) == orderings ||
		t.values != nil && other.values != nil && t.values.And(*other.values).Empty())
}
