package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// GenerateLayout returns a tiny backend with random sub-registers. It starts from the shapes that real
// backends have, and makes faults at a rate that the seed chooses. Each declaration has a line to itself.
func GenerateLayout(seed uint64) string {
	g := &layoutGenerator{generator: generator{Rand: rand.New(rand.NewPCG(seed, 2))}}
	g.faultRate = pick(g.Rand, 0, 2, 5, 10, 25)
	g.line(`include "llvm/Target/Target.td"`)
	g.line(`def Info : InstrInfo; def Toy : Target { let InstructionSet = Info; }`)
	g.line(`class Op<dag o, dag i, list<dag> p = []> : Instruction { let Namespace = "Toy"; let OutOperandList = o; let InOperandList = i; let Pattern = p; }`)
	g.line(`class Reg<list<Register> subs = [], list<SubRegIndex> indices = []> : Register<""> { let SubRegs = subs; let SubRegIndices = indices; }`)
	g.line(`def Base : Reg; def GPR : RegisterClass<"Toy", [i32], 32, (add Base)>;`)
	g.line(`def ADD : Op<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (add GPR:$a, GPR:$b))]>;`)
	g.leaves()
	for range 1 + g.IntN(5) {
		pick(g.Rand, g.groups, g.groups, g.groups, g.tuples, g.tuples, g.widen, g.irregular)()
	}
	for range g.IntN(4) {
		g.class()
	}
	return g.text.String()
}

type layoutGenerator struct {
	generator
	faultRate int // the chance of each, in percent
	banks     []bank
	named     []string // every register that is no tuple
	indices   []string
}

// A bank is registers of one shape. Tuples have no names, and only the set stands for them.
type bank struct {
	set       string
	registers []string
	indices   []string
}

func (g *layoutGenerator) fault() bool { return g.chance(g.faultRate) }

// name varies, because the order of names decides which register or index is seen first.
func (g *layoutGenerator) name(stems string) string {
	return g.fresh(g.oneOf(stems)) + g.oneOf("_ _ x _2_")
}

func (g *layoutGenerator) register(name string, subs, indices []string, body string) {
	if len(g.named) > 0 && g.chance(4) {
		body += fmt.Sprintf(" let Aliases = [%s];", commaList(g.some(1, 2, g.named...)))
	}
	if g.chance(g.faultRate / 2) {
		body += fmt.Sprintf(" let %s = %d;", g.oneOf("isArtificial CoveredBySubRegs"), g.IntN(2))
	}
	g.line("def %s : Reg<[%s], [%s]> {%s }", name, commaList(subs), commaList(indices), body)
	g.named = append(g.named, name)
}

func (g *layoutGenerator) addBank(registers, indices []string) {
	if len(registers) > 0 {
		g.banks = append(g.banks, bank{"(add " + commaList(registers) + ")", registers, indices})
	}
}

func (g *layoutGenerator) leaves() {
	stem := g.name("R S W")
	var made []string
	for i := range 3 + g.IntN(10) {
		made = append(made, fmt.Sprint(stem, i))
		g.register(made[i], nil, nil, "")
	}
	g.addBank(made, nil)
}

// newIndices returns indices for the members of a bank, which are mostly new. The next ones
// may say how those of the members compose with them.
func (g *layoutGenerator) newIndices(count int, inner []string) []string {
	if other := pick(g.Rand, g.banks...); len(other.indices) >= count && g.chance(20) {
		return other.indices[:count]
	}
	var made []string
	for range count {
		if len(g.indices) > 0 && g.fault() {
			made = append(made, pick(g.Rand, g.indices...))
		} else if len(inner) > 1 && len(made) == 0 && g.chance(15) {
			made = append(made, g.index(fmt.Sprintf("let CoveringSubRegIndices = [%s];", commaList(inner))))
		} else {
			made = append(made, g.index(""))
		}
	}
	if g.chance(35) {
		for _, outer := range made[g.IntN(2):] {
			for _, index := range inner {
				g.index(fmt.Sprintf("let ComposedOf = [%s, %s];", outer, index))
			}
		}
	}
	return made
}

func (g *layoutGenerator) index(body string) string {
	name := g.name("a hi lo sub")
	if g.fault() {
		listed := g.some(2, 2, append(slices.Clone(g.indices), name)...)
		if g.chance(10) {
			listed = g.some(1, 3, g.indices...)
		}
		body += fmt.Sprintf(" let %s = [%s];", g.oneOf("ComposedOf CoveringSubRegIndices"), commaList(listed))
	}
	g.line("def %s : SubRegIndex<%s> { %s }", name, g.oneOf("32 32,32 16,48 -1,-1"), body)
	g.indices = append(g.indices, name)
	return name
}

func (g *layoutGenerator) namedBank() bank {
	return pick(g.Rand, slices.DeleteFunc(slices.Clone(g.banks), func(b bank) bool { return b.registers == nil })...)
}

