package records

import "slices"

// HasVariable reports whether a defset, or a defvar outside all scopes, has that name.
func (s *Set) HasVariable(name string) bool { return s.registry.symbol(name).meanings().value != nil }

// Is reports whether the class inherits from another.
func (c *Class) Is(other *Class) bool { return slices.Contains(c.ancestry.classes, other) }

// NamedArgumentOf is the name of the construct that gives a named argument to one class or multiclass.
func NamedArgumentOf(class string) string { return NamedArgument + " of " + class }
