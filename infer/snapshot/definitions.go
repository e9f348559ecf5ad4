package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A definition says what is stored of the records of one class: some fields as they are, and then facts that take work.
type definition struct {
	kind   Kind
	class  string
	fields []string
}

// definitions is part of the format. A record of several classes has the kind of the first, and the facts of all.
var definitions = []definition{
	{Instruction, "Instruction", nil},
	{"target", "InstrInfo", []string{"isLittleEndianEncoding"}},
	{"class", "RegisterClass", []string{"RegTypes"}},
	{"operand", "Operand", []string{"Type", "MIOperandInfo", "DefaultOps", "OperandNamespace", "OperandType", "PrintMethod", "EncoderMethod"}},
	{"operand", "RegisterOperand", []string{"RegClass", "OperandNamespace", "OperandType", "PrintMethod", "EncoderMethod", "GIZeroRegister"}},
	{"operand", "PointerLikeRegClass", []string{"RegClassKind"}},
	{"fragment", "PatFrag", nil}, // in old releases
	{"fragment", "PatFrags", nil},
	{"node", "SDNode", []string{"Opcode", "SDClass", "Properties", "IsStrictFP", "TSFlags"}},
	{"intrinsic", "Intrinsic", []string{"Properties"}},
	{"complex", "ComplexPattern", []string{"Ty", "NumOperands", "SelectFunc", "RootNodes", "Properties", "Complexity", "WantsRoot", "WantsParent"}},
	{"transform", "SDNodeXForm", []string{"Opcode", "XFormFunction"}},
	{"predicate", "Predicate", []string{"CondString", "AssemblerMatcherPredicate", "AssemblerCondDag", "AssemblerCondString", "RecomputePerFunction"}},
	{"feature", "SubtargetFeature", []string{"Name", "Implies"}},
	{"mode", "HwMode", []string{"Features", predicatesKey}},
	{"choice", "HwModeSelect", []string{"Modes", "Objects"}},
	{"register", "Register", []string{"AsmName", "HWEncoding"}},
	{"index", "SubRegIndex", []string{"Size", "Offset"}},
}

func isKind(kind Kind) bool {
	return kind == Pattern || slices.ContainsFunc(definitions, func(d definition) bool { return d.kind == kind })
}

// usual holds the value at which a field is left out, where that is not 0.
var usual = map[string]string{
	"Complexity": "-1", "SDClass": `"SDNode"`, "MIOperandInfo": "(ops)", "OperandNamespace": `"MCOI"`,
	"OperandType": `"OPERAND_UNKNOWN"`, "PrintMethod": `"printOperand"`,
}

// isSet reports whether a fact is words whose order means nothing. They are sorted.
func isSet(key string) bool {
	return slices.Contains([]string{predicatesKey, exceptKey, "Properties", "RootNodes", "Implies", "flags", "members", "constraints"}, key)
}

// describe returns the entry of a record without its name, or nil if it has none. The prelude's records have none: they
// stand for LLVM's, and their text may change with tdinfer.
func (k *taker) describe(r *records.Record) *Entry {
	i := slices.IndexFunc(definitions, func(d definition) bool { return r.Is(k.t.Records.Class(d.class)) })
	if i < 0 || strings.HasPrefix(r.Span().Path(), target.PreludeDir) {
		return nil
	}
	return &Entry{Kind: definitions[i].kind, facts: k.factsOf(r), record: r}
}

func (k *taker) factsOf(r *records.Record) string {
	var facts factList
	traits := k.t.Traits(r)
	if traits.Any(target.IsInstruction) {
		k.addInstruction(&facts, r)
		return string(facts)
	}
	var fields []string
	for _, d := range definitions {
		if r.Is(k.t.Records.Class(d.class)) {
			fields = append(fields, lists.Filter(d.fields, func(field string) bool { return !slices.Contains(fields, field) })...)
		}
	}
	k.addFields(&facts, r, fields...)
	switch symbol := k.t.Symbol(r); {
	case symbol.Predicate != nil:
		k.addTests(&facts, r, symbol.Predicate)
	case symbol.Profile != nil:
		facts.add("results", strconv.Itoa(symbol.Results))
		facts.add("operands", strconv.Itoa(symbol.Profile.Operands))
		facts.add("constraints", joinSet(lists.Map(symbol.Profile.Constraints, k.constraint)))
	case symbol.Signature != nil:
		k.addIntrinsic(&facts, r, symbol)
	case traits.Any(target.IsRegisterClass):
		k.addMembers(&facts, r)
	}
	if traits.Any(target.IsOperand) {
		roles := []string{"OptionalDefOperand", "PredicateOp", "BranchTargetOperand"}
		facts.add("role", strings.Join(lists.Filter(roles, func(class string) bool { return r.Is(k.t.Records.Class(class)) }), " "))
	}
	k.addEquivalents(&facts, r)
	return string(facts)
}

