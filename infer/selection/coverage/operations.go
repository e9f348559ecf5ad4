package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Group is a kind of operation.
type Group string

// The groups, in the table's order.
const (
	Arithmetic  Group = "arithmetic"
	Comparisons Group = "comparisons"
	Conversions Group = "conversions"
	Memory      Group = "loads and stores"
	Atomics     Group = "atomics"
	Vectors     Group = "vector operations"
	Intrinsics  Group = "intrinsics"
)

// A family is some generic operations that apply to the same types, and are written alike.
type family struct {
	group Group
	// names lists the operations, each with its word in IR after = where that differs.
	names string
	// from chooses the types, and to, if it is set, the second types of each.
	from func(irtype.Type) bool
	to   func(from, to irtype.Type) bool
	// write computes the operation. It has one type twice if there is no second.
	write func(f *function, word string, from, to irtype.Type)
}

var families = []family{
	{Arithmetic, "add sub mul sdiv udiv srem urem and or xor shl srl=lshr sra=ashr", integer, nil, binary},
	{Arithmetic, "mulhs=sext mulhu=zext", integer, nil, multiplyHigh},
	{Arithmetic, "rotl=fshl rotr=fshr", integer, nil, rotate},
	{Arithmetic, "fshl fshr", integer, nil, intrinsic(3)},
	{Arithmetic, "smin smax umin umax saddsat=sadd.sat uaddsat=uadd.sat ssubsat=ssub.sat usubsat=usub.sat", integer, nil, intrinsic(2)},
	{Arithmetic, "saddo=sadd uaddo=uadd ssubo=ssub usubo=usub smulo=smul umulo=umul", integer, nil, overflow},
	{Arithmetic, "abs ctlz cttz", integer, nil, flagged("false")},
	{Arithmetic, "ctlz_zero_undef=ctlz cttz_zero_undef=cttz", integer, nil, flagged("true")},
	{Arithmetic, "ctpop bitreverse", integer, nil, intrinsic(1)},
	{Arithmetic, "bswap", func(t irtype.Type) bool { return integer(t) && t.Element().Bits()%16 == 0 }, nil, intrinsic(1)},
	{Arithmetic, "fadd fsub fmul fdiv frem", float, nil, binary},
	{Arithmetic, "fneg", float, nil, negate},
	{Arithmetic, "fma", float, nil, intrinsic(3)},
	{Arithmetic, "fcopysign=copysign fminnum=minnum fmaxnum=maxnum fminimum=minimum fmaximum=maximum", float, nil, intrinsic(2)},
	{Arithmetic, "fabs fsqrt=sqrt ffloor=floor fceil=ceil ftrunc=trunc frint=rint fnearbyint=nearbyint fround=round froundeven=roundeven " +
		"fcanonicalize=canonicalize", float, nil, intrinsic(1)},
	{Arithmetic, "fsin=sin fcos=cos fexp2=exp2 flog2=log2", scalarFloat, nil, intrinsic(1)},
	{Arithmetic, "fpow=pow", scalarFloat, nil, intrinsic(2)},

	{Comparisons, "seteq=eq setne=ne setlt=slt setle=sle setgt=sgt setge=sge setult=ult setule=ule setugt=ugt setuge=uge", integer, nil, compare},
	{Comparisons, "setoeq=oeq setone=one setolt=olt setole=ole setogt=ogt setoge=oge seto=ord " +
		"setueq=ueq setune=une setult=ult setule=ule setugt=ugt setuge=uge setuo=uno", float, nil, compare},
	{Comparisons, "select", irtype.Type.IsNumeric, nil, choose},
	{Comparisons, "vselect", irtype.Type.IsVector, nil, chooseEach},

	{Conversions, "sign_extend=sext zero_extend=zext", integer, widens, convert},
	{Conversions, "truncate=trunc", integer, narrows, convert},
	{Conversions, "sign_extend_inreg", scalarInteger, narrows, extendInRegister},
	{Conversions, "fp_extend=fpext", float, widens, convert},
	{Conversions, "fp_round=fptrunc", float, narrows, convert},
	{Conversions, "fp_to_sint=fptosi fp_to_uint=fptoui", float, changesKind, convert},
	{Conversions, "sint_to_fp=sitofp uint_to_fp=uitofp", integer, changesKind, convert},
	{Conversions, "bitcast", irtype.Type.IsNumeric, reinterprets, reinterpret},

	{Memory, "load store", irtype.Type.IsNumeric, nil, copyValue},
	{Memory, "sextload=sext zextload=zext", integer, widens, convertMemory},
	{Memory, "extload=fpext", float, widens, convertMemory},
	{Memory, "truncstore=trunc", integer, narrows, convertMemory},
	{Memory, "truncstore=fptrunc", float, narrows, convertMemory},

	{Atomics, "atomic_load", atomicInteger, nil, atomicLoad},
	{Atomics, "atomic_store", atomicInteger, nil, atomicStore},
	{Atomics, "atomic_cmp_swap", atomicInteger, nil, compareAndSwap},
	{Atomics, "atomic_swap=xchg atomic_load_add=add atomic_load_sub=sub atomic_load_and=and atomic_load_or=or atomic_load_xor=xor " +
		"atomic_load_nand=nand atomic_load_min=min atomic_load_max=max atomic_load_umin=umin atomic_load_umax=umax", atomicInteger, nil, atomicUpdate},
	{Atomics, "atomic_load_fadd=fadd atomic_load_fsub=fsub atomic_load_fmin=fmin atomic_load_fmax=fmax",
		func(t irtype.Type) bool { return t.IsFloat() && t.Bits() <= 64 }, nil, atomicUpdate},

	{Vectors, "extract_vector_elt", irtype.Type.IsVector, nil, extract},
	{Vectors, "insert_vector_elt", irtype.Type.IsVector, nil, insert},
	{Vectors, "splat_vector", irtype.Type.IsVector, nil, splat},
	{Vectors, "build_vector", fixedVector, nil, build},
	{Vectors, "vector_shuffle", fixedVector, nil, shuffle},
	{Vectors, "vecreduce_add=add vecreduce_and=and vecreduce_or=or vecreduce_xor=xor vecreduce_smin=smin vecreduce_smax=smax " +
		"vecreduce_umin=umin vecreduce_umax=umax", func(t irtype.Type) bool { return t.IsVector() && integer(t) }, nil, reduce},
	{Vectors, "vecreduce_fadd=fadd vecreduce_fmin=fmin vecreduce_fmax=fmax", func(t irtype.Type) bool { return t.IsVector() && float(t) }, nil, reduce},
}

