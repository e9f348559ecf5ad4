package coverage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A function is IR in the making. Its values come from memory and go there, so that no calling convention has to take their types.
type function struct {
	pointer      string // the first parameter, with its type
	parameters   string // the others, each after a comma
	result       value
	body         strings.Builder
	values       int
	declarations []string
}

// module returns a function for each writer. That at place n is named f<n>, unless it is alone.
func module(triple string, writers ...func(*function)) string {
	convention, pointer := "", "ptr %p"
	switch {
	case strings.HasPrefix(triple, "r600"): // it has neither calls nor a flat address space
		convention, pointer = "amdgpu_kernel ", "ptr addrspace(1) %p"
	case strings.HasPrefix(triple, "spirv"):
		convention, pointer = "spir_func ", "ptr addrspace(1) %p"
	}
	var text strings.Builder
	var declarations []string
	for i, write := range writers {
		f, name := &function{pointer: pointer, result: value{t: irtype.Void}}, "f"
		write(f)
		if len(writers) > 1 {
			name += strconv.Itoa(i)
		}
		fmt.Fprintf(&text, "define %s%s @%s(%s%s) nounwind {\n%s  ret %s\n}\n",
			convention, f.result.t.IR(), name, pointer, f.parameters, &f.body, strings.TrimSpace(f.result.String()))
		declarations = append(declarations, f.declarations...)
	}
	slices.Sort(declarations)
	return text.String() + strings.Join(slices.Compact(declarations), "")
}

// A value is an operand as IR writes it, with its type.
type value struct {
	t    irtype.Type
	name string
}

func (v value) String() string { return v.t.IR() + " " + v.name }

func (f *function) do(format string, args ...any) { fmt.Fprintf(&f.body, "  "+format+"\n", args...) }

// let writes an instruction that gives a value.
func (f *function) let(t irtype.Type, format string, args ...any) value {
	f.values++
	v := value{t, "%v" + strconv.Itoa(f.values)}
	f.do("%s = %s", v.name, fmt.Sprintf(format, args...))
	return v
}

func (f *function) parameter(t irtype.Type) value {
	f.values++
	v := value{t, "%v" + strconv.Itoa(f.values)}
	f.parameters += ", " + v.String()
	return v
}

// load and store are volatile, so that LLVM neither removes them nor changes their types.
func (f *function) load(t irtype.Type) value {
	return f.let(t, "load volatile %s, %s", t.IR(), f.pointer)
}
func (f *function) store(v value) { f.do("store volatile %s, %s", v, f.pointer) }

func (f *function) cast(word string, v value, to irtype.Type) value {
	return f.let(to, "%s %s to %s", word, v, to.IR())
}

func (f *function) apply(word string, a, b value) value {
	return f.let(a.t, "%s %s, %s", word, a, b.name)
}

