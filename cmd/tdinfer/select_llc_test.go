package main

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// TestSelectableCompiles samples intrinsic signatures from the patterns of three targets, asks about
// a call of each, and has llc compile the call with just the features that the answer gives.
func TestSelectableCompiles(t *testing.T) {
	seed, err := strconv.ParseUint(os.Getenv("TDINFER_LLC_SEED"), 10, 64)
	if err != nil {
		t.Skip("set TDINFER_LLC_SEED to a number to compile 200 sampled intrinsics with llc")
	}
	llc, tree := tdtest.Program(t, "llc", 22), tdtest.Tree(t, "llvm22")
	for _, c := range []struct {
		name, triple string
		samples      int
	}{{"AArch64", "aarch64-linux-gnu", 80}, {"X86", "x86_64-linux-gnu", 60}, {"PowerPC", "powerpc64le-linux-gnu", 60}} {
		t.Run(c.name, func(t *testing.T) {
			backend, err := check.File(t.Context(), rootIn(t, tree, c.name), check.Options{})
			if err != nil || backend.Err() != nil {
				t.Fatal(err, backend.Err())
			}
			x, calls := llcTarget{T: t, llc: llc, triple: c.triple, index: selection.New(backend)}, intrinsicCalls(backend)
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
			compiled := 0
			for _, call := range calls[:c.samples] {
				answer := x.ask(call.Module(""))
				if answer.Verdict != selection.Selectable {
					t.Errorf("%s has a pattern, but is %s: %s", answer.Query, answer.Verdict, answer.Message)
				} else if failure := x.compileAsAdvised(call, answer); failure != "" {
					t.Errorf("%s %s\n%s", answer.Message, answer.Features, failure)
				} else {
					compiled++
				}
			}
			t.Logf("%d of %d compile, sampled from %d signatures", compiled, c.samples, len(calls))
		})
	}
}

// rootIn returns the first root in a backend's folder.
func rootIn(t *testing.T, tree, folder string) string {
	roots := tdtest.Roots(tree)
	at := slices.IndexFunc(roots, func(root string) bool { return filepath.Base(filepath.Dir(root)) == folder })
	if at < 0 {
		t.Skipf("%s has no backend %s", tree, folder)
	}
	return roots[at]
}

// intrinsicCalls returns a call for each signature that a target intrinsic has at the root of a pattern.
func intrinsicCalls(backend *check.Backend) (calls []coverage.Call) {
	seen := map[string]bool{}
	for p := range backend.Types.Patterns() {
		if p.Source.Kind != infer.Intrinsic || p.Source.Record.Text("TargetPrefix") == "" {
			continue
		}
		if c := coverage.CallOf(backend.Types.Target(), p); c != nil && !seen[c.Name] {
			seen[c.Name], calls = true, append(calls, *c)
		}
	}
	return calls
}

// compileAsAdvised returns llc's first message, or "" if the call compiles. Some ranges of constants are only in C++, so
// a few values are tried.
func (x llcTarget) compileAsAdvised(c coverage.Call, a *selection.Answer) (message string) {
	p := follow(provocation{call: c}, a)
	if slices.Contains(a.Patterns[0].Requirements(), "Not64BitMode") {
		x.triple = "i686-linux-gnu"
	}
	if strings.Contains(c.Module(""), "<1024 x i1>") { // no pattern asks for the instructions that load and store one
		p.flags = append(p.flags, "-mcpu=pwr10")
	}
	for _, constant := range []string{"", "1", "90", "8"} {
		for i, value := range c.Constants {
			p.call.Constants[i] = cmp.Or(constant, value)
		}
		log, compiles := x.compile(p)
		if compiles {
			return ""
		}
		line, _, _ := strings.Cut(log, "\n")
		message = cmp.Or(message, "llc: "+line)
	}
	return message
}
