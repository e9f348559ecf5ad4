package records

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A failed statement loses what it would have defined. Whatever needs a lost name fails in silence
// and is lost in turn, so that a record is either as it was meant or absent. Later stages ask
// [Set.MayLack] whether an absence can matter to them.

// A nameSpace is a kind of name, spelled as in messages.
type nameSpace string

const (
	valueNames      nameSpace = "name"
	classNames      nameSpace = "class"
	multiclassNames nameSpace = "multiclass"
)

// A lostName is a name that a failed statement would have defined, or a part of such names.
type lostName struct {
	space  nameSpace
	text   string
	extent extent
}

type extent uint8

const (
	wholeName extent = iota
	nameStart
	namePart
)

// longestPart bounds the search for the lost parts of a name.
const longestPart = 24

// A lostParent is a class or multiclass, as written, of something that is lost.
type lostParent struct {
	name  string
	named bool // an anonymous record is there for its own sake, so no typo makes it a register class
}

// A lostStep stands for a failed def or defm of a multiclass. Its name follows NAME, or holds it.
type lostStep struct {
	name lostName
	at   source.Span
}

func (*lostStep) step() {}

// everything is lost with an include, or with the rest of a run.
var everything = lostName{}

func (g *registry) lose(name lostName, at source.Span) {
	if name.extent != wholeName {
		name.text = name.text[:min(len(name.text), longestPart)]
	}
	if _, known := g.lost[name]; !known {
		remember(g, g.lost, name, at)
	}
}

// isLost reports whether a failed statement may have been meant to define a name.
func (g *registry) isLost(space nameSpace, name string) bool {
	has := func(name lostName) bool {
		_, ok := g.lost[name]
		return ok
	}
	if whole := has(everything) || has(lostName{space: space, text: name}); whole || space != valueNames {
		return whole
	}
	for start := range len(name) + 1 {
		for end := start; end <= min(len(name), start+longestPart); end++ {
			if has(lostName{space, name[start:end], namePart}) || start == 0 && has(lostName{space, name[:end], nameStart}) {
				return true
			}
		}
	}
	return false
}

// requireNotLost abandons the statement in silence if it asks for a lost name.
func (x *evaluator) requireNotLost(space nameSpace, name string) {
	if len(x.lost) == 0 {
		return
	}
	x.spend(4 * len(name))
	if x.isLost(space, name) {
		panic(&failure{})
	}
}

// outline returns the headings of a failed statement, and notes their parents as lost.
func (x *evaluator) outline(node tdparse.Node) []tdparse.Heading {
	x.spend(len(node.Where().Text()) / 16)
	headings := tdparse.Outline(node.Where())
	for _, h := range headings {
		if h.Derived && h.Parents == nil {
			h.Parents = []string{""}
		}
		for _, parent := range h.Parents {
			remember(x.registry, x.lostParents, lostParent{parent, h.Name != nil}, true)
		}
	}
	return headings
}

// loseStep notes what a step that failed to run would have defined. Its name is nil if unknown.
func (x *runner) loseStep(s step, name *String) {
	var node tdparse.Node
	lost := lostName{space: valueNames, extent: namePart}
	switch s := s.(type) {
	case *defStep:
		node, lost.extent = s.origin.node, wholeName
	case *defmStep:
		node = s.node
	case *loopStep:
		node = s.node
	case *ifStep:
		node = s.node
	default:
		return
	}
	x.losses++
	x.outline(node)
	for _, o := range x.overrides {
		for _, call := range o.defm.classes {
			remember(x.registry, x.lostParents, lostParent{name: call.class.name}, true)
		}
	}
	if name == nil {
		name, lost.extent = x.defmName, namePart
	}
	if name == nil {
		x.lostUnnamed = true
		return
	}
	lost.text = name.Text
	x.lose(lost, node.Where())
}

func (x *runner) runLost(s *lostStep) {
	x.losses++
	if x.defmName != nil {
		x.lose(lostName{valueNames, x.defmName.Text + s.name.text, s.name.extent}, s.at)
	}
}

// loseStatement notes what a statement that could not be read would have defined.
func (r *reader) loseStatement(stmt tdparse.Node) {
	r.losses++
	variables := map[string]bool{}
	for _, h := range r.outline(stmt) {
		switch {
		case h.Kind == tdparse.IncludeHeading:
			r.lose(everything, h.Span)
		case h.Name == nil:
		case h.Kind == tdparse.LoopHeading:
			variables[h.Name[0]] = true
		case h.Kind == tdparse.VariableHeading:
			variables[h.Name[0]] = true
			r.loseVariable(h, h.Start == stmt.Where().Start)
		case h.Kind == tdparse.ClassHeading:
			r.loseClass(h.Name[0], h.Span)
		case h.Kind == tdparse.MulticlassHeading:
			r.lose(lostName{space: multiclassNames, text: h.Name[0]}, h.Span)
		case h.Kind == tdparse.UnknownHeading:
			r.loseUnknown(h)
		case !h.InMulticlass:
			r.loseRecords(h, variables)
		}
	}
}

