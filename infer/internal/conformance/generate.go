package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Generate returns a small random backend for the headers of an LLVM release. Each declaration and
// each pattern has a line to itself. Most of the patterns are faulty: see [IsolateFaults].
func Generate(seed uint64, release int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), release: release}
	g.target()
	g.valueTypes()
	g.registers()
	g.operands()
	for range 8 {
		g.node()
	}
	for range 4 {
		g.intrinsic()
	}
	for _, number := range g.Perm(12) { // out of name order, which decides what a fragment knows of another
		g.fragment(number + 4)
	}
	for range 200 {
		g.selection()
	}
	return g.text.String()
}

// A generator writes one backend. It aims every value at a type, and now and then misses on purpose.
type generator struct {
	*rand.Rand
	release int
	text    strings.Builder
	serial  int

	modes        []string
	types        []string // those that some class holds
	classes      []typed
	immediates   []typed // Operand records
	complexes    []typed
	operators    []operator
	instructions []operator
}

// A typed is a record and the types that it can have.
type typed struct {
	name  string
	types []string
}

// An operator is anything that takes operands. A type of "" is the one that its user aims at.
type operator struct {
	name              string
	results, operands []string
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) oneOf(words string) string { return pick(g.Rand, strings.Fields(words)...) }

func (g *generator) fresh(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// maybe returns text with the given chance, and otherwise nothing.
func (g *generator) maybe(percent int, text string) string {
	if g.chance(percent) {
		return text
	}
	return ""
}

// some returns from least to most of the choices, in random order.
func (g *generator) some(least, most int, choices ...string) []string {
	choices = slices.Clone(choices)
	g.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:min(len(choices), least+g.IntN(most-least+1))]
}

func commaList(items []string) string { return strings.Join(items, ", ") }

func (g *generator) target() {
	g.line(`include "llvm/Target/Target.td"`)
	g.line(`def Info : InstrInfo; def Toy : Target { let InstructionSet = Info; }`)
	g.line(`class Op<dag o, dag i, list<dag> p = []> : Instruction { let Namespace = "Toy"; let OutOperandList = o; let InOperandList = i; let Pattern = p; }`)
	g.line(`class Regs<list<ValueType> types, dag members> : RegisterClass<"Toy", types, 32, members> { let Size = 32; }`)
	if g.chance(50) {
		return
	}
	for _, name := range g.some(1, 3, "M9", "M10", "Wide") {
		g.modes = append(g.modes, name)
		switch {
		case g.release >= 22:
			g.line(`def Has%s : Predicate<"has%[1]s()">; def %[1]s : HwMode<[Has%[1]s]>;`, name)
		case g.release >= 17:
			g.line(`def Has%s : Predicate<"has%[1]s()">; def %[1]s : HwMode<"+%[1]s", [Has%[1]s]>;`, name)
		default:
			g.line(`def %s : HwMode<"+%[1]s">;`, name)
		}
	}
}

// byMode returns the arguments of a HwModeSelect.
func (g *generator) byMode(object func() string) string {
	modes := g.some(1, len(g.modes), g.modes...)
	if g.chance(75) {
		modes = append(modes, "DefaultMode")
	}
	var objects []string
	for range modes {
		objects = append(objects, object())
	}
	return fmt.Sprintf("<[%s], [%s]>", commaList(g.some(len(modes), len(modes), modes...)), commaList(objects))
}

const (
	scalarTypes = "i1 i8 i16 i32 i64 i128 f16 bf16 f32 f64"
	vectorTypes = "v1i64 v2i32 v4i32 v2i64 v8i16 v16i8 v4i1 v2f32 v4f32 v2f64 nxv2i32 nxv4i32 nxv2i64 nxv4f32 nxv4i1"
)

func (g *generator) valueTypes() {
	g.types = g.some(1, 2, "i32", "i64")
	g.types = append(g.types, g.some(0, 3, strings.Fields(scalarTypes)...)...)
	if g.chance(70) {
		g.types = append(g.types, g.some(1, 5, strings.Fields(vectorTypes)...)...)
	}
	if g.chance(15) {
		g.types = append(g.types, "untyped")
	}
	if g.release >= 22 && g.chance(20) {
		g.types = append(g.types, g.some(1, 2, "c64", "c128")...)
	}
	for range len(g.modes) {
		name, choices := g.fresh("VT"), pick(g.Rand, "i32 i64", "i32 i64", "i16 i32 i64", "f32 f64", "v2i32 v4i32 v2i64", "i32 f32")
		g.line("def %s : ValueTypeByHwMode%s;", name, g.byMode(func() string { return g.oneOf(choices) }))
		g.types = append(g.types, name, name)
	}
}

