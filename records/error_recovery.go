package records

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A failed statement poisons the names that it would have defined. Whatever needs one fails in silence
// and is poisoned in turn, so that a record is either as it was meant or absent. Later stages ask
// [Set.MayLack] whether an absence can matter to them.

// A nameSpace is a kind of name, spelled as in messages.
type nameSpace string

const (
	valueNames      nameSpace = "name"
	classNames      nameSpace = "class"
	multiclassNames nameSpace = "multiclass"
)

// A poisonedName is a name that a failed statement would have defined, or a part of such names.
type poisonedName struct {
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

// longestPart bounds the search for the poisoned parts of a name.
const longestPart = 24

// A poisonedParent is a class or multiclass, as written, of a statement that failed.
type poisonedParent struct {
	name  string
	named bool // an anonymous record is there for its own sake, so no typo makes it a register class
}

// A poisonStep stands for a failed def or defm of a multiclass. Its name follows NAME, or holds it.
type poisonStep struct {
	name poisonedName
	at   source.Span
}

// everything is poisoned by an include that fails.
var everything = poisonedName{}

func (g *registry) poison(name poisonedName, at source.Span) {
	if name.extent != wholeName {
		name.text = name.text[:min(len(name.text), longestPart)]
	}
	if _, known := g.poisoned[name]; !known {
		overwriteEntry(g, g.poisoned, name, at)
	}
}

// isPoisoned reports whether a failed statement may have been meant to define a name.
func (g *registry) isPoisoned(space nameSpace, name string) bool {
	has := func(name poisonedName) bool {
		_, ok := g.poisoned[name]
		return ok
	}
	if whole := has(everything) || has(poisonedName{space: space, text: name}); whole || space != valueNames {
		return whole
	}
	for start := range len(name) + 1 {
		for end := start; end <= min(len(name), start+longestPart); end++ {
			if has(poisonedName{space, name[start:end], namePart}) || start == 0 && has(poisonedName{space, name[:end], nameStart}) {
				return true
			}
		}
	}
	return false
}

// requireNotPoisoned abandons the statement in silence if it asks for a poisoned name.
func (x *evaluator) requireNotPoisoned(space nameSpace, name string) {
	if len(x.poisoned) == 0 {
		return
	}
	x.spend(4 * len(name))
	if x.isPoisoned(space, name) {
		panic(&failure{})
	}
}

// outline returns the headings of a failed statement, and notes their parents as poisoned.
func (x *evaluator) outline(node tdparse.Node) []tdparse.Heading {
	x.spend(len(node.Where().Text()) / 16)
	headings := tdparse.Outline(node.Where())
	for _, h := range headings {
		if h.Derived && h.Parents == nil {
			h.Parents = []string{""}
		}
		for _, parent := range h.Parents {
			overwriteEntry(x.registry, x.poisonedParents, poisonedParent{parent, h.Name != nil}, true)
		}
	}
	return headings
}

// poisonStepNames notes what a step that failed to run would have defined. Its name is nil if unknown.
func (x *runner) poisonStepNames(s step, name *String) {
	node, poisoned := s.syntax(), poisonedName{space: valueNames, extent: namePart}
	switch s.(type) {
	case *defStep:
		poisoned.extent = wholeName
	case *check:
		return
	}
	x.failedCount++
	x.outline(node)
	for _, o := range x.overrides {
		for _, call := range o.defm.classes {
			overwriteEntry(x.registry, x.poisonedParents, poisonedParent{name: call.class.name}, true)
		}
	}
	if name == nil {
		name, poisoned.extent = x.defmName, namePart
	}
	if name == nil {
		x.failedUnnamed = true
		return
	}
	poisoned.text = name.Text
	x.poison(poisoned, node.Where())
}

func (x *runner) runPoison(s *poisonStep) {
	x.failedCount++
	if x.defmName != nil {
		x.poison(poisonedName{valueNames, x.defmName.Text + s.name.text, s.name.extent}, s.at)
	}
}

// poisonStatement notes what a statement that could not be read would have defined.
func (r *reader) poisonStatement(stmt tdparse.Node) {
	r.failedCount++
	variables := map[string]bool{}
	for _, h := range r.outline(stmt) {
		switch {
		case h.Kind == tdparse.IncludeHeading:
			r.poison(everything, h.Span)
		case h.Name == nil:
		case h.Kind == tdparse.LoopHeading:
			variables[h.Name[0]] = true
		case h.Kind == tdparse.VariableHeading:
			variables[h.Name[0]] = true
			r.poisonVariable(h, h.Start == stmt.Where().Start)
		case h.Kind == tdparse.ClassHeading:
			r.poisonClass(h.Name[0], h.Span)
		case h.Kind == tdparse.MulticlassHeading:
			r.poison(poisonedName{space: multiclassNames, text: h.Name[0]}, h.Span)
		case h.Kind == tdparse.UnknownHeading:
			r.poisonUnknown(h)
		case !h.InMulticlass:
			r.poisonRecords(h, variables)
		}
	}
}

func (r *reader) poisonVariable(h tdparse.Heading, inThisScope bool) {
	r.poison(poisonedName{space: valueNames, text: h.Name[0]}, h.Span)
	if inThisScope && r.scopeStart >= 0 {
		r.addLocal(r.intern(h.Name[0]), nil, outerDefvar) // or a use would get an outer meaning, or its own spelling
	}
}

func (r *reader) poisonClass(text string, at source.Span) {
	r.poison(poisonedName{space: classNames, text: text}, at)
	if name := r.symbol(text); name.isClass() && name.global.class.isBare() {
		r.registry.define(name, func(g *global) { g.class = nil })
	}
}

// poisonUnknown covers all that a statement without its keyword may have been.
func (r *reader) poisonUnknown(h tdparse.Heading) {
	if strings.Contains(h.File.Line(h.Position().Line).Text(), `.td"`) {
		r.poison(everything, h.Span)
	}
	for _, word := range h.Name {
		r.poisonClass(word, h.Span)
		r.poison(poisonedName{space: multiclassNames, text: word}, h.Span)
		r.poison(poisonedName{valueNames, word, namePart}, h.Span)
	}
	if r.multiclass != nil {
		r.emit(&poisonStep{poisonedName{extent: namePart}, h.Span})
	}
}

// poisonRecords notes the names that a def or defm can give, as closely as its literal parts tell.
func (r *reader) poisonRecords(h tdparse.Heading, variables map[string]bool) {
	literal := func(part string) bool {
		s := r.symbol(part)
		return part != "" && !variables[part] && (s == nil || s.local == 0)
	}
	name := poisonedName{space: valueNames, extent: namePart}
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
		r.emit(&poisonStep{name, h.Span})
	} else {
		r.poison(name, h.Span)
	}
}

