package records

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A kind is the outer form of a type. Kinds are bits, so that an operand can accept several.
type kind uint8

const (
	bitKind kind = 1 << iota
	bitsKind
	intKind
	stringKind
	dagKind
	listKind
	recordKind
	unsetKind // only `?`, which has no type of its own
)

// A valueType is a static type. Types are compared by structure.
type valueType struct {
	kind    kind
	width   int        // of bits
	elem    *valueType // of a list
	classes []*Class   // that a record has, none of them implied by another
}

var (
	bitType        = &valueType{kind: bitKind}
	intType        = &valueType{kind: intKind}
	stringType     = &valueType{kind: stringKind}
	dagType        = &valueType{kind: dagKind}
	anyRecordType  = &valueType{kind: recordKind}
	unsetType      = &valueType{kind: unsetKind}
	intListType    = listOf(intType)
	stringListType = listOf(stringType)
	smallBitsTypes = func() (types [65]valueType) {
		for width := range types {
			types[width] = valueType{kind: bitsKind, width: width}
		}
		return types
	}()
)

func listOf(elem *valueType) *valueType { return &valueType{kind: listKind, elem: elem} }

func bitsType(width int) *valueType {
	if width < len(smallBitsTypes) {
		return &smallBitsTypes[width]
	}
	return &valueType{kind: bitsKind, width: width}
}

func (t *valueType) has(class *Class) bool {
	return slices.ContainsFunc(t.classes, func(own *Class) bool { return own == class || own.Is(class) })
}

// isA reports whether every value of t is a value of other, as it stands.
func (t *valueType) isA(other *valueType) bool {
	if t == other {
		return true
	}
	if t.kind != other.kind {
		return false
	}
	if t.kind == listKind {
		return t.elem.isA(other.elem)
	}
	for _, class := range other.classes {
		if !t.has(class) {
			return false
		}
	}
	return t.width == other.width
}

func (t *valueType) equals(other *valueType) bool {
	return t == other || t.isA(other) && other.isA(t)
}

// convertsTo reports whether some values of t can become values of other.
func (t *valueType) convertsTo(other *valueType) bool {
	switch t.kind | other.kind {
	case listKind:
		return t.elem.convertsTo(other.elem)
	case intKind | bitKind, intKind | bitsKind:
		return true
	case bitKind | bitsKind:
		return t.width+other.width == 1
	}
	return t.isA(other)
}

// commonType returns the type that holds values of both, or nil. It prefers b where either would do.
func commonType(a, b *valueType) *valueType {
	switch {
	case a == b || a.kind == unsetKind:
		return b
	case b.kind == unsetKind:
		return a
	case a.convertsTo(b):
		return b
	case b.convertsTo(a):
		return a
	case a.kind|b.kind == recordKind:
		return &valueType{kind: recordKind, classes: sharedClasses(nil, a.classes, b)}
	case a.kind|b.kind == listKind:
		if elem := commonType(a.elem, b.elem); elem != nil {
			return listOf(elem)
		}
	}
	return nil
}

// sharedClasses appends the nearest of classes and their ancestors that other has too.
func sharedClasses(shared, classes []*Class, other *valueType) []*Class {
	for _, class := range classes {
		if !other.has(class) {
			shared = sharedClasses(shared, class.ancestry.typ.classes, other)
		} else if !slices.Contains(shared, class) {
			shared = append(shared, class)
		}
	}
	return shared
}

// fieldType returns the type that a record of type t has for a field, or nil.
func (t *valueType) fieldType(name *symbol) *valueType {
	for _, class := range t.classes {
		layout := class.current().layout
		if slot := layout.slot(name); slot >= 0 {
			return layout.fields[slot].typ
		}
	}
	return nil
}

func (t *valueType) String() string {
	switch t.kind {
	case bitsKind:
		return "bits<" + strconv.Itoa(t.width) + ">"
	case listKind:
		return "list<" + t.elem.String() + ">"
	case recordKind:
		names := make([]string, len(t.classes))
		for i, class := range t.classes {
			names[i] = class.name
		}
		if len(names) == 1 {
			return names[0]
		}
		slices.Sort(names)
		return "{" + strings.Join(names, ", ") + "}"
	}
	return kindNames[bits.TrailingZeros8(uint8(t.kind))]
}

var kindNames = [...]string{"bit", "bits", "int", "string", "dag", "list", "record", "?"}

func (k kind) String() string {
	var names []string
	for i, name := range kindNames {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// typeOf returns the static type of a value.
func typeOf(v Value) *valueType {
	switch v := v.(type) {
	case Bit, *bitOf:
		return bitType
	case Int:
		return intType
	case *String:
		return stringType
	case *Bits:
		return bitsType(v.width)
	case *List:
		return listOf(v.elem)
	case *Dag:
		return dagType
	case *Record:
		return &v.ancestry.typ
	case *variable:
		return v.typ
	case *fieldRef:
		return v.typ
	case *expr:
		return v.typ
	}
	return unsetType
}
