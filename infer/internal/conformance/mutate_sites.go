package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A siteFinder collects the places of each kind of edit.
type siteFinder struct {
	set            *records.Set
	sites          map[Kind][]site
	named          map[string][]*records.Record // the named instances of each family
	types          []string                     // common types, and the backend's own
	usedIntrinsics map[string]bool
	defName        tdparse.Expr // of the def being inspected, which is no place for an edit
}

// families are the classes within which one record is put for another. The first that fits counts.
var families = []string{
	"ValueType", "SDNode", "PatFrags", "Intrinsic", "Instruction", "SDNodeXForm", "ComplexPattern", "RegisterClass",
	"RegisterOperand", "Operand", "Register", "SubRegIndex", "HwMode", "SDNodeProperty", "SDTypeProfile", "IntrinsicProperty",
}

func newSiteFinder(set *records.Set) *siteFinder {
	f := &siteFinder{set: set, sites: map[Kind][]site{}, named: map[string][]*records.Record{}, usedIntrinsics: map[string]bool{}}
	for _, r := range set.Records() {
		if family := f.family(r); family != "" && !r.Anonymous() {
			f.named[family] = append(f.named[family], r)
		}
	}
	f.types = strings.Fields("i1 i8 i16 i32 i32 i64 i64 f32 f64 v2i32 v4i32 v2i64 v4f32 v8i16")
	for _, class := range f.named["RegisterClass"] {
		for _, vt := range class.Defs("RegTypes") {
			if !vt.Anonymous() && !slices.Contains(f.types, vt.Name()) {
				f.types = append(f.types, vt.Name())
			}
		}
	}
	return f
}

func (f *siteFinder) family(r *records.Record) string {
	for _, family := range families {
		if r != nil && r.Is(f.set.Class(family)) {
			return family
		}
	}
	return ""
}

// def returns the record that a value names, or nil.
func (f *siteFinder) def(value tdparse.Expr) *records.Record {
	if name, ok := value.(*tdparse.Ident); ok {
		return f.set.Def(name.Text())
	}
	return nil
}

func (f *siteFinder) add(kind Kind, span source.Span, rewrite func(*rand.Rand) string) {
	f.sites[kind] = append(f.sites[kind], site{span: span, rewrite: rewrite})
}

func (f *siteFinder) replace(kind Kind, span source.Span, choices ...string) {
	f.add(kind, span, func(random *rand.Rand) string { return pick(random, choices...) })
}

// earlier draws a record of a family that is defined before limit, so that its name is known
// wherever limit's is. Records near limit are the likelier, since such mistakes are the usual ones.
func (f *siteFinder) earlier(random *rand.Rand, family string, limit *records.Record) string {
	all := f.named[family]
	end, _ := slices.BinarySearchFunc(all, limit.ID(), func(r *records.Record, id int) int { return r.ID() - id })
	if end == 0 {
		return limit.Name()
	}
	return all[end-1-random.IntN(min(end, pick(random, 5, 30, end)))].Name()
}

// substitute offers to put another record of the same family, or of one of others, for a name.
func (f *siteFinder) substitute(kind Kind, name tdparse.Expr, others ...string) {
	r := f.def(name)
	if family := f.family(r); family != "" {
		f.add(kind, name.Where(), func(random *rand.Rand) string {
			return f.earlier(random, pick(random, append([]string{family, family, family}, others...)...), r)
		})
	}
}

// remove offers to delete each item of a list, with its comma.
func remove[N tdparse.Node](f *siteFinder, kind Kind, items []N) {
	for i, item := range items {
		span := item.Where()
		if i+1 < len(items) {
			span.End = items[i+1].Where().Start
		} else if i > 0 {
			span.Start = items[i-1].Where().End
		}
		if items[0].Where().File == items[len(items)-1].Where().File {
			f.replace(kind, span, "")
		}
	}
}

func (f *siteFinder) inspect(node tdparse.Node) bool {
	if node == f.defName {
		return false
	}
	switch n := node.(type) {
	case *tdparse.Ident:
		f.inspectName(n)
	case *tdparse.Dag:
		f.inspectDag(n)
	case *tdparse.List:
		f.inspectList(n)
	case *tdparse.ClassRef:
		f.inspectClassRef(n)
	case *tdparse.LetItem:
		f.inspectLet(n)
	case *tdparse.Def:
		f.defName = n.Name
		f.inspectDef(n)
	}
	return true
}

