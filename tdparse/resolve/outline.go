package resolve

import (
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Kind is the keyword that declares a symbol.
type Kind string

// The kinds of symbol.
const (
	Class      Kind = "class"
	Multiclass Kind = "multiclass"
	Def        Kind = "def"
	Defm       Kind = "defm"
	Defset     Kind = "defset"
	Defvar     Kind = "defvar"
	Deftype    Kind = "deftype"
	Field      Kind = "field"
)

// A Symbol is one named declaration in a file's outline.
type Symbol struct {
	Kind        Kind
	Name, Whole source.Span
	Detail      string // its parents or its type
	Children    []Symbol
}

// Outline returns the named declarations of a file. Those in a let, loop or if stand beside their neighbours.
func (x *Index) Outline(file *source.File) []Symbol {
	for _, tree := range x.trees {
		if symbols := outline(tree.Stmts, file); symbols != nil {
			return symbols
		}
	}
	return nil
}

func outline(stmts []tdparse.Stmt, file *source.File) []Symbol {
	var symbols []Symbol
	for _, stmt := range stmts {
		var inner []Symbol
		switch stmt.(type) {
		case *tdparse.Class, *tdparse.Def: // only their fields are listed
		default:
			inner = outline(children(stmt), file)
		}
		if symbol := declaredBy(stmt); symbol.Name.File == file && stmt.Where().Contains(symbol.Name) {
			symbol.Whole, symbol.Children = stmt.Where(), append(symbol.Children, inner...)
			symbols = append(symbols, symbol)
		} else {
			symbols = append(symbols, inner...)
		}
	}
	return symbols
}

func declaredBy(stmt tdparse.Stmt) Symbol {
	switch node := stmt.(type) {
	case *tdparse.Class:
		return Symbol{Kind: Class, Name: node.Name.Span, Detail: parentNames(node.Parents), Children: fields(node.Body, node.Span)}
	case *tdparse.Multiclass:
		return Symbol{Kind: Multiclass, Name: node.Name.Span, Detail: parentNames(node.Parents)}
	case *tdparse.Def:
		if node.Name != nil {
			return Symbol{Kind: Def, Name: node.Name.Where(), Detail: parentNames(node.Parents), Children: fields(node.Body, node.Span)}
		}
	case *tdparse.Defm:
		if node.Name != nil {
			return Symbol{Kind: Defm, Name: node.Name.Where(), Detail: parentNames(node.Parents)}
		}
	case *tdparse.Defset:
		return Symbol{Kind: Defset, Name: node.Name.Span, Detail: node.Type.Text()}
	case *tdparse.Defvar:
		return Symbol{Kind: Defvar, Name: node.Name.Span}
	case *tdparse.Deftype:
		return Symbol{Kind: Deftype, Name: node.Name.Span, Detail: node.Type.Text()}
	}
	return Symbol{}
}

func fields(body []tdparse.Item, within source.Span) []Symbol {
	var symbols []Symbol
	for _, item := range body {
		if f, ok := item.(*tdparse.Field); ok && within.Contains(f.Span) && f.Contains(f.Name.Span) {
			symbols = append(symbols, Symbol{Kind: Field, Name: f.Name.Span, Whole: f.Span, Detail: f.Type.Text()})
		}
	}
	return symbols
}

func parentNames(refs []*tdparse.ClassRef) string {
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.Name.Text()
	}
	return strings.Join(names, ", ")
}
