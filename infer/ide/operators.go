package ide

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// An operator is what a record takes and gives at the head of a dag.
type operator struct {
	results, operands []slot
	declared          []slot // an instruction's outs and ins
	variadic          bool
	shape             int                 // from 1 on, numbers those that instructions share
	rules             []target.Constraint // of a node, without their records
}

// A slot is one result or operand.
type slot struct {
	class, name string // either may be ""
	domain      types.Domain
	immediate   bool   // an intrinsic's ImmArg
	optional    bool   // it has a default
	implied     bool   // it is tied to an output of its class
	parts       []slot // the operands that may stand for it
}

// An operatorReader copies what records mean in patterns out of a checked backend.
type operatorReader struct {
	*check.Backend
	t        *target.Target
	prefixes map[string]bool // of the intrinsics that concern the target
	profiles map[*records.Record]*operator
	shapes   map[string]*operator // of instructions, as thousands have the same operands
}

func newOperatorReader(b *check.Backend, usages map[string]*usage) *operatorReader {
	t := b.PartialTypes.Target().Unrecorded()
	reader := &operatorReader{b, t, map[string]bool{"": true, strings.ToLower(t.Name): true}, map[*records.Record]*operator{}, map[string]*operator{}}
	for _, r := range t.Instances("Intrinsic") {
		if usages[r.Name()] != nil || !b.IsHeader(r.Head()) {
			reader.prefixes[r.Text("TargetPrefix")] = true
		}
	}
	return reader
}

func (o *operatorReader) read(r *records.Record, e *entry) {
	e.traits = o.t.Traits(r)
	if e.traits.Any(target.IsIntrinsic) && !o.prefixes[r.Text("TargetPrefix")] {
		e.foreign = true // nine tenths of them are
		return
	}
	s := o.t.Symbol(r)
	e.role, e.leaf, e.named, e.unnamed, e.width = s.Role, s.Leaf, s.Named, s.Unnamed, s.Width
	switch {
	case len(s.Faults) > 0:
	case s.Instruction != nil:
		e.operator = o.instruction(s.Instruction)
	case s.Signature != nil:
		e.operator = o.intrinsic(s)
	case s.Profile != nil:
		e.operator = o.node(s)
	case e.traits.Any(target.IsFragment):
		e.operator = o.fragment(r)
		e.leaf = e.leaf || len(e.operator.operands) == 0
		if e.named == types.Unknown && len(e.operator.results) > 0 {
			e.named, e.unnamed = e.operator.results[0].domain, e.operator.results[0].domain
		}
	case e.traits.Any(target.IsComplex):
		e.operator = &operator{results: []slot{{domain: s.Operator}}, operands: make([]slot, min(max(s.Width, 0), target.MaxResults))}
	case e.traits.Any(target.IsTransform):
		e.operator = &operator{results: make([]slot, 1), operands: []slot{{class: plainRecordName(r.Def("Opcode"))}}}
	}
}

func plainRecordName(r *records.Record) string {
	if r == nil || r.Anonymous() {
		return ""
	}
	return r.Name()
}

func (o *operatorReader) instruction(inst *target.Instruction) *operator {
	all, declared := make([]slot, 0, len(inst.Operands)), make([]slot, 0, len(inst.Operands))
	outs := min(inst.Outs, inst.Defined)
	for i, operand := range inst.Operands {
		s := slot{class: plainRecordName(operand.Record), name: operand.Name(), domain: operand.Domain}
		s.implied = slices.ContainsFunc(inst.Ties, func(t target.Tie) bool { return t.In.Slot == i && inst.Operands[t.Out.Slot].Record == operand.Record })
		for _, part := range operand.Parts {
			s.parts = append(s.parts, slot{class: plainRecordName(part.Record), domain: part.Domain})
		}
		declared = append(declared, s)
		s.optional = operand.HasDefault
		if i < outs || i >= inst.Defined && (!operand.HasDefault || i >= inst.Required) {
			all = append(all, s)
		}
	}
	op := &operator{results: all[:outs:outs], operands: all[outs:], declared: declared, variadic: inst.Variadic}
	if inst.ImplicitDef != nil {
		op.results = append(op.results, slot{class: inst.ImplicitDef.Name(), domain: inst.ImplicitType})
	}
	text := strconv.AppendBool(make([]byte, 0, 512), op.variadic)
	shape := string(appendShape(appendShape(appendShape(text, op.results), op.operands), op.declared))
	if o.shapes[shape] == nil {
		o.shapes[shape], op.shape = op, len(o.shapes)+1
	}
	return o.shapes[shape]
}

// appendShape appends a text that only equal slots of instructions share.
func appendShape(text []byte, slots []slot) []byte {
	for _, s := range slots {
		text = append(append(append(append(text, s.class...), 0), s.name...), 0)
		text = strconv.AppendBool(text, s.implied)
		text = appendShape(strconv.AppendBool(strconv.AppendUint(text, uint64(s.domain), 16), s.optional), s.parts)
	}
	return append(text, ';')
}

func (o *operatorReader) intrinsic(s *target.Symbol) *operator {
	declared := o.t.Declaration(s.Record)
	var all []slot
	for i, p := range slices.Concat(s.Signature.Results, s.Signature.Parameters) {
		each := slot{domain: p.Domain}
		if i < len(declared.Slots) {
			d := declared.Slots[i]
			each.class, each.immediate = string(d.Declared), d.Immediate
			if d.Source >= 0 {
				each.class = cmp.Or(d.Derivation, "type") + " of " + declared.Place(d.Source)
			}
		}
		all = append(all, each)
	}
	return &operator{results: all[:s.Results], operands: all[s.Results:]}
}

// node leaves the slots without domains, as the rules give those.
func (o *operatorReader) node(s *target.Symbol) *operator {
	if known := o.profiles[s.Profile.Record]; known != nil {
		return known
	}
	op := &operator{
		results: make([]slot, s.Results), operands: make([]slot, min(max(s.Profile.Operands, 0), target.MaxResults)),
		variadic: s.Profile.Operands < 0, rules: slices.Clone(s.Profile.Constraints),
	}
	for i := range op.rules {
		op.rules[i].Record = nil
	}
	o.profiles[s.Profile.Record] = op
	return op
}

// fragment gives each slot the types that it has in any alternative.
func (o *operatorReader) fragment(r *records.Record) *operator {
	op, bodies := &operator{}, o.PartialTypes.Solve(r, infer.Query{}).Sources
	if formals := r.Dag("Operands"); formals != nil {
		for i := range formals.Args {
			var domains []types.Domain
			for _, body := range bodies {
				for n := range body.All() {
					if n.Name == formals.ArgName(i) && len(n.Domains) > 0 {
						domains = append(domains, n.Domains[0])
					}
				}
			}
			op.operands = append(op.operands, slot{name: formals.ArgName(i), domain: o.union(domains)})
		}
	}
	if len(bodies) == 0 {
		op.results = make([]slot, 1)
		return op
	}
	for i := range bodies[0].Domains {
		var domains []types.Domain
		for _, body := range bodies {
			if i < len(body.Domains) {
				domains = append(domains, body.Domains[i])
			}
		}
		op.results = append(op.results, slot{domain: o.union(domains)})
	}
	return op
}

func (o *operatorReader) union(domains []types.Domain) types.Domain {
	if len(domains) == 0 || slices.Contains(domains, types.Unknown) {
		return types.Unknown
	}
	var all types.Set
	for _, d := range domains {
		all = all.Or(o.t.Types.Entries(d).Union())
	}
	return o.t.Types.Plain(all)
}
