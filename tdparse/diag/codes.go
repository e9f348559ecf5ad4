package diag

import "slices"

// A Code names a kind of fault. Scripts depend on these spellings.
type Code string

// The codes. Each has an entry in [Kinds].
const (
	Syntax            Code = "syntax"
	Record            Code = "record"
	Target            Code = "target"
	Limit             Code = "limit"
	AmbiguousType     Code = "ambiguous-type"
	TypeContradiction Code = "type-contradiction"
	MalformedPattern  Code = "malformed-pattern"
	DroppedPattern    Code = "dropped-pattern"
)

// A Kind describes a code. The manual's table and SARIF's rules are made from these.
type Kind struct {
	Code     Code
	Severity Severity
	Summary  string // a clause in lower case
	Detail   string // whole sentences, at most the 1,000 characters that GitHub takes
	Help     string // what to do, in whole sentences
	Tblgen   string // what llvm-tblgen does with the same input
}

// Kinds returns the description of every code, in the manual's order.
func Kinds() []Kind { return slices.Clone(kinds) }

// Severity returns the severity of every diagnostic with this code.
func (c Code) Severity() Severity {
	for i := range kinds {
		if kinds[i].Code == c {
			return kinds[i].Severity
		}
	}
	return Error
}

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
	Code: Target, Severity: Error,
	Summary: "a declaration of the backend is faulty",
	Detail:  "A record that describes the target, such as a register, register class, instruction or node, is missing or inconsistent.",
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
