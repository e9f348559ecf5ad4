package irtype

import (
	"regexp"
	"strings"
)

// maxDepth is how deep types may nest.
const maxDepth = 32

var (
	wordStart    = regexp.MustCompile(`^(?:\w+|\?)`)
	namedStruct  = regexp.MustCompile(`^%(?:[\w.$-]+|"[^"]*")`)
	sequence     = regexp.MustCompile(`^[<\[]\s*(vscale\s+x\s+)?(\d+)\s*x\s*`)
	addressSpace = regexp.MustCompile(`^\s*addrspace\((\d+)\)`)
	targetType   = regexp.MustCompile(`^target\("([\w.]+)"(?:,\s*<vscale x (\d+) x i8>,\s*(\d+))?[^()]*\)`)
	tupleName    = regexp.MustCompile(`^riscv_nxv\d+i8x\d$`)
)

// Parse reads the type at the start of text, written as in IR or as a value type. A named struct,
// _ and ? are types too, but Unknown.
func Parse(text string) (t Type, rest string, ok bool) { return parse(text, 0) }

func parse(text string, depth int) (Type, string, bool) {
	if depth > maxDepth {
		return Unknown, text, false
	}
	t, rest, ok := parseBase(strings.TrimLeft(text, " \t"), depth)
	for ok {
		space, after := "0", rest
		if m := addressSpace.FindStringSubmatch(rest); m != nil {
			space, after = m[1], rest[len(m[0]):]
		}
		starred, typedPointer := strings.CutPrefix(after, "*")
		if !typedPointer && (after == rest || t != "p0") {
			return t, rest, true
		}
		t, rest = Type("p"+space), starred
	}
	return Unknown, text, false
}

func parseBase(text string, depth int) (Type, string, bool) {
	if m := sequence.FindStringSubmatch(text); m != nil {
		element, rest, ok := parse(text[len(m[0]):], depth+1)
		if text[0] == '[' {
			return closed(Type("["+m[2]+" x "+Join([]Type{element})+"]"), rest, "]", ok)
		}
		count := number(m[2], "")
		return closed(vector(m[1] != "", count, element), rest, ">", ok && count > 0 && isElement(element))
	}
	if inner, packed := strings.CutPrefix(text, "<{"); packed {
		members, rest, ok := parseMembers(inner, depth+1)
		return closed(Struct(members), rest, ">", ok)
	}
	if inner, found := strings.CutPrefix(text, "{"); found {
		members, rest, ok := parseMembers(inner, depth+1)
		return Struct(members), rest, ok
	}
	if m := targetType.FindStringSubmatch(text); m != nil {
		return extensionType(m[1], m[2], m[3]), text[len(m[0]):], true
	}
	if name := namedStruct.FindString(text); name != "" {
		return Unknown, text[len(name):], true
	}
	word := wordStart.FindString(text)
	t, ok := Named(word)
	return t, text[len(word):], ok
}

func closed(t Type, rest, bracket string, ok bool) (Type, string, bool) {
	rest, found := strings.CutPrefix(strings.TrimLeft(rest, " \t"), bracket)
	return t, rest, ok && found
}

// parseMembers reads a struct from after its opening brace.
func parseMembers(text string, depth int) ([]Type, string, bool) {
	members := []Type{}
	for {
		text = strings.TrimLeft(text, " \t,")
		if rest, done := strings.CutPrefix(text, "}"); done {
			return members, rest, true
		}
		member, rest, ok := parse(text, depth)
		if !ok {
			return nil, text, false
		}
		members, text = append(members, member), rest
	}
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
