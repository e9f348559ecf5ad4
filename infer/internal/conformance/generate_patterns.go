package conformance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A tree is one source under construction.
type tree struct {
	*generator
	fragment bool // its inputs are formals
	inputs   []input
}

// An input is a named node of a source.
type input struct {
	name, vt string
	matched  string // how the source writes it, without the name
	operand  string // what an instruction would declare for it
}

func (g *generator) cast(percent int, vt, text string) string {
	if g.chance(percent) {
		return fmt.Sprintf("(%s %s)", vt, text)
	}
	return text
}

func dag(operator string, operands ...string) string {
	return strings.TrimSuffix("("+operator+" "+commaList(operands), " ") + ")"
}

// standard returns one of LLVM's own operators with one result, or with none.
func (g *generator) standard(vt string, results int) operator {
	one, other := []string{""}, g.anyType()
	if results == 0 {
		return pick(g.Rand, operator{"store", nil, []string{"", "iPTR"}}, operator{"truncstorei8", nil, []string{"", "iPTR"}},
			operator{"brind", nil, []string{"iPTR"}}, operator{"trap", nil, nil})
	}
	binary := "add sub and or xor mul"
	if strings.Contains(vt, "f") {
		binary = "fadd fsub fmul"
	}
	return pick(g.Rand,
		operator{g.oneOf(binary), one, []string{"", ""}},
		operator{g.oneOf(binary), one, []string{"", ""}},
		operator{g.oneOf("shl sra fcopysign concat_vectors extractelt vector_extract extract_subvector seteq"), one, []string{g.maybe(50, other), other}},
		operator{g.oneOf("zext sext trunc fpextend fpround sint_to_fp fp_to_sint scalar_to_vector splat_vector"), one, []string{other}},
		operator{"bitconvert", one, []string{g.maybe(60, other)}},
		operator{g.oneOf("load load sextloadi8 extloadf32 atomic_load"), one, []string{"iPTR"}},
		operator{g.oneOf("not ineg vnot fneg ctpop"), one, []string{""}},
		operator{g.oneOf("select vselect"), one, []string{other, "", ""}},
		operator{g.oneOf("insertelt vector_insert insert_subvector"), one, []string{"", other, g.anyType()}},
		operator{"sext_inreg", one, []string{"", "name"}},
	)
}

// operation returns an operator applied to operands, and the types that its results aim at.
func (t *tree) operation(vt string, depth int, fits func(results int) bool) (string, []string) {
	op := pick(t.Rand, t.operators...)
	if !fits(len(op.results)) || t.chance(35) {
		op = t.standard(vt, 1)
		if fits(0) && t.chance(20) {
			op = t.standard(vt, 0)
		}
	}
	var operands, results []string
	for _, aim := range op.operands {
		operands = append(operands, t.value(cmp.Or(aim, vt), depth-1))
	}
	if t.chance(1) {
		operands = append(operands, t.value(vt, 0))
	}
	for _, aim := range op.results {
		results = append(results, cmp.Or(aim, vt))
	}
	text := dag(op.name, operands...)
	if len(results) > 1 && t.release >= 20 && t.chance(50) {
		return dag("["+commaList(results)+"]", text), results
	} else if len(results) == 1 {
		return t.cast(45, results[0], text), results
	}
	return text, results
}

func (t *tree) value(vt string, depth int) string {
	switch {
	case vt == "name":
		return t.oneOf("i1 i8 i16 i32 v4i8 v2i16")
	case t.chance(4):
		vt = t.anyType()
	}
	if depth <= 0 || t.chance(55) {
		return t.cast(35, vt, t.leaf(vt))
	}
	text, _ := t.operation(vt, depth, func(results int) bool { return results > 0 || t.chance(5) })
	if t.chance(4) && !t.fragment {
		return t.bind(vt, text, t.withType(t.classes, vt))
	}
	return text
}

func (t *tree) bind(vt, matched, operand string) string {
	in := input{fmt.Sprint("$", string(rune('a'+len(t.inputs)%26))), vt, matched, operand}
	t.inputs = append(t.inputs, in)
	return matched + ":" + in.name
}

