package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Signature is the types of an intrinsic. A match type stands for the overload class of the type
// that it refers to, and adds no equality.
type Signature struct {
	Results, Parameters []Parameter
	// Node is the SDNode that carries the intrinsic: intrinsic_void, _w_chain or _wo_chain.
	Node *records.Record
}

// A Parameter is one result or operand of an intrinsic.
type Parameter struct {
	Record *records.Record // the LLVMType as declared
	Domain types.Domain
}

func (t *Target) readIntrinsic(s *Symbol, found *faults.List) {
	r := s.Record
	declared, resolved, results := t.intrinsicTypes(r, found)
	all := make([]Parameter, len(declared))
	for i, ty := range resolved {
		all[i] = Parameter{declared[i], t.typeField(ty, "VT", found)}
		if vt := ty.Def("VT"); t.Traits(vt).Any(IsModeSelect) {
			all[i].Domain = t.Types.Plain(types.Set{})
			if t.Release.DeadIsError {
				found.Add(r, r.Head(), "no pattern can use %s, because its type %s depends on the mode", r.Name(), vt.Name())
			}
		}
	}
	access, _ := t.readAccess(r)
	s.Results = results
	s.Properties = t.intrinsicNodeProperties(r, found) | access.properties()
	carrier := "intrinsic_wo_chain"
	if results == 0 {
		carrier = "intrinsic_void"
	} else if access.reads|access.writes != 0 || access.sideEffects || access.chained {
		carrier = "intrinsic_w_chain"
	}
	s.Signature = &Signature{Results: all[:results], Parameters: all[results:], Node: t.Records.Def(carrier)}
	if s.Signature.Node == nil {
		found.Add(r, r.Head(), "%s needs the SDNode %s, which is not defined", r.Name(), carrier)
	}
}

// intrinsicNodeProperties reads Properties, which held the memory properties before IntrProperties did.
func (t *Target) intrinsicNodeProperties(r *records.Record, found *faults.List) Properties {
	if len(r.List("Properties")) == 0 || r.Get("IntrProperties") == nil {
		return 0
	}
	return t.readProperties(r, found) & Effects
}

// intrinsicTypes returns the types of the results and then the parameters, both as declared and with
// each dependent type replaced by the overloaded one that it refers to.
func (t *Target) intrinsicTypes(r *records.Record, found *faults.List) (declared, resolved []*records.Record, results int) {
	declared = found.Defs(r, "RetTypes")
	results = len(declared)
	declared = append(declared, found.Defs(r, "ParamTypes")...)
	resolved = slices.Clone(declared)
	overloads := lists.Filter(declared, t.isOverload)
	for i, ty := range declared {
		if (i < results || i < len(declared)-1) && t.endsParameters(ty) {
			found.Add(r, r.Head(), "%s can only be the last parameter type of %s", ty.Name(), r.Name())
		}
		// Without any overload LLVM 23 does not look at dependent types, and they stay OtherVT.
		if !t.Traits(ty).Any(isDependentType) || t.Release.DependentTypes && len(overloads) == 0 {
			continue
		}
		switch n := overloadIndex(ty); {
		case n < 0 || n >= len(overloads):
			found.Add(r, r.Head(), "%s matches overloaded type %d, but has only %d", r.Name(), n, len(overloads))
		case t.Traits(overloads[n]).Any(isDependentType):
			found.Add(r, r.Head(), "%s matches overloaded type %d, which itself depends on another", r.Name(), n)
		default:
			resolved[i] = overloads[n]
		}
	}
	return declared, resolved, results
}

// overloadIndex returns the number of the overloaded type that an LLVMType depends on, or -1.
func overloadIndex(llvmType *records.Record) int {
	for _, field := range []string{"OverloadIndex", "Number"} {
		if n, ok := llvmType.Int(field); ok {
			return int(n)
		}
	}
	return -1
}

// isOverload reports whether a type takes a number by which dependent types can refer to it.
func (t *Target) isOverload(llvmType *records.Record) bool {
	if t.Release.DependentTypes {
		return t.Traits(llvmType).Any(isOverloadType)
	}
	vt := llvmType.Def("VT")
	return vt != nil && !t.Traits(llvmType).Any(isDependentType) &&
		slices.Contains([]string{"iAny", "fAny", "vAny", "pAny", "iPTRAny", "Any"}, vt.Name())
}

// endsParameters reports whether a type may stand only at the end of a parameter list.
func (t *Target) endsParameters(llvmType *records.Record) bool {
	if t.Release.VoidIsVariadic {
		vt := llvmType.Def("VT")
		return vt != nil && vt.Name() == "isVoid"
	}
	return t.Release.ChecksVarargs && llvmType.Name() == "llvm_vararg_ty"
}

// IntrinsicName returns the name of an intrinsic in LLVM IR, without an overload suffix.
func IntrinsicName(r *records.Record) string {
	if name := r.Text("LLVMName"); name != "" {
		return name
	}
	return "llvm." + strings.ReplaceAll(strings.TrimPrefix(r.Name(), "int_"), "_", ".")
}

// IntrinsicID returns the number that stands for an intrinsic in a source tree.
// The first call sorts all intrinsics, which a verdict never needs.
func (t *Target) IntrinsicID(r *records.Record) int { return t.intrinsicIDs()[r] }

type namedIntrinsic struct {
	record       *records.Record
	prefix, name string
}

func (t *Target) sortIntrinsics(all []*records.Record) []namedIntrinsic {
	sorted := lists.Map(all, func(r *records.Record) namedIntrinsic {
		return namedIntrinsic{r, r.Text("TargetPrefix"), IntrinsicName(r)}
	})
	slices.SortFunc(sorted, func(a, b namedIntrinsic) int {
		if a.prefix != b.prefix && (!t.Release.IntrinsicsByName || a.prefix == "" || b.prefix == "") {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return cmp.Or(strings.Compare(a.name, b.name), a.record.ID()-b.record.ID())
	})
	return sorted
}

func (t *Target) numberIntrinsics() map[*records.Record]int {
	sorted := t.sortIntrinsics(t.Instances("Intrinsic"))
	ids := make(map[*records.Record]int, len(sorted))
	for i, each := range sorted {
		ids[each.record] = i + 1
	}
	return ids
}
