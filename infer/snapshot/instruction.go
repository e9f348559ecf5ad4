package snapshot

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// genericNamespace is that of the instructions that LLVM gives every backend.
const genericNamespace = "TargetOpcode"

var earlyClobber = regexp.MustCompile(`@earlyclobber\s*(\$[\w.]+)`)

func (k *taker) addInstruction(facts *factList, r *records.Record) {
	for _, list := range [...][2]string{{"outs", "OutOperandList"}, {"ins", "InOperandList"}} {
		if dag := r.Dag(list[1]); dag != nil {
			_, operands, _ := strings.Cut(k.value(dag), " ")
			facts.add(list[0], strings.TrimSuffix(operands, ")"))
		}
	}
	inst := cmp.Or(k.t.Symbol(r).Instruction, new(target.Instruction))
	ties := slices.SortedFunc(slices.Values(inst.Ties), func(a, b target.Tie) int { return compareOperands(a.In, b.In) })
	facts.add("ties", strings.Join(lists.Map(ties, func(tie target.Tie) string {
		return operandName(inst, tie.Out) + " = " + operandName(inst, tie.In)
	}), ", "))
	var early []target.MachineOperand
	for _, match := range earlyClobber.FindAllStringSubmatch(r.Text("Constraints"), -1) {
		if operand, err := inst.Find(match[1], true); err == nil {
			early = append(early, operand)
		}
	}
	facts.add("earlyclobber", operandNames(inst, early))
	facts.add("flags", k.flags(r))
	k.addFields(facts, r, "Uses", "Defs", predicatesKey, "AsmString", "Size", "CodeSize", "TSFlags", "PostEncoderMethod", "ResultInst")
	if namespace := r.Text("Namespace"); namespace != k.t.Name {
		facts.add("Namespace", strconv.QuoteToASCII(namespace))
	}
	for _, e := range k.t.Encodings(r) {
		k.addEncoding(facts, r, inst, e)
	}
	facts.add("unencoded", operandNames(inst, inst.Unencoded))
}

func compareOperands(a, b target.MachineOperand) int {
	return cmp.Or(cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.Part, b.Part))
}

func operandName(inst *target.Instruction, operand target.MachineOperand) string {
	slot := inst.Operands[operand.Slot]
	if len(slot.Parts) > 1 {
		return fmt.Sprintf("$%s.%d", escape(slot.Name()), operand.Part)
	}
	return "$" + escape(slot.Name())
}

func operandNames(inst *target.Instruction, list []target.MachineOperand) string {
	list = slices.Compact(slices.SortedFunc(slices.Values(list), compareOperands))
	return strings.Join(lists.Map(list, func(operand target.MachineOperand) string { return operandName(inst, operand) }), " ")
}

// flagFields are the bits of an instruction that are stored as they are set. Its effects are inferred.
var flagFields = strings.Fields(`FastISelShouldIgnore UseNamedOperandTable
	canFoldAsLoad hasCtrlDep hasDelaySlot hasExtraDefRegAllocReq
	hasExtraSrcRegAllocReq hasPostISelHook isAdd isAsCheapAsAMove isAsmParserOnly isAuthenticated isBarrier isBitcast isBranch
	isCall isCodeGenOnly isCommutable isCompare isConvergent isConvertibleToThreeAddress isEHScopeReturn isExtractSubreg
	isIndirectBranch isInsertSubreg isMeta isMoveImm isMoveReg isNotDuplicable isPreISelOpcode isPredicable isPseudo
	isReMaterializable isRegSequence isReturn isSelect isTerminator isTrap isUnpredicable mayRaiseFPException
	supportsDeactivationSymbol usesCustomInserter variadicOpsAreDefs`)

func (k *taker) flags(r *records.Record) string {
	effects, _ := k.effects(r)
	words := append(lists.Filter(flagFields, r.Bool), propertyWords(effects)...)
	if k.bitcasts[r] {
		words = append(words, "isBitcast")
	}
	return joinSet(words)
}

func (k *taker) addEncoding(facts *factList, r *records.Record, inst *target.Instruction, e *target.Encoding) {
	suffix := ""
	if e.ByMode && e.Mode != 0 {
		suffix = " in " + k.name(k.t.Modes[e.Mode])
	}
	// Each field is written as the operand that it stands for, whether by its name or by position.
	positions := map[string]target.MachineOperand{}
	if !e.Variable && k.t.GoesByPosition() {
		for _, f := range k.t.NamelessFields(r, e) {
			if f.Takes {
				positions[f.Name] = f.Operand
			}
		}
	}
	written := *e
	written.Fields = lists.Map(e.Fields, func(f target.EncodingField) target.EncodingField {
		name := strings.TrimPrefix(f.Name, "$")
		operand, known := positions[name]
		if named, err := inst.Find("$"+name, true); err == nil && !e.Variable {
			operand, known = named, true
		}
		if known && !k.byField && inst.Operands[operand.Slot].Name() != "" {
			name = strings.TrimSuffix(fmt.Sprintf("%s.%d", inst.Operands[operand.Slot].Name(), operand.Part), ".0")
		}
		f.Name = "$$" + strings.Join(lists.Map(strings.Split(name, "."), escape), ".") // the printer drops one
		return f
	})
	text := written.String()
	if size, _ := e.Record.Int("Size"); e.ByMode {
		text += fmt.Sprintf(" [Size %d]", size)
	}
	for dag := range records.Within[*records.Dag](e.Record.Get("Inst")) {
		if target.HasOperator(dag, "encoder") && len(dag.Args) > 0 {
			text += " [encoder " + strconv.QuoteToASCII(records.Format(dag.Args[0])) + "]"
		}
	}
	facts.add("encoding"+suffix, text)
	if k.byField {
		facts.add("by position"+suffix, k.positionalFields(inst, e))
	}
}
