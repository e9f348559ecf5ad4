package diag

import "slices"

// A Code names a kind of fault. Scripts depend on these spellings.
type Code string

// The codes. Each has an entry in [Kinds].
const (
	Syntax              Code = "syntax"
	Record              Code = "record"
	Target              Code = "target"
	Encoding            Code = "encoding"
	Assembly            Code = "assembly"
	Limit               Code = "limit"
	AmbiguousType       Code = "ambiguous-type"
	TypeContradiction   Code = "type-contradiction"
	MalformedPattern    Code = "malformed-pattern"
	DroppedPattern      Code = "dropped-pattern"
	NeverMatches        Code = "never-matches"
	ShadowedPattern     Code = "shadowed-pattern"
	OperandMismatch     Code = "operand-mismatch"
	MissingPredicate    Code = "missing-predicate"
	OverriddenPredicate Code = "overridden-predicate"
	DuplicatePattern    Code = "duplicate-pattern"
	MemoryFlags         Code = "memory-flags"
	ForcedType          Code = "forced-type"
	GISelSkipped        Code = "gisel-skipped"
	UnusedIgnore        Code = "unused-ignore"
)

// When says what turns a warning on.
type When uint8

// The ways to turn a warning on. Its name does so in each case.
const (
	ByDefault When = iota
	WithAll        // -Wall
	ByName
)

// A Kind describes a code. The flag -W, the manual's tables and SARIF's rules are made from these.
type Kind struct {
	Code     Code
	Severity Severity
	On       When
	Summary  string // a clause in lower case
	Detail   string // whole sentences, at most the 1,000 characters that GitHub takes
	Help     string // what to do, in whole sentences
	Tblgen   string // what llvm-tblgen does with the same input, unless it passes in silence
}

// Kinds returns the description of every code, in the manual's order.
func Kinds() []Kind { return slices.Clone(kinds) }

// Kind returns the description of the code.
func (c Code) Kind() Kind {
	for i := range kinds {
		if kinds[i].Code == c {
			return kinds[i]
		}
	}
	return Kind{Code: c, Severity: Error}
}

// Severity returns the severity of every diagnostic with this code.
func (c Code) Severity() Severity { return c.Kind().Severity }

