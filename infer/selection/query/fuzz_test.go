package query

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// FuzzRead covers logs and IR: no text may panic, give a nameless query, or depend on its line ends.
func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob(filepath.Join("testdata", "input", "*"))
	if err != nil || len(paths) == 0 {
		f.Fatal("no seeds", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Add("cannot select: %1:vr(<4 x s32>) = G_INTRINSIC intrinsic(@llvm.toy.mix), %0:_(p0), i32 7 :: (load (s32)) (in function: f)\n" +
		"0. Program arguments: llc -mtriple toy --mattr=+vector\ndefine void @f() #0 {\nattributes #0 = { \"target-cpu\"=\"big\" }")
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := Read(text) // past a limit, it finds nothing
		for _, q := range found.Queries {
			if q.Name == "" || q.Text == "" {
				t.Errorf("a query lacks its name or text: %+v", q)
			}
		}
		if windows, _ := Read(strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(found, windows) {
			t.Errorf("with LF %+v, but with CRLF %+v", found, windows)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range writtenQueries {
		f.Add(c.text)
	}
	f.Add("(i32 (add (mul i32:$x, y), (setcc -1, timm:$z, SETLT)))")
	f.Add("(store (v4i32 (ISD::ADD:$n (load GPR:$p), (splat_vector (i32 0x10)))), (add %a, imm), ?)")
	f.Add("(f32 (llvm.fma (fneg $a), (select (i1 (setcc a, 0, setoeq)), f32:$b, c), (undef)))")
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := Parse(text); err == nil && (q.Name == "" || q.Text == "") {
			t.Errorf("a query lacks its name or text: %+v", q)
		}
		// An answer quotes a tree, and people paste that back.
		if q, err := readTree(text); err == nil {
			if again, err := readTree(q.Text); err != nil || !reflect.DeepEqual(q, again) {
				t.Errorf("%+v is read back as %+v, %v", q, again, err)
			}
		}
	})
}
