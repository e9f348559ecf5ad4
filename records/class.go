package records

import (
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Class is a TableGen class.
type Class struct {
	name    string
	id      int
	typ     *valueType
	ownName *variable // NAME
	classBody
}

// A classBody is the part of a class that a forward declaration leaves to be filled in.
type classBody struct {
	origin   *origin
	params   []*param
	ancestry *ancestry
	template *template
	partial  func() *template // set while the body is being read
}

// current returns the class as far as it has been read.
func (c *Class) current() *template {
	if c.partial != nil {
		return c.partial()
	}
	return c.template
}

// isBare reports whether the class may be a forward declaration.
func (c *Class) isBare() bool {
	return len(c.params)+len(c.template.values)+len(c.ancestry.classes) == 0
}

// Name returns the class's name.
func (c *Class) Name() string { return c.name }

// Span returns the class's statement.
func (c *Class) Span() source.Span { return c.origin.node.Where() }

// Syntax returns the class's statement as it was parsed.
func (c *Class) Syntax() *tdparse.Class { return c.origin.node.(*tdparse.Class) }

// Is reports whether the class inherits from another.
func (c *Class) Is(other *Class) bool { return c.ancestry.has(other) }

// HasField reports whether the class, which may be nil, declares or inherits a field.
func (c *Class) HasField(name string) bool {
	return c != nil && c.template.layout.slotNamed(name) >= 0
}
