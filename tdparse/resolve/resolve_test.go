package resolve_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
)

// Each name that is followed by /*N*/ must mean the one that is followed by /*=N*/. None is marked /*=0*/.
const program = `
defvar width/*=1*/ = 8;
class Base/*=2*/<int width/*=3*/> { int Size/*=4*/ = width/*3*/; }
class Other { int Size/*=5*/ = width/*1*/; }
def A/*=6*/ : Base/*2*/<width/*1*/> { let Size/*4*/ = 1; }
multiclass M/*=7*/<Other o/*=8*/> {
  defvar inner/*=9*/ = o/*8*/.Size/*5*/;
  def _x : Base<inner/*9*/>;
}
let Size<width/*1*/> = 0, Size/*4*/ = A/*6*/.Size/*4*/ in defm B : M/*7*/<?>;
foreach i/*=10*/ = [1] in {
  defvar local = 1;
  def C#i/*10*/ { list<int> L = !foreach(i/*=11*/, [i/*10*/], i/*11*/); }
}
defset list<Base/*2*/> All/*=12*/ = { defvar shared/*=13*/ = 1; }
def : ;
def D { dag d = (All/*12*/ shared/*13*/, inner/*0*/, local/*0*/, _x/*0*/); }
`

func TestDeclarations(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.td")
	if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := tdparse.Load(path, tdparse.Config{})
	if err != nil {
		t.Fatal(err)
	}
	index, mark := resolve.New(loaded), regexp.MustCompile(`/\*(\d+)\*/`)
	for _, use := range mark.FindAllStringSubmatchIndex(program, -1) {
		at := loaded.Root.File.Line(1)
		at.Start, at.End = uint32(use[0]), uint32(use[0])
		name := index.NameAt(at)
		if !name.IsValid() {
			t.Fatalf("%s: no name", at.Brief())
		}
		var got, want []int
		for _, declared := range index.Declarations(name) {
			got = append(got, int(declared.End))
		}
		if found := regexp.MustCompile(`/\*=` + program[use[2]:use[3]] + `\*/`).FindStringIndex(program); found != nil {
			want = found[:1]
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %s is declared before the offsets %v, want %v", at.Brief(), name.Text(), got, want)
		}
	}
}
