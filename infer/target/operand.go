package target

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// An Operand is what a record means in an instruction's operand list.
type Operand struct {
	Record *records.Record
	Domain types.Domain
	// Untypable marks a record that llvm-tblgen crashes on when an instruction is used in a result.
	Untypable bool
	// HasDefault says whether DefaultOps can fill the operand.
	HasDefault bool
	// BadDefault says why a result cannot rely on those values, or is empty.
	BadDefault string
	// Parts holds the entries of MIOperandInfo. They have no parts themselves.
	Parts []Operand
}

const operandTraits = IsOperand | IsRegisterOperand | IsRegisterClass | IsClassByMode | IsPointerClass | IsUnknownOperand

func (t *Target) readOperand(s *Symbol, found *faults.List) {
	if !s.Traits.Any(operandTraits) {
		return
	}
	r := s.Record
	operand := t.operandType(r, found)
	s.Operand = &operand
	if s.Traits.Any(IsDefaultOperand) {
		defaults := r.Dag("DefaultOps")
		operand.HasDefault = defaults != nil && len(defaults.Args) > 0
		if operand.HasDefault {
			operand.BadDefault = t.unemittable(defaults, false, 0)
		}
	}
	if s.Traits.Any(IsOperand | IsRegisterOperand) {
		found.Require(r, "RegClass", "PrintMethod", "EncoderMethod", "OperandType", "OperandNamespace")
	}
	if !s.Traits.Any(IsOperand) {
		return
	}
	parts := r.Dag("MIOperandInfo")
	if !HasOperator(parts, "ops") {
		found.InField(r, "MIOperandInfo", "MIOperandInfo must be a dag that starts with ops")
		return
	}
	for _, arg := range parts.Args {
		part, _ := arg.(*records.Record)
		var ignored faults.List // a part matters only to a result that fills it
		operand.Parts = append(operand.Parts, t.operandType(part, &ignored))
	}
	s.Width = max(1, len(operand.Parts))
}

// unemittable describes the first unnamed argument of a dag in DefaultOps for which llvm-tblgen can write
// no code, or returns "". sized says that a cast around the arguments gives them a fixed size.
func (t *Target) unemittable(dag *records.Dag, sized bool, depth int) string {
	operator, _ := dag.Operator.(*records.Record)
	cast := t.valueTypes[operator]
	sized = cast != nil && (sized || t.HasFixedSize(cast.entries[0].Types.Min()))
	for i, arg := range dag.Args {
		if dag.ArgName(i) != "" || depth > MaxDepth {
			continue
		}
		inner, _ := arg.(*records.Dag)
		r, _ := arg.(*records.Record)
		if inner != nil {
			r, _ = inner.Operator.(*records.Record)
		}
		_, literal := records.AsInt(arg)
		switch traits := t.Traits(r); {
		case traits.Any(IsNode) || traits.Any(IsComplex) && inner != nil:
			return "a node to match"
		case traits.Any(IsRegisterByMode):
			return "a RegisterByHwMode"
		case literal && t.Release.SizesResultLiterals && !sized && (cast != nil || !t.hasSizedInteger()):
			return "a literal of a type without a fixed size"
		case literal && cast != nil && !t.Release.DeadIsError && !t.holdsIntegers(cast): // later, typing refuses it
			return "an integer cast to " + operator.Name()
		case inner != nil:
			if problem := t.unemittable(inner, sized, depth+1); problem != "" {
				return problem
			}
		}
	}
	return ""
}

func (t *Target) holdsIntegers(vt *valueType) bool {
	return !t.Types.Entries(vt.domain).Union().Where(func(each types.Type) bool {
		info := t.Types.Info(each)
		return info.Integer || info.Name == "iPTR"
	}).Empty()
}

func (t *Target) hasSizedInteger() bool {
	return !t.Types.Legal().Where(func(vt types.Type) bool { return t.Types.Info(vt).Integer && t.HasFixedSize(vt) }).Empty()
}

// HasOperator reports whether a dag, which may be nil, starts with a record of one of these names.
func HasOperator(dag *records.Dag, names ...string) bool {
	if dag == nil {
		return false
	}
	operator, ok := dag.Operator.(*records.Record)
	return ok && slices.Contains(names, operator.Name())
}

func (t *Target) operandType(r *records.Record, found *faults.List) Operand {
	operand := Operand{Record: r}
	before := len(*found)
	switch traits := t.Traits(r); {
	case traits.Any(IsUnknownOperand):
	case traits.Any(IsOperand):
		operand.Domain = t.typeField(r, "Type", found)
	case traits.Any(IsPointerClass) && t.Release.PointerClasses:
		operand.Domain = t.IPTR
	case t.Traits(t.ClassBehind(r)).Any(IsRegisterClass | IsClassByMode):
		operand.Domain = t.classDomain(t.ClassBehind(r), new(faults.List)) // see useFaults
	default:
		operand.Untypable = true
	}
	operand.Untypable = operand.Untypable || len(*found) > before
	return operand
}

// PointerClassesOf returns the PointerLikeRegClasses among an operand's parts.
func (t *Target) PointerClassesOf(slot Slot) (classes []*records.Record) {
	parts := slot.Parts
	if len(parts) == 0 {
		parts = []Operand{*slot.Operand}
	}
	for _, part := range parts {
		class := t.ClassBehind(part.Record)
		if traits := t.Traits(class); traits.Any(IsPointerClass) && !traits.Any(IsRegisterClass|IsClassByMode) {
			classes = append(classes, class)
		}
	}
	return classes
}

// PointerClassFaults reports those classes in an operand of r, in the releases that refuse them.
func (t *Target) PointerClassFaults(r *records.Record, slot Slot) (found faults.List) {
	if t.Release.PointerClasses {
		return nil
	}
	for _, class := range t.PointerClassesOf(slot) {
		at := slot.Span()
		if slot.Record != class {
			at = slot.Record.Head()
		}
		found.Add(r, at, "%s is a PointerLikeRegClass, which an instruction of %s cannot have", class.Name(), t.Release).
			ChangedIn(22, "no longer looks the class up at run time: use a RegisterClass, or a RegClassByHwMode if the width of pointers varies")
	}
	return found
}

// classDomain returns the domain of a RegisterClass or a RegClassByHwMode.
func (t *Target) classDomain(r *records.Record, found *faults.List) types.Domain {
	if class := t.classes[r]; class != nil {
		return class.Domain
	}
	var entries types.Entries
	for _, c := range t.choices(r, IsRegisterClass, "register class", found) {
		entry := types.Entry{Mode: c.mode}
		for _, vt := range t.classes[c.object].Types {
			own := t.valueTypes[vt].entries
			if !own.Covers(c.mode) {
				found.Add(r, r.Head(), "%s chooses %s for a mode in which its type %s is not defined", r.Name(), c.object.Name(), vt.Name()).
					Notef(vt.Head(), "%s is defined here", vt.Name())
			}
			entry.Types = entry.Types.Or(own.In(c.mode))
		}
		entries = append(entries, entry)
	}
	return t.Types.Intern(entries)
}
