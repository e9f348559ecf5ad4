package ide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// MaxSymbols is how many symbols one search gives. The closest are kept.
const MaxSymbols = 256

// A Symbol is a global name. That of a record from a multiclass lies at its outermost defm.
type Symbol struct {
	Name  string
	Kind  Kind
	Class string // of a record
	Span  source.Span
}

// Symbols returns the records, classes, multiclasses and variables whose names hold the letters of a query in order.
func (c *Catalog) Symbols(query string) []Symbol {
	type hit struct {
		Symbol
		match match
	}
	var hits []hit
	add := func(s Symbol) {
		if m := matchOf(s.Name, query); !prelude.Has(s.Span.File) && (m != noMatch || holdsInOrder(s.Name, query)) {
			hits = append(hits, hit{s, m})
		}
	}
	for i := range c.entries {
		e := &c.entries[i]
		add(Symbol{e.name, kindOf(e.traits), e.class(), e.made})
	}
	for name, class := range c.index.Classes {
		add(Symbol{Name: name, Kind: ClassKind, Span: class.Name.Span})
	}
	for name, multiclass := range c.index.Multiclasses {
		add(Symbol{Name: name, Kind: MulticlassKind, Span: multiclass.Name.Span})
	}
	for name, span := range c.index.Globals {
		add(Symbol{Name: name, Kind: VariableKind, Span: span})
	}
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(int(a.match)-int(b.match), len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name), int(a.Kind)-int(b.Kind))
	})
	return lists.Map(hits[:min(len(hits), MaxSymbols)], func(h hit) Symbol { return h.Symbol })
}

func holdsInOrder(name, letters string) bool {
	for i := 0; i < len(name) && letters != ""; i++ {
		if name[i]|0x20 == letters[0]|0x20 {
			letters = letters[1:]
		}
	}
	return letters == ""
}

// class returns the record's last parent, or "".
func (e *entry) class() string {
	if len(e.classes) == 0 {
		return ""
	}
	return e.classes[len(e.classes)-1]
}
