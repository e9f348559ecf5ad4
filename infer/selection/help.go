package selection

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
)

var selectedByLLVM = []string{
	"ISD::CopyFromReg", "ISD::CopyToReg", "ISD::EntryToken", "ISD::TokenFactor", "ISD::Register", "ISD::UNDEF", "ISD::POISON",
	"ISD::FREEZE", "ISD::INLINEASM", "ISD::AssertSext", "ISD::AssertZext", "ISD::LIFETIME_START", "ISD::LIFETIME_END",
	"ISD::TargetConstant", "ISD::BasicBlock",
}

var neverExpanded = regexp.MustCompile(`Address$|::(?:ADDRSPACECAST|JumpTable|ConstantPool|ADDROFRETURNADDR|SPONENTRY|SET_ROUNDING)$`)

// missingPatternHelp says how a backend can deal with an operation that it has no pattern for.
func (s *resolvedQuery) missingPatternHelp() string {
	value := "VT"
	values := slices.Concat(s.Results, s.operandTypes(), s.Types)
	if actsOnOperand(s.operations[0]) {
		values = slices.Concat(s.operandTypes(), s.Types)
	} else if len(values) == 0 && !s.Access.Conversion.Changes() {
		values = []irtype.Type{s.Access.Memory}
	}
	if opcode := s.operations[0]; s.Results != nil && len(s.Results) == 0 && !strings.HasSuffix(opcode, "STORE") && !actsOnOperand(opcode) {
		value = "MVT::Other"
	} else if len(values) > 0 && values[0].IsNumeric() {
		value = "MVT::" + string(values[0])
	}
	memory := "MemVT"
	if s.Access.Memory != irtype.Unknown {
		memory = "MVT::" + string(s.Access.Memory)
	}
	const start = "if selection fails, add a pattern, or "
	switch opcode := s.operations[0]; {
	case s.Failure == GlobalSelection:
		return "add a pattern that GlobalISel imports, select it in the backend's InstructionSelector, or keep the LegalizerInfo from calling it legal"
	case s.intrinsic != nil && !s.isTargetSpecific() && s.Failure != Selection:
		return "look elsewhere first: LLVM removes or expands most generic intrinsics before selection"
	case s.intrinsic != nil:
		return start + "lower it in LowerOperation; a call must have types that the backend handles"
	case s.isTargetSpecific():
		return start + "keep the C++ that builds this node from doing so for these types and features"
	case len(values) > 0 && values[0].IsScalable() && !s.Access.Conversion.Changes():
		return fmt.Sprintf("%scall setOperationAction(%s, %s, Custom) and lower it: LLVM cannot take a scalable vector apart", start, opcode, value)
	case s.Access.Conversion == target.Truncate && opcode == "ISD::STORE":
		return fmt.Sprintf("%scall setTruncStoreAction(%s, %s, Expand)", start, value, memory) + s.conversionHelp("FP_TO_%s", value)
	case s.Access.Conversion.Changes() && opcode == "ISD::LOAD":
		return fmt.Sprintf("%scall setLoadExtAction(ISD::%s, %s, %s, Expand)", start, loadKind(s.Access.Conversion), value, memory) +
			s.conversionHelp("%s_TO_FP", value)
	case strings.HasPrefix(opcode, "ISD::ATOMIC_LOAD_") || opcode == "ISD::ATOMIC_SWAP":
		return fmt.Sprintf("%shave it expanded: by shouldExpandAtomicRMWInIR, or setOperationAction(%s, %s, Expand)", start, opcode, value)
	case slices.Contains(selectedByLLVM, opcode):
		return "it needs no pattern: LLVM selects this node itself"
	case opcode == "ISD::FrameIndex":
		return start + "select it in the backend's Select"
	case opcode == "ISD::BRIND":
		return start + "avoid indirect branches: LLVM cannot expand them"
	case neverExpanded.MatchString(opcode):
		return fmt.Sprintf("%scall setOperationAction(%s, %s, Custom) and lower it: LLVM cannot expand it", start, opcode, value)
	default:
		return fmt.Sprintf("%scall setOperationAction(%s, %s, Expand)", start, opcode, value)
	}
}

// halves gives the word by which opcodes name each floating-point type of 16 bits.
var halves = map[irtype.Type]string{"f16": "FP16", "bf16": "BF16"}

// conversionHelp deals with the node that is left once a load or store of a half has been expanded.
func (s *resolvedQuery) conversionHelp(opcode, value string) string {
	if halves[s.Access.Memory] == "" {
		return ""
	}
	return fmt.Sprintf(" and, unless a pattern converts it, setOperationAction(ISD::"+opcode+", %s, Expand)", halves[s.Access.Memory], value)
}

// actsOnOperand reports whether the legalizer looks an opcode's action up by its first operand's type.
func actsOnOperand(opcode string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(opcode, genericScope), "STRICT_")
	return strings.HasPrefix(name, "VECREDUCE_") || slices.Contains([]string{
		"FP_TO_FP16", "FP_TO_BF16", "SINT_TO_FP", "UINT_TO_FP", "EXTRACT_VECTOR_ELT", "SETCC", "FSETCC", "FSETCCS",
		"LROUND", "LLROUND", "LRINT", "LLRINT",
	}, name)
}

func loadKind(conversion target.Conversion) string {
	for kind, each := range target.LoadKinds {
		if each == conversion {
			return kind
		}
	}
	return ""
}