func integer(t irtype.Type) bool       { return t.Element().IsInteger() }
func float(t irtype.Type) bool         { return t.Element().IsFloat() }
func scalarInteger(t irtype.Type) bool { return t.IsInteger() }
func scalarFloat(t irtype.Type) bool   { return t.IsFloat() }
func fixedVector(t irtype.Type) bool   { return t.IsVector() && !t.IsScalable() }
func atomicInteger(t irtype.Type) bool { return t.IsInteger() && t.Bits()&(t.Bits()-1) == 0 }

func sameShape(a, b irtype.Type) bool   { return a.WithElement(b.Element()) == b }
func narrows(from, to irtype.Type) bool { return widens(to, from) }

func widens(from, to irtype.Type) bool {
	// IR converts ppcf128 only to and from the types that its halves can hold.
	return sameShape(from, to) && integer(from) == integer(to) && from.Bits() < to.Bits() && (from != "f80" || to != "ppcf128")
}

func changesKind(from, to irtype.Type) bool {
	return sameShape(from, to) && integer(from) != integer(to)
}

func reinterprets(from, to irtype.Type) bool {
	return from != to && from.Bits() == to.Bits() && from.IsScalable() == to.IsScalable()
}

// common holds the scalars that programs convert and keep in memory, whether or not a register holds them.
var common = []irtype.Type{"i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64"}

// columns returns the types that a register class holds, and with them the common ones. Masks are left out.
func columns(t *target.Target) (legal, all []irtype.Type) {
	for _, name := range t.Types.Names(t.Types.Legal()) {
		if each := irtype.Type(name); each.IsNumeric() && each.Element().Bits() >= 8 {
			legal = append(legal, each)
		}
	}
	rank := func(t irtype.Type) []int {
		length, element := t.Split()
		return []int{min(len(length), 1) + strings.Count(length, "nx"), strings.Count(string(element), "f"), element.Bits(), len(element), t.Count()}
	}
	all = lists.Distinct(slices.Concat(legal, common))
	slices.SortStableFunc(all, func(a, b irtype.Type) int { return slices.Compare(rank(a), rank(b)) })
	return legal, all
}