// groups writes out pairs, triples or quads of a bank, which may overlap.
func (g *layoutGenerator) groups() {
	from, width := g.namedBank(), pick(g.Rand, 2, 2, 2, 3, 4)
	indices, stem := g.newIndices(width, from.indices), g.name("D Q X")
	step, gap := pick(g.Rand, 1, width, width), pick(g.Rand, 1, 1, 1, 2)
	body := g.maybe(85, " let CoveredBySubRegs = 1;")
	var made []string
	for first := g.IntN(5) / 4; first+(width-1)*gap < len(from.registers); first += step {
		var subs []string
		for i := range width {
			subs = append(subs, from.registers[first+i*gap])
		}
		if g.fault() {
			subs[g.IntN(width)] = pick(g.Rand, pick(g.Rand, from.registers, from.registers, g.named)...)
		}
		if g.fault() {
			subs = g.some(width, width, subs...)
		}
		made = append(made, fmt.Sprint(stem, first))
		g.register(made[len(made)-1], subs, indices, body)
	}
	g.addBank(made, indices)
}

// widen puts each register of a bank into a larger one, whose upper half may be artificial.
func (g *layoutGenerator) widen() {
	from, stem := g.namedBank(), g.name("E V Z")
	indices := g.newIndices(1+g.IntN(2), from.indices)
	body, upper := g.maybe(50, " let CoveredBySubRegs = 1;"), g.maybe(70, " let isArtificial = 1;")
	var made []string
	for i, sub := range from.registers {
		made = append(made, fmt.Sprint(stem, i))
		subs := []string{sub}
		if g.fault() {
			subs[0] = pick(g.Rand, from.registers...)
		}
		if len(indices) > 1 {
			subs = append(subs, made[i]+"_HI")
			g.register(subs[1], nil, nil, upper)
		}
		g.register(made[i], subs, indices, body)
	}
	g.addBank(made, indices)
}

func (g *layoutGenerator) tuples() {
	from, width := pick(g.Rand, g.banks...), pick(g.Rand, 2, 2, 3, 4)
	indices, name := g.newIndices(width, from.indices), g.name("Pairs T")
	shift, gap, step := g.oneOf("shl shl rotl"), pick(g.Rand, 1, 1, 1, 2), pick(g.Rand, 1, 1, 2, width)
	var columns []string
	for i := range width {
		set, offset := from.set, i*gap
		if g.fault() {
			set, offset = pick(g.Rand, g.banks...).set, g.IntN(4)
		}
		columns = append(columns, fmt.Sprintf("(decimate (%s %s, %d), %d)", shift, set, offset, step))
	}
	g.line("def %s : RegisterTuples<[%s], [%s]>;", name, commaList(indices), commaList(columns))
	g.banks = append(g.banks, bank{set: name, indices: indices})
}

// irregular writes a few registers that follow no shape.
func (g *layoutGenerator) irregular() {
	for len(g.indices) < 4 {
		g.index("")
	}
	for range 1 + g.IntN(3) {
		name := g.name("A M Y")
		subs := g.some(1, 3, g.named...)
		indices := g.some(len(subs), len(subs), g.indices...)
		if g.chance(g.faultRate / 4) {
			subs = pick(g.Rand, subs[1:], append([]string{name}, subs[1:]...))
		}
		g.register(name, subs, indices, g.maybe(70, " let CoveredBySubRegs = 1;"))
	}
}

// class writes a class, and perhaps a use of it.
func (g *layoutGenerator) class() {
	name, members := g.name("C K"), pick(g.Rand, g.banks...).set
	switch g.IntN(6) {
	case 0:
		members = fmt.Sprintf("(add %s, %s)", members, pick(g.Rand, g.banks...).set)
	case 1:
		members = fmt.Sprintf("(%s %s, %d)", g.oneOf("shl trunc decimate"), members, 1+g.IntN(3))
	case 2:
		members = "(add " + commaList(g.some(1, 3, g.named...)) + ")"
	}
	alignment := g.oneOf("8 32 32 64")
	if g.fault() || g.chance(5) {
		alignment = g.oneOf("0 24")
	}
	g.line(`def %s : RegisterClass<"Toy", [%s], %s, (add %s)> { %s }`, name, g.oneOf("i32 i64"), alignment, members, g.maybe(20, "let isAllocatable = 0;"))
	switch g.IntN(6) {
	case 0:
		g.line("def Use%s : Op<(outs %[1]s:$d), (ins %[1]s:$a), [(set %[1]s:$d, (ctpop %[1]s:$a))]>;", name)
	case 1:
		g.line("def Use%s : Op<(outs %[1]s:$d), (ins %[1]s:$a)>;", name)
	case 2:
		g.line("def : Pat<(i32 (bswap GPR:$a)), (COPY_TO_REGCLASS $a, %s)>;", name)
	}
}