func (f *siteFinder) inspectName(name *tdparse.Ident) {
	r := f.def(name)
	switch f.family(r) {
	case "ValueType":
		f.replace(ChangeType, name.Span, f.types...)
	case "Intrinsic":
		f.usedIntrinsics[name.Text()] = true
	case "HwMode":
		f.add(ChangeMode, name.Span, func(random *rand.Rand) string { return pick(random, f.named["HwMode"]...).Name() })
	case "SubRegIndex":
		f.substitute(ChangeIndex, name)
	case "SDNodeProperty", "SDTypeProfile":
		f.substitute(ChangeProfile, name)
	case "IntrinsicProperty":
		f.replace(ChangeIntrinsic, name.Span, "IntrNoMem", "IntrReadMem", "IntrWriteMem", "IntrArgMemOnly", "IntrHasSideEffects", "Commutative")
	}
	if r != nil && r.Is(f.set.Class("LLVMType")) {
		f.replace(ChangeIntrinsic, name.Span, "llvm_i8_ty", "llvm_i32_ty", "llvm_i64_ty", "llvm_float_ty", "llvm_v4i32_ty",
			"llvm_ptr_ty", "llvm_anyint_ty", "llvm_anyfloat_ty", "llvm_anyvector_ty", "llvm_any_ty", "llvm_anyptr_ty", "LLVMMatchType<0>")
	}
}

func (f *siteFinder) inspectDag(dag *tdparse.Dag) {
	operator := dag.Operator.Value
	switch operator.Where().Text() {
	case "outs", "ins", "ops":
		remove(f, OperandList, dag.Args)
		for _, arg := range dag.Args {
			f.substitute(OperandList, arg.Value, "RegisterClass", "Operand")
			f.replace(OperandList, arg.Span, arg.Text()+", i32imm:$extra", arg.Text()+", variable_ops")
			f.rename(dag, arg)
		}
		return
	}
	if f.family(f.def(operator)) == "ValueType" && len(dag.Args) == 1 {
		f.replace(DropCast, dag.Span, dag.Args[0].Text())
	} else {
		f.substitute(ChangeOperator, operator, "SDNode", "PatFrags")
		remove(f, DropOperand, dag.Args)
	}
	for i, arg := range dag.Args {
		f.rename(dag, arg)
		f.add(AddCast, arg.Span, func(random *rand.Rand) string { return fmt.Sprintf("(%s %s)", pick(random, f.types...), arg.Text()) })
		if f.family(f.def(arg.Value)) != "ValueType" {
			f.substitute(ChangeLeaf, arg.Value, "RegisterClass", "Operand", "PatFrags", "ComplexPattern")
		}
		if literal, ok := arg.Value.(*tdparse.Int); ok {
			f.replace(EnlargeLiteral, literal.Span, "2", "256", "-129", "65536", "-32769", "4294967296", "-2147483649")
		}
		if i > 0 && dag.Args[i-1].File == arg.File {
			before := dag.Args[i-1].Span
			f.replace(SwapOperands, before.To(arg.Span), arg.Text()+arg.File.Text[before.End:arg.Start]+before.Text())
		}
	}
}

// rename offers a new name for an operand, or that of one beside it.
func (f *siteFinder) rename(dag *tdparse.Dag, arg tdparse.DagArg) {
	if arg.Name == "" {
		return
	}
	span := arg.Span
	span.Start = span.End - uint32(len(arg.Name))
	names := []string{arg.Name + "x"}
	for _, other := range dag.Args {
		if other.Name != "" && other.Name != arg.Name {
			names = append(names, other.Name)
		}
	}
	f.replace(RenameOperand, span, names...)
}

func (f *siteFinder) inspectList(list *tdparse.List) {
	if len(list.Elems) == 0 {
		return
	}
	first := f.def(list.Elems[0])
	switch family := f.family(first); {
	case strings.HasPrefix(list.Elems[0].Where().Text(), "SDTC"):
		remove(f, DeleteConstraint, list.Elems)
	case family == "SDNodeProperty":
		remove(f, ChangeProfile, list.Elems)
	case family == "HwMode":
		remove(f, ChangeMode, list.Elems)
	case family == "IntrinsicProperty", first != nil && first.Is(f.set.Class("LLVMType")):
		remove(f, ChangeIntrinsic, list.Elems)
	}
}

func (f *siteFinder) inspectClassRef(ref *tdparse.ClassRef) {
	class := ref.Name.Text()
	switch class {
	case "SDTCisInt", "SDTCisFP", "SDTCisVec", "SDTCisPtrTy":
		f.replace(ChangeProfile, ref.Name.Span, "SDTCisInt", "SDTCisFP", "SDTCisVec", "SDTCisPtrTy")
	case "SDTCisSameAs":
		f.replace(ChangeProfile, ref.Name.Span, "SDTCisEltOfVec", "SDTCisSubVecOfVec", "SDTCisSameNumEltsAs", "SDTCisSameSizeAs", "SDTCisOpSmallerThanOp")
	}
	for _, arg := range ref.Args {
		if number, ok := arg.(*tdparse.Int); ok && (strings.HasPrefix(class, "SDT") || class == "ComplexPattern") {
			f.changeNumber(ChangeProfile, number)
		}
		switch f.family(f.def(arg)) {
		case "PatFrags":
			f.substitute(ChangeFragment, arg, "SDNode")
		case "SDNode", "Instruction", "Intrinsic":
			f.substitute(ChangeOperator, arg)
		case "RegisterClass", "RegisterOperand", "Operand", "ComplexPattern":
			f.substitute(ChangeLeaf, arg)
		}
		switch {
		case f.makes(class, "Register", "RegisterTuples", "SubRegIndex"):
			f.inspectLayout(arg)
		case f.makes(class, "HwModeSelect"):
			f.inspectChoices(arg)
		}
	}
}

