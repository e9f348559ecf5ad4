package port_test

import (
	"fmt"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/port"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// namesOf returns the records, classes and fields of a release's headers.
func namesOf(t *testing.T, release int) map[string]bool {
	var files source.Store
	files.SetOverlay("all.td", "include \"llvm/Target/Target.td\"\ninclude \"llvm/Target/GlobalISel/Combine.td\"\ndef info : InstrInfo;\n"+
		"def unit : ProcResource<1>;\ndef write : SchedWriteRes<[unit]>;\n")
	headers := tdtest.Headers(t, release)
	b, err := check.Expand("all.td", check.Options{Files: &files, IncludeDirs: []string{tdtest.WithoutTargetIntrinsics(t, headers), headers}})
	if err != nil || b.Err() != nil {
		t.Fatal(err, b.Err())
	}
	names := map[string]bool{}
	for _, r := range b.Records.Records() {
		names[r.Name()] = true
		for field := range r.Fields() {
			names[field] = true
		}
	}
	for _, class := range b.Records.Classes() {
		names[class.Name()] = true
	}
	return names
}

func TestChangesAgreeWithHeaders(t *testing.T) {
	for release := 15; release <= 22; release++ {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			before, after := namesOf(t, release-1), namesOf(t, release)
			port.EachChange(func(in int, old, new string, kept bool) {
				if in != release || !tdparse.IsName(old) {
					return
				}
				if !before[old] || after[old] != kept {
					t.Errorf("%s is there before: %t, and after: %t", old, before[old], after[old])
				}
				if new != "" && !after[new] {
					t.Errorf("%s is not there", new)
				}
			})
		})
	}
}