var kinds = []Kind{{
	Code: AmbiguousType, Severity: Error,
	Summary: "a node can have several types",
	Detail:  "The rules of a pattern leave more than one type for a node. A new register class or type can cause this in patterns that never mention it.",
	Help:    "Cast the node to the type that is meant. Where only one type is sound, tdinfer fix writes the cast; elsewhere tdinfer fix --type chooses.",
	Tblgen:  `"Could not infer all types in pattern"`,
}, {
	Code: TypeContradiction, Severity: Error,
	Summary: "a node can have no type",
	Detail:  "The rules that bear on a node of a pattern clash, in at least one hardware mode, or a literal does not fit its type.",
	Help:    "The notes are the rules that clash: change the cast, register class or profile that is wrong. tdinfer explain shows each step.",
	Tblgen:  `"Type set is empty for each HW mode"`,
}, {
	Code: MalformedPattern, Severity: Error,
	Summary: "a use disagrees with a declaration",
	Detail:  "A pattern uses a node, intrinsic, fragment or instruction in a way that its declaration does not allow, as with the wrong number of operands.",
	Help:    "Make the use agree with the declaration that the note points at, or change the declaration.",
	Tblgen:  "various errors, and some crashes",
}, {
	Code: DroppedPattern, Severity: Warning,
	Summary: "a record yields no pattern",
	Detail:  `llvm-tblgen leaves the pattern out of the selector, so the compiler may later fail with "Cannot select".`,
	Help:    "Remove the reason that the message gives, or delete the pattern if nothing needs it.",
	Tblgen:  "passes, mostly in silence",
}, {
	Code: NeverMatches, Severity: Warning,
	Summary: "no node that LLVM builds can match the source, or no subtarget can meet its predicates",
	Detail:  "The pattern is in the selector, but can never be chosen. The operation is selected by another pattern, or fails with \"Cannot select\".",
	Help:    "Change the operand, type or predicate that the message names, or delete the pattern.",
}, {
	Code: ShadowedPattern, Severity: Warning,
	Summary: "a pattern with another result always wins, so this one is never chosen",
	Detail:  "A pattern that LLVM tries earlier matches all that this one does, on every subtarget where this one applies.",
	Help:    "Correct the source or the predicates of one of the two, raise this one's AddedComplexity, or delete it.",
}, {
	Code: OperandMismatch, Severity: Warning,
	Summary: "the result gives an operand a register for a constant, a constant for a register, or values that it cannot hold",
	Detail:  "The types agree, but the instruction that is built is malformed, or its immediate is cut short when it is encoded.",
	Help:    "Match the value with the operand's own leaf, convert it with an SDNodeXForm, or use another instruction.",
}, {
	Code: MissingPredicate, Severity: Warning, On: WithAll,
	Summary: "an instruction of the result needs a feature that the pattern does not ask for",
	Detail:  "The pattern can select the instruction on a subtarget that does not have it.",
	Help:    "Add the instruction's predicate to the pattern's Predicates.",
}, {
	Code: OverriddenPredicate, Severity: Warning, On: WithAll,
	Summary: "a let erases a predicate that the remaining ones do not imply",
	Detail:  "A let replaces the whole list of Predicates, so the pattern applies on subtargets that an earlier list kept out.",
	Help:    "Repeat the erased predicate in the later list, or join the lists with !listconcat.",
}, {
	Code: DuplicatePattern, Severity: Warning, On: WithAll,
	Summary: "another pattern does the same",
	Detail:  "Another pattern matches all that this one does and gives the same result, so this one only makes the selector larger.",
	Help:    "Delete one of the two, or correct the one that was meant to differ.",
}, {
	Code: MemoryFlags, Severity: Warning, On: WithAll,
	Summary: "a node that loads or stores lacks its chain or its memory operand",
	Detail:  "Without a chain the access is not ordered with others. Without a memory operand the instruction loses what is known of the access, such as its alignment and whether it is volatile.",
	Help:    "Add SDNPHasChain or SDNPMemOperand to the node's properties, and build the node to match in C++.",
}, {
	Code: ForcedType, Severity: Warning, On: WithAll,
	Summary: "llvm-tblgen picks a result's type arbitrarily among types of different sizes",
	Detail:  "Nothing decides the type of an instruction in the result, so llvm-tblgen takes the first that is possible.",
	Help:    "Cast the instruction to the type that is meant.",
}, {
	Code: GISelSkipped, Severity: Warning, On: ByName,
	Summary: "GlobalISel does not import the pattern",
	Detail:  "The pattern serves SelectionDAG alone, so GlobalISel needs C++ for the operation, or falls back.",
	Help:    "Remove the reason that the message gives, or set GISelShouldIgnore.",
}, {
	Code: UnusedIgnore, Severity: Warning,
	Summary: "a tdinfer-ignore comment silences nothing",
	Detail:  "The statement has no warning with the code that the comment names, although that check is on.",
	Help:    "Delete the comment, correct its code, or move it to the statement that it is meant for.",
}, {
	Code: Encoding, Severity: Error,
	Summary: "instructions cannot be encoded or decoded",
	Detail:  "Two instructions decode alike, or the fields of an encoding do not fit the instruction's operands or size. Up to LLVM 20 a decoding conflict is a warning, as llvm-tblgen passes it.",
	Help:    "Change the opcode or the field that the error points at. Instructions that must share their bits need different DecoderNamespaces, or isCodeGenOnly.",
	Tblgen:  "errors of `-gen-disassembler` and `-gen-emitter`",
}, {
	Code: Assembly, Severity: Error,
	Summary: "instructions cannot be printed or parsed",
	Detail:  "An assembly string, an alias or a condition of the assembler does not fit the instruction or the features that it names.",
	Help:    "Make the string or the alias agree with the operands that the note points at.",
	Tblgen:  "errors of `-gen-asm-writer` and `-gen-asm-matcher`",
}, {
	Code: Target, Severity: Error,
	Summary: "a declaration of the backend is faulty",
	Detail:  "A record that describes the target, such as a register, register class, instruction, node, scheduling model or calling convention, is missing or inconsistent.",
	Help:    "Correct the declaration, then check again: the patterns that use it depend on it.",
	Tblgen:  "various errors",
}, {
	Code: Record, Severity: Error,
	Summary: "a record cannot be expanded",
	Detail:  "A statement cannot be evaluated, as when a name is unknown, a value has the wrong type or an assertion fails.",
	Help:    "Correct the statement. If an unknown name is one of LLVM's, name LLVM's include directory with -I.",
	Tblgen:  "an error while parsing",
}, {
	Code: Syntax, Severity: Error,
	Summary: "the text cannot be read",
	Detail:  "The text does not follow the grammar of TableGen or of its preprocessor, or a file that it includes cannot be read.",
	Help:    "Correct the text. If an included file is not found, name its directory with -I.",
	Tblgen:  "an error while parsing",
}, {
	Code: Limit, Severity: Error,
	Summary: "the input passes a limit",
	Detail:  "The input is larger, deeper or more work than tdinfer allows. The limits are far above what LLVM's own backends need.",
	Help:    "Look for an include, class or fragment that uses itself without end, or a loop over a huge range.",
	Tblgen:  "may hang or crash",
}}
