package generators

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// checkAssemblerFeatures checks the condition of each predicate that the assembler knows, used or not,
// and requires some more of its fields.
func (p *Pass) checkAssemblerFeatures(fields ...string) {
	for _, r := range p.Target.Instances("Predicate") {
		p.Require(r, "AssemblerMatcherPredicate")
		if r.Bool("AssemblerMatcherPredicate") {
			p.Require(r, "CondString")
		}
		if isAssemblerFeature(r) {
			p.Require(r, fields...)
			p.checkFeatureCondition(r)
		}
	}
}

// checkFeatureCondition gives its findings the code of asm-matcher, so that all generators make one error.
func (p *Pass) checkFeatureCondition(predicate *records.Record) {
	before := len(p.List)
	p.checkCondition(predicate, p.Target.Release.MachineCode.NestedConditions)
	for _, d := range p.List[before:] {
		d.Code = diag.Assembly
		if !p.Target.Release.Tables.ChecksConditions && predicate.Dag("AssemblerCondDag") != nil {
			d.Tolerated, d.Help = true, "llvm-tblgen passes it, but leaves the test incomplete in the C++"
		}
	}
}

// checkCondition reports an AssemblerCondDag that is no formula over features, and returns whether it is one.
func (p *Pass) checkCondition(predicate *records.Record, nested bool) bool {
	p.Require(predicate, "AssemblerCondDag")
	top := predicate.Dag("AssemblerCondDag")
	if top == nil {
		return false
	}
	for dag := range records.Within[*records.Dag](top) {
		joins := target.HasOperator(dag, "any_of", "all_of") && len(dag.Args) > 0
		if !joins && (!target.HasOperator(dag, "not") || len(dag.Args) != 1) {
			p.Add(predicate, dag.Span(), "a condition of the assembler must be (all_of ...) or (any_of ...) of one thing or more, or (not ...) of one")
			return false
		}
		for i, arg := range dag.Args {
			feature, _ := arg.(*records.Record)
			if _, inner := arg.(*records.Dag); !inner && (feature == nil || !feature.Is(p.Records.Class("SubtargetFeature"))) {
				p.Add(predicate, dag.ArgSpan(i), "a condition of the assembler tests features, but %s is no SubtargetFeature", records.Format(arg))
				return false
			}
		}
	}
	if !nested && !isFlat(top, top.Args) {
		p.Add(predicate, top.Span(), "in %s, a condition of the assembler is one all_of or any_of, of features and (not Feature)", p.Target.Release)
		return false
	}
	return true
}

// isFlat reports whether a condition joins some arguments that are features or their negations.
func isFlat(top *records.Dag, args []records.Value) bool {
	return !target.HasOperator(top, "not") && !slices.ContainsFunc(args, func(arg records.Value) bool {
		dag, _ := arg.(*records.Dag)
		if dag == nil {
			return false
		}
		_, feature := dag.Args[0].(*records.Record)
		return !feature || !target.HasOperator(dag, "not")
	})
}

// checkPrintedCondition checks a predicate of an alias that is printed. The printer can test only flat conditions,
// though from LLVM 15 on it looks into a dag that is the second of two alternatives.
func (p *Pass) checkPrintedCondition(alias, predicate *records.Record) {
	nested := p.Target.Release.MachineCode.NestedConditions
	if !p.checkCondition(predicate, nested) {
		return
	}
	top := predicate.Dag("AssemblerCondDag")
	args := top.Args
	if second, ok := args[len(args)-1].(*records.Dag); ok && nested && len(args) == 2 && target.HasOperator(top, "any_of") {
		args = slices.Concat(args[:1], second.Args)
	}
	if !isFlat(top, args) {
		p.Add(predicate, top.Span(), "the printer of aliases can test only one all_of or any_of, of features and (not Feature)").
			Notef(alias.Head(), "this alias has the predicate").Help = "simplify the condition, or give the alias an EmitPriority of 0"
	}
}