func (t *tree) leaf(vt string) string {
	class := t.withType(t.classes, vt)
	switch n := t.IntN(100); {
	case n < 5 && len(t.inputs) > 0:
		again := pick(t.Rand, t.inputs...)
		return again.matched + ":" + again.name
	case n < 14:
		return t.oneOf("0 1 -1 5 255 256 -129 65536 4294967295 4294967296")
	case n < 17:
		return t.oneOf("immAllOnesV immAllZerosV undef imm vtInt srcvalue SETEQ zero_reg " + t.anyRegister() + " " + t.anyRegister())
	case t.fragment:
		return t.bind(vt, "node", "")
	case n < 29:
		return t.bind(vt, t.oneOf("imm imm timm fpimm tglobaladdr"), t.withType(t.immediates, vt))
	case n < 34:
		immediate := t.withType(t.immediates, vt)
		return t.bind(vt, immediate, immediate)
	case n < 39:
		return t.bind(vt, t.withType(t.complexes, vt), pick(t.Rand, "Mem", class))
	case n < 42:
		return dag(t.withType(t.complexes, vt), t.bind(vt, class, class), t.bind("i32", t.oneOf("i32 i32imm"), "i32imm"))
	case n < 43:
		special := t.oneOf("ptr_rc node bb lo unknown " + t.anyRegister())
		return t.bind(vt, special, pick(t.Rand, "unknown", "ptr_rc", class))
	case n < 60 || vt == "iPTR" && n < 85:
		return t.bind(vt, vt, class)
	}
	return t.bind(vt, class, class)
}

func (g *generator) fragment(number int) {
	op, vt := operator{name: fmt.Sprint("frag", number)}, g.anyType()
	t := &tree{generator: g, fragment: true}
	body, results := t.operation(vt, 2, func(int) bool { return true })
	bodies := []string{body}
	var formals []string
	for _, in := range t.inputs {
		formals = append(formals, "node:"+in.name)
		op.operands = append(op.operands, strings.TrimPrefix(in.vt, vt))
	}
	for len(formals) > 0 && g.chance(30) {
		others := slices.DeleteFunc(slices.Clone(g.operators), func(other operator) bool { return len(other.operands) != len(formals) })
		if len(others) == 0 {
			break
		}
		bodies = append(bodies, dag(pick(g.Rand, others...).name, g.some(len(formals), len(formals), formals...)...))
	}
	if g.chance(3) {
		bodies, formals, op.operands = nil, nil, nil
	}
	for _, result := range results {
		op.results = append(op.results, g.maybe(30, result))
	}
	for i, aim := range op.operands {
		if aim != "" {
			op.operands[i] = t.inputs[i].vt
		}
	}
	code := pick(g.Rand, "", "", "", ", [{ return true; }]", ", [{ return true; }]", ", [{}], "+g.oneOf("Shift Same"))
	g.line("def %s : PatFrags<%s, [%s]%s>%s", op.name, dag("ops", formals...), commaList(bodies), code,
		cmp.Or(g.maybe(10, " { let PredicateCodeUsesOperands = 1; }"), g.maybe(5, " { let HasNoUse = 1; }"), ";"))
	g.operators = append(g.operators, op)
}

// selection writes an instruction with a pattern, or a Pat and the instructions of its result.
func (g *generator) selection() {
	t := &tree{generator: g}
	vt := g.anyType()
	source, results := t.operation(vt, 1+g.IntN(3), func(int) bool { return true })
	if g.chance(6) {
		t.inputs = nil
		source, results = dag(vt, t.leaf(vt)), []string{vt}
	}
	if g.chance(35) {
		g.line("%s", t.ownPattern(source, results))
		return
	}
	e := &emitter{generator: g}
	result := e.emit(results, t.inputs)
	g.line("%sdef %s : Pat<%s, %s>;", e.declarations, g.fresh("P"), source, result)
}

func (t *tree) ownPattern(source string, results []string) string {
	var outs, destinations, ins []string
	for i, vt := range results {
		class := t.withType(t.classes, vt)
		outs = append(outs, fmt.Sprintf("%s:$d%d", class, i))
		destination := t.cast(30, vt, fmt.Sprintf("%s:$d%d", pick(t.Rand, class, class, vt), i))
		if t.chance(8) {
			outs, destination = outs[:len(outs)-t.IntN(2)], t.anyRegister()
		}
		destinations = append(destinations, destination)
	}
	for _, in := range t.inputs {
		ins = append(ins, in.operand+":"+in.name)
	}
	if len(results) > 0 {
		source = dag("set", append(t.some(len(results), len(results), destinations...), source)...)
	}
	if t.chance(5) {
		source += ", " + dag("implicit", t.anyRegister())
	}
	op := operator{t.fresh("I"), results, nil}
	for _, in := range t.inputs {
		op.operands = append(op.operands, in.vt)
	}
	t.instructions = append(t.instructions, op)
	return t.instruction(op.name, outs, ins, ", ["+source+"]")
}

