package check_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var slips = flag.Int("slips", 0, "the number of slips to try in each of some small upstream backends")

// A slip is one token dropped, misspelt, or given a stray neighbour.
type slip struct {
	at   source.Span
	text string
}

func (s slip) String() string {
	return fmt.Sprintf("%s: %q to %q in %s", s.at.Location(), s.at.Text(), s.text, s.at.File.Line(s.at.Position().Line).Text())
}

func (s slip) result() string {
	return s.at.File.Text[:s.at.Start] + s.text + s.at.File.Text[s.at.End:]
}

func (s slip) isOnLineOf(d *diag.Diagnostic) bool {
	return d.Span.Path() == s.at.Path() && d.Span.Position().Line == s.at.Position().Line
}

var lexeme = regexp.MustCompile(`(?m)//.*|^#.*|(?s:/\*.*?\*/|\[\{.*?\}\])|"(?:[^"\\\n]|\\.)*"|[$!]?\w+|\S`)

// A typist makes slips in a backend's own files, and checks the result.
type typist struct {
	*testing.T
	files   *source.Store
	session *check.Session
	tokens  []source.Span
	random  *rand.Rand
}

func newTypist(t *testing.T, root string) *typist {
	y := &typist{T: t, files: new(source.Store), random: rand.New(rand.NewPCG(1, 2))}
	y.session = check.NewSession(root, check.Options{Files: y.files, Cache: new(tdparse.Cache)})
	for _, file := range y.check().Program.Files() {
		if filepath.Dir(file.Path) != filepath.Dir(root) {
			continue
		}
		for _, at := range lexeme.FindAllStringIndex(file.Text, -1) {
			if text := file.Text[at[0]:at[1]]; !strings.ContainsAny(text[:1], `/"$`) && (text[0] != '#' || len(text) == 1) && !strings.HasPrefix(text, "[{") {
				y.tokens = append(y.tokens, source.Span{File: file, Start: uint32(at[0]), End: uint32(at[1])})
			}
		}
	}
	return y
}

func (y *typist) check() *check.Backend {
	b, err := y.session.Check(y.Context())
	if err != nil {
		y.Fatal(err)
	}
	return b
}

func (y *typist) slip() slip {
	at := y.tokens[y.random.IntN(len(y.tokens))]
	switch text := at.Text(); {
	case y.random.IntN(8) == 0:
		return slip{at: at, text: text + " " + string(`;,)(<>}:@`[y.random.IntN(9)]) + " "}
	case len(text) > 1 && text[0] >= 'A':
		return slip{at: at, text: text + "q"}
	}
	return slip{at: at, text: " "}
}

// errors returns the errors of the backend with a slip, and whether its records have any.
func (y *typist) errors(s slip) (*check.Backend, []*diag.Diagnostic) {
	y.files.SetOverlay(s.at.Path(), s.result())
	defer y.files.SetOverlay(s.at.Path(), s.at.File.Text)
	b := y.check()
	return b, diag.Split(b.Err())
}

// isFollowOn tells errors of a later stage than the first that failed. One stage may have several:
// a def that is renamed in a multiclass leaves an unknown name for each defm.
func isFollowOn(b *check.Backend) func(*diag.Diagnostic) bool {
	stage := b.Records.Diagnostics()[0].Code
	return func(d *diag.Diagnostic) bool { return d.Code != stage }
}

const exampleRoot = "../../examples/bpf/BPF.td"

func TestOneSlipIsOneError(t *testing.T) {
	y, broken := newTypist(t, exampleRoot), 0
	for range 300 {
		s := y.slip()
		if b, list := y.errors(s); b.Records.Err() != nil {
			broken++
			if len(list) != 1 {
				t.Errorf("%v\n%v", s, b.Err())
			}
		}
	}
	if broken < 200 {
		t.Errorf("only %d slips broke the records", broken)
	}
}

func TestSlipHidesNoTypeError(t *testing.T) {
	const independent = `
def Lone : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a); }
def Wrong : Pat<(i32 (ctpop GPR:$a)), (Lone $a)>;
`
	y, both := newTypist(t, exampleRoot), 0
	root := y.check().Program.Root.File
	y.files.SetOverlay(root.Path, root.Text+independent)
	want := diag.Split(y.check().Err())
	if len(want) != 1 {
		t.Fatalf("want one type error, got %v", want)
	}
	for range 300 {
		s := y.slip()
		if filepath.Base(s.at.Path()) != "BPFInstrInfo.td" { // the fault needs the registers
			continue
		}
		b, list := y.errors(s)
		if b.Records.Err() == nil {
			continue
		}
		if len(list) == 2 && list[0].Message == want[0].Message {
			both++
		} else if len(list) != 1 || b.PatternsChecked() > 0 {
			t.Errorf("%v\n%v", s, b.Err())
		}
	}
	if both < 180 {
		t.Errorf("only %d slips came with the type error", both)
	}
}

func TestSlipsInUpstreamBackends(t *testing.T) {
	if *slips == 0 {
		t.Skip("needs -slips")
	}
	for _, name := range []string{"BPF", "MSP430", "Lanai", "AVR", "Sparc", "XCore"} {
		y := newTypist(t, filepath.Join(tdtest.Tree(t, "llvm22"), "lib", "Target", name, name+".td"))
		var broken, single, near, typed int
		for range *slips {
			s := y.slip()
			b, list := y.errors(s)
			if b.Records.Err() == nil {
				continue
			}
			broken++
			if b.PatternsChecked() > 0 {
				typed++
			}
			if len(list) == 1 {
				single++
				if s.isOnLineOf(list[0]) {
					near++
				}
			} else if slices.ContainsFunc(list, isFollowOn(b)) {
				t.Errorf("%v\n%v", s, diag.Join(list[:min(4, len(list))]))
			}
		}
		t.Logf("%s: %d slips broke the records, %d gave one error, %d on that line, %d left the other patterns checked", name, broken, single, near, typed)
	}
}

func TestContextEndsExpansion(t *testing.T) {
	files := new(source.Store)
	files.SetOverlay("long.td", `foreach i = 0...99999 in foreach j = 0...99999 in assert !ge(!add(i, j), 0), "";`)
	// Expansion looks at the context many times before it reaches its limit, and later stages hardly at all.
	b, err := check.File(newFuse(t.Context(), 20), "long.td", check.Options{Files: files})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", b, err)
	}
}
