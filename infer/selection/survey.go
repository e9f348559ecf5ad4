package selection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// A Survey answers thousands of plain questions about one subtarget. Unlike [Index.Ask], it solves all the patterns
// that it needs in one pass, and explains nothing.
type Survey struct {
	// Intrinsics holds the backend's own.
	Intrinsics []*records.Record

	x        *Index
	on       *features.Subtarget
	rooted   map[string][]*infer.Pattern
	general  map[string][]Use
	needs    map[needKey]Need
	mentions map[string][]cxx.Mention
}

// Triple returns a triple that LLVM is likely to know the backend by.
func (x *Index) Triple() string {
	return cmp.Or(architectures[x.ownPrefix()].triple, normalize(x.t.Name))
}

// Survey prepares for questions about the backend's own intrinsics, and about the nodes of some names.
func (x *Index) Survey(s Subtarget, nodes []string) *Survey {
	v := &Survey{
		x: x, on: x.startOf(s), rooted: map[string][]*infer.Pattern{}, general: map[string][]Use{},
		needs: map[needKey]Need{}, mentions: map[string][]cxx.Mention{},
	}
	var reading parallel.Group
	reading.Go(x.sources().IndexWords)
	defer reading.Wait()

	operations := lists.Map(nodes, x.opcode)
	for _, r := range x.t.Instances("Intrinsic") {
		if prefix := r.Text("TargetPrefix"); prefix != "" && (prefix == x.ownPrefix() || len(x.users[x.namedBy(r)[0]]) > 0) {
			v.Intrinsics, operations = append(v.Intrinsics, r), append(operations, x.namedBy(r)...)
		}
	}
	for p := range x.backend.Types.PatternsWhere(x.usersOf(operations)) {
		if p.Source.Kind == infer.Operation || p.Source.Kind == infer.Intrinsic {
			for _, operation := range x.namedBy(p.Source.Record) {
				v.rooted[operation] = append(v.rooted[operation], p)
			}
		}
	}
	return v
}

// OfIntrinsic returns the patterns that have an intrinsic at their root.
func (v *Survey) OfIntrinsic(r *records.Record) []*infer.Pattern { return v.rooted[v.x.namedBy(r)[0]] }

// IsNamed reports whether any pattern holds an intrinsic, if only inside a larger tree.
func (v *Survey) IsNamed(r *records.Record) bool { return len(v.x.users[v.x.namedBy(r)[0]]) > 0 }

// OfNode returns the patterns that select a node whatever its operands are, on one subtarget or another.
func (v *Survey) OfNode(q Query) []Use {
	opcode := v.x.opcode(q.Name)
	uses, known := v.general[opcode]
	if !known {
		isFixed := func(n *infer.Node) bool { return n.Kind != infer.Leaf && v.x.restricts(n) }
		for _, p := range v.rooted[opcode] {
			// The place in a vector is a constant.
			if operands := p.Source.Operands; !slices.ContainsFunc(operands, isFixed) ||
				strings.Contains(opcode, "VECTOR_ELT") && !slices.ContainsFunc(operands[:len(operands)-1], isFixed) {
				uses = append(uses, v.Use(p))
			}
		}
		v.general[opcode] = uses
	}
	s := &resolvedQuery{Query: q}
	var found []Use
	operands := q.operandTypes()
	// Most patterns have another first type, which is quick to see.
	differ := func(asked, have []irtype.Type) bool {
		return len(asked) > 0 && len(have) > 0 && asked[0] != have[0] && have[0] != irtype.Pointer
	}
	for i := range uses {
		if f := &uses[i].typed; !differ(q.Results, f.results) && !differ(operands, f.operands) && v.x.typesFit(s, *f) {
			found = append(found, uses[i])
		}
	}
	return found
}

// Use describes a pattern by its root.
func (v *Survey) Use(p *infer.Pattern) Use {
	use := v.x.useOf(p, p.Source)
	v.x.rank(&use)
	return use
}

// A Need is what a subtarget lacks for a pattern to apply.
type Need struct {
	Features []string // as -mattr names them
	// Assumptions holds C++ that must be true, and that no feature is known to decide.
	Assumptions []string
	// Unmet says that no feature can help, as when the pattern is for another word size.
	Unmet bool
}

// A needKey is all that decides a Need.
type needKey struct {
	condition *features.Condition
	// For an intrinsic: its types, and what its instructions ask of the subtarget.
	types        string
	instructions *features.Condition
}

// Need returns what a pattern needs. It is the zero Need if the pattern applies.
func (v *Survey) Need(p *infer.Pattern) Need {
	model := v.x.features()
	key := needKey{condition: p.ConditionIn(model)}
	s := &resolvedQuery{on: v.on}
	// LLVM cannot legalize the types of a target's intrinsic, so they may need features of their own.
	ownTypes := p.Source.Kind == infer.Intrinsic && v.on.Holds(key.condition) != features.False
	if ownTypes {
		key.instructions = model.Of()
		for _, instruction := range p.Instructions() {
			key.instructions = key.instructions.And(model.Of(instruction.Defs("Predicates")...))
		}
		s.asked = lists.Distinct(v.x.typeNode(p.Source).values)
		key.types = irtype.Join(s.asked)
	}
	need, known := v.needs[key]
	if known {
		return need
	}
	r := v.x.remedyFor(v.on, key.condition)
	if r != nil && ownTypes {
		r = v.x.withTypes(s, v.x.withInstructions(s, r, Use{Pattern: p}))
	}
	need.Unmet = r == nil || len(r.triple) > 0
	if !need.Unmet {
		need.Features, need.Assumptions = r.add, r.assumptions
	}
	// Where the C++ of a predicate names no feature and the assembler's condition does, they are taken to mean the same.
	for _, predicate := range p.Predicates() {
		code := model.OfCode(predicate.Text("CondString"))
		if len(need.Assumptions) > 0 && len(code.Features()) == 0 && len(model.Of(predicate).Features()) > 0 {
			need.Assumptions = lists.Filter(need.Assumptions, func(each string) bool { return !slices.Contains(v.on.Assumptions(code), each) })
		}
	}
	v.needs[key] = need
	return need
}

// IsDead reports whether no node that LLVM builds can match a pattern.
func (v *Survey) IsDead(p *infer.Pattern) bool { return v.x.unmatchable(p) != "" }

// NamesakeOff returns the feature that an intrinsic is named after, if the subtarget lacks it.
func (v *Survey) NamesakeOff(intrinsic string) []string {
	if r := v.x.featureInName(&resolvedQuery{label: intrinsic}); r != nil && v.on.Has(r) == features.False {
		return []string{r.Text("Name")}
	}
	return nil
}

// Mentions returns the lines of C++ that name a node or an intrinsic, the most telling first.
func (v *Survey) Mentions(q Query) []cxx.Mention {
	key := q.Name
	if q.Access.Conversion.Changes() {
		key += q.Access.String()
	}
	if _, known := v.mentions[key]; !known {
		v.mentions[key] = nil
		if s := v.x.resolve(Query{Name: q.Name, Access: q.Access}); s != nil {
			v.mentions[key] = v.x.mentions(s)
		}
	}
	return v.mentions[key]
}

// HasSources reports whether there is C++ beside the backend.
func (v *Survey) HasSources() bool { return v.x.sources().Len() > 0 }
