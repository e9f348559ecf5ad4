// Package gisel tells which typed patterns -gen-global-isel imports, and what keeps out each of the others.
//
// llvm-tblgen gives up on a pattern at its first obstacle. An [Importer] goes on as if that had been
// removed, so it also knows whether one edit is enough.
package gisel

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// An Importer judges the patterns of one backend. It is not safe for concurrent use.
type Importer struct {
	t     *target.Target
	rules target.GISelRules
	// equivalents maps a node, a ComplexPattern or a transform to the last record that gives GlobalISel its own.
	equivalents map[*records.Record]*records.Record
	classes     *classes
	// incomplete says that some GINodeEquiv names no instruction, or some GISDNodeXFormEquiv no function.
	incomplete bool
	habits     map[*records.Record]habit
	bound      map[string]binding // of the record that MayFail is reading
}

// New returns the importer of a backend.
func New(t *target.Target) *Importer {
	t = t.Unrecorded()
	im := &Importer{
		t: t, rules: t.Release.GISel, classes: newClasses(t),
		equivalents: map[*records.Record]*records.Record{},
		habits:      map[*records.Record]habit{}, bound: map[string]binding{},
	}
	for _, kind := range equivalences {
		for _, r := range t.Instances(kind.class) {
			im.equivalents[r.Def(kind.field)] = r
			im.incomplete = im.incomplete || kind.field == "Node" && r.Def("I") == nil || kind.class == "GISDNodeXFormEquiv" && r.Get("RendererFn") == nil
		}
	}
	return im
}

var equivalences = []struct{ class, field string }{
	{"GINodeEquiv", "Node"}, {"GIComplexPatternEquiv", "SelDAGEquivalent"}, {"GISDNodeXFormEquiv", "SelDAGEquivalent"},
}

// Available reports whether a backend's headers describe GlobalISel. The built-in ones do not.
func Available(t *target.Target) bool { return t.Unrecorded().Records.Class("GINodeEquiv") != nil }

// A Verdict is what becomes of one pattern.
type Verdict struct {
	// Obstacles holds one for each cause. There is none if the pattern is imported or fails the run.
	Obstacles []Obstacle
	// Fatal fails the run, or would once the obstacles before it were gone.
	Fatal *Obstacle
	// Fails says that the run gets as far as Fatal.
	Fails bool
}

// An Obstacle is a cause at one node.
type Obstacle struct {
	Cause
	Node *infer.Node
}

// Imported reports whether the pattern becomes a rule of the selector.
func (v Verdict) Imported() bool { return len(v.Obstacles) == 0 && v.Fatal == nil }

// Imports reports whether a pattern becomes a rule of the selector.
func (im *Importer) Imports(p *infer.Pattern) bool { return im.Judge(p).Imported() }

// Judge gives the verdict on a pattern.
func (im *Importer) Judge(p *infer.Pattern) Verdict {
	j := judge{Importer: im, pattern: p}
	if im.t.Traits(p.Record).Any(target.IsPattern) && p.Record.Bool("GISelShouldIgnore") {
		j.skip(p.Source, Ignored, nil, "")
		return j.Verdict
	}
	j.source()
	j.result()
	if j.Fatal == nil && j.unbound != nil {
		j.Fatal, j.Fails = j.unbound, len(j.Obstacles) == 0
	}
	if j.Fails {
		j.Obstacles = nil
	}
	return j.Verdict
}

// A judge holds what is known of one pattern.
type judge struct {
	*Importer
	Verdict
	pattern *infer.Pattern
	// A rule can refer to three things by name: an operand of a matched instruction, such an instruction,
	// and a part of what a ComplexPattern yields. owners holds the use of the ComplexPattern for each part.
	operands, instructions, parts target.Names
	owners                        []string
	// unbound is the first name or function that the rule lacks. That shows only when the rule is written.
	unbound *Obstacle
}

func (j *judge) skip(n *infer.Node, kind Kind, subject *records.Record, detail string) {
	cause := Cause{kind, subject, detail}
	if !slices.ContainsFunc(j.Obstacles, func(o Obstacle) bool { return o.Cause == cause }) {
		j.Obstacles = append(j.Obstacles, Obstacle{cause, n})
	}
}

func (j *judge) fail(n *infer.Node, kind Kind, subject *records.Record, detail string) {
	if j.Fatal == nil {
		j.Fatal, j.Fails = &Obstacle{Cause{kind, subject, detail}, n}, len(j.Obstacles) == 0
	}
}

func (j *judge) is(n *infer.Node, traits target.Traits) bool { return j.t.Traits(n.Record).Any(traits) }

// isOperation reports whether a node is one of the SDNodes with these names.
func isOperation(n *infer.Node, names ...string) bool {
	return n.Kind == infer.Operation && slices.Contains(names, n.Record.Name())
}

func derives(r *records.Record, class string) bool {
	return r != nil && slices.ContainsFunc(r.Classes(), func(c *records.Class) bool { return c.Name() == class })
}
