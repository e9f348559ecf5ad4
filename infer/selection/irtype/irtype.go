// Package irtype reads the three ways in which LLVM writes a type: as a value type (v4f32), as in IR
// (<4 x float>), and mangled into the name of an overloaded intrinsic.
package irtype

import (
	"strconv"
	"strings"
)

// A Type is the name of a value type, which need not exist in any release. Types that only IR has
// are written p1 (a pointer into address space 1), v4p0, {f32, i32} and [2 x i8].
type Type string

// Some types.
const (
	Unknown Type = ""
	Void    Type = "void"
	Pointer Type = "iPTR" // in any address space
)

// Split returns the length of a vector, such as "v4" or "nxv2", and its element.
// Any other type has no length and is its own element.
func (t Type) Split() (length string, element Type) {
	count, isVector := strings.CutPrefix(strings.TrimPrefix(string(t), "nx"), "v")
	rest := strings.TrimLeft(count, digits)
	if !isVector || rest == count || rest == "" {
		return "", t
	}
	return string(t[:len(t)-len(rest)]), Type(rest)
}

const digits = "0123456789"

// Element returns the element of a vector, or else the type itself.
func (t Type) Element() Type {
	_, element := t.Split()
	return element
}

// IsVector reports whether t is a fixed or scalable vector.
func (t Type) IsVector() bool { return t.Element() != t }

// IsScalable reports whether t is a scalable vector.
func (t Type) IsScalable() bool { return t.IsVector() && t[0] == 'n' }

// IsInteger reports whether t is a scalar integer.
func (t Type) IsInteger() bool { return number(string(t), "i") > 0 }

// IsPointer reports whether t is a scalar pointer.
func (t Type) IsPointer() bool { return t == Pointer || number(string(t), "p") >= 0 }

// IsFloat reports whether t is a scalar floating-point type.
func (t Type) IsFloat() bool {
	switch t {
	case "f16", "bf16", "f32", "f64", "f80", "f128", "ppcf128":
		return true
	}
	return false
}

// IsNumeric reports whether t is an integer, a floating-point type or a vector of either.
func (t Type) IsNumeric() bool { return t.Element().IsInteger() || t.Element().IsFloat() }

// Count returns the least number of elements, which is 1 for a scalar.
func (t Type) Count() int {
	length, _ := t.Split()
	return max(1, number(strings.TrimPrefix(length, "nx"), "v"))
}

// Bits returns the least size of a numeric type, and 0 for any other.
func (t Type) Bits() int {
	if !t.IsNumeric() {
		return 0
	}
	return t.Count() * number(strings.TrimLeft(string(t.Element()), "ibfpc"), "")
}

// WithElement returns the type of t's shape that has another element.
func (t Type) WithElement(element Type) Type {
	length, _ := t.Split()
	return Type(length) + element
}

// WithCount returns a vector like t that has another number of elements.
func (t Type) WithCount(count int) Type { return vector(t.IsScalable(), count, t.Element()) }

// Integer returns the integer type of a width.
func Integer(bits int) Type { return Type("i" + strconv.Itoa(bits)) }

// Struct returns the literal struct with the given members.
func Struct(members []Type) Type { return Type("{" + Join(members) + "}") }

// Join lists types, with ? for an unknown one.
func Join(list []Type) string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = string(t)
		if t == Unknown {
			names[i] = "?"
		}
	}
	return strings.Join(names, ", ")
}

// Values returns what a function that returns t gives: a struct's members, nothing for void, or t.
// It returns nil only if t is unknown.
func (t Type) Values() []Type {
	switch {
	case t == Unknown:
		return nil
	case t == Void:
		return []Type{}
	case t[0] == '{':
		if syntax := parseMembers(string(t)); syntax != nil {
			return syntax.list()
		}
		return nil
	}
	return []Type{t}
}

func vector(scalable bool, count int, element Type) Type {
	t := Type("v"+strconv.Itoa(count)) + element
	if scalable {
		return "nx" + t
	}
	return t
}

// number returns the number that makes up text after the prefix, or -1.
func number(text, prefix string) int {
	const widest = 24 // LLVM's own bound on the bits of a width and of an address space
	rest, found := strings.CutPrefix(text, prefix)
	if !found || rest == "" || strings.Trim(rest, digits) != "" {
		return -1
	}
	n, err := strconv.ParseUint(rest, 10, widest)
	if err != nil {
		return -1
	}
	return int(n)
}
