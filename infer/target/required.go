package target

// requiredFields lists, by class, the fields that llvm-tblgen reads from every instance, and so cannot
// be unset. Those that typing reads are checked where it does.
var requiredFields = []struct {
	class  string
	fields []string
}{
	{"HwMode", []string{"Features", "Predicates"}},
	{"SubRegIndex", []string{"Namespace"}},
	{"Register", []string{"Aliases", "AsmName", "CostPerUse", "CoveredBySubRegs", "PositionOrder", "isArtificial", "isConstant"}},
	{"RegisterTuples", []string{"RegAsmNames"}},
	{"RegInfo", []string{"RegSize", "SpillSize", "SpillAlignment"}},
	{"Target", []string{"RegistersAreIntervals"}},
	{"ValueType", []string{"LLVMName", "Value", "AddrSpace"}},
	{"RegisterClass", []string{"AltOrders", "AltOrderSelect", "GeneratePressureSet", "GlobalPriority", "SpillStackID"}},
	{"RegisterCategory", []string{"Classes"}},
	{"SDNodeXForm", []string{"Opcode", "XFormFunction"}},
}

func (t *Target) auditRequiredFields(found *faults) {
	for _, required := range requiredFields {
		for _, r := range t.Instances(required.class) {
			found.require(r, required.fields...)
		}
	}
}
