package target

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// Validate returns the faults of declarations that fail a build whether or not a pattern uses them.
// Those of an instruction are in its Symbol instead, and intrinsics have [Target.ValidateIntrinsics].
func (t *Target) Validate() []*diag.Diagnostic {
	var found faults.List
	for _, class := range []string{"SDNode", "ComplexPattern"} {
		for _, r := range t.Instances(class) {
			found = append(found, t.Symbol(r).Faults...)
		}
	}
	for _, required := range requiredFields {
		for _, r := range t.Instances(required.class) {
			found.Require(r, required.fields...)
		}
	}
	t.checkModes(&found)
	t.checkHeaders(&found)
	if len(t.Instances("Instruction")) == 0 {
		found.Add(t.Record, t.Record.Head(), "target %s has no instructions", t.Name)
	}
	t.Registers.Validate(&found)
	return found
}

// ValidateIntrinsics returns the faults of all intrinsics, which depend only on the release and on [Target.IntrinsicInputs].
func (t *Target) ValidateIntrinsics() []*diag.Diagnostic {
	var found, inNames faults.List
	var naming parallel.Group // for a small backend, this is most of what follows expansion
	naming.Go(func() { t.checkIntrinsicNames(&inNames) })
	t.checkIntrinsics(&found)
	naming.Wait()
	return append(found, inNames...)
}

// IntrinsicInputs returns the records from which [Target.ValidateIntrinsics] starts.
func (t *Target) IntrinsicInputs() []*records.Record {
	return slices.Concat(t.Instances("Intrinsic"), t.Instances("IntrinsicProperty"), t.Instances("IIT_Base"), t.Instances("ValueType"))
}

// requiredFields lists, by class, the fields that llvm-tblgen reads from every instance, and so cannot
// be unset. Those that typing reads are checked where it does.
var requiredFields = []struct {
	class  string
	fields []string
}{
	{"HwMode", []string{"Features", "Predicates"}},
	{"SubRegIndex", []string{"Namespace"}},
	{"Register", []string{"Aliases", "AsmName", "CostPerUse", "CoveredBySubRegs", "PositionOrder", "isArtificial", "isConstant"}},
	{"SubRegRange", []string{"Size", "Offset"}},
	{"RegisterTuples", []string{"RegAsmNames"}},
	{"RegInfo", []string{"RegSize", "SpillSize", "SpillAlignment"}},
	{"Target", []string{"RegistersAreIntervals"}},
	{"ValueType", []string{"LLVMName", "Value", "AddrSpace"}},
	{"RegisterClass", []string{"AltOrders", "AltOrderSelect", "GeneratePressureSet", "GlobalPriority", "SpillStackID"}},
	{"RegisterCategory", []string{"Classes"}},
	{"SDNodeXForm", []string{"Opcode", "XFormFunction"}},
}