// instruction declares one, perhaps with default operands, implicit defs and flags.
func (g *generator) instruction(name string, outs, ins []string, pattern string) string {
	for _, extra := range []string{"Always:$always", "Cond:$cond", "Carry:$carry", "variable_ops"} {
		if g.chance(6) {
			ins = slices.Insert(ins, pick(g.Rand, len(ins), g.IntN(len(ins)+1)), extra)
		}
	}
	if g.chance(4) {
		outs = append(outs, pick(g.Rand, "Carry:$out", "variable_ops", g.classes[0].name+":$out"))
	}
	body := g.maybe(15, fmt.Sprintf(" let Defs = [%s, %s];", g.anyRegister(), g.anyRegister()))
	for _, flag := range flagFields {
		body += g.maybe(8, fmt.Sprintf(" let %s = %d;", flag, g.IntN(2)))
	}
	return fmt.Sprintf("def %s : Op<%s, %s%s> {%s } ", name, dag("outs", outs...), dag("ins", ins...), pattern, body)
}

// An emitter writes one result, and declares the instructions in it.
type emitter struct {
	*generator
	declarations string
}

func (e *emitter) emit(results []string, inputs []input) string {
	if len(inputs) == 1 && len(results) == 1 && e.chance(15) {
		return dag(results[0], e.use(inputs[0]))
	}
	var outs, ins, operands []string
	for i, vt := range results {
		outs = append(outs, fmt.Sprintf("%s:$d%d", e.operandFor(vt, e.withType(e.classes, vt)), i))
	}
	for len(inputs) > 0 {
		in, taken := inputs[0], 1
		text := e.use(in)
		switch {
		case e.chance(12):
			taken, in.vt = 1+e.IntN(len(inputs)), e.anyType()
			text, in.operand = e.emit([]string{in.vt}, inputs[:taken]), e.withType(e.classes, in.vt)
		case len(inputs) > 1 && e.chance(8):
			taken, in.operand, text = 2, "Mem", text+", "+e.use(inputs[1])
		}
		ins, operands = append(ins, fmt.Sprintf("%s:$s%d", e.operandFor(in.vt, in.operand), len(ins))), append(operands, text)
		inputs = inputs[taken:]
	}
	if e.chance(15) {
		vt := e.anyType()
		ins = append(ins, e.operandFor(vt, e.withType(e.immediates, vt))+":$k")
		operands = append(operands, e.cast(40, vt, e.oneOf("0 7 300 -1 4294967296 zero_reg lo (IMPLICIT_DEF) "+e.anyRegister()+" "+e.withType(e.classes, vt))))
	}
	if e.chance(4) {
		operands = append(operands, "(i32 1)")
	}
	op := operator{e.fresh("I"), results, make([]string, len(operands))}
	alike := slices.DeleteFunc(slices.Clone(e.instructions), func(other operator) bool {
		return !slices.Equal(other.results, results) || len(other.operands) != len(operands)
	})
	if len(alike) > 0 && e.chance(20) {
		op = pick(e.Rand, alike...)
	} else {
		e.declarations += e.instruction(op.name, outs, ins, "")
		e.instructions = append(e.instructions, op)
	}
	text := dag(op.name, operands...)
	if len(results) != 1 {
		return text
	}
	return e.wrap(results[0], e.cast(15, results[0], text))
}

func (e *emitter) operandFor(vt, usual string) string {
	if e.chance(88) {
		return usual
	}
	return pick(e.Rand, "unknown", "unknown", e.withType(e.classes, vt), e.withType(e.immediates, vt))
}

func (e *emitter) use(in input) string {
	text := pick(e.Rand, in.name, in.matched+":"+in.name, in.matched+":"+in.name, in.operand+":"+in.name)
	if e.chance(6) {
		text = dag("Shift", text)
	}
	return e.wrap(in.vt, e.cast(12, in.vt, text))
}

// wrap may put one of LLVM's own instructions, or an output fragment, around a value.
func (e *emitter) wrap(vt, text string) string {
	if e.chance(86) {
		return text
	}
	class := e.withType(e.classes, vt)
	switch e.IntN(7) {
	case 0:
		text = dag("COPY_TO_REGCLASS", text, class)
	case 1:
		text = dag("EXTRACT_SUBREG", text, "lo")
	case 2:
		text = dag("INSERT_SUBREG", e.cast(50, vt, "(IMPLICIT_DEF)"), text, "hi")
	case 3:
		text = dag("REG_SEQUENCE", class, text, "lo", e.cast(80, vt, "(IMPLICIT_DEF)"), "hi")
	case 4:
		text = dag("SUBREG_TO_REG", e.cast(60, "i32", "0"), text, "lo")
	case 5:
		text = dag("COPY", text)
	default:
		name := e.fresh("Out")
		e.declarations += fmt.Sprintf("def %s : OutPatFrag<(ops node:$x), %s>; ", name, e.cast(50, vt, dag("COPY", e.cast(30, vt, "$x"))))
		text = dag(name, text)
	}
	return e.wrap(vt, e.cast(50, vt, text))
}
