package irtype

import (
	"regexp"
	"strings"
)

var (
	mangledPlain  = regexp.MustCompile(`^(?:(?:nx)?v\d+)?(?:i\d+|ppcf128|bf16|f(?:16|32|64|80|128)|p\d+)|^(?:x86mmx|x86amx|isVoid|Metadata)`)
	mangledArray  = regexp.MustCompile(`^a(\d+)`)
	mangledTarget = regexp.MustCompile(`^t(riscv\.vector\.tuple)_nxv(\d+)i8_(\d+)t|^t(aarch64\.svcount)t`)
	// Named structs, functions and other targets' types may hold dots, and end with their first letter.
	mangledOpaque = regexp.MustCompile(`^(s_.*?s|f_.*?f|t[a-z0-9]+\.\w.*?t)(?:\.|$)`)
)

// ParseSuffix reads the overload suffix of an intrinsic's name, such as ".v4i32.p0". If some part
// is no type, it returns the types before it, and the rest without its dot.
func ParseSuffix(suffix string) (list []Type, unparsed string) {
	for suffix != "" {
		part := strings.TrimPrefix(suffix, ".")
		t, rest, ok := demangle(part, 0)
		for pointee := t; ok && pointee.Element().IsPointer() && rest != "" && rest[0] != '.'; {
			pointee, rest, ok = demangle(rest, 0) // as written while pointers had types
		}
		if !ok || rest != "" && rest[0] != '.' {
			if part == "" {
				return list, suffix
			}
			return list, part
		}
		list, suffix = append(list, t), rest
	}
	return list, ""
}

func demangle(text string, depth int) (Type, string, bool) {
	if depth > MaxDepth {
		return Unknown, text, false
	}
	if word := mangledPlain.FindString(text); word != "" {
		t, ok := Named(word)
		return t, text[len(word):], ok
	}
	if rest, found := strings.CutPrefix(text, "sl_"); found {
		return demangleStruct(rest, depth+1)
	}
	if m := mangledArray.FindStringSubmatch(text); m != nil {
		element, rest, ok := demangle(text[len(m[0]):], depth+1)
		return array(m[1], element), rest, ok
	}
	if m := mangledTarget.FindStringSubmatch(text); m != nil {
		return extensionType(m[1]+m[4], m[2], m[3]), text[len(m[0]):], true
	}
	if m := mangledOpaque.FindStringSubmatch(text); m != nil {
		return Unknown, text[len(m[1]):], true
	}
	return Unknown, text, false
}

func demangleStruct(text string, depth int) (Type, string, bool) {
	var members []Type
	for {
		if rest, done := strings.CutPrefix(text, "s"); done && !strings.HasPrefix(rest, "l_") {
			return Struct(members), rest, true
		}
		member, rest, ok := demangle(text, depth)
		if !ok {
			return Unknown, text, false
		}
		members, text = append(members, member), rest
	}
}
