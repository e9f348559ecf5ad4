package target

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// MaxSetWork is the number of elements that evaluating all register sets may handle.
const MaxSetWork = 1 << 25

// A register is the ID of a record or, past the last record, the number of a tuple.
type register int32

// A tuple is a register made by RegisterTuples. It has no record.
type tuple struct {
	def     *records.Record
	name    string
	members []register
}

// A registerBank evaluates the set operators of MemberList and its like. Sets are ordered and hold
// each register once; a returned set is shared and must not be changed.
type registerBank struct {
	t        *Target
	found    *faults
	all      []*records.Record
	tuples   []tuple
	byName   map[string]bool // of tuples
	expanded map[*records.Record][]register
	marks    marks[register]
	faulty   bool // some set could not be evaluated, so an empty one proves nothing
	work     int
	depth    int
	verb     *regexp.Regexp
}

func newRegisterBank(t *Target, found *faults) *registerBank {
	return &registerBank{
		t: t, found: found, all: t.Records.Records(),
		byName: map[string]bool{}, expanded: map[*records.Record][]register{},
		verb: regexp.MustCompile(`^([^%]*%[-0]?[0-9]?)l*([udixXo])([^%]*)$`),
	}
}

// record returns nil for a tuple.
func (b *registerBank) record(r register) *records.Record {
	if int(r) < len(b.all) {
		return b.all[r]
	}
	return nil
}

func (b *registerBank) name(r register) string {
	if def := b.record(r); def != nil {
		return def.Name()
	}
	return b.tuples[int(r)-len(b.all)].name
}

// spend counts work, and reports whether the limits still allow it.
func (b *registerBank) spend(amount int, owner *records.Record) bool {
	if b.work > MaxSetWork {
		return false
	}
	b.work += amount
	if b.work <= MaxSetWork && b.depth <= MaxDepth {
		return true
	}
	b.work = MaxSetWork + 1
	b.found.add(owner, owner.Head(), "register sets may nest %d deep and handle %d elements; %s goes past that",
		MaxDepth, MaxSetWork, owner.Name()).Code = diag.Limit
	return false
}

// expand returns the registers that a record stands for.
func (b *registerBank) expand(r *records.Record) []register {
	traits := b.t.Traits(r)
	if !traits.Any(IsRegisterClass | isSaveList | isTuples) {
		return []register{register(r.ID())}
	}
	set, done := b.expanded[r]
	if done {
		return set
	}
	b.expanded[r] = nil // a set met during its own expansion adds nothing
	switch {
	case traits.Any(IsRegisterClass):
		set = b.evaluate(r.Get("MemberList"), r)
	case traits.Any(isSaveList):
		set = b.evaluate(r.Get("SaveList"), r)
	default:
		set = b.makeTuples(r)
	}
	b.expanded[r] = set
	return set
}

func (b *registerBank) evaluate(value records.Value, owner *records.Record) []register {
	b.depth++
	defer func() { b.depth-- }()
	var set []register
	if !b.spend(1, owner) {
		return nil
	}
	switch value := value.(type) {
	case *records.Record:
		set = b.expand(value)
	case *records.List:
		set = b.union(b.evaluateEach(value.Items, owner))
	case *records.Dag:
		var problem string
		set, problem = b.apply(value, owner)
		if problem != "" {
			b.found.add(owner, value.Span(), "%s", problem)
		}
	default:
		b.found.add(owner, source.Span{}, "%s has something other than a register or a set where registers belong", owner.Name())
	}
	if !b.spend(len(set), owner) {
		return nil
	}
	return set
}

func (b *registerBank) evaluateEach(values []records.Value, owner *records.Record) [][]register {
	sets := make([][]register, len(values))
	for i, value := range values {
		sets[i] = b.evaluate(value, owner)
	}
	return sets
}

func (b *registerBank) union(sets [][]register) []register {
	if len(sets) == 1 {
		return sets[0]
	}
	b.marks.clear()
	return slices.DeleteFunc(slices.Concat(sets...), func(r register) bool { return !b.marks.add(r) })
}

// filter returns the members of the first set that are in the others, or that are not.
func (b *registerBank) filter(sets [][]register, inOthers bool) []register {
	b.marks.clear()
	for _, set := range sets[1:] {
		for _, r := range set {
			b.marks.add(r)
		}
	}
	return slices.DeleteFunc(slices.Clone(sets[0]), func(r register) bool { return b.marks.has(r) != inOthers })
}

