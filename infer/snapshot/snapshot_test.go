package snapshot

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestMain(m *testing.M) {
	tdtest.UsePreludeOnly()
	m.Run()
}

func read(t rapid.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func checked(t rapid.TB, text string, includeDirs ...string) *check.Backend {
	files := new(source.Store)
	files.SetOverlay("test.td", text)
	b, err := check.File(context.Background(), "test.td", check.Options{Files: files, IncludeDirs: includeDirs, TypesOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := b.Err(); err != nil {
		t.Fatal(err)
	}
	return b
}

func take(t rapid.TB, text string) *Snapshot { return Take(checked(t, text).Types) }

func decode(t rapid.TB, text string) *Snapshot {
	s, fault := Decode(source.NewFile("test.types", text))
	if fault != nil {
		t.Fatal(fault)
	}
	return s
}

// The golden file is the format itself, which users have stored. It may change only with [Version], or in its rivals.
func TestFormat(t *testing.T) {
	goldie.New(t).Assert(t, "version2", []byte(take(t, read(t, "backend.td")).Encode()))
}

// The rest of the format: the entries that rare.td and LLVM's headers add or change.
func TestFormatWithHeaders(t *testing.T) {
	headers, text := tdtest.Headers(t, 22), read(t, "backend.td")
	s := Take(checked(t, text+read(t, "rare.td"), tdtest.WithoutTargetIntrinsics(t, headers), headers).Types)
	_, s.Entries = (&comparison{old: take(t, text), current: s, now: map[*Entry]*Entry{}}).dropEqual()
	goldie.New(t).Assert(t, "version2-headers", []byte(s.Encode()))
}

// version1.types was written by the commit that fixed that version, c81af54.
func TestVersion1IsComparedOnAllThatItHolds(t *testing.T) {
	text, stored := read(t, "backend.td"), decode(t, read(t, "version1.types"))
	if causes := Compare(stored, TakeVersion1(checked(t, text).Types)); len(causes) > 0 || len(stored.Entries) != 11 {
		t.Errorf("%d entries differ by %d causes", len(stored.Entries), len(causes))
	}
	for _, edit := range [][2]string{{"[i32, i64]", "[i32, i16]"}, {"odd", "uneven"}, {"$b", "$c"}, {"sub imm", "sub-imm"}, {"(ADDI $a, 0)", "(ADDI $a, 1)"}} {
		if !Alters(Compare(stored, TakeVersion1(checked(t, strings.ReplaceAll(text, edit[0], edit[1])).Types))) {
			t.Errorf("%q is missed", edit)
		}
	}
}

// Each edit replaces every use of one text by another, and so on.
var edits = [][]string{
	{", Requires<[HasMul]>", ""},
	{"hasMul()", "hasDiv()"},
	{"AddedComplexity = 2", "AddedComplexity = 3"},
	{"isInt<12>", "isUInt<32>"},
	{"Load<i8>", "Load<i16>"},
	{"(sextload node", "(zextload node"},
	{"TISD::MIN", "TISD::MAX"},
	{", [SDNPCommutative]", ""},
	{"selectAddress", "selectFrame"},
	{"[frameindex]>", "[frameindex], [], 20>"},
	{"negate(N)", "invert(N)"},
	{"(i32 14)", "(i32 15)"},
	{"[llvm_i32_ty], [], []", "[llvm_i32_ty], [], [IntrNoMem]"},
	{"let isTerminator = 1;", ""},
	{"let Size = 2;", "let Size = 2; let isCommutable = 1;"},
	{"Op<5,", "Op<6,"},
	{"$a = $d", ""},
	{"@earlyclobber $d", ""},
	{"let Defs = [CC]", "let Uses = [CC]"},
	{"min $d, $a, $b", "min $d, $b, $a"},
	{"(ins GPR:$a, GPR:$b, always", "(ins GPR:$b, GPR:$a, always"},
	{"encodeMem", "encodeAddress"},
	{"[i32, i64]", "[i32, i16]"},
	{"(add R0, R1)", "(add R0)"},
	{"(mul GPR:$a, odd:$i)", "(mul GPR:$a, simm:$i)"},
	{"def Info : InstrInfo;", "def Info : InstrInfo { let isLittleEndianEncoding = 1; }"},
	{"{opcode{3-0}, d", "{1, opcode{2-0}, d"},
	{"def R#n", "def X#n", "R0", "X0", "R1", "X1", "R2", "X2"},
	{"SDTIntBinOp", "SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisInt<0>]>"},
	{"let isReturn = 1;", `let isReturn = 1; let Namespace = "";`},
	{"def Info", "def Set", "= Info", "= Set"},
	{"def simm :", `def twice : SDNodeXForm<imm, "return twice(N);">; def simm :`, "has\n}]", "has\n}], twice"},
	{"def TICK", "// def TICK"},
	{"def : Pat<(shl GPR:$a, (i32 2))", "def : Pat<(xor GPR:$a, (i32 2))"},
	{"def : Pat<(mul GPR:$a, odd:$i), (ADDI $a, imm:$i)>;", "", "(ADDI $a, 2)>;", "(ADDI $a, 2)>; def : Pat<(mul GPR:$a, odd:$i), (ADDI $a, imm:$i)>;"},
	{"def : Pat<(shl GPR:$a, (i32 1)), (ADDI $a, 1)>;", "", "(ADDI $a, 2)>;", "(ADDI $a, 2)>; def : Pat<(shl GPR:$a, (i32 1)), (ADDI $a, 1)>;"},
	{"return isInt<12>(Imm); // as addi has", "return /* signed */ isInt < 12 > (\r\n\tImm );"},
	{"simm", "simm12"},
	{"ADDI", "ADDri"},
	{"GPR", "Int", "R1", "SP", "R2", "LR", "foreach n = 0...2 in def R#n", `def SP : Register<"r1"> { let HWEncoding = 1; } def LR : Register<"r2"> { let HWEncoding = 2; } foreach n = 0 in def R#n`},
	{"def HasMul", "def CanMul", "[HasMul]", "[CanMul]"},
	{"odd", "uneven", "Imm & 1", "Imm & 3"},
	{"$b", "$c"},
	{"sub imm", "SubImm"},
	{"Load<i8>", "load8", "def : Pat<(tmin", "def load8 : Load<i8>; def : Pat<(tmin"},
}

func TestCauses(t *testing.T) {
	text := read(t, "backend.td")
	old := take(t, text)
	stored := decode(t, old.Encode())
	var report strings.Builder
	for _, edit := range edits {
		fmt.Fprintf(&report, "%.60q\n", edit)
		current := take(t, strings.NewReplacer(edit...).Replace(text))
		causes := Compare(old, current)
		for _, c := range causes {
			fmt.Fprintf(&report, "\t%s: %s: %s\n", c.Span.Location(), c.Outcome, c.Message)
		}
		if Alters(Compare(stored, current)) != Alters(causes) {
			t.Errorf("%q has another verdict against the stored file", edit)
		}
	}
	goldie.New(t).Assert(t, "causes", []byte(report.String()))
}

func TestEditsThatLeaveTheTreesAlone(t *testing.T) {
	const (
		intrinsic = `def int_x : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem], "", []>; def : Pat<(int_x timm:$a), (ADDI R0, $a)>;`
		vectors   = `def VR : RegisterClass<"T", [v4i32], 128, (add R0)>; def V : Op<1, (outs VR:$d), (ins VR:$a), "">; def any : ComplexPattern<v4i32, 1, "f", [abs], [], 0>;`
		matched   = `def : Pat<(any VR:$a), (V $a)>;`
		plain     = `def : Pat<(abs VR:$a), (V $a)>;`
	)
	for _, c := range []struct {
		text, old, new string
		alters         bool
	}{
		{intrinsic, `"", []`, `"", [SDNPMemOperand]`, true},
		{intrinsic, "IntrNoMem", "IntrNoMem, ImmArg<ArgIndex<0>>", true},
		{"def : Pat<(Word (ctpop GPR:$a)), (ADDI $a, 0)>;", "Word", "i32", true},
		{vectors + matched + plain, matched + plain, plain + matched, true},
		{`let UseNamedOperandTable = 1 in def N : Op<1, (outs), (ins GPR:$x, GPR:$y), "">;`, "$x, GPR:$y", "$y, GPR:$x", true},
		{`def N : Op<1, (outs), (ins GPR:$x, GPR:$y), "">;`, "$x, GPR:$y", "$y, GPR:$x", false},
		{"def N : Op<1, (outs), (ins), [{a\nb}]>;", "\n", "\r\n", false},
	} {
		text := read(t, "backend.td")
		stored := decode(t, take(t, text+c.text).Encode())
		if got := Alters(Compare(stored, take(t, text+strings.Replace(c.text, c.old, c.new, 1)))); got != c.alters {
			t.Errorf("from %q to %q: a change is %t", c.old, c.new, got)
		}
	}
}

func TestFlagsOfAFailingPatternAreNoChange(t *testing.T) {
	text := read(t, "backend.td") + `def FPR : RegisterClass<"T", [f32], 32, (add R2)>;
def MOVE : Op<8, (outs FPR:$d), (ins GPR:$a), "move", [(set FPR:$d, (bitconvert (i32 GPR:$a)))]>;`
	files := new(source.Store)
	files.SetOverlay("test.td", strings.NewReplacer("(bitconvert (i32", "(bitconvert (f32", "(i32 (Load<i8>", "(f32 (Load<i8>", "(i32 2))", "(f32 2))").Replace(text))
	failing, err := check.File(t.Context(), "test.td", check.Options{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	good, bad := take(t, text), Take(failing.Types)
	for outcome, causes := range map[Outcome][]*Cause{Vanished: Compare(good, bad), Appeared: Compare(bad, good)} {
		if len(causes) != 1 || causes[0].Outcome != outcome || causes[0].Patterns < 2 {
			t.Errorf("got %d causes, not only patterns that %s", len(causes), outcome)
		}
	}
}

func TestOneEditIsOneCause(t *testing.T) {
	const family = `
multiclass Two<SDNode n> {
  def a : Op<8, (outs GPR:$d), (ins GPR:$a), "a", [(set GPR:$d, (n GPR:$a))]>;
  def b : Op<9, (outs GPR:$d), (ins GPR:$a), "b", []>; //def
}
let Predicates = [HasMul] in { defm ABS : Two<abs>; def : Pat<(bswap GPR:$a), (ABSb $a)>; }
defm POP : Two<ctpop>;
//defm
`
	text := read(t, "backend.td")
	for _, c := range []struct {
		from, to, message string
		line              int // in family
	}{
		{"//defm", "defm CLZ : Two<ctlz>;", "2 instructions appeared: 1 pattern", 7},
		{"//def\n", `def c : Op<10, (outs), (ins), "c", []>;` + "\n", "2 instructions appeared", 3},
		{"defm POP : Two<ctpop>;", "", "2 instructions vanished: 1 pattern", 6},
		{"[HasMul] in {", "[]<Predicate> in {", "2 instructions and 2 patterns lost predicate `HasMul`", 5},
		{"POP", "TOP", "2 instructions were renamed from `P*` to `T*`, such as `POPa` to `TOPa`: 1 pattern", 2},
	} {
		causes := Compare(take(t, text+family), take(t, text+strings.Replace(family, c.from, c.to, 1)))
		if len(causes) != 1 {
			t.Errorf("%q gives %d causes", c.to, len(causes))
		} else if line := causes[0].Span.Position().Line - 1 - strings.Count(text, "\n"); causes[0].Message != c.message || line != c.line {
			t.Errorf("%q gives %q on line %d", c.to, causes[0].Message, line)
		}
	}
}

// independent has each kind of name that a counter or an ID could leak into.
var independent = []string{
	`def : Pat<(ctpop GPR:$a), (ADDI $a, 0)>;`,
	`def : Pat<(ctpop GPR:$a), (ADDI $a, 0)>; `,
	`def : Pat<(i32 (PatFrag<(ops node:$x), (ctlz node:$x), "return true;"> GPR:$a)), (ADDI $a, 0)>;`,
	`multiclass Named { def x : Pat<(cttz GPR:$a), (ADDI $a, 0)>; } defm : Named;`,
	`def : Op<7, (outs GPR:$d), (ins GPR:$a), "abs", [(set GPR:$d, (abs GPR:$a))]>;`,
	`def int_a : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>; def : Pat<(int_a GPR:$a), (ADDI $a, 0)>;`,
	`def int_b : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>; def : Pat<(int_b GPR:$a), (ADDI $a, 0)>;`,
	`multiclass Suffixed { def x#NAME : Op<8, (outs GPR:$d), (ins GPR:$a), "", [(set GPR:$d, (bitreverse GPR:$a))]>; } defm : Suffixed;`,
	`def "# odd\nname" : Pat<(bswap GPR:$a), (ADDI $a, 0)>;`,
}

func TestAPatternHasNoBearingOnOthers(t *testing.T) {
	text := read(t, "backend.td")
	rapid.Check(t, func(t *rapid.T) {
		before := take(t, text+strings.Join(rapid.Permutation(independent).Draw(t, "before")[1:], "\n"))
		after := take(t, text+strings.Join(rapid.Permutation(independent).Draw(t, "after"), "\n"))
		for _, e := range before.Entries {
			if !slices.ContainsFunc(after.Entries, func(now *Entry) bool { return byText(e, now) == 0 && slices.Equal(e.rivals, now.rivals) }) {
				t.Fatalf("%v has changed", e)
			}
		}
		if causes := Compare(before, after); len(causes) != 1 || causes[0].Outcome != Appeared {
			t.Fatalf("got %d causes", len(causes))
		}
	})
}

// Only the next rivals are stored, yet any other order of patterns that all compete must be seen.
func TestEveryReorderingOfRivalsIsSeen(t *testing.T) {
	var rivals []string
	for i := range 5 {
		rivals = append(rivals, fmt.Sprintf(`def : Pat<(or GPR:$a, ImmLeaf<i32, "return is%d(Imm);">), (ADDI $a, %d)>;`, i, i))
	}
	text := read(t, "backend.td")
	stored := decode(t, take(t, text+strings.Join(rivals, "\n")).Encode())
	rapid.Check(t, func(t *rapid.T) {
		order := rapid.Permutation(rivals).Draw(t, "order")
		if seen := Alters(Compare(stored, take(t, text+strings.Join(order, "\n")))); seen == slices.Equal(order, rivals) {
			t.Fatalf("seen is %v", seen)
		}
	})
}

func TestStoredEntriesSurviveOtherLineEnds(t *testing.T) {
	text := take(t, read(t, "backend.td")+strings.Join(independent, "\n")).Encode()
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff" + strings.TrimSuffix(text, "\n")} {
		if again := decode(t, saved).Encode(); again != text {
			t.Errorf("%q gives %q", saved, again)
		}
	}
}

func TestNamesIn(t *testing.T) {
	for text, want := range map[string]string{`(A "B \" C", $d, E)`: "A E", `"A \" B`: "A B", `\"A" B`: "A B", "[{ A }]": ""} {
		var names []string
		for start, end := range namesIn(text) {
			names = append(names, text[start:end])
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s names %q, want %q", text, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	backend := read(f, "backend.td")
	f.Add(read(f, "version2.golden"))
	f.Add(read(f, "version1.types"))
	f.Add(header + "2\npattern :\n  before: x\ninstruction \"\n\tins: $")
	for _, edit := range edits { // these lead to renames, swaps and each kind of cause
		f.Add(take(f, strings.NewReplacer(edit...).Replace(backend)).Encode())
	}
	types := checked(f, backend).Types
	current := map[int]*Snapshot{1: TakeVersion1(types), 2: Take(types)}
	f.Fuzz(func(t *testing.T, text string) {
		stored, fault := Decode(source.NewFile("test.types", text))
		if fault != nil {
			if !fault.Span.IsValid() {
				t.Errorf("%v has no place", fault)
			}
			return
		}
		now := current[stored.Version]
		causes := Compare(stored, now)
		for _, c := range causes {
			if c.Message == "" || !c.Span.IsValid() || len(c.Changes) == 0 {
				t.Errorf("a cause lacks its message, place or changes: %+v", c)
			}
		}
		if stored.Count(Pattern) != now.Count(Pattern) && !Alters(causes) {
			t.Errorf("%d patterns pass for %d", stored.Count(Pattern), now.Count(Pattern))
		}
		if again := stored.Encode(); stored.Version == Version && decode(t, again).Encode() != again {
			t.Errorf("%q changes when it is stored again", again)
		}
	})
}
