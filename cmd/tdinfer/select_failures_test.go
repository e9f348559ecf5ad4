package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/selection/query"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// A provocation is a function, and flags under which llc may fail on it.
type provocation struct {
	cause string
	call  coverage.Call
	text  string // of the function, if it is no call
	flags []string
}

func (p provocation) module() string {
	if p.text != "" {
		return p.text
	}
	return p.call.Module("")
}

// An llcTarget provokes failures of one backend, and tallies the answers to them.
type llcTarget struct {
	*testing.T
	llc, triple string
	index       *selection.Index
	calls       []coverage.Call
	random      *rand.Rand
	tally       map[string]int
}

// TestRealFailures makes llc fail in each way, asks about its log, and compiles again as the answer advises.
func TestRealFailures(t *testing.T) {
	llc, tree := tdtest.Program(t, "llc", 22), tdtest.Tree(t, "llvm22")
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("TDINFER_LLC_SEED"), "1"), 10, 64)
	targets := [][2]string{
		{"WebAssembly", "wasm32"}, {"AArch64", "aarch64"}, {"ARM", "armv8a-none-eabihf"}, {"BPF", "bpfel"}, {"Hexagon", "hexagon"},
		{"LoongArch", "loongarch64"}, {"Mips", "mips64"}, {"NVPTX", "nvptx64"}, {"PowerPC", "powerpc64le"}, {"RISCV", "riscv64"},
		{"SystemZ", "s390x"}, {"X86", "x86_64"},
	}
	tally := map[string]int{}
	for _, each := range targets[:tdtest.Count(1, len(targets))] {
		t.Run(each[0], func(t *testing.T) {
			backend, err := check.File(t.Context(), rootIn(t, tree, each[0]), check.Options{})
			if err != nil || !backend.Typed() {
				t.Fatal(err, backend.Err())
			}
			x := llcTarget{t, llc, each[1], selection.New(backend), intrinsicCalls(backend), rand.New(rand.NewPCG(seed, 0)), tally}
			x.provoke(tdtest.Count(2, 13), x.withoutFeatures)
			x.provoke(tdtest.Count(1, 5), x.withWrongConstant)
			x.provoke(tdtest.Count(1, 3), x.withoutPattern)
			x.provoke(tdtest.Count(1, 2), x.withWideVectors)
			x.provoke(1, x.ofOtherTarget)
			if slices.Contains([]string{"AArch64", "RISCV", "X86"}, each[0]) {
				x.provoke(4, x.underGlobalISel)
			}
		})
	}
	for _, key := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%4d %s", tally[key], key)
	}
	if tally["failures"] < tdtest.Count(1, 200) {
		t.Error("too few failures were provoked")
	}
	if tally["advised"] == 0 || 100*tally["advised, and then compiles"] < 95*tally["advised"] {
		t.Error("following the advice compiles in under 95%")
	}
}

var selectionFailure = regexp.MustCompile(`[Cc]annot select|Do not know how to|unable to legalize`)

// provoke tries what draw gives until some have failed, or many have not.
func (x *llcTarget) provoke(failures int, draw func() (provocation, bool)) {
	seen := map[string]bool{}
	for tries := 8 * failures; tries > 0 && failures > 0; tries-- {
		p, ok := draw()
		if !ok || seen[p.module()] {
			continue
		}
		seen[p.module()] = true
		if log, _ := x.compile(p); selectionFailure.MatchString(log) {
			x.judge(p, log)
			failures--
		}
	}
}

func (x *llcTarget) compile(p provocation) (log string, compiles bool) {
	command := exec.CommandContext(x.Context(), x.llc, append([]string{"-mtriple=" + x.triple, "-o", os.DevNull}, p.flags...)...)
	command.Env, command.Stdin = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1"), strings.NewReader(p.module())
	out, err := command.CombinedOutput()
	return string(out), err == nil
}

func (x *llcTarget) ask(text string) *selection.Answer {
	found, err := query.Read(text)
	if err != nil {
		x.Fatal(err)
	}
	if len(found.Queries) == 0 {
		return nil
	}
	return x.index.Ask(found.Queries[0])
}

// judge asks as a user would: with the log, and with the IR too where it is asked for or constants are at stake.
func (x *llcTarget) judge(p provocation, log string) {
	a := x.ask(log)
	if a != nil && a.Verdict == selection.Selectable {
		x.Errorf("llc %s fails on %s, but its log alone is selectable: %s", p.flags, p.module(), a.Message)
	}
	if a == nil || len(p.call.Constants) > 0 || strings.Contains(render.AnswersText("", []*selection.Answer{a}, false), ".ll file") {
		a = x.ask(log + p.module())
	}
	if a == nil {
		x.Errorf("no answer for %s%s", log, p.module())
		return
	}
	text, _, _ := strings.Cut(render.AnswersText("", []*selection.Answer{a}, false), "\n\n")
	x.tally["failures"]++
	x.tally[fmt.Sprintf("%s: %s", p.cause, a.Verdict)]++
	if a.Verdict == selection.Selectable {
		x.Errorf("llc %s fails on %s, but %s", p.flags, p.module(), text)
	}
	if len(a.Features)+len(a.Constants) == 0 {
		x.Logf("no advice for %s %s: %s", p.call.Name, p.flags, text)
		return
	}
	x.tally["advised"]++
	mended := follow(p, a)
	if again, compiles := x.compile(mended); compiles {
		x.tally["advised, and then compiles"]++
	} else {
		x.Logf("llc %s still fails on %s%.200s\nafter %s", mended.flags, mended.module(), again, text)
	}
}

