package coverage_test

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/selection/query"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var (
	everyTarget = flag.Bool("targets", false, "run the comparisons with LLVM on every target of llc, not only on BPF")
	seed        = flag.Uint64("seed", 1, "of the sample of cells that have patterns")
	timeout     = flag.Duration("llc-timeout", time.Minute, "of each run of llc")
)

// targets holds a root for each backend of llc 22, with a subtarget that has vectors where the default has none.
var targets = []struct {
	root string
	on   selection.Subtarget
}{
	{"BPF/BPF", selection.Subtarget{}},
	{"AArch64/AArch64", selection.Subtarget{Attributes: "+sve"}},
	{"AMDGPU/AMDGPU", selection.Subtarget{CPU: "gfx900"}},
	{"AMDGPU/R600", selection.Subtarget{CPU: "cypress"}},
	{"ARM/ARM", selection.Subtarget{}},
	{"AVR/AVR", selection.Subtarget{}},
	{"Hexagon/Hexagon", selection.Subtarget{}},
	{"Lanai/Lanai", selection.Subtarget{}},
	{"LoongArch/LoongArch", selection.Subtarget{}},
	{"M68k/M68k", selection.Subtarget{}},
	{"MSP430/MSP430", selection.Subtarget{}},
	{"Mips/Mips", selection.Subtarget{}},
	{"NVPTX/NVPTX", selection.Subtarget{CPU: "sm_80"}},
	{"PowerPC/PPC", selection.Subtarget{Triple: "powerpc64le"}},
	{"RISCV/RISCV", selection.Subtarget{Attributes: "+m,+a,+d,+v"}},
	{"SPIRV/SPIRV", selection.Subtarget{}},
	{"Sparc/Sparc", selection.Subtarget{}},
	{"SystemZ/SystemZ", selection.Subtarget{CPU: "z15"}},
	{"VE/VE", selection.Subtarget{}},
	{"WebAssembly/WebAssembly", selection.Subtarget{Attributes: "+simd128"}},
	{"X86/X86", selection.Subtarget{}},
	{"XCore/XCore", selection.Subtarget{}},
	{"Xtensa/Xtensa", selection.Subtarget{}},
}

func eachTarget(t *testing.T, test func(*testing.T, *coverage.Table)) {
	for i, each := range targets {
		if i == 0 || *everyTarget {
			t.Run(filepath.Base(each.root), func(t *testing.T) { test(t, newTable(checked(t, each.root), each.on)) })
		}
	}
}

func settle(t *testing.T, table *coverage.Table, cells []*coverage.Cell) {
	t.Helper()
	llc := coverage.LLC{Path: tdtest.Program(t, "llc", 22), Timeout: *timeout}
	if err := llc.Settle(t.Context(), table, cells); err != nil {
		t.Fatal(err)
	}
}

// TestIRVerifies has opt verify the function of every cell, with a pattern or without.
func TestIRVerifies(t *testing.T) {
	opt := tdtest.Program(t, "opt", 22)
	eachTarget(t, func(t *testing.T, table *coverage.Table) {
		cells := lists.Filter(table.Cells, func(c *coverage.Cell) bool { return table.IR(c) != "" })
		command := exec.CommandContext(t.Context(), opt, "-passes=verify", "-disable-output", "-mtriple="+table.Subtarget.Triple)
		command.Stdin = strings.NewReader(table.IR(cells...))
		if out, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v: %.3000s", err, out)
		}
		t.Logf("%d functions for %d cells", len(cells), len(table.Cells))
	})
}

// TestPatternsCompile compiles a sample of the cells that the table gives a pattern.
func TestPatternsCompile(t *testing.T) {
	const sample = 100
	tried, compiled := 0, 0
	eachTarget(t, func(t *testing.T, table *coverage.Table) {
		cells := lists.Filter(table.Cells, func(c *coverage.Cell) bool { return c.Status == coverage.Pattern && table.IR(c) != "" })
		rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		cells = cells[:min(sample, len(cells))]
		settle(t, table, cells)
		for _, c := range cells {
			tried++
			if c.LLC == coverage.Compiles {
				compiled++
			} else {
				t.Logf("%s: %s %s", c.Name(), c.Message, c.Unsettled)
			}
		}
	})
	t.Logf("%d of %d compile", compiled, tried)
	if 100*compiled < 98*tried {
		t.Error("that is under 98%")
	}
}

