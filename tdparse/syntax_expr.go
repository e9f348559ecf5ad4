package tdparse

import "github.com/tdinfer/tdinfer/tdparse/source"

// An Expr is a written value.
type Expr interface {
	Node
	expr()
}

// Ident is a name, spelled by its span's text.
type Ident struct{ source.Span }

// Int is a decimal or hexadecimal literal, `true` or `false`.
type Int struct {
	source.Span
	Value int64
}

// Binary is a `0b` literal, which is as wide as its digits.
type Binary struct {
	source.Span
	Value uint64
	Width int
}

// String is one or more adjacent string literals, unescaped, or a code block.
type String struct {
	source.Span
	Value string
	Code  bool
}

// Unset is `?`.
type Unset struct{ source.Span }

// Bits is `{a, b}`, most significant first.
type Bits struct {
	source.Span
	Elems []Expr
}

// List is `[a, b]` or `[a, b]<Elem>`.
type List struct {
	source.Span
	Elems []Expr
	Elem  *Type // nil if not written
}

// Dag is `(Operator Args)`. Its span includes the parentheses.
type Dag struct {
	source.Span
	Operator DagArg
	Args     []DagArg
}

// DagArg is `Value`, `Value:$Name` or `$Name`. Its span covers both parts.
type DagArg struct {
	source.Span
	Value Expr   // nil for a lone `$Name`
	Name  string // without `$`; empty if unnamed
}

// ClassRef is `Name<Args>`: a parent, or, as a value, an anonymous record.
type ClassRef struct {
	source.Span
	Name Ident
	Args []Expr // a named argument is a *NamedArg
}

// NamedArg is `Name = Value` among the arguments of a ClassRef.
type NamedArg struct {
	source.Span
	Name  Ident
	Value Expr
}

// Bang is `!Name<Type>(Args)`. The parser knows neither the operators nor their operand counts.
// The Args of `!cond` alternate between conditions and values. Those of `!switch` are the key,
// then cases and values in turn, then the default.
type Bang struct {
	source.Span
	Name string // without `!`
	Type *Type  // nil if not written
	Args []Expr
}

// Paste is `Left # Right`, which nests to the right.
type Paste struct {
	source.Span
	Left    Expr
	Right   Expr // nil for a trailing `#`
	Doubled bool // written `##`, which only old releases read
}

// Select is `Value.Field`.
type Select struct {
	source.Span
	Value Expr
	Field Ident
}

// BitSlice is `Value{Ranges}`.
type BitSlice struct {
	source.Span
	Value  Expr
	Ranges []Range
}

// ListSlice is `Value[Ranges]`.
type ListSlice struct {
	source.Span
	Value  Expr
	Ranges []Range
	Comma  bool // has a trailing comma, so that even one index gives a list
}

// Range is `Start`, `Start...End` or `Start-End`. In `7-4`, End is 4.
type Range struct {
	Start Expr
	End   Expr // nil for a single value
}

func (*Ident) expr()     {}
func (*Int) expr()       {}
func (*Binary) expr()    {}
func (*String) expr()    {}
func (*Unset) expr()     {}
func (*Bits) expr()      {}
func (*List) expr()      {}
func (*Dag) expr()       {}
func (*ClassRef) expr()  {}
func (*NamedArg) expr()  {}
func (*Bang) expr()      {}
func (*Paste) expr()     {}
func (*Select) expr()    {}
func (*BitSlice) expr()  {}
func (*ListSlice) expr() {}
