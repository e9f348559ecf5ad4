package target

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Predicate is all that one fragment tests of its root node, beyond the shape. The fragments
// that it is built from have their own.
type Predicate struct {
	// Code is C++ that tests the node, and ImmediateCode C++ that tests its value, Imm.
	Code, ImmediateCode string
	// ImmediateType is that of Imm: int64_t, APInt or APFloat. It is empty without ImmediateCode.
	ImmediateType string
	// UsesOperands says that the code reads the fragment's operands too.
	UsesOperands bool
	// GISelCode and GISelLeafCode are what GlobalISel runs in place of Code.
	GISelCode, GISelLeafCode string
	// NoUse and OneUse test how many nodes use the result.
	NoUse, OneUse bool
	Memory        MemoryTest

	// Problem says why llvm-tblgen can write no code for the predicate, or is empty.
	Problem string
	// TwoGISelCodes says that both are set, which fails every use of the fragment.
	TwoGISelCodes bool
}

// Tests reports whether the selector calls the predicate at all. Code for GlobalISel alone does not make it.
func (p *Predicate) Tests() bool { return p.HasCode() || p.Memory.Kinds != 0 || p.NoUse || p.OneUse }

// HasCode reports whether C++ takes part in the test, so that the fields do not tell its outcome.
func (p *Predicate) HasCode() bool { return p.Code != "" || p.ImmediateCode != "" }

// A MemoryTest is what a predicate requires of a node's memory access. The zero value requires nothing.
type MemoryTest struct {
	Kinds      AccessKinds
	Conversion Conversion
	// Type is the type in memory or, with PerElement, that of its elements.
	Type       irtype.Type
	PerElement bool
	Unindexed  bool
	// Refused holds the atomic orderings that do not pass, as IR spells them.
	Refused []string
	// AddressSpaces holds those that pass, or is empty if all do.
	AddressSpaces []int64
	MinAlignment  int64 // in bytes
}

// AccessKinds is a set of kinds of memory access. A sound predicate has at most one.
type AccessKinds uint8

// The kinds of access.
const (
	Load AccessKinds = 1 << iota
	Store
	Atomic
	anyAccess = Load | Store | Atomic
)

var accessFields = [...]string{"IsLoad", "IsStore", "IsAtomic"}

// A Conversion says how a value in a register differs from that in memory, in the words of LLVM's log.
type Conversion string

// The conversions. The zero value is an unknown one.
const (
	Unchanged  Conversion = "unchanged"
	AnyExtend  Conversion = "anyext from"
	SignExtend Conversion = "sext from"
	ZeroExtend Conversion = "zext from"
	Truncate   Conversion = "trunc to"
)

// Changes reports whether the value is known to be extended or truncated.
func (c Conversion) Changes() bool { return c != "" && c != Unchanged }

