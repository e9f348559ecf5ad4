package tdparse

import "github.com/tdinfer/tdinfer/tdparse/source"

// A Node is any piece of syntax. Nodes never change once parsed.
type Node interface{ Where() source.Span }

// A Stmt is a statement of a file, a block or a multiclass. Its span starts at its keyword.
type Stmt interface {
	Node
	stmt()
}

// An Item is a member of a record's body: *Field, *LetItem, *Defvar, *Assert or *Dump.
type Item interface {
	Node
	item()
}

// Include stands for the statements of another file.
type Include struct {
	source.Span
	Path  string
	Index int // for Unit.Included
}

// Class is `class Name<Params> : Parents { Body }`.
type Class struct {
	source.Span
	Name    Ident
	Params  []Param
	Parents []*ClassRef
	Body    []Item
}

// Def is `def Name : Parents { Body }`.
type Def struct {
	source.Span
	Name    Expr // nil if anonymous
	Parents []*ClassRef
	Body    []Item
}

// Multiclass is `multiclass Name<Params> : Parents { Body }`.
type Multiclass struct {
	source.Span
	Name    Ident
	Params  []Param
	Parents []*ClassRef
	Body    []Stmt
}

// Defm is `defm Name : Parents;`. Multiclasses come first among the parents, then classes.
type Defm struct {
	source.Span
	Name    Expr // nil if anonymous
	Parents []*ClassRef
}

// Let is `let Items in Body`.
type Let struct {
	source.Span
	Items []*LetItem
	Body  []Stmt
}

// Foreach is `foreach Var = Over in Body`.
type Foreach struct {
	source.Span
	Var    Ident
	Over   []Range // without Braced, exactly one; if it has no End, its Start may be a list
	Braced bool    // written `{0-3, 5}`
	Body   []Stmt
}

// If is `if Cond then Then else Else`.
type If struct {
	source.Span
	Cond       Expr
	Then, Else []Stmt
}

// Defset is `defset Type Name = { Body }`.
type Defset struct {
	source.Span
	Type *Type
	Name Ident
	Body []Stmt
}

// Defvar is `defvar Name = Value;`.
type Defvar struct {
	source.Span
	Name  Ident
	Value Expr
}

// Deftype is `deftype Name = Type;`.
type Deftype struct {
	source.Span
	Name Ident
	Type *Type
}

// Assert is `assert Cond, Message;`.
type Assert struct {
	source.Span
	Cond, Message Expr
}

// Dump is `dump Message;`.
type Dump struct {
	source.Span
	Message Expr
}

// Bad stands for text that has a syntax error, which was reported. [Outline] tells what it was defining.
type Bad struct{ source.Span }

// Param is a template parameter.
type Param struct {
	Type    *Type
	Name    Ident
	Default Expr // nil if none
}

// Field is `[field] Type Name [= Value];`.
type Field struct {
	source.Span
	Keyword bool // declared with `field`
	Type    *Type
	Name    Ident
	Value   Expr // nil if none
}

// LetItem is `Name{Bits} = Value` in a body, or `Name<Bits> = Value` in a Let.
type LetItem struct {
	source.Span
	Mode  LetMode
	Name  Ident
	Bits  []Range // nil for the whole field
	Value Expr
}

// A LetMode says what a LetItem does with the value that its field has.
type LetMode uint8

// The modes of a LetItem. Append and Prepend are written before its name.
const (
	Replace LetMode = iota
	Append
	Prepend
)

// TypeKind tells the forms of Type apart.
type TypeKind uint8

// The forms of Type.
const (
	BitType TypeKind = iota
	BitsType
	IntType
	StringType // `string` or `code`
	DagType
	ListType
	NamedType // a class or a deftype, named by the span's text
)

// Type is a written type.
type Type struct {
	source.Span
	Kind  TypeKind
	Width int64 // of a BitsType
	Elem  *Type // of a ListType
}

func (*Include) stmt()    {}
func (*Class) stmt()      {}
func (*Def) stmt()        {}
func (*Multiclass) stmt() {}
func (*Defm) stmt()       {}
func (*Let) stmt()        {}
func (*Foreach) stmt()    {}
func (*If) stmt()         {}
func (*Defset) stmt()     {}
func (*Defvar) stmt()     {}
func (*Deftype) stmt()    {}
func (*Assert) stmt()     {}
func (*Dump) stmt()       {}
func (*Bad) stmt()        {}

func (*Field) item()   {}
func (*LetItem) item() {}
func (*Defvar) item()  {}
func (*Assert) item()  {}
func (*Dump) item()    {}
