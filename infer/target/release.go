package target

import (
	"cmp"
	"fmt"

	"github.com/tdinfer/tdinfer/infer/target/registers"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// Oldest and Newest are the first and last release whose rules are known.
const Oldest, Newest = 14, 23

// A Release is the rules of one version of llvm-tblgen.
type Release struct {
	Major int  // Oldest to Newest
	Older bool // the headers are older than Major, whose rules stand in for their own
	Newer bool // the headers are newer than Major, likewise

	DeadIsError           bool // a contradiction fails the run instead of dropping the pattern
	NumericNames          bool // digits in record names compare as numbers
	TypeFields            bool // value types state their attributes in fields
	KeepsCastPredicates   bool // removing a redundant bitconvert that has a predicate is an error
	Implicit              bool // instruction patterns may hold (implicit R)
	ChecksWideLiterals    bool // literals of 32 bits or more are checked for range
	ChecksIntrinsicNames  bool // intrinsics may not clash by name
	IntrinsicsByName      bool // target intrinsics are numbered by name, whatever their prefix
	ReadsGISelCode        bool // a fragment's GISelPredicateCode must be set
	AtomicExtensions      bool // IsNonExtLoad and IsAnyExtLoad may refine IsAtomic
	DisableEncoding       bool // instructions have that field, and it must name operands
	TypesByName           bool // a value type is identified by LLVMName, not by Value
	PointerClasses        bool // a PointerLikeRegClass has the type iPTR
	UniqueModes           bool // a HwModeSelect may list a mode only once
	ChecksClassSize       bool // a class whose first type depends on the mode must state its size
	SizelessUntyped       bool // untyped has no size for a register class to take as its own
	ShortSizeTable        bool // the sizes of token, Metadata and the overloaded types are read past the end of a table, which crashes
	SizesResultLiterals   bool // the type of a literal in a result must have a fixed size
	NeedsEveryMode        bool // asking a domain for a mode that it lacks, without a default, is a crash
	PointerMeetsAll       bool // iPTR stands for any type, not only for a scalar integer
	SignedAtomics         bool // IsSignExtLoad and IsZeroExtLoad may refine IsAtomic
	NamedParts            bool // an operand list may name the parts of an operand, as in (mem $base, $offset):$address
	IntersectsMemory      bool // properties such as IntrArgMemOnly narrow each other, instead of the last one counting
	ChecksArgumentNumbers bool // an intrinsic's property with a negative ArgNo is a crash
	VoidIsVariadic        bool // isVoid may stand only last among an intrinsic's parameters
	ChecksVarargs         bool // and so may llvm_vararg_ty
	DependentTypes        bool // an intrinsic's types refer to each other by OverloadIndex, not by Number
	NamesPlainTypes       bool // matching the name of a type that depends on the mode is a crash
	SplitsModes           bool // a pattern becomes one for each mode in which it has types, before any matcher is made
	MaxIntrinsicResults   int  // 0 if there is no limit
	PointerBits           int  // the size that a size constraint takes iPTR to have

	Registers   registers.Rules
	MachineCode MachineCodeRules
	Tables      TableRules
	GISel       GISelRules
}

// TableRules are what differs in the generators that describe instructions, registers and processors.
type TableRules struct {
	MaxFeatures        int  // of the class SubtargetFeature
	VerifiesPredicates bool // instr-info reads each AssemblerCondDag
	ChecksConditions   bool // a malformed one fails the table of features, instead of leaving broken C++ there
	FirstCostWins      bool // the search for the cost of a write or read does not go on to a second
	UniqueFeatures     bool // no two features may have one name
	UniqueResources    bool // a model may have only one WriteRes or ReadAdvance for a write or read
	ChecksValidWrites  bool // the writes that a ReadAdvance lists must be in use
	ShortensPrefix     bool // in an instregex, * or + may follow the first plain characters
	PartsByOperand     bool // a dag in a pseudo's expansion must fit the parts of its operand
	ModesInAssembler   bool // subtarget reads the AssemblerCondDag of a mode's predicates
	MisnamesModeTypes  bool // callingconv writes an unrelated type for one that depends on the mode, instead of crashing
	NeedsBank          bool // register-bank crashes where there is none
}

// MachineCodeRules are what differs in the generators that read encodings and assembly strings.
type MachineCodeRules struct {
	VariableLength    bool // Inst may be a dag, and SoftFail may be absent
	RisingSlices      bool // a slice in such a dag may give its low bit first
	DefaultEncodings  bool // an EncodingByHwMode may list DefaultMode
	NestedConditions  bool // an AssemblerCondDag may nest
	FieldsByPosition  bool // a field that names no operand takes the next one, without being asked to
	SpareFieldIsError bool // skipping past the last operand for such a field fails the run
	ChecksUnencoded   bool // a field may not name an operand of DisableEncoding
	DecodesParts      bool // an operand of several parts needs names for them, or a DecoderMethod
	AllSelectedModes  bool // a mode has a decoder table if any selection of encodings names it, used or not
	ConflictIsError   bool // a decoding conflict fails the run
	StrictDecoder     bool // Size, SoftFail and the operands must fit Inst, and all lengths of a dag share a table
	AliasPartsInDag   bool // an alias gives the parts of an operand as a dag, not in a row
	TrimsAliasNames   bool // blanks may stand anywhere around the names of a TwoOperandAliasConstraint
}

// GISelRules are what differs in the patterns that GlobalISel imports.
type GISelRules struct {
	PlacementAlone    bool // an address space or an alignment is a whole predicate
	PointerResults    bool // a generic instruction may say that a result is a pointer
	MatchedPointers   bool // an intrinsic's parameter that repeats the type of a pointer is one too
	SeveralResults    bool // a node of the source may have several results
	VoidSources       bool // a source without results may be selected to an instruction with outs
	BareNames         bool // a result may use a name without a class, and extract from a part of a ComplexPattern
	NeedsInstructions bool // reading a constant from what is no matched instruction is a crash
	AddressFirst      bool // an atomic store takes its address before its value
	TypedDefaults     bool // the defaults of an operand are read as typed trees
	SpareResults      bool // a nested instruction may have several results
	FrameIndices      bool // a result may hold a tframeindex
	TypeOperands      bool // a source may have a type as an operand, as sext_inreg does
	UniformResults    bool // the root, nested instructions and defaults follow one set of rules, in which a name decides first
	SkipsBFloat       bool // no source with bf16 is imported
	ChecksIndices     bool // another record in the place of a SubRegIndex skips the pattern, instead of failing the run
	StoreSizes        bool // MemoryVT alone may test a store at the root
}

// From LLVM 17 to 21, llvm-tblgen looks for the size of iPTR past the end of a table. The builds
// that docs/conformance.md lists find either 0 there or more than any type has.
const garbageBits = 1 << 30

// rulesOf is the one table of what differs between releases.
func rulesOf(major int) Release {
	return Release{
		Major:                 major,
		DeadIsError:           major >= 17,
		NumericNames:          major >= 17,
		TypeFields:            major >= 17,
		KeepsCastPredicates:   major >= 19,
		Implicit:              major < 20,
		ChecksWideLiterals:    major >= 20,
		ChecksIntrinsicNames:  major >= 20,
		IntrinsicsByName:      major >= 20,
		ReadsGISelCode:        major >= 21,
		AtomicExtensions:      major >= 21,
		DisableEncoding:       major < 22,
		TypesByName:           major >= 22,
		PointerClasses:        major < 22,
		UniqueModes:           major >= 22,
		ChecksClassSize:       major >= 22,
		SizelessUntyped:       major < 17,
		ShortSizeTable:        major == 18 || major == 20 || major == 21,
		SizesResultLiterals:   major == 20 || major == 21,
		NeedsEveryMode:        major < 17,
		PointerMeetsAll:       major < 15,
		SignedAtomics:         major >= 15,
		NamedParts:            major >= 16,
		IntersectsMemory:      major >= 16,
		ChecksArgumentNumbers: major >= 16,
		VoidIsVariadic:        major < 17,
		ChecksVarargs:         major >= 23,
		DependentTypes:        major >= 23,
		NamesPlainTypes:       major >= 22,
		SplitsModes:           major < 23,
		MaxIntrinsicResults:   map[int]int{20: 9, 21: 9, 22: 257, 23: 257}[major],
		PointerBits:           map[int]int{14: types.NoSize, 15: types.NoSize, 16: types.NoSize, 18: garbageBits, 19: garbageBits, 21: garbageBits}[major],

		Tables: TableRules{
			MaxFeatures:        cmp.Or(map[int]int{14: 255, 15: 255, 16: 255, 17: 255, 18: 319, 19: 319, 20: 319}[major], 383),
			VerifiesPredicates: major >= 15,
			ChecksConditions:   major < 15 || major >= 22,
			FirstCostWins:      major >= 19,
			UniqueFeatures:     major >= 19,
			UniqueResources:    major >= 20,
			ChecksValidWrites:  major >= 19,
			ShortensPrefix:     major >= 18,
			PartsByOperand:     major >= 21,
			ModesInAssembler:   major >= 22,
			MisnamesModeTypes:  major >= 17 && major < 22,
			NeedsBank:          major >= 20,
		},
		MachineCode: MachineCodeRules{
			VariableLength:    major >= 15,
			RisingSlices:      major >= 21,
			DefaultEncodings:  major >= 19,
			NestedConditions:  major >= 15,
			FieldsByPosition:  major < 16,
			SpareFieldIsError: major >= 15,
			ChecksUnencoded:   major >= 16,
			DecodesParts:      major >= 16,
			AllSelectedModes:  major >= 19,
			ConflictIsError:   major >= 21,
			StrictDecoder:     major >= 22,
			AliasPartsInDag:   major >= 22,
			TrimsAliasNames:   major >= 22,
		},
		GISel: GISelRules{
			PlacementAlone:    major >= 15,
			PointerResults:    major >= 16,
			MatchedPointers:   major < 17,
			SeveralResults:    major >= 17,
			VoidSources:       major >= 17,
			BareNames:         major >= 17,
			NeedsInstructions: major >= 17,
			AddressFirst:      major < 18,
			TypedDefaults:     major >= 18,
			SpareResults:      major >= 19,
			FrameIndices:      major >= 19,
			TypeOperands:      major >= 20,
			UniformResults:    major >= 20,
			SkipsBFloat:       major >= 20,
			ChecksIndices:     major >= 21,
			StoreSizes:        major >= 21,
		},
		Registers: registers.Rules{
			ByteCopyCost:     major >= 22,
			UniqueTuples:     major >= 19,
			WholeCovers:      major >= 20,
			AliasesShare:     major < 21,
			WeighsArtificial: major < 23,
			MaxPriority:      cmp.Or(map[int]int{14: 63, 15: 63}[major], 31),
		},
	}
}

// ReleaseOf tells the release from what its headers define, since no record gives a version.
// A field of one of LLVM's classes is the best sign, because a backend cannot add one.
func ReleaseOf(set *records.Set) Release {
	hasField := func(class, field string) bool {
		c := set.Class(class)
		return c != nil && c.HasField(field)
	}
	switch {
	case hasField("LLVMDependentType", "OverloadIndex"):
		release := rulesOf(23)
		// Up to 23, AArch64 defines this class for itself.
		alias, processor := set.Class("ProcessorAlias"), set.Class("Processor")
		release.Newer = alias != nil && processor != nil && alias.Span().File == processor.Span().File
		return release
	case !hasField("ValueType", "Value"):
		return rulesOf(22)
	case hasField("PatLeaf", "GISelLeafPredicateCode"):
		return rulesOf(21)
	case set.Def("pAny") != nil:
		return rulesOf(20)
	case hasField("Pattern", "GISelShouldIgnore"):
		return rulesOf(19)
	case set.Def("JUMP_TABLE_DEBUG_INFO") != nil:
		return rulesOf(18)
	case hasField("ValueType", "nElem"):
		return rulesOf(17)
	case hasField("RegisterClass", "GlobalPriority"):
		return rulesOf(16)
	case hasField("Instruction", "isMeta"):
		return rulesOf(15)
	}
	release := rulesOf(14)
	release.Older = !hasField("RegisterClass", "TSFlags")
	return release
}

// String names the release for people.
func (r Release) String() string {
	switch {
	case r.Older:
		return fmt.Sprintf("LLVM before %d", r.Major)
	case r.Newer:
		return fmt.Sprintf("LLVM after %d", r.Major)
	}
	return fmt.Sprintf("LLVM %d", r.Major)
}

// CompareNames orders records by name as this release does.
func (r Release) CompareNames(a, b *records.Record) int {
	if r.NumericNames {
		return records.CompareNames(a, b)
	}
	return records.CompareNamesBytewise(a, b)
}
