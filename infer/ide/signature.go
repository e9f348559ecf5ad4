package ide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Signature says how an operator or a template is used.
type Signature struct {
	Label      string
	Parameters [][2]int // where each starts and ends in Label
	Active     int      // the one at the cursor; past them if there is none
}

func newSignature(open string, parameters []string, close string) *Signature {
	s := &Signature{Label: open}
	for i, p := range parameters {
		if i > 0 {
			s.Label += ", "
		}
		s.Parameters = append(s.Parameters, [2]int{len(s.Label), len(s.Label) + len(p)})
		s.Label += p
	}
	s.Label += close
	return s
}

// SignatureAt returns that of the innermost dag, template or bang operator whose arguments a place is in, or nil.
func (c *Catalog) SignatureAt(at source.Span) *Signature {
	cur := c.cursorAt(at)
	for i, node := range slices.Backward(cur.path) {
		switch n := node.(type) {
		case *tdparse.Dag:
			if e := cur.entryOf(n.Operator.Value); e != nil && e.operator != nil && len(n.Args) > 0 {
				op := cur.operatorOf(e)
				s := c.operatorSignature(e.name, op)
				s.Active, _ = cur.slotOf(op, n, len(n.Args)-1)
				if op.variadic {
					s.Active = min(s.Active, len(s.Parameters)-1)
				}
				return s
			}
		case *tdparse.ClassRef:
			if template := cur.templateAt(i); template != nil && len(n.Args) > 0 {
				s := templateSignature(n.Name.Text(), template)
				s.Active = parameterOf(resolve.Parameters(template), n, len(n.Args)-1)
				if s.Active < 0 {
					s.Active = len(s.Parameters)
				}
				return s
			}
		case *tdparse.Bang:
			for _, op := range records.Operators() {
				if op.Name == n.Name {
					s := bangSignature(op)
					s.Active = max(min(len(n.Args), len(s.Parameters))-1, 0)
					return s
				}
			}
		}
	}
	return nil
}

func templateSignature(name string, template tdparse.Stmt) *Signature {
	var parameters []string
	for _, p := range resolve.Parameters(template) {
		span := p.Type.To(p.Name.Span)
		if p.Default != nil {
			span = span.To(p.Default.Where())
		}
		parameters = append(parameters, strings.Join(strings.Fields(span.Text()), " "))
	}
	if parameters == nil {
		return &Signature{Label: name}
	}
	return newSignature(name+"<", parameters, ">")
}

func bangSignature(op records.Operator) *Signature {
	open := "!" + op.Name + "("
	if op.Typed {
		open = "!" + op.Name + "<type>("
	}
	return newSignature(open, op.Operands, ")")
}

// detail says in a line what a record is.
func (c *Catalog) detail(e *entry) string {
	if e.detail.Load() == nil {
		e.detail.Store(new(c.wordDetail(e)))
	}
	return *e.detail.Load()
}

func (c *Catalog) wordDetail(e *entry) string {
	if e.operator != nil && (len(e.operator.operands) > 0 || !e.leaf) && !e.traits.Any(target.IsComplex) {
		return c.operatorSignature(e.name, e.operator).Label
	}
	if names := c.typeNames(e.named); names != "" && names != e.name {
		return e.class() + ": " + names
	}
	return e.class()
}

// operatorSignature writes an operator as a dag, as in (ADD GPR:$a, GPR:$b) -> GPR:$dst.
func (c *Catalog) operatorSignature(name string, op *operator) *Signature {
	words, conditions := c.ruleWords(op)
	for i, s := range slices.Concat(op.results, op.operands) {
		word := cmp.Or(s.class, words[i], c.typeNames(s.domain))
		switch {
		case s.name != "" && word != "":
			word += ":$" + s.name
		case s.name != "":
			word = "$" + s.name
		case s.immediate:
			word += " ImmArg"
		}
		if s.optional {
			word = "[" + word + "]"
		}
		words[i] = cmp.Or(word, "any")
	}
	results, operands := words[:len(op.results)], words[len(op.results):]
	if op.variadic {
		operands = append(operands, "...")
	}
	open, close := "("+name, ")"
	if len(operands) > 0 {
		open += " "
	}
	if len(results) > 0 {
		close += " -> " + strings.Join(results, ", ")
	}
	if len(conditions) > 0 {
		close += " where " + strings.Join(conditions, ", ")
	}
	return newSignature(open, operands, close)
}

// ruleWords words the rules of a node for each result and operand. Those that a rule relates get letters, the same
// for the same type, and what the rules ask of the letters is in the conditions.
func (c *Catalog) ruleWords(op *operator) (words, conditions []string) {
	words = make([]string, len(op.results)+len(op.operands))
	rules := slices.DeleteFunc(slices.Clone(op.rules), func(r target.Constraint) bool { return min(r.A, r.B) < 0 || max(r.A, r.B) >= len(words) })
	group := make([]int, len(words)) // the first of those with the same type
	for i := range group {
		group[i] = i
	}
	shared := map[int]bool{}
	for _, r := range rules {
		if first, other := min(group[r.A], group[r.B]), max(group[r.A], group[r.B]); r.Rule == target.SameAs {
			for i := range group {
				if group[i] == other {
					group[i] = first
				}
			}
		}
	}
	for _, r := range rules {
		if r.Rule == target.SameAs || r.Rule == target.Related || r.Rule == target.NamesSmaller {
			shared[group[r.A]], shared[group[r.B]] = true, true
		}
	}
	letters := map[int]string{}
	for i := range words {
		if shared[i] {
			letters[i] = string(rune('T'+len(letters)%7)) + strings.Repeat("'", len(letters)/7)
		}
	}
	demands, relations := map[int][]string{}, []string{}
	for _, r := range rules {
		demand := ""
		switch r.Rule {
		case target.HasType:
			demand = cmp.Or(c.typeNames(r.Domain), "pointer")
		case target.InClass:
			demand = map[types.Class]string{types.Integers: "integer", types.Floats: "float", types.Vectors: "vector"}[r.Class]
		case target.HasElement:
			demand = "vector of " + c.typeNames(r.Domain)
		case target.Related, target.NamesSmaller:
			relations = append(relations, letters[group[r.A]]+" "+relationWords[r.Relation]+" "+letters[group[r.B]])
		}
		if demand != "" && !slices.Contains(demands[group[r.A]], demand) {
			demands[group[r.A]] = append(demands[group[r.A]], demand)
		}
	}
	for i := range words {
		own := strings.Join(demands[i], " ")
		words[i] = cmp.Or(letters[group[i]], own)
		if letters[i] != "" && own != "" {
			conditions = append(conditions, letters[i]+" is "+own)
		}
	}
	return words, append(conditions, lists.Distinct(relations)...)
}

var relationWords = map[types.Relation]string{
	types.ElementOf: "is the element of", types.SubvectorOf: "is a subvector of", types.SameCount: "has as many elements as",
	types.SameSize: "has as many bits as", types.SmallerThan: "is narrower than",
}

// required returns the operands that have no default.
func (op *operator) required() []slot {
	if i := slices.IndexFunc(op.operands, func(s slot) bool { return s.optional }); i >= 0 {
		return op.operands[:i]
	}
	return op.operands
}