func (f *function) call(result irtype.Type, name string, arguments ...value) value {
	if strings.ContainsFunc(name, isOdd) {
		name = `"` + strings.NewReplacer(`"`, `\22`, `\`, `\5C`, "\n", `\0A`).Replace(name) + `"`
	}
	callee := result.IR() + " @" + name
	types := strings.Join(lists.Map(arguments, func(v value) string { return v.t.IR() }), ", ")
	f.declarations = append(f.declarations, fmt.Sprintf("declare %s(%s)\n", callee, types))
	text := fmt.Sprintf("call %s(%s)", callee, strings.Join(lists.Map(arguments, value.String), ", "))
	if result == irtype.Void {
		f.do("%s", text)
		return value{}
	}
	return f.let(result, "%s", text)
}

// isOdd reports whether a character needs quotes in a name of IR, and may not stand in that of a file.
func isOdd(r rune) bool {
	return r != '.' && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

func (f *function) splat(v value, t irtype.Type) value {
	if !t.IsVector() {
		return v
	}
	first := f.let(t, "insertelement %s poison, %s, i32 0", t.IR(), v)
	return f.let(t, "shufflevector %s, %s poison, %s zeroinitializer", first, t.IR(), t.WithElement("i32").IR())
}

// test compares two values from memory.
func (f *function) test(word string, t irtype.Type) value {
	instruction := "icmp"
	if float(t) {
		instruction = "fcmp"
	}
	return f.let(t.WithElement("i1"), "%s %s %s, %s", instruction, word, f.load(t), f.load(t).name)
}

// storeFlags stores the outcome of a test of some type, as integers of that size.
func (f *function) storeFlags(flags value, tested irtype.Type) {
	switch {
	case tested.IsVector():
		f.store(f.cast("sext", flags, tested.WithElement(irtype.Integer(tested.Element().Bits()))))
	case tested.IsInteger():
		f.store(f.cast("zext", flags, tested))
	default:
		f.store(f.cast("zext", flags, "i32"))
	}
}

// overloaded returns the name of a generic intrinsic for a type.
func overloaded(word string, t irtype.Type) string { return "llvm." + word + "." + string(t) }

func binary(f *function, word string, t, _ irtype.Type) { f.store(f.apply(word, f.load(t), f.load(t))) }
func negate(f *function, word string, t, _ irtype.Type) { f.store(f.let(t, "%s %s", word, f.load(t))) }

func intrinsic(operands int) func(*function, string, irtype.Type, irtype.Type) {
	return func(f *function, word string, t, _ irtype.Type) {
		f.store(f.call(t, overloaded(word, t), lists.Map(slices.Repeat([]irtype.Type{t}, operands), f.load)...))
	}
}

func flagged(flag string) func(*function, string, irtype.Type, irtype.Type) {
	return func(f *function, word string, t, _ irtype.Type) {
		f.store(f.call(t, overloaded(word, t), f.load(t), value{"i1", flag}))
	}
}

func rotate(f *function, word string, t, _ irtype.Type) {
	v := f.load(t)
	f.store(f.call(t, overloaded(word, t), v, v, f.load(t)))
}

func multiplyHigh(f *function, word string, t, _ irtype.Type) {
	bits := t.Element().Bits()
	wide := t.WithElement(irtype.Integer(2 * bits))
	product := f.apply("mul", f.cast(word, f.load(t), wide), f.cast(word, f.load(t), wide))
	f.store(f.cast("trunc", f.apply("lshr", product, f.splat(value{wide.Element(), strconv.Itoa(bits)}, wide)), t))
}

func overflow(f *function, word string, t, _ irtype.Type) {
	flags := t.WithElement("i1")
	both := f.call(irtype.Struct([]irtype.Type{t, flags}), overloaded(word+".with.overflow", t), f.load(t), f.load(t))
	f.store(f.let(t, "extractvalue %s, 0", both))
	f.storeFlags(f.let(flags, "extractvalue %s, 1", both), t)
}

func compare(f *function, word string, t, _ irtype.Type) { f.storeFlags(f.test(word, t), t) }

func choose(f *function, _ string, t, _ irtype.Type) {
	tested := irtype.Type("i32")
	if t.IsInteger() {
		tested = t
	}
	f.store(f.let(t, "select %s, %s, %s", f.test("eq", tested), f.load(t), f.load(t)))
}

func chooseEach(f *function, _ string, t, _ irtype.Type) {
	f.store(f.let(t, "select %s, %s, %s", f.test("eq", t.WithElement(irtype.Integer(t.Element().Bits()))), f.load(t), f.load(t)))
}

// convert uses each value twice, which keeps the conversion from becoming a part of the load or the store.
func convert(f *function, word string, from, to irtype.Type) {
	v := f.load(from)
	f.store(v)
	converted := f.cast(word, v, to)
	if word == "trunc" {
		converted = f.apply("add", converted, f.load(to))
	}
	f.store(converted)
	f.store(converted)
}

// reinterpret computes on both sides, or LLVM would load and store the bits as they are.
func reinterpret(f *function, word string, from, to irtype.Type) {
	add := func(v value) value {
		if float(v.t) {
			return f.apply("fadd", v, f.load(v.t))
		}
		return f.apply("add", v, f.load(v.t))
	}
	f.store(add(f.cast(word, add(f.load(from)), to)))
}

func extendInRegister(f *function, _ string, t, narrow irtype.Type) {
	v := f.load(t)
	f.store(v)
	f.store(f.cast("sext", f.cast("trunc", v, narrow), t))
}

func copyValue(f *function, _ string, t, _ irtype.Type) { f.store(f.load(t)) }

func convertMemory(f *function, word string, from, to irtype.Type) {
	if from.Bits() < to.Bits() {
		f.store(f.cast(word, f.let(from, "load %s, %s", from.IR(), f.pointer), to))
	} else {
		f.do("store %s, %s", f.cast(word, f.load(from), to), f.pointer)
	}
}

func atomicLoad(f *function, _ string, t, _ irtype.Type) {
	f.store(f.let(t, "load atomic %s, %s monotonic, align %d", t.IR(), f.pointer, t.Bits()/8))
}

func atomicStore(f *function, _ string, t, _ irtype.Type) {
	f.do("store atomic %s, %s monotonic, align %d", f.load(t), f.pointer, t.Bits()/8)
}

func atomicUpdate(f *function, word string, t, _ irtype.Type) {
	f.store(f.let(t, "atomicrmw %s %s, %s monotonic", word, f.pointer, f.load(t)))
}

func compareAndSwap(f *function, _ string, t, _ irtype.Type) {
	both := f.let(irtype.Struct([]irtype.Type{t, "i1"}), "cmpxchg %s, %s, %s monotonic monotonic", f.pointer, f.load(t), f.load(t))
	f.store(f.let(t, "extractvalue %s, 0", both))
}

func extract(f *function, _ string, t, _ irtype.Type) {
	f.store(f.let(t.Element(), "extractelement %s, i32 %d", f.load(t), t.Count()-1))
}

func insert(f *function, _ string, t, _ irtype.Type) {
	f.store(f.let(t, "insertelement %s, %s, i32 %d", f.load(t), f.load(t.Element()), t.Count()-1))
}

func splat(f *function, _ string, t, _ irtype.Type) { f.store(f.splat(f.load(t.Element()), t)) }

func build(f *function, _ string, t, _ irtype.Type) {
	const most = 16 // different elements
	v := value{t, "zeroinitializer"}
	for i := range min(t.Count(), most) {
		v = f.let(t, "insertelement %s, %s, i32 %d", v, f.load(t.Element()), i)
	}
	f.store(v)
}

// shuffle takes from both vectors by turns, last element first.
func shuffle(f *function, _ string, t, _ irtype.Type) {
	places := make([]string, t.Count())
	for i := range places {
		places[i] = "i32 " + strconv.Itoa(t.Count()*(1+i%2)-1-i)
	}
	f.store(f.let(t, "shufflevector %s, %s, %s <%s>", f.load(t), f.load(t), t.WithElement("i32").IR(), strings.Join(places, ", ")))
}

func reduce(f *function, word string, t, _ irtype.Type) {
	var start []value
	if word == "fadd" {
		start = append(start, f.load(t.Element()))
	}
	f.store(f.call(t.Element(), overloaded("vector.reduce."+word, t), append(start, f.load(t))...))
}