// genericCells returns a cell for each generic operation and each of the types that it is worth asking about.
func genericCells(legal, all []irtype.Type) (cells []*Cell) {
	isLegal := func(t irtype.Type) bool { return slices.Contains(legal, t) }
	inMemory := slices.Clone(all)
	for _, t := range legal {
		inMemory = append(inMemory, lists.Map(common, t.WithElement)...)
	}
	for i := range families {
		f, all := &families[i], all
		if f.group == Memory {
			all = lists.Distinct(inMemory)
		}
		var asked [][]irtype.Type
		for _, from := range lists.Filter(all, f.from) {
			if f.to == nil && (isLegal(from) || f.group == Atomics && integer(from)) {
				asked = append(asked, []irtype.Type{from})
			}
			for _, to := range all {
				if f.to != nil && f.to(from, to) && f.asks(from, to, isLegal) {
					asked = append(asked, []irtype.Type{from, to})
				}
			}
		}
		for entry := range strings.FieldsSeq(f.names) {
			name, word, _ := strings.Cut(entry, "=")
			for _, types := range asked {
				cells = append(cells, &Cell{Group: f.group, Operation: name, Types: types, family: f, word: cmp.Or(word, name)})
			}
		}
	}
	return cells
}

// asks reports whether a pair of types gets a cell. LLVM promotes and splits other integers before it selects anything,
// but what it makes of f16 and bf16 is for the backend to handle.
func (f *family) asks(from, to irtype.Type, isLegal func(irtype.Type) bool) bool {
	isHalf := func(t irtype.Type) bool { return t.IsFloat() && t.Bits() == 16 }
	counts := func(t irtype.Type) bool { return isLegal(t) || t.IsFloat() && f.names != "bitcast" }
	wide := to
	if from.Bits() > to.Bits() {
		wide = from
	}
	switch {
	case isHalf(from) || isHalf(to):
		return counts(from) && counts(to)
	case f.group == Memory || f.names == "sign_extend_inreg":
		return isLegal(wide)
	}
	return isLegal(from) && isLegal(to)
}

// accesses gives the conversion that each kind of load and store makes.
var accesses = map[string]target.Conversion{
	"load": target.Unchanged, "store": target.Unchanged, "truncstore": target.Truncate,
	"extload": target.AnyExtend, "sextload": target.SignExtend, "zextload": target.ZeroExtend,
}

// queries returns the nodes that a generic cell may be when it reaches selection.
func (c *Cell) queries() []selection.Query {
	from, to := c.Types[0], c.Types[len(c.Types)-1]
	operands := func(types ...irtype.Type) []selection.Operand { return selection.OperandsOf(types) }
	q := selection.Query{Name: c.Operation, Origin: selection.Logged, Results: []irtype.Type{to}}
	switch name := c.Operation; {
	case c.Group == Memory && strings.HasSuffix(name, "load"):
		q.Name, q.Access = "load", selection.Access{Conversion: accesses[name], Memory: from}
	case c.Group == Memory:
		q.Name, q.Results, q.Operands, q.Access = "store", nil, operands(from), selection.Access{Conversion: accesses[name], Memory: to}
	case c.Group == Atomics:
		q.Results, q.Access = nil, selection.Access{Memory: from, Ordering: "monotonic"}
	case strings.HasPrefix(name, "set"):
		q.Name, q.Results, q.Operands, q.Condition = "setcc", nil, operands(from), strings.ToUpper(name)
	case name == "sign_extend_inreg":
		q.Results, q.Operands = c.Types[:1], operands(from, to)
	case name == "extract_vector_elt" || strings.HasPrefix(name, "vecreduce"):
		q.Results, q.Operands = nil, operands(from)
	case c.Group == Conversions:
		q.Operands = operands(from)
	}
	// Without registers for them, f16 and bf16 are integers that other nodes convert.
	half, spelled := q, map[irtype.Type]string{"f16": "fp16", "bf16": "bf16"}
	switch {
	case c.Operation == "fp_round" && spelled[to] != "":
		half.Name, half.Results = fmt.Sprintf("fp_to_%s", spelled[to]), nil
	case c.Operation == "fp_extend" && spelled[from] != "":
		half.Name, half.Operands = fmt.Sprintf("%s_to_fp", spelled[from]), nil
	default:
		return []selection.Query{q}
	}
	return []selection.Query{q, half}
}
