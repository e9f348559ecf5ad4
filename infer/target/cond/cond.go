// Package cond reads the short C++ conditions that records hold, such as a Predicate's CondString or the code of an
// immediate leaf. It knows syntax only: what a name means is for the caller to say.
package cond

import (
	"strconv"
	"strings"
)

// MaxLength is the length in bytes beyond which a condition is not read, and so is [Opaque].
const MaxLength = 2000

// A Kind is a kind of expression.
type Kind uint8

// The kinds.
const (
	// Opaque is text that is no expression of this grammar. Name holds it, without the blanks around it.
	Opaque Kind = iota
	// Number is an integer, true or false.
	Number
	// Name is a variable or a constant, with its scope, or a member of Receiver.
	Name
	// Call calls Name, a method of Receiver if there is one. A cast to an integer type is a call of that type.
	Call
	// Unary and Binary apply the operator in Name to Args. The conditional a ? b : c is a Binary "?" of a and a Binary ":".
	Unary
	Binary
)

// An Expr is an expression, without its parentheses. It never changes.
type Expr struct {
	Kind     Kind
	Name     string
	Value    uint64
	Unsigned bool // a Number has the suffix U
	Long     bool // a Number has the suffix L or LL
	Receiver *Expr
	Template []*Expr
	Args     []*Expr
}

// String returns a spelling that two expressions share only if they are the same.
func (e *Expr) String() string {
	text := e.Name
	if e.Receiver != nil {
		text = e.Receiver.operand() + "." + text
	}
	switch e.Kind {
	case Number:
		return strconv.FormatUint(e.Value, 10) + suffix(e.Unsigned, "U") + suffix(e.Long, "LL")
	case Unary:
		return text + e.Args[0].operand()
	case Binary:
		return e.Args[0].operand() + " " + text + " " + e.Args[1].operand()
	case Call:
		return text + suffix(e.Template != nil, "<"+join(e.Template)+">") + "(" + join(e.Args) + ")"
	}
	return text
}

func (e *Expr) operand() string {
	if e.Kind == Binary || e.Kind == Unary {
		return "(" + e.String() + ")"
	}
	return e.String()
}

func suffix(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}

func join(list []*Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.String()
	}
	return strings.Join(texts, ", ")
}