// TestFailures counts what llc cannot compile.
func TestFailures(t *testing.T) {
	eachTarget(t, func(t *testing.T, table *coverage.Table) {
		settle(t, table, table.Open())
		count := func(outcome coverage.Outcome) int {
			return len(lists.Filter(table.Cells, func(c *coverage.Cell) bool { return c.LLC == outcome && c.Unsettled == "" }))
		}
		failed := lists.Filter(table.Cells, (*coverage.Cell).Failed)
		t.Logf("%s: %d cells, %d compile, %d cannot-select, %d fails, %d messages", table.Subtarget, len(table.Cells), count(coverage.Compiles),
			count(coverage.CannotSelect), count(coverage.Fails), len(lists.Distinct(lists.Map(failed, func(c *coverage.Cell) string { return c.Message }))))
		known := map[string]string{"BPF": "atomic_load_nand.i64", "Mips": "truncstore.f32.bf16"}[table.Backend]
		if known != "" && !slices.ContainsFunc(failed, func(c *coverage.Cell) bool { return c.Name() == known && c.LLC == coverage.CannotSelect }) {
			t.Errorf("%s is not found", known)
		}
	})
}

// TestSelectAgrees compares the status that select gives each generic cell's IR with what llc makes of it.
// A cell with a plain pattern is taken to compile.
func TestSelectAgrees(t *testing.T) {
	type outcome struct{ compiles, passes bool }
	counts := map[outcome]int{}
	for i, each := range targets {
		if i > 0 && !*everyTarget {
			break
		}
		t.Run(filepath.Base(each.root), func(t *testing.T) {
			backend := checked(t, each.root)
			table, index := newTable(backend, each.on), selection.New(backend)
			isGeneric := func(c *coverage.Cell) bool { return c.Group != coverage.Intrinsics }
			settle(t, table, lists.Filter(table.Open(), isGeneric))
			for _, c := range lists.Filter(table.Cells, isGeneric) {
				if c.Unsettled != "" || c.LLC == "" && c.Status != coverage.Pattern {
					continue
				}
				found, _ := query.Read(table.IR(c))
				for i := range found.Queries {
					found.Queries[i].Subtarget = table.Subtarget
				}
				answers, _ := index.AskAll(found.Queries)
				fails := slices.ContainsFunc(answers, func(a *selection.Answer) bool { return !a.Handled && a.Verdict != selection.Selectable })
				if len(answers) > 0 {
					counts[outcome{!c.Stopped(), !fails}]++
				}
			}
		})
	}
	alarms, misses := counts[outcome{true, false}], counts[outcome{false, true}]
	healthy, broken := alarms+counts[outcome{true, true}], misses+counts[outcome{false, false}]
	t.Logf("%d of %d healthy functions give status 1, and %d of %d failures give 0", alarms, healthy, misses, broken)
	if 4*alarms > healthy || 4*misses > broken {
		t.Error("that is over a quarter")
	}
}

// TestScalableVectorsNeedTheirFeature keeps the failures of SVE's types from being blamed on a subtarget without SVE.
func TestScalableVectorsNeedTheirFeature(t *testing.T) {
	table := newTable(checked(t, "AArch64/AArch64"), selection.Subtarget{})
	if !slices.Contains(table.Types, "nxv2f16") {
		t.Fatal("the table has no column nxv2f16")
	}
	for _, c := range table.Open() {
		if slices.ContainsFunc(c.Types, irtype.Type.IsScalable) {
			t.Errorf("%s would be compiled", c.Name())
		}
	}
}