// equivalences are the classes whose records tell GlobalISel what stands for a node, a ComplexPattern or a transform.
var equivalences = []struct {
	class, subject string
	fields         []string
}{
	{"GINodeEquiv", "Node", []string{"I", "CheckMMOIsNonAtomic", "CheckMMOIsAtomic", "IfSignExtend", "IfZeroExtend", "IfFloatingPoint", "IfConvergent"}},
	{"GIComplexPatternEquiv", "SelDAGEquivalent", []string{"Type", "MatcherFn"}},
	{"GISDNodeXFormEquiv", "SelDAGEquivalent", []string{"RendererFn"}},
}

func (k *taker) findEquivalents() {
	for _, e := range equivalences {
		for _, r := range slices.SortedFunc(slices.Values(k.t.Instances(e.class)), k.t.Release.CompareNames) {
			k.equivalents[r.Def(e.subject)] = r // the last by name wins, as in LLVM
		}
	}
}

func (k *taker) addEquivalents(facts *factList, r *records.Record) {
	equivalent := k.equivalents[r]
	for _, e := range equivalences {
		if equivalent == nil || !equivalent.Is(k.t.Records.Class(e.class)) {
			continue
		}
		for _, field := range e.fields {
			if def := equivalent.Def(field); def != nil && !isNumbered(def) {
				facts.add("GlobalISel "+field, escape(def.Name())) // a generic instruction needs no entry
			} else {
				facts.add("GlobalISel "+field, k.field(equivalent, field))
			}
		}
	}
}

// constraint prints one as LLVM's class of it is written. Even one that narrows nothing spares the matcher a check of a type.
func (k *taker) constraint(c target.Constraint) string {
	name := ""
	for _, class := range slices.Backward(c.Record.Classes()) {
		if strings.HasPrefix(class.Name(), "SDTC") {
			name = escape(class.Name())
		}
	}
	var arguments []string
	for _, field := range []string{"OperandNum", "OtherOperandNum", "BigOperandNum", "OtherOpNum", "VT"} {
		if value := c.Record.Get(field); value != nil {
			arguments = append(arguments, k.value(value))
		}
	}
	return name + "<" + strings.Join(arguments, ",") + ">"
}

func (k *taker) addIntrinsic(facts *factList, r *records.Record, symbol *target.Symbol) {
	facts.add("name", strconv.QuoteToASCII(target.IntrinsicName(r)))
	facts.add("RetTypes", strings.Join(lists.Map(r.Defs("RetTypes"), k.intrinsicType), " "))
	facts.add("ParamTypes", strings.Join(lists.Map(r.Defs("ParamTypes"), k.intrinsicType), " "))
	facts.add("node", k.name(symbol.Signature.Node))
	flags, declaration := propertyWords(symbol.Properties), k.t.Declaration(r)
	for i := range symbol.Signature.Parameters {
		if declaration.IsImmArg(i) {
			flags = append(flags, fmt.Sprintf("ImmArg<%d>", i))
		}
	}
	if slices.ContainsFunc(r.Defs("IntrProperties"), func(p *records.Record) bool { return p.Name() == "IntrConvergent" }) {
		flags = append(flags, "isConvergent")
	}
	facts.add("flags", joinSet(flags))
}

// intrinsicType prints a value type, or the way in which a type follows another.
func (k *taker) intrinsicType(r *records.Record) string {
	for _, field := range []string{"OverloadIndex", "Number"} {
		if number, follows := r.Int(field); follows && len(r.Classes()) > 0 {
			return fmt.Sprintf("%s<%d>", escape(r.Classes()[len(r.Classes())-1].Name()), number)
		}
	}
	return k.field(r, "VT")
}