// anyType returns a legal type most of the time.
func (g *generator) anyType() string {
	switch {
	case g.chance(6):
		return "iPTR"
	case g.chance(6):
		return g.oneOf(scalarTypes + " " + vectorTypes)
	case g.chance(1):
		return g.oneOf("iAny fAny vAny Any OtherVT untyped")
	}
	return pick(g.Rand, g.types...)
}

func (g *generator) anyRegister() string { return fmt.Sprint("R", g.IntN(24)) }

func (g *generator) registers() {
	g.line(`foreach n = 0...23 in def R#n : Register<"r"#n> { let Namespace = "Toy"; }`)
	g.line(`let Namespace = "Toy" in { def lo : SubRegIndex<32>; def hi : SubRegIndex<32, 32>; }`)
	g.line(`def Pairs : RegisterTuples<[lo, hi], [(add R0, R2), (add R1, R3)]>;`)
	for i, vt := range slices.Compact(slices.Clone(g.types)) {
		class := typed{g.fresh("RC"), []string{vt}}
		if g.chance(30) {
			class.types = slices.Compact(g.some(3, 3, append(g.some(1, 2, g.types...), vt)...))
		}
		members := fmt.Sprintf(`(sequence "R%%u", %d, %d)`, 2*i%22, 2*i%22+1+g.IntN(2))
		if g.chance(25) {
			members = fmt.Sprintf(pick(g.Rand, "(add Pairs, Pairs, (trunc %s, 0))", "(shl %s, 1)", "(sub (add %s, R23), R2)", "(decimate %s, 2)", "(trunc (rotl %s, 1), 1)"), members)
		}
		g.line("def %s : Regs<[%s], %s>;", class.name, commaList(class.types), members)
		g.classes = append(g.classes, class)
	}
	plain := slices.Clone(g.classes)
	if g.release >= 22 && len(g.modes) > 0 {
		class := typed{name: g.fresh("ByMode")}
		g.line("def %s : RegClassByHwMode%s;", class.name, g.byMode(func() string {
			chosen := pick(g.Rand, plain...)
			class.types = append(class.types, chosen.types...)
			return chosen.name
		}))
		g.classes = append(g.classes, class)
	}
	for _, class := range g.classes {
		if g.chance(25) {
			name := g.fresh("RO")
			g.line("def %s : RegisterOperand<%s>;", name, class.name)
			g.classes = append(g.classes, typed{name, class.types})
		}
	}
}

// withType returns one of the records that can have a type, or else any of them.
func (g *generator) withType(among []typed, vt string) string {
	fitting := slices.DeleteFunc(slices.Clone(among), func(each typed) bool { return !slices.Contains(each.types, vt) })
	if len(fitting) == 0 || g.chance(3) {
		fitting = among
	}
	return pick(g.Rand, fitting...).name
}

func (g *generator) operands() {
	g.line(`def Shift : SDNodeXForm<imm, [{ return N; }]>; def Same : SDNodeXForm<imm, [{}]>;`)
	for _, vt := range append(slices.Compact(slices.Clone(g.types)), "iPTR", "i8") {
		name := g.fresh("Imm")
		g.line("def %s : Operand<%s>%s;", name, vt, g.maybe(50, fmt.Sprintf(", ImmLeaf<%s, [{ return true; }]%s>", vt, g.maybe(30, ", Shift"))))
		g.immediates = append(g.immediates, typed{name, []string{vt}})
	}
	for _, vt := range []string{"iPTR", g.anyType(), g.oneOf("untyped i32 i64 iAny")} {
		name := g.fresh("CP")
		g.line(`def %s : ComplexPattern<%s, %d, "select%[1]s", [%[4]s], [%[5]s]>;`, name, vt, 1+g.IntN(2), g.maybe(70, "add"), g.maybe(10, "SDNPMayLoad"))
		g.complexes = append(g.complexes, typed{name, []string{vt}})
	}
	g.line(`def Mem : Operand<%s> { let MIOperandInfo = (ops %s:$base, %s:$offset); }`, g.oneOf("iPTR iPTR i32 i64"), g.classes[0].name, g.withType(g.immediates, g.types[0]))
	g.line(`def Always : OperandWithDefaultOps<i32, (ops %s)>;`, pick(g.Rand, "(i32 14)", "(i32 14)", "(i8 300)", "7", "R0", "(i32 zero_reg)", ""))
	g.line(`def Cond : PredicateOperand<OtherVT, (ops i32imm, %s), (ops (i32 14), (i32 zero_reg))>;`, g.classes[0].name)
	g.line(`def Carry : OptionalDefOperand<%s, (ops %s), (ops (i32 zero_reg))>;`, g.oneOf("OtherVT i32"), g.classes[0].name)
}

