package irtype

import (
	"fmt"
	"regexp"
	"strings"
)

var tupleParts = regexp.MustCompile(`^riscv_nxv(\d+)i8x(\d)$`)

// IR returns the type as IR writes it, or "" if IR has no such type for a value.
func (t Type) IR() string {
	switch {
	case t.IsScalable():
		return fmt.Sprintf("<vscale x %d x %s>", t.Count(), t.Element().IR())
	case t.IsVector():
		return fmt.Sprintf("<%d x %s>", t.Count(), t.Element().IR())
	case t.IsInteger(), t == Void:
		return string(t)
	case t == Pointer || t == "p0":
		return "ptr"
	case t.IsPointer():
		return fmt.Sprintf("ptr addrspace(%s)", t[1:])
	case t == "x86mmx":
		return "<1 x i64>"
	case t == "aarch64svcount":
		return `target("aarch64.svcount")`
	case strings.HasPrefix(string(t), "{"):
		var members []string
		for member := range strings.SplitSeq(string(t[1:len(t)-1]), ", ") {
			members = append(members, Type(member).IR())
		}
		return "{" + strings.Join(members, ", ") + "}"
	case t.IsFloat(), t == "x86amx":
		for word, meant := range spellings {
			if meant == t {
				return word
			}
		}
	}
	if m := tupleParts.FindStringSubmatch(string(t)); m != nil {
		return fmt.Sprintf(`target("riscv.vector.tuple", <vscale x %s x i8>, %s)`, m[1], m[2])
	}
	return ""
}

// Mangled returns the type as the name of an overloaded intrinsic has it.
func (t Type) Mangled() string {
	if m := tupleParts.FindStringSubmatch(string(t)); m != nil {
		return fmt.Sprintf("triscv.vector.tuple_nxv%si8_%st", m[1], m[2])
	}
	if t == "aarch64svcount" {
		return "taarch64.svcountt"
	}
	return strings.Replace(string(t), string(Pointer), "p0", 1)
}
