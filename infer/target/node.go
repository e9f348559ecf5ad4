package target

import (
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// Properties is the set of those node properties that affect a verdict.
type Properties uint8

// The properties.
const (
	MayLoad Properties = 1 << iota
	MayStore
	SideEffects
	Commutative
	Associative

	// Effects are the properties that instruction flags must agree with.
	Effects = MayLoad | MayStore | SideEffects
)

// A Profile is the SDTypeProfile of a node.
type Profile struct {
	Record      *records.Record
	Operands    int // negative if any number will do
	Constraints []Constraint
}

// A Rule is the way in which a constraint narrows.
type Rule uint8

// The rules.
const (
	HasType      Rule = iota // A is narrowed by Domain: SDTCisVT, SDTCisPtrTy
	InClass                  // A is restricted to Class: SDTCisInt, SDTCisFP, SDTCisVec
	SameAs                   // A and B narrow each other
	Related                  // Relation holds between A and B
	HasElement               // the elements of A have the type Domain: SDTCVecEltisVT
	NamesSmaller             // A is a ValueType leaf that names a type smaller than B's
)

// A Constraint is one SDTypeConstraint. A and B number the node's results, then its operands.
type Constraint struct {
	Record   *records.Record
	A, B     int
	Domain   types.Domain
	Rule     Rule
	Class    types.Class
	Relation types.Relation
}

// MaxResults is the number of results that a node may have.
const MaxResults = 4096

func (t *Target) readNode(s *Symbol, found *faults.List) {
	r := s.Record
	found.Require(r, "Opcode", "SDClass", "IsStrictFP")
	if flags := r.Get("TSFlags"); flags != nil {
		if _, known := records.AsInt(flags); !known {
			found.InField(r, "TSFlags", "every bit of TSFlags must have a value")
		}
	}
	s.Opcode, s.Properties = r.Text("Opcode"), t.readProperties(r, found)
	profile := r.Def("TypeProfile")
	if profile == nil {
		found.InField(r, "TypeProfile", "%s has no type profile", r.Name())
		return
	}
	found.Require(profile, "NumResults", "NumOperands")
	results, _ := profile.Int("NumResults")
	operands, _ := profile.Int("NumOperands")
	if results < 0 || results > MaxResults {
		found.Add(profile, profile.Head(), "a node must have from 0 to %d results, not %d", MaxResults, results)
		return
	}
	s.Results = int(results)
	s.Profile = &Profile{Record: profile, Operands: int(operands)}
	for _, c := range found.Defs(profile, "Constraints") {
		s.Profile.Constraints = append(s.Profile.Constraints, t.readConstraint(c, found))
	}
}

var nodeProperties = map[string]Properties{
	"SDNPMayLoad": MayLoad, "SDNPMayStore": MayStore, "SDNPSideEffect": SideEffects, "SDNPCommutative": Commutative, "SDNPAssociative": Associative,
}

func (t *Target) readProperties(r *records.Record, found *faults.List) Properties {
	var all Properties
	complexPattern := t.Traits(r).Any(IsComplex)
	for _, property := range found.Defs(r, "Properties") {
		allowed := false
		switch property.Name() {
		case "SDNPMayLoad", "SDNPMayStore", "SDNPSideEffect", "SDNPHasChain", "SDNPOptInGlue", "SDNPMemOperand", "SDNPVariadic":
			allowed = true
		case "SDNPCommutative", "SDNPAssociative", "SDNPInGlue", "SDNPOutGlue":
			allowed = !complexPattern
		case "SDNPWantRoot", "SDNPWantParent":
			allowed = complexPattern && r.Get("WantsRoot") == nil
		}
		all |= nodeProperties[property.Name()]
		if !allowed {
			found.Add(r, r.Head(), "%s cannot have the property %s", r.Name(), property.Name())
		}
	}
	return all
}

// constraintForms holds the rule of each class of constraint, and the field with its second operand.
var constraintForms = map[string]struct {
	Constraint
	second string
}{
	"SDTCisVT":              {Constraint{Rule: HasType}, ""},
	"SDTCisPtrTy":           {Constraint{Rule: HasType}, ""},
	"SDTCisInt":             {Constraint{Rule: InClass, Class: types.Integers}, ""},
	"SDTCisFP":              {Constraint{Rule: InClass, Class: types.Floats}, ""},
	"SDTCisVec":             {Constraint{Rule: InClass, Class: types.Vectors}, ""},
	"SDTCisSameAs":          {Constraint{Rule: SameAs}, "OtherOperandNum"},
	"SDTCisVTSmallerThanOp": {Constraint{Rule: NamesSmaller, Relation: types.SmallerThan}, "OtherOperandNum"},
	"SDTCisOpSmallerThanOp": {Constraint{Rule: Related, Relation: types.SmallerThan}, "BigOperandNum"},
	"SDTCisEltOfVec":        {Constraint{Rule: Related, Relation: types.ElementOf}, "OtherOpNum"},
	"SDTCisSubVecOfVec":     {Constraint{Rule: Related, Relation: types.SubvectorOf}, "OtherOpNum"},
	"SDTCVecEltisVT":        {Constraint{Rule: HasElement, Relation: types.ElementOf}, ""},
	"SDTCisSameNumEltsAs":   {Constraint{Rule: Related, Relation: types.SameCount}, "OtherOperandNum"},
	"SDTCisSameSizeAs":      {Constraint{Rule: Related, Relation: types.SameSize}, "OtherOperandNum"},
}

func (t *Target) readConstraint(r *records.Record, found *faults.List) Constraint {
	for _, class := range r.Classes() {
		form, ok := constraintForms[class.Name()]
		if !ok {
			continue
		}
		c := form.Constraint
		found.Require(r, "OperandNum", form.second)
		a, _ := r.Int("OperandNum")
		c.Record, c.A, c.B = r, int(a), int(a)
		if b, ok := r.Int(form.second); ok {
			c.B = int(b)
		}
		if class.Name() == "SDTCisPtrTy" {
			c.Domain = t.Pointer
		} else if c.Rule == HasType || c.Rule == HasElement {
			c.Domain = t.typeField(r, "VT", found)
			t.checkConstraintType(c, found)
		}
		return c
	}
	found.Add(r, r.Head(), "%s derives from no SDTypeConstraint that llvm-tblgen knows", r.Name())
	return Constraint{}
}

func (t *Target) checkConstraintType(c Constraint, found *faults.List) {
	vt := t.valueTypes[c.Record.Def("VT")]
	if vt == nil {
		return
	}
	for member := range vt.entries.Union().All() {
		switch info := t.Types.Info(member); {
		case c.Rule == HasType && info.Name == "isVoid":
			found.Add(c.Record, c.Record.Head(), "SDTCisVT cannot demand isVoid")
		case c.Rule == HasElement && (info.Vector || !info.Integer && !info.Float):
			found.Add(c.Record, c.Record.Head(), "SDTCVecEltisVT needs a scalar integer or floating-point type, not %s", info.Name)
		}
	}
}