func (r *reader) loseVariable(h tdparse.Heading, inThisScope bool) {
	r.lose(lostName{space: valueNames, text: h.Name[0]}, h.Span)
	if inThisScope && r.scopeStart >= 0 {
		r.addLocal(r.intern(h.Name[0]), nil, outerDefvar) // or a use would get an outer meaning, or its own spelling
	}
}

func (r *reader) loseClass(text string, at source.Span) {
	r.lose(lostName{space: classNames, text: text}, at)
	if name := r.symbol(text); name.isClass() && name.global.class.isBare() {
		r.registry.define(name, func(g *global) { g.class = nil })
	}
}

// loseUnknown covers all that a statement without its keyword may have been.
func (r *reader) loseUnknown(h tdparse.Heading) {
	if strings.Contains(h.File.Line(h.Position().Line).Text(), `.td"`) {
		r.lose(everything, h.Span)
	}
	for _, word := range h.Name {
		r.loseClass(word, h.Span)
		r.lose(lostName{space: multiclassNames, text: word}, h.Span)
		r.lose(lostName{valueNames, word, namePart}, h.Span)
	}
	if r.multiclass != nil {
		r.emit(&lostStep{lostName{extent: namePart}, h.Span})
	}
}

// loseRecords notes the names that a def or defm can give, as closely as its literal parts tell.
func (r *reader) loseRecords(h tdparse.Heading, variables map[string]bool) {
	literal := func(part string) bool {
		s := r.symbol(part)
		return part != "" && !variables[part] && (s == nil || s.local == 0)
	}
	name := lostName{space: valueNames, extent: namePart}
	switch first := slices.IndexFunc(h.Name, literal); {
	case r.multiclass != nil && (first != 0 || slices.Contains(h.Name, "NAME") || slices.Contains(h.Name, "")), first < 0:
	case first > 0 || h.Kind == tdparse.DefmHeading:
		name.text = h.Name[first]
	case len(h.Name) > 1:
		name.text, name.extent = h.Name[0], nameStart
	default:
		name.text, name.extent = h.Name[0], wholeName
	}
	if r.multiclass != nil {
		r.emit(&lostStep{name, h.Span})
	} else {
		r.lose(name, h.Span)
	}
}

// lostClasses returns the classes of the records that may be lost, unless they can be of any class.
func (g *registry) lostClasses() (classes []*Class, bounded bool) {
	_, unbounded := g.lost[everything]
	seen, guesses := map[string]bool{}, 0
	var follow func(parent lostParent)
	follow = func(parent lostParent) {
		meanings := g.symbol(parent.name).meanings()
		_, lostClass := g.lost[lostName{space: classNames, text: parent.name}]
		_, lostMulticlass := g.lost[lostName{space: multiclassNames, text: parent.name}]
		switch known := meanings.class != nil || meanings.multiclass != nil || lostClass || lostMulticlass; {
		case seen[parent.name] || unbounded:
		case known: // the parents of a lost class or multiclass were lost with it
			seen[parent.name] = true
			if meanings.class != nil {
				classes = append(classes, meanings.class)
			}
			if meanings.multiclass != nil {
				for _, h := range tdparse.Outline(meanings.multiclass.span) {
					for _, name := range h.Parents {
						follow(lostParent{name, true})
					}
				}
			}
		case parent.named:
			guesses++
			var meant []string
			if guesses <= suggestionLimit {
				meant = diag.Similar(parent.name, g.names(func(s *symbol) bool { return s.isClass() || s.isMulticlass() }))
			}
			unbounded = unbounded || meant == nil || guesses > suggestionLimit
			for _, name := range meant {
				follow(lostParent{name: name})
			}
		}
	}
	for parent := range g.lostParents {
		follow(parent)
	}
	return classes, !unbounded
}

// mayLack reports whether a failed statement may have been meant to define an instance of class.
func (g *registry) mayLack(class *Class) bool {
	if len(g.lost)+len(g.lostParents) == 0 {
		return false
	}
	classes, bounded := g.lostClasses()
	return !bounded || class == nil || slices.ContainsFunc(classes, func(c *Class) bool { return c == class || c.ancestry.has(class) })
}
