package gisel

import (
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A Cause is one reason to skip patterns, or to fail. Causes compare with ==.
type Cause struct {
	Kind    Kind
	Subject *records.Record // what it is about, if that is a record
	Detail  string          // a type, a name or a class
}

// A Kind is a kind of cause.
type Kind uint8

// The kinds. The first five lack only a definition about their subject, and the last seven only fail the run.
const (
	NoInstruction Kind = iota
	NoMatcher
	NoRenderer
	NoPredicate
	NoLeafPredicate
	TestedLeaf
	Ignored
	BFloat
	NoType
	LeafSource
	SourceLeaf
	SeveralResults
	NestedResults
	OpenCondition
	NoCondition
	SharedPart
	BareResult
	FewResults
	ClasslessOut
	OptionalOut
	SetsRegister
	OperandCount
	SplitOperand
	BadDefault
	ResultOperand
	BareName
	NoOut
	ComputedIndex
	NoClass
	NoPart
	PartialClass
	NoWhole
	NoOperand
	NotMatched
	NoFunction
	ScalableAccess
	NoIndex
	NoResult
	UnsetField
)

const inCXX = "select these in C++, or write other patterns for GlobalISel"

// wording gives each kind's problem and remedy, in which {s} is the subject and {d} the detail.
var wording = [...]struct{ problem, remedy string }{
	NoInstruction:   {"{s} has no generic instruction", "declare a GenericInstruction with its operands (ptype0 for a pointer), build that in place of the node, and add `def : GINodeEquiv<G_NAME, {s}>;`"},
	NoMatcher:       {"the ComplexPattern {s} has no matcher for GlobalISel", "add `def gi_{s} : GIComplexOperandMatcher<s{bits}, \"select_{s}\">, GIComplexPatternEquiv<{s}>;`, and that function to the instruction selector"},
	NoRenderer:      {"the transform {s} has no renderer", "add `def gi_{s} : GICustomOperandRenderer<\"render_{s}\">, GISDNodeXFormEquiv<{s}>;`, and that function to the instruction selector"},
	NoPredicate:     {"the predicate of {s} has no code for GlobalISel", "give {s} `let GISelPredicateCode = [{ ... }];`, with the same test of the instruction MI"},
	NoLeafPredicate: {"the predicate of {s} has no code for GlobalISel", "give {s} `let GISelLeafPredicateCode = [{ ... }];`, with the same test of the register Reg"},
	TestedLeaf:      {"{s} tests a leaf, which only a PatLeaf of LLVM 21 or later can do for GlobalISel", "move the test to a PatFrag of the operation that uses the leaf, and give that GISelPredicateCode"},
	Ignored:         {"GISelShouldIgnore is set", "remove that field"},
	BFloat:          {"GlobalISel cannot tell bf16 from f16", "select these in C++"},
	NoType:          {"{d} is no type that a virtual register can have", inCXX},
	LeafSource:      {"the root of the source, {s}, is no operation", inCXX},
	SourceLeaf:      {"{s} cannot be matched as an operand", "write a register class or a type in its place"},
	SeveralResults:  {"{s} has several results, which needs LLVM 17 or later", "select these in C++"},
	NestedResults:   {"{s} is an operand, but does not have exactly one result", inCXX},
	OpenCondition:   {"the condition of a comparison is no CondCode", "write a pattern for each condition"},
	NoCondition:     {"{d} has no predicate like {s}", "write the pattern with a condition that IR has, such as SETOLT or SETULT"},
	SharedPart:      {"a part of {s} has the name of a part of another ComplexPattern", "give the parts different names"},
	BareResult:      {"the result is neither an instruction nor a register of a named class", "write the operand with its class, as in GPR:$a"},
	FewResults:      {"the instruction has fewer outs than {s} has results", "give the instruction an out for each, or match a fragment with HasNoUse if it has none"},
	ClasslessOut:    {"an out of the instruction is {s}, which is no register class", "wrap the result in COPY_TO_REGCLASS, or give the out a class"},
	OptionalOut:     {"the out {s} has a default, which needs LLVM 20 or later", "select these in C++"},
	SetsRegister:    {"the pattern sets the physical register {s}", "write a Pat without that register, and keep it in the instruction's Defs"},
	OperandCount:    {"the result does not give its instruction one operand for each of its ins", inCXX},
	SplitOperand:    {"the result gives the parts of {s} one by one", "match the operand with a ComplexPattern, and pass it on under one name"},
	BadDefault:      {"a default value of {s} cannot be built", "make it a register or, for an in, an integer"},
	ResultOperand:   {"{s} cannot be an operand of a result", "write the operand as the source does, if that is a register class, imm, timm or bb; otherwise select these in C++"},
	BareName:        {"the result has a name without a class or a type", "write the operand as the source does, as in GPR:$a"},
	NoOut:           {"{s} is an operand, but has no out", inCXX},
	ComputedIndex:   {"the index of {s} is no SubRegIndex", "write a pattern for each index"},
	NoClass:         {"an operand of {s} has no known register class", "write the operand with its class, or wrap it in COPY_TO_REGCLASS"},
	NoPart:          {"no register of {d} has a sub-register {s} that is in a class", "use an index that those registers have, or another class"},
	PartialClass:    {"not all registers of {d} have a sub-register {s} in one class", "wrap the operand in COPY_TO_REGCLASS, to a class whose registers do"},
	NoWhole:         {"no allocatable class of the type {d} has the sub-register {s}", "use INSERT_SUBREG, and name the class of its first operand with COPY_TO_REGCLASS"},
	NoOperand:       {"${d} is no operand of an instruction that GlobalISel matches", "use a name that the source gives to an operand, not to its root or to a ComplexPattern with operands"},
	NotMatched:      {"{s} reads ${d} from an instruction, but the source does not match one under that name", "match ${d} as imm; or, if it is a timm, use timm here and as the node of its SDNodeXForm"},
	NoFunction:      {"the equivalent of {d} names no function to render it", "derive it from `GICustomOperandRenderer<\"render_{d}\">` too"},
	ScalableAccess:  {"the MemoryVT of {s} is {d}, but GlobalISel can test only a fixed size", "test the type in the C++ code of {s}, and leave MemoryVT unset"},
	NoIndex:         {"the last operand of {d} must be a SubRegIndex, but is {s}", "write the index last, after the values"},
	NoResult:        {"the source has no result for the first out of {s}, which GlobalISel needs before LLVM 17", "select an instruction without outs, or select this node in C++"},
	UnsetField:      {"{d} of {s} must have a value", ""},
}

// Definable reports whether a definition about the subject removes the cause, with no change to a pattern.
func (c Cause) Definable() bool { return c.Kind <= NoLeafPredicate }

func (c Cause) expand(text string) string {
	subject := "a value without a record"
	if c.Subject != nil {
		subject = c.Subject.Name()
	}
	return strings.NewReplacer("{s}", subject, "{d}", c.Detail).Replace(text)
}

// String says what is wrong.
func (c Cause) String() string { return c.expand(wording[c.Kind].problem) }

// Remedy says how to remove an obstacle.
func (im *Importer) Remedy(o Obstacle) string {
	remedy := wording[o.Kind].remedy
	switch {
	case o.Kind == NoMatcher:
		size := "32"
		if len(o.Node.Domains) > 0 && im.typeOf(o.Node, 0).Bits == 64 {
			size = "64"
		}
		remedy = strings.Replace(remedy, "{bits}", size, 1)
	case o.Kind == NoPredicate && o.Subject.Span().File == im.t.FragmentHeader:
		remedy = "{s} is LLVM's own, so match a fragment like it that has GISelPredicateCode"
	case o.Kind == NoInstruction && im.t.Symbol(o.Subject).Role == target.ResultNode:
		remedy = "GlobalISel builds nothing like it, so select these in C++"
	case o.Kind == NoInstruction && im.namesake(o.Subject) != nil:
		remedy = "add `def : GINodeEquiv<" + im.namesake(o.Subject).Name() + ", {s}>;`, if the two have the same operands and meaning"
	}
	return o.expand(remedy)
}

// namesake returns the generic instruction that is named like the opcode of one of LLVM's nodes, or nil.
func (im *Importer) namesake(node *records.Record) *records.Record {
	name, own := strings.CutPrefix(node.Text("Opcode"), "ISD::")
	if r := im.t.Records.Def("G_" + name); own && derives(r, "GenericInstruction") {
		return r
	}
	return nil
}
