package check_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// swaps are words that can stand for one another and still expand, so that typing decides.
var swaps = [][]string{
	{"i64", "i32", "i16", "v2i64", "f64", "iPTR"},
	{"add", "sub", "fadd", "shl", "ctpop", "null_frag"},
	{"load", "zextloadi8", "extloadi32", "store"},
	{"GPR", "GPR32", "VR", "simm32", "i64imm", "label"},
	{"imm", "timm", "fpimm", "bb"},
	{"$a", "$b", "$dst", "$src"},
	{"SDTCisPtrTy", "SDTCisInt", "SDTCisFP", "SDTCisVec"},
	{"SDNPHasChain", "SDNPMayLoad", "SDNPMayStore", "SDNPSideEffect"},
	{"isBranch", "mayLoad", "mayStore", "hasSideEffects"},
	{"true", "false"},
	{"0", "1", "2", "64"},
}

var insertions = []string{
	"def : Pat<(mul GPR:$a, 3), (ADD_rr GPR:$a, GPR:$a)>;\n",
	"def : Pat<(shl GPR:$a, 77), (ADD_rr GPR:$a, GPR:$a)>;\n",
	"def : Pat<(PatFrag<(ops node:$x), (ctpop node:$x)> GPR:$a), (ADD_rr GPR:$a, GPR:$a)>;\n",
	"def : RegisterClass<\"BPF\", [v2i64], 128, (add R1)>;\n",
	"def : RegisterClass<\"BPF\", [i32], 32, (add R2)>;\n",
	"def : Pat<(add GPR:$a, GPR:$b), (SUB_rr GPR:$a, GPR:$b)>;\n",
	"def : Processor<\"generic\", NoItineraries, []>; def : Processor<\"generic\", NoItineraries, []>;\n",
	"// tdinfer-ignore shadowed-pattern\n", "// tdinfer: -Wno-gisel-skipped\n",
	"#define VECTOR\n", "// a comment\n", "\r\n", "def Half : ", "/*", "include \"Missing.td\"\n",
}

// An editor makes random edits to the files of a backend, in overlays.
type editor struct {
	*rand.Rand
	paths       []string // each as often as it has 16 KiB
	path        string   // of the last edit
	saved, text map[string]string
	warnings    []*diag.Diagnostic // of the saved text
}

func newEditor(t testing.TB, root string) *editor {
	b, err := check.Load(root, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	e := &editor{saved: map[string]string{}, text: map[string]string{}}
	for _, file := range b.Program.Files() {
		if filepath.Dir(file.Path) == filepath.Dir(root) {
			e.saved[file.Path], e.paths = file.Text, append(e.paths, slices.Repeat([]string{file.Path}, 1+len(file.Text)>>14)...)
		}
	}
	return e
}

var (
	word      = regexp.MustCompile(`\$?\w+`)
	dagWord   = regexp.MustCompile(`\(\w+ |\w+:\$|\$\w+`)
	mark      = regexp.MustCompile(`[;,(){}<>"]`)
	statement = regexp.MustCompile(`(?m)^ *(def|defm|defvar|class|multiclass|let|foreach|include)\b.*\n`)
	wholeDef  = regexp.MustCompile(`(?m)^ *defm? [^;{]*;\n`)
)

func oneOf[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

// edit undoes most earlier edits, makes one, and describes it. Like a typist, it tends to stay in a file.
func (e *editor) edit(seed uint64) string {
	e.Rand = rand.New(rand.NewPCG(seed, 0))
	if e.IntN(4) > 0 {
		clear(e.text)
	}
	if e.path == "" || e.IntN(5) == 0 {
		e.path = oneOf(e.Rand, e.paths)
	}
	text, edited := e.text[e.path]
	if !edited {
		text = e.saved[e.path]
	}
	all := func(pattern *regexp.Regexp) [][]int { return pattern.FindAllStringIndex(text, -1) }
	var places [][]int
	with := func(string, int) string { return "" }
	switch e.IntN(10) {
	case 0, 1:
		group := oneOf(e.Rand, swaps)
		places = lists.Filter(all(word), func(at []int) bool { return slices.Contains(group, text[at[0]:at[1]]) })
		with = func(string, int) string { return oneOf(e.Rand, group) }
	case 2, 3, 4: // a neighbour of the same kind, which suits any backend
		places = all(dagWord)
		with = func(old string, i int) string {
			near := lists.Map(places[max(0, i-30):min(i+30, len(places))], func(at []int) string { return text[at[0]:at[1]] })
			return oneOf(e.Rand, lists.Filter(near, func(w string) bool { return (w[0] == '(') == (old[0] == '(') && (w[0] == '$') == (old[0] == '$') }))
		}
	case 5:
		places = append(all(statement), []int{len(text), len(text)})
		with = func(old string, _ int) string { return oneOf(e.Rand, insertions) + old }
	case 6:
		places, with = all(wholeDef), func(old string, _ int) string { return old + old }
	case 7:
		places = all(oneOf(e.Rand, []*regexp.Regexp{wholeDef, statement}))
	case 8:
		places = all(mark)
	case 9:
		own := lists.Filter(e.warnings, func(d *diag.Diagnostic) bool { return d.Span.Path() == e.path })
		if own != nil && !edited {
			d := oneOf(e.Rand, own)
			start := int(d.Span.File.Line(d.Span.Position().Line).Start)
			places, with = [][]int{{start, start}}, func(string, int) string { return fmt.Sprintln("// tdinfer-ignore", d.Code) }
		}
	}
	if places == nil {
		return e.edit(e.Uint64())
	}
	i := e.IntN(len(places))
	from, to := places[i][0], places[i][1]
	now := with(text[from:to], i)
	e.text[e.path] = text[:from] + now + text[to:]
	return fmt.Sprintf("%q for %q at %s:%v", now, text[from:to], e.path, source.Span{File: source.NewFile(e.path, text), Start: uint32(from)}.Position())
}

func (e *editor) applyTo(files *source.Store) *source.Store {
	for path := range e.saved {
		if text, edited := e.text[path]; edited {
			files.SetOverlay(path, text)
		} else {
			files.RemoveOverlay(path)
		}
	}
	return files
}