func propertyWords(properties target.Properties) (words []string) {
	for _, flag := range target.Flags() {
		if properties&flag.Effect != 0 {
			words = append(words, flag.Field)
		}
	}
	if properties&target.Commutative != 0 {
		words = append(words, "Commutative")
	}
	return words
}

func (k *taker) addFields(facts *factList, r *records.Record, fields ...string) {
	for _, field := range fields {
		facts.add(field, k.field(r, field))
	}
}

// field returns the text of a field, or "" if it is absent or has its usual value.
func (k *taker) field(r *records.Record, field string) (text string) {
	switch value := r.Get(field); {
	case value == nil || value == records.Unset{}:
	case field == "CondString" || field == "XFormFunction":
		text = code(r.Text(field))
	case isSet(field):
		text = k.set(r.Defs(field))
	default:
		text = k.value(value)
	}
	if normal := usual[field]; text == cmp.Or(normal, "0") || text == cmp.Or(normal, `""`) {
		return ""
	}
	return text
}

// value prints a value as TableGen does, but a list without punctuation, and bits as a number where they make one.
func (k *taker) value(v records.Value) string {
	switch v := v.(type) {
	case *records.Record:
		return k.name(v)
	case *records.String:
		return strconv.QuoteToASCII(strings.ReplaceAll(v.Text, "\r\n", "\n")) // code has the line ends of the checkout
	case *records.List:
		return strings.Join(lists.Map(v.Items, k.value), " ")
	case *records.Dag:
		text, separator := []byte("("+k.value(v.Operator)), " "
		for i, arg := range v.Args {
			text, separator = append(append(text, separator...), k.value(arg)...), ", "
			if name := v.ArgName(i); name != "" {
				text = append(text, ":$"+escape(name)...)
			}
		}
		return string(append(text, ')'))
	case *records.Bits:
		if n, known := records.AsInt(v); known && n == 0 {
			return "0"
		} else if known {
			return fmt.Sprintf("%#x", uint64(n))
		}
	}
	return strings.Trim(strconv.QuoteToASCII(records.Format(v)), `"`)
}

// addTests adds what a fragment tests. Its shape is in the patterns that use it.
func (k *taker) addTests(facts *factList, r *records.Record, p *target.Predicate) {
	facts.add("PredicateCode", code(p.Code))
	facts.add("ImmediateCode", code(p.ImmediateCode))
	if p.ImmediateType != "int64_t" {
		facts.add("immediate", p.ImmediateType)
	}
	facts.add("GISelPredicateCode", code(p.GISelCode))
	facts.add("GISelLeafPredicateCode", code(p.GISelLeafCode))
	if p.UsesOperands { // the code reads them by position, which the patterns do not show
		k.addFields(facts, r, "Operands", "Fragments")
	}
	k.addFields(facts, r, "HasNoUse", "HasOneUse", "FastIselShouldIgnore")
	m := p.Memory
	if m.Kinds == 0 {
		return
	}
	k.addFields(facts, r, "IsLoad", "IsStore", "IsAtomic", "IsUnindexed", "MemoryVT", "ScalarMemoryVT", "MinAlignment")
	facts.add("conversion", conversions[m.Conversion])
	facts.add("refuses", joinSet(slices.Clone(m.Refused)))
	facts.add("AddressSpaces", strings.Trim(fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(m.AddressSpaces)))), "[]"))
}

var conversions = map[target.Conversion]string{
	target.Unchanged: "none", target.AnyExtend: "anyext", target.SignExtend: "sext", target.ZeroExtend: "zext", target.Truncate: "trunc",
}

// maxListed is the number of registers beyond which a class has only a digest of their names.
const maxListed = 128

func (k *taker) addMembers(facts *factList, r *records.Record) {
	i := slices.IndexFunc(k.t.Classes, func(c *target.RegisterClass) bool { return c.Record == r })
	if i < 0 {
		return
	}
	names := k.t.Registers.Names(k.t.Classes[i].Class)
	if len(names) > maxListed {
		facts.add("registers", fmt.Sprintf("%d, digest %s", len(names), digest(joinSet(lists.Map(names, k.spell)))))
		return
	}
	facts.add("members", joinSet(lists.Map(names, func(name string) string {
		if register := k.t.Records.Def(name); register != nil {
			return k.name(register)
		}
		return escape(name) // a tuple
	})))
}
