package gisel

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A pattern fails the run only if it tests for a scalable type in memory, names a part that is not there, has no result
// for an out, or asks in its result for a name that the matcher does not keep, or keeps in another form. The written
// dags rule that out for most records, which then need not be solved again.

// A habit is what a record may do to the names below it, or be itself, once fragments are inlined.
type habit uint8

const (
	readsInstruction habit = 1 << iota // imm, fpimm, or a transform of one
	transforms                         // any transform
	hidesOperands                      // a ComplexPattern, whose names are parts
	vanishes                           // its operand may take its place
	constant                           // every alternative is an imm or an fpimm
	fails                              // a fragment with a scalable MemoryVT, or that names a part that is not there
	void                               // it has no result, in a release that needs one for an out
)

// A binding is how a matcher is sure to keep a name.
type binding uint8

const (
	asPart binding = iota
	asOperand
	asInstruction // and as an operand
)

// MayFail reports whether a pattern of a record could fail the run. It solves nothing.
func (im *Importer) MayFail(r *records.Record) bool {
	if im.incomplete {
		return true
	}
	clear(im.bound)
	return slices.ContainsFunc(im.t.Trees(r, target.SourceTrees), func(tree records.Value) bool { return im.oddSource(tree, "", true, 0) }) ||
		slices.ContainsFunc(im.t.Trees(r, target.ResultTrees), func(tree records.Value) bool { return im.oddResult(tree, "", 0) })
}

// split returns the operator or leaf of a value, and its dag if it has one.
func split(value records.Value) (*records.Record, *records.Dag) {
	dag, _ := value.(*records.Dag)
	if dag != nil {
		value = dag.Operator
	}
	r, _ := value.(*records.Record)
	return r, dag
}

// oddSource notes how a source binds its names, and reports whether it may lose one or fail by itself.
func (im *Importer) oddSource(value records.Value, name string, root bool, above habit) bool {
	r, dag := split(value)
	if name != "" {
		inner, innerDag := split(im.t.Uncast(value))
		own, traits := im.habitsOf(inner), im.t.Traits(inner)
		switch {
		case root && traits.Any(target.IsNode|target.IsFragment|target.IsIntrinsic), innerDag != nil && (len(innerDag.Args) > 0 || traits.Any(target.IsComplex)):
			return true
		case above&hidesOperands != 0:
			if own&transforms != 0 {
				return true
			}
		case own&constant != 0:
			im.bound[name] = asInstruction
		case own&readsInstruction != 0 || above&transforms != 0:
			return true
		default:
			im.bound[name] = asOperand
		}
	}
	if dag == nil {
		return false
	}
	own := im.habitsOf(r)
	root = root && (own&vanishes != 0 || im.t.IsCast(dag))
	for i, arg := range dag.Args {
		if im.oddSource(arg, dag.ArgName(i), root, above|own) {
			return true
		}
	}
	return dag.Name() != "" || own&(fails|void) != 0
}

// oddResult reports whether a result may ask more of a name than its binding gives, or fail by itself.
func (im *Importer) oddResult(value records.Value, name string, above habit) bool {
	r, dag := split(value)
	own := im.habitsOf(r)
	if name != "" {
		inner, _ := split(im.t.Uncast(value))
		use := above | im.habitsOf(inner)
		return use&readsInstruction != 0 && im.bound[name] < asInstruction || use&transforms != 0 && im.bound[name] < asOperand
	}
	if dag == nil {
		return !im.rules.UniformResults && im.t.Traits(r).Any(target.IsRegisterClass|target.IsRegisterOperand) ||
			above&transforms != 0 && own&transforms == 0
	}
	if own&fails != 0 || im.namesMissingPart(dag) {
		return true
	}
	if !im.rules.BareNames && target.HasOperator(dag, extract) {
		own |= transforms // it too cannot take a part
	}
	for i, arg := range dag.Args {
		namesClass := i == 0 && target.HasOperator(dag, sequence) || i == 1 && target.HasOperator(dag, copyToClass)
		if !namesClass && im.oddResult(arg, dag.ArgName(i), above|own) {
			return true
		}
	}
	return dag.Name() != ""
}

func (im *Importer) namesMissingPart(dag *records.Dag) bool {
	if !im.rules.ChecksIndices && target.HasOperator(dag, extract, insert, widen) && len(dag.Args) > 0 {
		index, inner := split(im.t.Uncast(dag.Args[len(dag.Args)-1]))
		return index != nil && inner == nil && !im.t.Traits(index).Any(target.IsSubRegIndex)
	}
	if !target.HasOperator(dag, sequence) || len(dag.Args) < 3 {
		return false
	}
	named, _ := split(im.t.Uncast(dag.Args[0]))
	index, _ := split(im.t.Uncast(dag.Args[2]))
	return im.classes.lacks(im.classes.named(named), index)
}

func (im *Importer) habitsOf(r *records.Record) habit {
	const telling = target.IsNode | target.IsFragment | target.IsTransform | target.IsComplex | target.IsIntrinsic
	traits := im.t.Traits(r)
	if !traits.Any(telling) {
		if r != nil && r.Name() == "set" {
			return vanishes
		}
		return 0
	}
	found, known := im.habits[r]
	if known {
		return found
	}
	im.habits[r] = 0 // a faulty fragment may contain itself
	switch {
	case traits.Any(target.IsFragment):
		found = im.habitsOfFragment(r)
	case traits.Any(target.IsComplex):
		found = hidesOperands
	case traits.Any(target.IsTransform) && readsOperand(r):
		found = transforms
	case traits.Any(target.IsTransform):
		found = transforms | readsInstruction
	case r.Name() == "imm" || r.Name() == "fpimm":
		found = constant | readsInstruction
	case !im.rules.VoidSources && im.t.Symbol(r).Results == 0:
		found = void
	case im.t.Symbol(r).Role == target.BitConvert:
		found = vanishes
	}
	im.habits[r] = found
	return found
}

func (im *Importer) habitsOfFragment(r *records.Record) habit {
	found := constant
	bodies, _ := target.Alternatives(r)
	for _, body := range bodies {
		root, dag := split(im.t.Uncast(body))
		own := im.habitsOf(root)
		found = found&(own|^constant) | own&vanishes
		if dag == nil && own&constant == 0 {
			found |= vanishes
		}
	}
	for inner := range records.Within[*records.Record](bodies...) {
		found |= im.habitsOf(inner) &^ (constant | vanishes)
	}
	for dag := range records.Within[*records.Dag](bodies...) {
		if im.namesMissingPart(dag) {
			found |= fails
		}
	}
	if transform := r.Def("OperandTransform"); transform != nil && transform.Text("XFormFunction") != "" {
		found |= im.habitsOf(transform)
	}
	if vt := r.Def("MemoryVT"); vt != nil && irtype.Type(vt.Name()).IsScalable() {
		found |= fails
	}
	return found
}
