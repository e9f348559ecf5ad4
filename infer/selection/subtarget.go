package selection

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/features"
)

// A Subtarget is what LLVM compiles for, in the words of llc's flags. The zero value is an unknown one.
type Subtarget struct {
	Triple, CPU string
	Attributes  string // such as "+a,-b"
	// Complete says that there is no CPU or attribute but these, as when a whole command line is known.
	Complete bool
}

// Known reports whether features can be said to be off.
func (s Subtarget) Known() bool {
	return (s.Complete || s.CPU != "" || s.Attributes != "") && s.CPU != "native"
}

// Then returns the subtarget with later choices applied to it.
func (s Subtarget) Then(later Subtarget) Subtarget {
	return Subtarget{
		cmp.Or(later.Triple, s.Triple), cmp.Or(later.CPU, s.CPU),
		strings.Trim(s.Attributes+","+later.Attributes, ","), s.Complete || later.Complete,
	}
}

// Flags returns those of llc that choose the subtarget.
func (s Subtarget) Flags() []string {
	flags := []string{"-mtriple=" + s.Triple, "-mcpu=" + s.CPU, "-mattr=" + s.Attributes}
	return slices.DeleteFunc(flags, func(flag string) bool { return strings.HasSuffix(flag, "=") })
}

// String returns the flags, without a list of attributes too long to read.
func (s Subtarget) String() string {
	const longest = 60
	if len(s.Attributes) > longest {
		s.Attributes = s.Attributes[:strings.LastIndexByte(s.Attributes[:longest], ',')+1] + "..."
	}
	return cmp.Or(strings.Join(s.Flags(), " "), "the default CPU")
}

// tripleDefaults holds what LLVM's C++ derives from the start of a triple, and no record says. The first row that fits applies.
var tripleDefaults = []struct{ pattern, cpu, attributes string }{
	{`x86.64|amd64`, "", "+64bit-mode,-32bit-mode,-16bit-mode,+64bit,+sse2"},
	{`i\d86|x86`, "", "-64bit-mode,+32bit-mode,-16bit-mode"},
	{`(aarch64|arm64).*-(apple|darwin|ios|macos)`, "apple-a7", ""},
	{`aarch64|arm64`, "", ""},
	{`thumb`, "", "+thumb-mode"},
	{`arm`, "", "-thumb-mode"},
	{`riscv64`, "generic-rv64", "-32bit"},
	{`riscv32`, "generic-rv32", "-64bit"},
	{`loongarch64`, "generic-la64", "-32bit"},
	{`loongarch32`, "generic-la32", "-64bit"},
	{`(powerpc|ppc)64le`, "ppc64le", "+64bit,+64bitregs"},
	{`(powerpc|ppc)64`, "", "+64bit,+64bitregs"},
	{`powerpc|ppc`, "", "-64bit,-64bitregs"},
	{`mips64`, "mips64", "+ptr64"},
	{`mips`, "mips32", "-ptr64"},
	{`sparc(v9|64)`, "v9", "+64bit"},
	{`sparc`, "v8", "-64bit"},
	{`hexagon`, "hexagonv68", ""},
	{`nvptx`, "sm_30", ""},
	{`bpf`, "v3", ""},
	{`avr`, "avr2", ""},
	{`r600`, "r600", ""},
}

// armVersion matches a triple that names the architecture, which is also a feature: thumbv7em is armv7e-m.
var armVersion = regexp.MustCompile(`^(?:arm|thumb)(?:eb)?(v[\w.]+)`)

// Resolve returns the features of a subtarget. The error tells of a CPU or attribute that the backend does not know,
// which is then left out.
func (x *Index) Resolve(s Subtarget) (*features.Subtarget, error) {
	if known, seen := x.subtargets[s]; seen {
		return known.Subtarget, known.err
	}
	_, err := x.features().Subtarget(s.CPU, s.Attributes)
	var defaults Subtarget
	for _, row := range tripleDefaults {
		if regexp.MustCompile("^(?:" + row.pattern + ")").MatchString(s.Triple) {
			defaults = Subtarget{CPU: row.cpu, Attributes: row.attributes}
			break
		}
	}
	if m := armVersion.FindStringSubmatch(s.Triple); m != nil {
		for _, r := range x.t.Instances("SubtargetFeature") {
			if name := normalize(r.Text("Name")); name == normalize("arm"+m[1]) || name == normalize("arm"+m[1]+"a") {
				defaults.Attributes += ",+" + r.Text("Name")
			}
		}
	}
	whole := defaults.Then(s)
	resolved, _ := x.features().Subtarget(whole.CPU, whole.Attributes) // releases differ in the names of the defaults
	x.subtargets[s] = resolvedSubtarget{resolved, err}
	return resolved, err
}

type resolvedSubtarget struct {
	*features.Subtarget
	err error
}
