package registers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Evaluating all register sets may handle MaxSetWork elements, and nest MaxSetDepth deep.
const MaxSetWork, MaxSetDepth = 1 << 25, 1000

// A setEvaluator evaluates the set operators of MemberList and its like. Sets are ordered and hold
// each register once; a returned set is shared and must not be changed.
type setEvaluator struct {
	*Bank
	found       *faults.List
	tupleNames  map[string]bool
	expanded    map[*records.Record][]register
	seen        sparseSet[register]
	work, depth int
	// extension gives the meaning of values that are no sets of registers. It may be nil.
	extension func(records.Value) ([]*records.Record, bool)

	registerKind, classKind, saveListKind, tuplesKind *records.Class
}

var sequenceFormat = regexp.MustCompile(`^([^%]*%[-0]?[0-9]?)l*([udixXo])([^%]*)$`)

// spend counts work, and reports whether the limits still allow it.
func (e *setEvaluator) spend(amount int, owner *records.Record) bool {
	if e.work > MaxSetWork {
		return false
	}
	e.work += amount
	if e.work <= MaxSetWork && e.depth <= MaxSetDepth {
		return true
	}
	e.work = MaxSetWork + 1
	e.found.Add(owner, owner.Head(), "register sets may nest %d deep and handle %d elements; %s goes past that",
		MaxSetDepth, MaxSetWork, owner.Name()).Code = diag.Limit
	return false
}

// expand returns the registers that a record stands for.
func (e *setEvaluator) expand(r *records.Record) []register {
	if !r.Is(e.classKind) && !r.Is(e.saveListKind) && !r.Is(e.tuplesKind) {
		return []register{register(r.ID())}
	}
	set, done := e.expanded[r]
	if done {
		return set
	}
	e.expanded[r] = nil // a set met during its own expansion adds nothing
	switch {
	case r.Is(e.classKind):
		set = e.evaluate(r.Get("MemberList"), r)
	case r.Is(e.saveListKind):
		set = e.evaluate(r.Get("SaveList"), r)
	default:
		set = e.makeTuples(r)
	}
	e.expanded[r] = set
	return set
}

func (e *setEvaluator) evaluate(value records.Value, owner *records.Record) []register {
	e.depth++
	defer func() { e.depth-- }()
	var set []register
	if !e.spend(1, owner) {
		return nil
	}
	if e.extension != nil {
		if list, ok := e.extension(value); ok {
			e.spend(len(list), owner)
			return lists.Map(list, func(r *records.Record) register { return register(r.ID()) })
		}
	}
	switch value := value.(type) {
	case *records.Record:
		set = e.expand(value)
	case *records.List:
		set = e.union(e.evaluateEach(value.Items, owner))
	case *records.Dag:
		var problem string
		set, problem = e.apply(value, owner)
		if problem != "" {
			e.found.Add(owner, value.Span(), "%s", problem)
		}
	default:
		e.found.Add(owner, source.Span{}, "a set holds records and other sets, but not %s", records.Format(value))
	}
	if !e.spend(len(set), owner) {
		return nil
	}
	return set
}

func (e *setEvaluator) evaluateEach(values []records.Value, owner *records.Record) [][]register {
	return lists.Map(values, func(value records.Value) []register { return e.evaluate(value, owner) })
}

func (e *setEvaluator) union(sets [][]register) []register {
	if len(sets) == 1 {
		return sets[0]
	}
	e.seen.clear()
	return slices.DeleteFunc(slices.Concat(sets...), func(r register) bool { return !e.seen.add(r) })
}

// filter returns the members of the first set that are in the others, or that are not.
func (e *setEvaluator) filter(sets [][]register, inOthers bool) []register {
	e.seen.clear()
	for _, set := range sets[1:] {
		for _, r := range set {
			e.seen.add(r)
		}
	}
	return slices.DeleteFunc(slices.Clone(sets[0]), func(r register) bool { return e.seen.has(r) != inOthers })
}