func (b *registerBank) apply(dag *records.Dag, owner *records.Record) (set []register, problem string) {
	switch operator := records.Format(dag.Operator); operator {
	case "add":
		return b.union(b.evaluateEach(dag.Args, owner)), ""
	case "sub":
		if len(dag.Args) < 2 {
			return nil, "sub needs at least two sets"
		}
		return b.filter(b.evaluateEach(dag.Args, owner), false), ""
	case "and":
		if len(dag.Args) != 2 {
			return nil, "and needs exactly two sets"
		}
		return b.filter(b.evaluateEach(dag.Args, owner), true), ""
	case "interleave":
		return b.union([][]register{interleave(b.evaluateEach(dag.Args, owner)), nil}), ""
	case "sequence":
		return b.sequence(dag)
	case "shl", "trunc", "rotl", "rotr", "decimate":
		if len(dag.Args) == 2 {
			if n, ok := dag.Args[1].(records.Int); ok {
				return rearrange(operator, b.evaluate(dag.Args[0], owner), int(n))
			}
		}
		return nil, operator + " needs a set and an integer"
	default:
		return nil, operator + " is no set operator"
	}
}

func interleave(sets [][]register) []register {
	var mixed []register
	for i := 0; len(sets) > 0; i++ {
		sets = slices.DeleteFunc(sets, func(set []register) bool { return i >= len(set) })
		for _, set := range sets {
			mixed = append(mixed, set[i])
		}
	}
	return mixed
}

func rearrange(operator string, set []register, n int) (result []register, problem string) {
	switch {
	case operator == "rotl" || operator == "rotr":
		if len(set) == 0 {
			return nil, ""
		}
		n %= len(set)
		if operator == "rotr" {
			n = -n
		}
		n = (n + len(set)) % len(set)
		return slices.Concat(set[n:], set[:n]), ""
	case n < 0 || n == 0 && operator == "decimate":
		return nil, fmt.Sprintf("%s cannot take %d", operator, n)
	case operator == "shl":
		return set[min(n, len(set)):], ""
	case operator == "trunc":
		return set[:min(n, len(set))], ""
	}
	for run := range slices.Chunk(set, n) {
		result = append(result, run[0])
	}
	return result, ""
}

func (b *registerBank) sequence(dag *records.Dag) (set []register, problem string) {
	const usage = "sequence needs a format with one number in it, two bounds from 0 to 2^30, and perhaps a step"
	if len(dag.Args) != 3 && len(dag.Args) != 4 {
		return nil, usage
	}
	numbers := [3]int64{2: 1}
	for i, arg := range dag.Args[1:] {
		n, ok := arg.(records.Int)
		if !ok || n >= 1<<30 || n < 0 && i < 2 || n <= 0 && i == 2 {
			return nil, usage
		}
		numbers[i] = int64(n)
	}
	text, ok := dag.Args[0].(*records.String)
	if !ok {
		return nil, usage
	}
	parts := b.verb.FindStringSubmatch(text.Text)
	if parts == nil {
		return nil, usage
	}
	if parts[2] == "u" || parts[2] == "i" {
		parts[2] = "d"
	}
	format, from, to, step := parts[1]+parts[2]+parts[3], numbers[0], numbers[1], numbers[2]
	if from > to {
		step = -step
	}
	for n := from; min(from, to) <= n && n <= max(from, to); n += step {
		name := fmt.Sprintf(format, n)
		r := b.t.Records.Def(name)
		if r == nil {
			return nil, fmt.Sprintf("the sequence includes %s, which is not defined", name)
		}
		set = append(set, b.expand(r)...)
	}
	return b.union([][]register{set, nil}), ""
}

func (b *registerBank) makeTuples(r *records.Record) []register {
	columns, indices := r.List("SubRegs"), b.found.defs(r, "SubRegIndices")
	if len(columns) != len(indices) || len(columns) < 2 {
		b.found.add(r, r.Head(), "%s needs two or more lists of registers and one index for each, but has %d and %d",
			r.Name(), len(columns), len(indices))
		return nil
	}
	sets := b.evaluateEach(columns, r)
	count := len(slices.MinFunc(sets, func(x, y []register) int { return len(x) - len(y) }))
	if names := r.List("RegAsmNames"); len(names) > 0 && len(names) < count {
		b.found.add(r, r.Head(), "%s makes %d registers, but has only %d names", r.Name(), count, len(names))
	}
	made := make([]register, count)
	members := make([]register, 0, count*len(sets))
	names := make([]string, len(sets))
	for i := range made {
		for column, set := range sets {
			members, names[column] = append(members, set[i]), b.name(set[i])
			if def := b.record(set[i]); def != nil && !b.t.Traits(def).Any(IsRegister) {
				b.found.inField(r, "SubRegs", "%s is part of a tuple of %s, but is no register", def.Name(), r.Name())
				return nil
			}
		}
		name := strings.Join(names, "_")
		if !b.spend(len(name), r) {
			return nil
		}
		if b.byName[name] && b.t.Release.UniqueTuples {
			b.found.add(r, r.Head(), "%s makes the register %s a second time", r.Name(), name)
			return nil
		}
		b.byName[name] = true
		made[i] = register(len(b.all) + len(b.tuples))
		b.tuples = append(b.tuples, tuple{r, name, members[i*len(sets):]})
	}
	return made
}
