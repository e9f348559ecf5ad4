package check_test

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func TestAFileWithoutHeadersIsReadAsTheNewestRelease(t *testing.T) {
	for text, want := range map[string]string{
		`def A { int x = !shl(1, 64); }`:                 "shift count",
		`def A { string s = "a" ## "b"; }`:               "##",
		`def op; def A { dag d = !setop((op), op); }`:    "!setop",
		`def op; def A { string s = !repr((op:$n 1)); }`: "",
	} {
		files := new(source.Store)
		files.SetOverlay("alone.td", text)
		b, err := check.Expand("alone.td", check.Options{Files: files})
		if err != nil {
			t.Fatal(err)
		}
		if err := b.Err(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error about %q, got %v", text, want, err)
		}
	}
}