func (e *setEvaluator) apply(dag *records.Dag, owner *records.Record) (set []register, problem string) {
	switch operator := records.Format(dag.Operator); operator {
	case "add":
		return e.union(e.evaluateEach(dag.Args, owner)), ""
	case "sub":
		if len(dag.Args) < 2 {
			return nil, "sub needs at least two sets"
		}
		return e.filter(e.evaluateEach(dag.Args, owner), false), ""
	case "and":
		if len(dag.Args) != 2 {
			return nil, "and needs exactly two sets"
		}
		return e.filter(e.evaluateEach(dag.Args, owner), true), ""
	case "interleave":
		return e.union([][]register{interleave(e.evaluateEach(dag.Args, owner)), nil}), ""
	case "sequence":
		return e.sequence(dag)
	case "shl", "trunc", "rotl", "rotr", "decimate":
		if len(dag.Args) == 2 {
			if n, ok := dag.Args[1].(records.Int); ok {
				return rearrange(operator, e.evaluate(dag.Args[0], owner), int(n))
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

func (e *setEvaluator) sequence(dag *records.Dag) (set []register, problem string) {
	const usage = "sequence needs a format with one number in it, two bounds from 0 to 2^30, and perhaps a step"
	if len(dag.Args) != 3 && len(dag.Args) != 4 {
		return nil, usage
	}
	numbers := [3]int64{2: 1}
	for i, arg := range dag.Args[1:] {
		n, ok := arg.(records.Int)
		if !ok || n >= 1<<30 || n < 0 && i < 2 || n == 0 && i == 2 {
			return nil, usage
		}
		numbers[i] = int64(n)
	}
	text, ok := dag.Args[0].(*records.String)
	if !ok {
		return nil, usage
	}
	parts := sequenceFormat.FindStringSubmatch(text.Text)
	if parts == nil {
		return nil, usage
	}
	if parts[2] == "u" || parts[2] == "i" {
		parts[2] = "d"
	}
	format, from, to, step := parts[1]+parts[2]+parts[3], numbers[0], numbers[1], numbers[2]
	if step < 0 && from != to { // the bounds give the direction, so this leads away from the end
		return nil, ""
	}
	if from > to {
		step = -step
	}
	for n := from; min(from, to) <= n && n <= max(from, to); n += step {
		name := fmt.Sprintf(format, n)
		r := e.set.Def(name)
		if r == nil {
			return nil, fmt.Sprintf("the sequence includes %s, which is not defined", name)
		}
		set = append(set, e.expand(r)...)
	}
	return e.union([][]register{set, nil}), ""
}

func (e *setEvaluator) makeTuples(r *records.Record) []register {
	columns, indices := r.List("SubRegs"), e.found.Defs(r, "SubRegIndices")
	if len(columns) != len(indices) || len(columns) < 2 {
		e.found.Add(r, r.Head(), "%s needs two or more lists of registers and one index for each, but has %d and %d",
			r.Name(), len(columns), len(indices))
		return nil
	}
	sets := e.evaluateEach(columns, r)
	count := len(slices.MinFunc(sets, func(x, y []register) int { return len(x) - len(y) }))
	if names := r.List("RegAsmNames"); len(names) > 0 && len(names) < count {
		e.found.Add(r, r.Head(), "%s makes %d registers, but has only %d names", r.Name(), count, len(names))
	}
	made := make([]register, count)
	members := make([]register, 0, count*len(sets))
	names := make([]string, len(sets))
	for i := range made {
		for column, set := range sets {
			members, names[column] = append(members, set[i]), e.name(set[i])
			if def := e.record(set[i]); def != nil && !def.Is(e.registerKind) {
				e.found.InField(r, "SubRegs", "%s is part of a tuple of %s, but is no register", def.Name(), r.Name())
				return nil
			}
		}
		name := strings.Join(names, "_")
		if !e.spend(len(name), r) {
			return nil
		}
		if e.tupleNames[name] && e.rules.UniqueTuples {
			e.found.Add(r, r.Head(), "%s makes the register %s a second time", r.Name(), name)
			return nil
		}
		e.tupleNames[name] = true
		made[i] = register(len(e.all) + len(e.tuples))
		e.tuples = append(e.tuples, tuple{r, name, members[i*len(sets):]})
	}
	return made
}