// poisonedClasses returns the classes of the records that may be missing, unless they can be of any class.
func (g *registry) poisonedClasses() (classes []*Class, bounded bool) {
	_, unbounded := g.poisoned[everything]
	seen, guesses := map[string]bool{}, 0
	var follow func(parent poisonedParent)
	follow = func(parent poisonedParent) {
		meanings := g.symbol(parent.name).meanings()
		_, poisonedClass := g.poisoned[poisonedName{space: classNames, text: parent.name}]
		_, poisonedMulticlass := g.poisoned[poisonedName{space: multiclassNames, text: parent.name}]
		switch known := meanings.class != nil || meanings.multiclass != nil || poisonedClass || poisonedMulticlass; {
		case seen[parent.name] || unbounded:
		case known: // the parents of a failed class or multiclass were poisoned with it
			seen[parent.name] = true
			if meanings.class != nil {
				classes = append(classes, meanings.class)
			}
			if meanings.multiclass != nil {
				for _, h := range tdparse.Outline(meanings.multiclass.span) {
					for _, name := range h.Parents {
						follow(poisonedParent{name, true})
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
				follow(poisonedParent{name: name})
			}
		}
	}
	for parent := range g.poisonedParents {
		follow(parent)
	}
	return classes, !unbounded
}

// mayLack reports whether a failed statement may have been meant to define an instance of class.
func (g *registry) mayLack(class *Class) bool {
	if len(g.poisoned)+len(g.poisonedParents) == 0 {
		return false
	}
	classes, bounded := g.poisonedClasses()
	return !bounded || class == nil || slices.ContainsFunc(classes, func(c *Class) bool { return c == class || c.ancestry.has(class) })
}
