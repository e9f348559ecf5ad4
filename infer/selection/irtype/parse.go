package irtype

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Syntax is the grammar of a type, written as in IR or as a value type. Other grammars may hold it,
// if they are built by [NewParser].
type Syntax struct {
	Name     string    `parser:"( @TypeName"`
	Vector   *sequence `parser:"| '<' @@ '>'"`
	Array    *sequence `parser:"| '[' @@ ']'"`
	Struct   *members  `parser:"| '<' @@ '>' | @@"`
	Target   *target   `parser:"| 'target' '(' @@ ')'"`
	Opaque   bool      `parser:"| @Local )"`
	Pointers []pointer `parser:"@@*"`
	EndPos   lexer.Position
}

type sequence struct {
	Scalable bool   `parser:"@('vscale' 'x')?"`
	Count    string `parser:"@Number 'x'?"`
	Element  Syntax `parser:"@@"`
}

type members struct {
	Types []Syntax `parser:"'{' @@* '}'"`
}

type target struct {
	Name    string   `parser:"@Word"`
	Types   []Syntax `parser:"@@*"`
	Numbers []string `parser:"@Number*"`
}

// A pointer is a star, as written while pointers had types, or the address space of a ptr.
type pointer struct {
	Space string `parser:"( 'addrspace' '(' @Number ')'"`
	Star  bool   `parser:"  @'*'? | @'*' )"`
}

// NewParser returns a function that reads a G from the start of a text, or gives nil. The grammar is built
// when it is first used. Blanks, commas, colons, quotes, = and @ only separate tokens.
func NewParser[G any]() func(text string) *G {
	parser := sync.OnceValue(func() *participle.Parser[G] {
		tokens := lexer.MustSimple([]lexer.SimpleRule{
			{Name: "Binding", Pattern: `:\$\w+`},
			{Name: "Separator", Pattern: "[\\s,=@'\"`]+(?::\\$\\w+)?|:"}, // a name that stands apart binds nothing
			{Name: "Word", Pattern: `[A-Za-z_]\w*(?:(?:::|\.)[\w$]+)*`},
			{Name: "Number", Pattern: `0x[[:xdigit:]]+\b|\d+(?:x|\w*)`}, // the x ends the count of <4xi32>
			{Name: "Local", Pattern: `%(?:(?:[\w.$]|-\w|::)+|"[^"]*")`},
			{Name: "TypeName", Pattern: `\?`}, // and the words that name types
			{Name: "Mark", Pattern: `->|(?s:.)`},
		})
		markTypes := func(word lexer.Token) (lexer.Token, error) {
			if _, isType := Named(word.Value); isType {
				word.Type = tokens.Symbols()["TypeName"]
			}
			return word, nil
		}
		return participle.MustBuild[G](participle.Lexer(tokens), participle.Map(markTypes, "Word"),
			participle.Elide("Separator"), participle.UseLookahead(participle.MaxLookahead))
	})
	return func(text string) *G {
		tree, err := parser().ParseString("", withinDepth(text), participle.AllowTrailing(true))
		if err != nil {
			return nil
		}
		return tree
	}
}

// MaxDepth is how deep brackets may nest.
const MaxDepth = 32

// withinDepth cuts text where its brackets nest too deep, so that a type there is never closed.
func withinDepth(text string) string {
	depth := 0
	for i, c := range text {
		if strings.ContainsRune("<[{(", c) {
			depth++
		} else if strings.ContainsRune(">]})", c) {
			depth = max(0, depth-1)
		}
		if depth > MaxDepth {
			return text[:i]
		}
	}
	return text
}

var parseType, parseMembers = NewParser[Syntax](), NewParser[members]()

// Parse reads the type at the start of text. A named struct, _ and ? are types too, but Unknown.
func Parse(text string) (t Type, rest string, ok bool) {
	if syntax := parseType(text); syntax != nil {
		if t, ok := syntax.Type(); ok {
			return t, text[syntax.EndPos.Offset:], true
		}
	}
	return Unknown, text, false
}

// Type returns the type that was written, unless there can be none such, as with a vector of structs.
func (s *Syntax) Type() (t Type, ok bool) {
	switch {
	case s.Vector != nil:
		element, ok := s.Vector.Element.Type()
		count := number(strings.TrimSuffix(s.Vector.Count, "x"), "")
		if !ok || count <= 0 || !isElement(element) {
			return Unknown, false
		}
		t = vector(s.Vector.Scalable, count, element)
	case s.Array != nil:
		element, ok := s.Array.Element.Type()
		if !ok {
			return Unknown, false
		}
		t = array(strings.TrimSuffix(s.Array.Count, "x"), element)
	case s.Struct != nil:
		list := s.Struct.list()
		if list == nil {
			return Unknown, false
		}
		t = Struct(list)
	case s.Target != nil:
		var count string
		if len(s.Target.Types) == 1 && s.Target.Types[0].Vector != nil {
			count = s.Target.Types[0].Vector.Count
		}
		t = extensionType(s.Target.Name, count, cmp.Or(s.Target.Numbers...))
	default:
		t, _ = Named(s.Name)
	}
	for _, p := range s.Pointers {
		if p.Star || t == "p0" {
			t = Type("p" + cmp.Or(p.Space, "0"))
		}
	}
	return t, true
}

// list returns nil if some member is no type.
func (m *members) list() []Type {
	list := []Type{}
	for _, member := range m.Types {
		t, ok := member.Type()
		if !ok {
			return nil
		}
		list = append(list, t)
	}
	return list
}

func array(count string, element Type) Type {
	return Type("[" + count + " x " + Join([]Type{element}) + "]")
}

// extensionType returns the value type of an IR type target("name", ...), if it has one.
func extensionType(name, count, fields string) Type {
	switch {
	case name == "aarch64.svcount":
		return "aarch64svcount"
	case name == "riscv.vector.tuple" && count != "":
		return Type("riscv_nxv" + count + "i8x" + fields)
	}
	return Unknown
}

func isElement(t Type) bool { return t.IsInteger() || t.IsFloat() || t.IsPointer() }

var spellings = map[string]Type{
	"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64",
	"x86_fp80": "f80", "fp128": "f128", "ppc_fp128": "ppcf128",
	"ptr": "p0", "void": Void, "isVoid": Void, "_": Unknown, "?": Unknown,
	"x86_mmx": "x86mmx", "x86_amx": "x86amx", "metadata": "Metadata", "untyped": "Untyped", "OtherVT": "Other",
}

var tupleName = regexp.MustCompile(`^riscv_nxv\d+i8x\d$`)

// Named returns the type that one word stands for.
func Named(word string) (Type, bool) {
	if t, found := spellings[word]; found {
		return t, true
	}
	switch word {
	case "x86mmx", "x86amx", "Metadata", "Untyped", "Other", "token", "i64x8", "aarch64svcount", "aarch64mfp8",
		"externref", "funcref", "exnref", "c64", "c128":
		return Type(word), true
	}
	if isElement(Type(word).Element()) || tupleName.MatchString(word) {
		return Type(word), true
	}
	return Unknown, false
}