// follow does what an answer's help says.
func follow(p provocation, a *selection.Answer) provocation {
	p.flags, p.call.Constants = slices.Clone(p.flags), maps.Clone(p.call.Constants)
	for _, feature := range a.Features {
		p.flags = append(p.flags, "-mattr=+"+feature)
	}
	if strings.Contains(a.Help, "isStreaming()") {
		p.flags = append(p.flags, "-force-streaming")
	}
	for _, c := range a.Constants {
		// The node of a log may have its operands in other places than the call.
		for i, value := range p.call.Constants {
			if value == c.Value && (i == c.Operand-1 || p.call.Constants[c.Operand-1] != value) {
				p.call.Constants[i] = strconv.FormatInt(c.Example, 10)
			}
		}
	}
	return p
}

// isWideMask tells the types that some targets cannot load and store, as the function round a call must.
func isWideMask(t irtype.Type) bool { return t.Element() == "i1" && t.Count() >= 64 && !t.IsScalable() }

// draw returns a random call for which keep holds.
func (x *llcTarget) draw(keep func(coverage.Call) bool) (coverage.Call, bool) {
	calls := lists.Filter(x.calls, func(c coverage.Call) bool {
		return keep(c) && !slices.ContainsFunc(slices.Concat(c.Results, c.Operands), isWideMask)
	})
	if len(calls) == 0 {
		return coverage.Call{}, false
	}
	c := calls[x.random.IntN(len(calls))]
	c.Constants = maps.Clone(c.Constants)
	return c, true
}

func (x *llcTarget) withoutFeatures() (provocation, bool) {
	c, ok := x.draw(func(coverage.Call) bool { return true })
	return provocation{cause: "default CPU", call: c}, ok
}

func (x *llcTarget) underGlobalISel() (provocation, bool) {
	c, ok := x.draw(func(c coverage.Call) bool { return !strings.Contains(c.Module(""), "vscale") })
	return provocation{cause: "GlobalISel", call: c, flags: []string{"-global-isel", "-global-isel-abort=1"}}, ok
}

func (x *llcTarget) withWrongConstant() (provocation, bool) {
	c, ok := x.draw(func(c coverage.Call) bool { return len(c.Constants) > 0 })
	if !ok {
		return provocation{}, false
	}
	p := follow(provocation{cause: "wrong constant", call: c}, x.ask(c.Module("")))
	places := slices.Sorted(maps.Keys(c.Constants))
	p.call.Constants[places[x.random.IntN(len(places))]] = []string{"77", "-77", "333", "70000"}[x.random.IntN(4)]
	return p, true
}

var elementCount = regexp.MustCompile(`(^|\.)(v\d+)([ifb])`)

// withWideVectors calls an overloaded intrinsic with vectors that no register holds. The verifier refuses the others.
func (x *llcTarget) withWideVectors() (provocation, bool) {
	c, ok := x.draw(func(c coverage.Call) bool { return elementCount.MatchString(c.Name) })
	if !ok {
		return provocation{}, false
	}
	p := follow(provocation{cause: "wide vectors", call: c}, x.ask(c.Module("")))
	widen := func(t irtype.Type) irtype.Type {
		return irtype.Type(elementCount.ReplaceAllString(string(t), "${1}${2}0${3}"))
	}
	p.call.Name = string(widen(irtype.Type(c.Name)))
	p.call.Results, p.call.Operands = lists.Map(c.Results, widen), lists.Map(c.Operands, widen)
	return p, true
}

func (x *llcTarget) ofOtherTarget() (provocation, bool) {
	name := "llvm.aarch64.crc32w"
	if x.triple == "aarch64" {
		name = "llvm.x86.sse42.crc32.32.32"
	}
	return provocation{cause: "other target", call: coverage.Call{Name: name, Results: []irtype.Type{"i32"}, Operands: []irtype.Type{"i32", "i32"}}}, true
}

func (x *llcTarget) withoutPattern() (provocation, bool) {
	bodies := []string{
		"%v = load float, ptr %p\n%h = fptrunc float %v to bfloat\nstore bfloat %h, ptr %p",
		"%v = load double, ptr %p\n%h = fptrunc double %v to bfloat\nstore bfloat %h, ptr %p",
		"%h = load bfloat, ptr %p\n%v = fpext bfloat %h to double\nstore double %v, ptr %p",
		"%v = atomicrmw nand ptr %p, i64 1 seq_cst\nstore i64 %v, ptr %p",
		"%v = atomicrmw umax ptr %p, i32 1 seq_cst\nstore i32 %v, ptr %p",
		"%v = load float, ptr %p\n%r = call float @llvm.canonicalize.f32(float %v)\nstore float %r, ptr %p",
		"%v = call i32 @llvm.get.fpenv.i32()\nstore i32 %v, ptr %p",
		"call void @llvm.set.rounding(i32 1)",
		"%v = call ptr @llvm.thread.pointer.p0()\nstore ptr %v, ptr %p",
		"%v = call ptr @llvm.sponentry.p0()\nstore ptr %v, ptr %p",
		"%v = call ptr @llvm.addressofreturnaddress.p0()\nstore ptr %v, ptr %p",
		"%v = addrspacecast ptr %p to ptr addrspace(7)\nstore ptr addrspace(7) %v, ptr %p",
	}
	return provocation{cause: "generic operation", text: "define void @f(ptr %p) {\n" + bodies[x.random.IntN(len(bodies))] + "\nret void\n}\n"}, true
}