var allOrderings = []string{"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

// A memoryField is a field of a fragment that refines IsLoad, IsStore or IsAtomic.
type memoryField struct {
	name  string
	kinds AccessKinds // that it can refine
	// twoWay says that 0 asks for the opposite instead of for nothing.
	twoWay     bool
	conversion Conversion
	orderings  []string
}

func memoryFields(release Release) []memoryField {
	plain, signed := Load, Load
	if release.SignedAtomics {
		signed |= Atomic
	}
	if release.AtomicExtensions {
		plain |= Atomic
	}
	return []memoryField{
		{name: "MemoryVT", kinds: anyAccess},
		{name: "ScalarMemoryVT", kinds: Load | Store},
		{name: "IsUnindexed", kinds: Load | Store},
		{name: "IsNonExtLoad", kinds: plain, conversion: Unchanged},
		{name: "IsAnyExtLoad", kinds: plain, conversion: AnyExtend},
		{name: "IsSignExtLoad", kinds: signed, conversion: SignExtend},
		{name: "IsZeroExtLoad", kinds: signed, conversion: ZeroExtend},
		{name: "IsTruncStore", kinds: Store, twoWay: true, conversion: Truncate},
		{name: "IsAtomicOrderingMonotonic", kinds: Atomic, orderings: []string{"monotonic"}},
		{name: "IsAtomicOrderingAcquire", kinds: Atomic, orderings: []string{"acquire"}},
		{name: "IsAtomicOrderingRelease", kinds: Atomic, orderings: []string{"release"}},
		{name: "IsAtomicOrderingAcquireRelease", kinds: Atomic, orderings: []string{"acq_rel"}},
		{name: "IsAtomicOrderingSequentiallyConsistent", kinds: Atomic, orderings: []string{"seq_cst"}},
		{name: "IsAtomicOrderingAcquireOrStronger", kinds: Atomic, twoWay: true, orderings: []string{"acquire", "acq_rel", "seq_cst"}},
		{name: "IsAtomicOrderingReleaseOrStronger", kinds: Atomic, twoWay: true, orderings: []string{"release", "acq_rel", "seq_cst"}},
	}
}

func (t *Target) readPredicate(r *records.Record) *Predicate {
	p := &Predicate{
		Code: r.Text("PredicateCode"), ImmediateCode: r.Text("ImmediateCode"), UsesOperands: r.Bool("PredicateCodeUsesOperands"),
		GISelCode: r.Text("GISelPredicateCode"), GISelLeafCode: r.Text("GISelLeafPredicateCode"),
		NoUse: r.Bool("HasNoUse"), OneUse: r.Bool("HasOneUse"),
	}
	p.TwoGISelCodes = isSet(r, "GISelLeafPredicateCode") && p.GISelCode != ""
	for i, field := range accessFields {
		if r.Bool(field) {
			p.Memory.Kinds |= 1 << i
		}
	}
	switch {
	case !p.Tests():
		return p
	case p.ImmediateCode == "":
	case r.Bool("IsAPInt"):
		p.ImmediateType = "APInt"
	case r.Bool("IsAPFloat"):
		p.ImmediateType = "APFloat"
	default:
		p.ImmediateType = "int64_t"
	}
	var stated []memoryField
	for _, field := range t.memoryFields {
		if bit, isBit := r.Get(field.name).(records.Bit); isSet(r, field.name) && (!isBit || bool(bit) || field.twoWay) {
			stated = append(stated, field)
		}
	}
	p.Memory.read(r, stated)
	p.Problem = t.predicateProblem(r, p, stated)
	return p
}

func isSet(r *records.Record, field string) bool {
	value := r.Get(field)
	return value != nil && value != records.Unset{}
}

func (m *MemoryTest) read(r *records.Record, stated []memoryField) {
	for _, field := range stated {
		switch wanted := r.Bool(field.name); {
		case field.conversion != "" && wanted:
			m.Conversion = field.conversion
		case field.conversion != "":
			m.Conversion = Unchanged
		case field.orderings != nil:
			m.Refused = append(m.Refused, lists.Filter(allOrderings, func(o string) bool { return slices.Contains(field.orderings, o) != wanted })...)
		}
	}
	if vt := cmp.Or(r.Def("MemoryVT"), r.Def("ScalarMemoryVT")); vt != nil {
		m.Type, m.PerElement = irtype.Type(vt.Name()), r.Def("MemoryVT") == nil
	}
	m.Unindexed = r.Bool("IsUnindexed")
	if m.Kinds == 0 {
		return // llvm-tblgen then ignores the other fields
	}
	for _, value := range r.List("AddressSpaces") {
		if space, ok := value.(records.Int); ok {
			m.AddressSpaces = append(m.AddressSpaces, int64(space))
		}
	}
	m.MinAlignment, _ = r.Int("MinAlignment")
}

func (k AccessKinds) fields() []string {
	var names []string
	for i, name := range accessFields {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (t *Target) predicateProblem(r *records.Record, p *Predicate, stated []memoryField) string {
	kinds, immediate := p.Memory.Kinds, p.ImmediateCode != ""
	refined, extensions := isSet(r, "AddressSpaces") || p.Memory.MinAlignment > 0 && kinds != Atomic, 0
	for _, field := range stated {
		if kinds&field.kinds == 0 && (!immediate || field.kinds != Atomic) {
			return field.name + " needs " + strings.Join(field.kinds.fields(), " or ")
		}
		refined = true
		if field.conversion != "" && field.conversion != Truncate {
			extensions++
		}
	}
	switch {
	case immediate && kinds&(Load|Store) != 0:
		return kinds.fields()[0] + " cannot go with ImmediateCode"
	case immediate && !t.Release.Older && (r.Get("IsAPInt") == nil || r.Get("IsAPFloat") == nil):
		return "ImmediateCode needs a fragment that derives from ImmLeaf"
	case immediate || kinds == 0:
	case len(kinds.fields()) > 1:
		return strings.Join(kinds.fields(), " and ") + " exclude each other"
	case !refined:
		return kinds.fields()[0] + " needs a field that refines it, such as MemoryVT"
	case extensions > 1:
		return "only one of IsNonExtLoad, IsAnyExtLoad, IsSignExtLoad and IsZeroExtLoad may be set"
	case len(p.Memory.AddressSpaces) < len(r.List("AddressSpaces")):
		return "AddressSpaces must hold integers"
	}
	return ""
}

var (
	branchingCode  = regexp.MustCompile(`\|\||\?|\bif\b`)
	truncatingCode = regexp.MustCompile(`(!?)[\w<>()-]*isTruncatingStore\(\)`)
	extendingCode  = regexp.MustCompile(`getExtensionType\(\)\s*==\s*ISD::(\w+)`)
	memoryCode     = regexp.MustCompile(`getMemoryVT\(\)(\.getScalarType\(\))?\s*==\s*MVT::(\w+)`)
)

// LoadKinds gives the conversion of each of LLVM's ISD::LoadExtType.
var LoadKinds = map[string]Conversion{"NON_EXTLOAD": Unchanged, "EXTLOAD": AnyExtend, "SEXTLOAD": SignExtend, "ZEXTLOAD": ZeroExtend}

// ApparentMemory returns Memory, with the conversion and type that Code appears to require where the
// fields name none. Masked accesses, and all accesses in old releases, state those in a line of C++.
func (p *Predicate) ApparentMemory() MemoryTest {
	test, code := p.Memory, p.Code
	if !strings.Contains(code, "Load") && !strings.Contains(code, "Store") && !strings.Contains(code, "Mem") || branchingCode.MatchString(code) {
		return test
	}
	if m := extendingCode.FindStringSubmatch(code); m != nil {
		test.Conversion = cmp.Or(test.Conversion, LoadKinds[m[1]])
	}
	if m := truncatingCode.FindStringSubmatch(code); m != nil && test.Conversion == "" {
		test.Conversion = Truncate
		if m[1] == "!" {
			test.Conversion = Unchanged
		}
	}
	if m := memoryCode.FindStringSubmatch(code); m != nil && test.Type == irtype.Unknown {
		test.Type, test.PerElement = irtype.Type(m[2]), m[1] != ""
	}
	return test
}
