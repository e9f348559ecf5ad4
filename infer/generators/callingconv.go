package generators

import (
	"github.com/tdinfer/tdinfer/infer/types"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// actionClasses are the classes of which an action must have one, with the fields that each reads.
var actionClasses = []struct {
	name   string
	fields []string
}{
	{"CCIfType", []string{"VTs", "SubAction"}},
	{"CCIf", []string{"Predicate", "SubAction"}},
	{"CCDelegateTo", []string{"CC"}},
	{"CCAssignToRegAndStack", []string{"RegList", "Size", "Align"}},
	{"CCAssignToReg", []string{"RegList"}},
	{"CCAssignToRegTuple", []string{"RegList"}},
	{"CCAssignToRegWithShadow", []string{"RegList", "ShadowRegList"}},
	{"CCAssignToStack", []string{"Size", "Align"}},
	{"CCAssignToStackWithShadow", []string{"Size", "Align", "ShadowRegList"}},
	{"CCPromoteToType", []string{"DestTy"}},
	{"CCPromoteToUpperBitsInType", []string{"DestTy"}},
	{"CCBitConvertToType", []string{"DestTy"}},
	{"CCTruncToType", []string{"DestTy"}},
	{"CCPassIndirect", []string{"DestTy"}},
	{"CCPassByVal", []string{"Size", "Align"}},
	{"CCCustom", []string{"FuncName"}},
}

func checkCallingConventions(p *Pass) {
	seen := map[*records.Record]bool{}
	for _, convention := range p.Target.Instances("CallingConv") {
		if convention.Bool("Custom") {
			continue
		}
		p.Require(convention, "Custom", "Entry", "Actions")
		for _, action := range convention.Defs("Actions") {
			for ; action != nil && !seen[action]; action = action.Def("SubAction") {
				seen[action] = true
				p.checkAction(action)
				if action.Def("SubAction") == action {
					p.Add(action, p.placeOfValue(action, "SubAction"), "%s is its own action", action.Name())
				}
			}
		}
	}
}

func (p *Pass) checkAction(action *records.Record) {
	before, kind := len(p.List), ""
	for _, class := range actionClasses {
		if kind == "" && p.is(action, class.name) {
			kind = class.name
			p.Require(action, class.fields...)
		}
	}
	if len(p.List) > before {
		return
	}
	p.checkPlainType(action, action.Def("DestTy"), "DestTy")
	for i, vt := range action.Defs("VTs") {
		p.checkPlainType(action, vt, "VTs", i)
	}
	switch kind {
	case "":
		p.Add(action, source.Span{}, "this action has none of the classes that llvm-tblgen knows, such as CCIf or CCAssignToReg").
			Help = "for code of your own, use CCCustom"
	case "CCAssignToRegWithShadow":
		registers, shadows := len(action.List("RegList")), len(action.List("ShadowRegList"))
		if shadows != registers && (shadows > 0 || registers == 1) {
			p.Add(action, p.placeOfValue(action, "ShadowRegList"), "each register needs one shadow, but there are %d for %d", shadows, registers).
				Notef(p.placeOfValue(action, "RegList"), "the registers are listed here")
		}
	case "CCAssignToRegTuple":
		for i, name := range lists.Map(action.List("RegList"), unquoted) {
			if !p.Target.Registers.HasTuple(name) && !p.Target.Traits(p.Records.Def(name)).Any(target.IsRegister) {
				p.Add(action, p.placeOfValue(action, "RegList", i), "no register or tuple is named %s", name)
			}
		}
	case "CCPromoteToUpperBitsInType":
		if vt := action.Def("DestTy"); p.isFloat(vt) {
			p.Add(action, p.placeOfValue(action, "DestTy"), "only an integer type has upper bits to promote to, and %s is none", vt.Name())
		}
	}
}

func (p *Pass) checkPlainType(action, vt *records.Record, field string, indices ...int) {
	if p.Target.Traits(vt).Any(target.IsModeSelect) {
		d := p.Add(action, p.placeOfValue(action, field, indices...), "a calling convention cannot name a type that depends on the hardware mode")
		d.Help, d.Tolerated = "write an action for each plain type, under a CCIf that tests the subtarget", p.Target.Release.Tables.MisnamesModeTypes
	}
}

func (p *Pass) isFloat(vt *records.Record) bool {
	for t := range types.Type(p.Target.TypeCount()) {
		if p.Target.TypeRecord(t) == vt {
			return p.Target.Types.Info(t).Float
		}
	}
	return false
}