// makes reports whether the records of a class belong to one of the bases.
func (f *siteFinder) makes(class string, bases ...string) bool {
	made := f.set.Instances(f.set.Class(class))
	return len(made) > 0 && slices.ContainsFunc(bases, func(base string) bool { return made[0].Is(f.set.Class(base)) })
}

// inspectLayout offers to change the registers, indices and strides that make up other registers.
func (f *siteFinder) inspectLayout(value tdparse.Expr) {
	tdparse.Inspect(value, func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Ident:
			if family := f.family(f.def(n)); family == "Register" || family == "SubRegIndex" {
				f.substitute(SubRegisters, n)
			}
		case *tdparse.List:
			if len(n.Elems) > 1 {
				first, second := n.Elems[0].Where(), n.Elems[1].Where()
				f.replace(SubRegisters, first.To(second), second.Text()+", "+first.Text(), second.Text()+", "+first.Text(), first.Text())
			}
		case *tdparse.Dag:
			for _, arg := range n.Args {
				if number, ok := arg.Value.(*tdparse.Int); ok {
					f.changeNumber(SubRegisters, number)
				}
			}
		}
		return true
	})
}

// inspectChoices offers to change a type or a class that a mode chooses.
func (f *siteFinder) inspectChoices(value tdparse.Expr) {
	if list, ok := value.(*tdparse.List); ok {
		for _, choice := range list.Elems {
			switch f.family(f.def(choice)) {
			case "ValueType":
				f.replace(ChangeMode, choice.Where(), f.types...)
			case "RegisterClass":
				f.substitute(ChangeMode, choice)
			}
		}
	}
}

func (f *siteFinder) changeNumber(kind Kind, number *tdparse.Int) {
	f.replace(kind, number.Span, strconv.FormatInt(number.Value+1, 10), strconv.FormatInt(max(number.Value-1, 0), 10))
}

func (f *siteFinder) inspectDefs(list *tdparse.List) {
	if len(list.Elems) > 0 && f.family(f.def(list.Elems[0])) == "Register" {
		remove(f, ImplicitDefs, list.Elems)
		for _, register := range list.Elems {
			f.substitute(ImplicitDefs, register)
		}
	}
}

var flagFields = []string{"mayLoad", "mayStore", "hasSideEffects"}

func (f *siteFinder) inspectLet(let *tdparse.LetItem) {
	list, isList := let.Value.(*tdparse.List)
	switch name := let.Name.Text(); {
	case slices.Contains(flagFields, name) || name == "guessInstructionProperties":
		f.replace(FlipFlag, let.Value.Where(), "0", "1", "?")
	case name == "Defs" && isList:
		f.inspectDefs(list)
	case name == "SubRegs" || name == "SubRegIndices":
		f.inspectLayout(let.Value)
	case name == "CoveredBySubRegs" || name == "isArtificial":
		f.replace(SubRegisters, let.Value.Where(), "0", "1")
	}
}

func (f *siteFinder) inspectDef(def *tdparse.Def) {
	r := f.def(def.Name)
	if r == nil || r.Head().File != def.File || !def.Contains(r.Head()) {
		return // it is in a multiclass or a loop, and the name is another record's
	}
	start, end := def.Span, def.Span
	start.End, end.Start = start.Start, end.End
	switch f.family(r) {
	case "Instruction":
		f.add(FlipFlag, start, func(random *rand.Rand) string {
			return fmt.Sprintf("let %s = %d in ", pick(random, flagFields...), random.IntN(2))
		})
		f.add(ImplicitDefs, start, func(random *rand.Rand) string {
			return fmt.Sprintf("let Defs = [%s] in ", f.earlier(random, "Register", r))
		})
	case "RegisterClass":
		f.add(AddClass, end, func(random *rand.Rand) string {
			return fmt.Sprintf(" def AddedClass : RegisterClass<%q, [%s], 128, (add %s)>;", r.Text("Namespace"), pick(random, f.types...), r.Name())
		})
		tdparse.Inspect(def, func(node tdparse.Node) bool {
			if list, ok := node.(*tdparse.List); ok && len(list.Elems) > 0 && f.family(f.def(list.Elems[0])) == "ValueType" {
				last := list.Elems[len(list.Elems)-1].Where()
				f.add(AddTypeToClass, last, func(random *rand.Rand) string { return last.Text() + ", " + pick(random, f.types...) })
			}
			_, isItem := node.(tdparse.Item)
			return !isItem
		})
	}
}