// operatorTypes returns n types for an operator: mostly its user's, and now and then a fixed one.
func (g *generator) operatorTypes(n int) []string {
	types := make([]string, n)
	for i := range types {
		types[i] = g.maybe(35, g.anyType())
	}
	return types
}

func (g *generator) node() {
	op := operator{g.fresh("node"), g.operatorTypes(pick(g.Rand, 0, 1, 1, 1, 1, 2)), g.operatorTypes(g.IntN(4))}
	all := slices.Concat(op.results, op.operands)
	var constraints []string
	for i, vt := range all {
		other := g.IntN(len(all))
		switch {
		case vt == "iPTR":
			constraints = append(constraints, fmt.Sprintf("SDTCisPtrTy<%d>", i))
		case vt != "" && g.chance(50):
			constraints = append(constraints, fmt.Sprintf("SDTCisVT<%d, %s>", i, vt))
		case g.chance(25):
			constraints = append(constraints, fmt.Sprintf("%s<%d>", g.oneOf("SDTCisInt SDTCisInt SDTCisFP SDTCisVec SDTCisPtrTy"), i))
		case g.chance(5):
			constraints = append(constraints, fmt.Sprintf("SDTCVecEltisVT<%d, %s>", i, g.oneOf("i1 i32 i64 f32")))
		}
		if vt == "" && all[other] == "" && g.chance(50) {
			constraints = append(constraints, fmt.Sprintf("SDTCisSameAs<%d, %d>", i, other))
		} else if other != i && g.chance(35) {
			relation := g.oneOf("SDTCisEltOfVec SDTCisSubVecOfVec SDTCisSameNumEltsAs SDTCisSameSizeAs SDTCisOpSmallerThanOp")
			constraints = append(constraints, fmt.Sprintf("%s<%d, %d>", relation, i, other))
		}
	}
	properties := g.some(0, 1, "SDNPHasChain", "SDNPMayLoad", "SDNPMayStore", "SDNPSideEffect", "SDNPOutGlue", "SDNPVariadic")
	if len(op.operands) == 2 && len(op.results) == 1 {
		properties = append(properties, g.some(0, 2, "SDNPCommutative", "SDNPAssociative")...)
	}
	count := len(op.operands)
	if g.chance(10) {
		count = -1
	}
	g.line(`def %s : SDNode<"Toy::%[1]s", SDTypeProfile<%d, %d, [%s]>, [%s]>;`, op.name, len(op.results), count,
		commaList(g.some(len(constraints), len(constraints), constraints...)), commaList(properties))
	g.operators = append(g.operators, op)
}

func (g *generator) intrinsic() {
	op := operator{g.fresh("int_toy_f"), g.operatorTypes(pick(g.Rand, 0, 1, 1, 1, 2)), g.operatorTypes(g.IntN(3))}
	overloads := 0
	declare := func(types []string) string {
		var declared []string
		for _, vt := range types {
			switch {
			case slices.Contains(strings.Fields("i1 i8 i16 i32 i64 v2i32 v4i32 v2i64 v4f32 nxv4i32"), vt):
				declared = append(declared, "llvm_"+vt+"_ty")
			case vt == "iPTR":
				declared = append(declared, "llvm_ptr_ty")
			case overloads > 0 && g.chance(50):
				match := pick(g.Rand, "LLVMMatchType<%d>", "LLVMMatchType<%d>", "LLVMVectorElementType<%d>", "LLVMScalarOrSameVectorWidth<%d, llvm_i1_ty>")
				declared = append(declared, fmt.Sprintf(match, g.IntN(overloads)))
			default:
				declared = append(declared, "llvm_"+g.oneOf("anyint anyint any any anyfloat anyvector anyptr")+"_ty")
				overloads++
			}
		}
		return commaList(declared)
	}
	properties := g.some(0, 2, g.oneOf("IntrNoMem IntrNoMem IntrReadMem IntrWriteMem"), g.oneOf("IntrHasSideEffects IntrArgMemOnly IntrWillReturn"))
	if len(op.operands) == 2 && g.chance(30) {
		properties = append(properties, "Commutative")
	}
	g.line(`let TargetPrefix = "toy" in def %s : Intrinsic<[%s], [%s], [%s]>;`, op.name, declare(op.results), declare(op.operands), commaList(properties))
	g.operators = append(g.operators, op)
}
