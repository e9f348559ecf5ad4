package generators

import (
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

func checkSubtarget(p *Pass) {
	models := p.schedules()
	p.addShared(slices.Concat(models.Reading, models.Tables))
	rules, features := p.Target.Release.Tables, p.Target.Instances("SubtargetFeature")
	if len(features) > rules.MaxFeatures {
		extra := features[rules.MaxFeatures]
		p.Add(extra, extra.Head(), "%s allows %d features, and this target has %d", p.Target.Release, rules.MaxFeatures, len(features))
	}
	for _, r := range features {
		p.Require(r, "Name", "FieldName", "Attribute", "Value")
	}
	named := lists.Filter(features, func(r *records.Record) bool { return r.Text("Name") != "" })
	for _, r := range named {
		p.Require(r, "Desc", "Implies")
	}
	if rules.UniqueFeatures {
		p.Unique(p.Records, named, "Name", "feature")
	}
	p.checkImplications(named)
	for _, r := range p.Target.Instances("Processor") {
		p.Require(r, "Features", "TuneFeatures")
	}
	for _, mode := range p.Target.Modes[1:] {
		for _, predicate := range mode.Defs("Predicates") {
			if predicate.Bool("AssemblerMatcherPredicate") && rules.ModesInAssembler {
				p.checkFeatureCondition(predicate)
			}
		}
	}
}

// checkImplications warns of a feature that implies itself. llvm-tblgen passes it, and the compiler then recurses without end.
func (p *Pass) checkImplications(features []*records.Record) {
	open, done := map[*records.Record]bool{}, map[*records.Record]bool{}
	var visit func(r *records.Record)
	visit = func(r *records.Record) {
		open[r], done[r] = true, true
		for i, implied := range r.Defs("Implies") {
			if open[implied] {
				d := p.Add(r, p.placeOfValue(r, "Implies", i), "%s implies itself, so the compiler overflows its stack when the feature is set", implied.Name())
				d.Tolerated = true
			} else if !done[implied] {
				visit(implied)
			}
		}
		open[r] = false
	}
	for _, r := range features {
		if !done[r] {
			visit(r)
		}
	}
}
