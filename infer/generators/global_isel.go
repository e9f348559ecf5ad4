package generators

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/gisel"
)

// giselFields lists, by class, the fields that -gen-global-isel reads from every instance.
var giselFields = []struct{ class, field string }{
	{"GINodeEquiv", "Node"},
	{"GIComplexPatternEquiv", "SelDAGEquivalent"},
	{"GISDNodeXFormEquiv", "SelDAGEquivalent"},
	{"GIComplexOperandMatcher", "MatcherFn"},
	{"GICustomOperandRenderer", "RendererFn"},
}

func checkGlobalISel(p *Pass) {
	if !gisel.Available(p.Target) {
		p.Unchecked = true
		return
	}
	for _, each := range giselFields {
		for _, r := range p.Target.Instances(each.class) {
			p.Require(r, each.field)
		}
	}
	// Typing reports these in a fragment that is used.
	if !slices.ContainsFunc(p.Types.Failures(), func(f *infer.Failure) bool { return !f.Kind.IsDrop() }) {
		checkGISelFragments(p)
	}
	importer := gisel.New(p.Target)
	for pattern := range p.Types.PatternsWhere(importer.MayFail) {
		if p.Context.Err() != nil {
			return
		}
		switch v := importer.Judge(pattern); {
		case !v.Fails:
		case v.Fatal.Kind == gisel.UnsetField:
			p.Require(v.Fatal.Subject, v.Fatal.Detail)
		case v.Fatal.Kind == gisel.NoFunction:
			p.Add(v.Fatal.Subject, v.Fatal.Subject.Head(), "%s", v.Fatal.Cause).Help = importer.Remedy(*v.Fatal)
		case v.Fatal.Kind == gisel.ScalableAccess:
			p.Add(v.Fatal.Subject, p.placeOfValue(v.Fatal.Subject, "MemoryVT"), "%s", v.Fatal.Cause).Help = importer.Remedy(*v.Fatal)
		default:
			p.Add(pattern.Record, v.Fatal.Node.OwnSpan(), "%s", v.Fatal.Cause).Help = importer.Remedy(*v.Fatal)
		}
	}
}

// checkGISelFragments covers the predicates, for which code is written whether or not they are used.
func checkGISelFragments(p *Pass) {
	for _, r := range p.Target.Fragments {
		p.Require(r, "GISelPredicateCode", "ImmediateCode")
		if r.Text("ImmediateCode") != "" && r.Get("IsAPInt") == nil {
			p.InField(r, "ImmediateCode", "ImmediateCode needs a fragment that derives from ImmLeaf")
		}
	}
}
