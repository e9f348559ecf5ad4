package rootflags

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

func FuzzRead(f *testing.F) {
	f.Add("// tdinfer: -DA -D B -I \"../my headers\" -I/x\ndef A; /// tdinfer: -Wall -W no-never-matches\n")
	f.Add("// tdinfer: --gen dag-isel,emitter --gen=all\n/* // tdinfer: -DA */ // tdinfer: -Wx --gen y -DA=1\n// tdinfer:")
	f.Fuzz(func(t *testing.T, text string) {
		flags := Read(source.NewFile("a.td", text))
		for i := range flags.IncludeDirs {
			if !strings.HasPrefix(flags.Places[i].Text(), "-I") {
				t.Errorf("%s is placed at %q", flags.IncludeDirs[i], flags.Places[i].Text())
			}
		}
		for _, fault := range flags.Faults {
			if fault.Span.Text() == "" {
				t.Errorf("%v has no place", fault)
			}
		}
		if err := flags.Warnings.Validate(); err != nil {
			t.Error(err)
		}
		show := func(f Flags) string {
			return fmt.Sprintf("%q %q %q %q, %d faults", f.Defines, f.IncludeDirs, f.Warnings, f.Generators, len(f.Faults))
		}
		windows := Read(source.NewFile("a.td", strings.ReplaceAll(text, "\n", "\r\n")))
		if !strings.Contains(text, "\r") && show(flags) != show(windows) {
			t.Errorf("with LF %s, but with CRLF %s", show(flags), show(windows))
		}
	})
}
