package fix_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/fix"
	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var (
	mutants  = flag.Int("mutants", 0, "the number of failing mutants to measure; 0 skips the test")
	seed     = flag.Uint64("seed", 1, "the first seed")
	backends = flag.String("backends", "BPF,Lanai,MSP430,XCore,AVR,Sparc,CSKY,LoongArch,WebAssembly,Mips", "the backends of LLVM 22 to edit")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A tally counts the mutants that fail in typing.
type tally struct{ failing, found, single, repaired int }

// TestMutants edits real backends in one place each. Of the edits that make typing fail, 95% must be on
// a line that a diagnostic points at, and llvm-tblgen must accept every backend that is repaired.
func TestMutants(t *testing.T) {
	if *mutants == 0 {
		t.Skip("needs -mutants N")
	}
	tree, tblgen := tdtest.Tree(t, "llvm22"), conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", 22))
	names := strings.Split(*backends, ",")
	var all tally
	for i, name := range names {
		roots := tdtest.Roots(tree)
		in := conformance.InTree(tree, roots[slices.IndexFunc(roots, func(root string) bool { return filepath.Base(root) == name+".td" })])
		if small := must(in.WithoutUnusedIntrinsics()); must(small.Check(t.Context())).Err() == nil {
			in = small
		}
		mutator := conformance.NewMutator(must(in.Check(t.Context())))
		for s := *seed; all.failing < *mutants*(i+1)/len(names); s++ {
			m, _ := mutator.Mutant(s)
			all.measure(t, m, m.Apply(in), tblgen, fmt.Sprintf("%s, seed %d", name, s))
		}
	}
	t.Logf("%d mutants fail in typing; a diagnostic points at the edit in %d; %d have a single error; %d are repaired", all.failing, all.found, all.single, all.repaired)
	if all.found*100 < all.failing*95 {
		t.Error("fewer than 95% are found")
	}
}

func (all *tally) measure(t *testing.T, m conformance.Mutant, in conformance.Input, tblgen conformance.Tblgen, title string) {
	opts := in.Options()
	opts.Cache = new(tdparse.Cache)
	b := must(check.File(t.Context(), in.Root, opts))
	errors := diag.Split(b.Err())
	if !slices.ContainsFunc(errors, func(d *diag.Diagnostic) bool {
		return d.Code == diag.AmbiguousType || d.Code == diag.TypeContradiction || d.Code == diag.MalformedPattern
	}) {
		return
	}
	all.failing++
	if len(errors) == 1 {
		all.single++
	}
	line := m.Line() + strings.Count(m.Replacement[:len(m.Replacement)-len(strings.TrimLeft(m.Replacement, "\r\n"))], "\n")
	at := func(span source.Span) bool { return span.Path() == m.Path() && span.Position().Line == line }
	if slices.ContainsFunc(errors, func(d *diag.Diagnostic) bool {
		return at(d.Span) || slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return at(n.Span) })
	}) {
		all.found++
	} else {
		t.Logf("%s: missed %v\n%v", title, m, errors[0])
	}

	choice := ""
	if fixes := errors[0].Fixes; len(fixes) > 0 {
		choice = fixes[0].Type
	}
	outcome := must(fix.Backend(t.Context(), b, opts, fix.Choices{Type: choice}))
	if outcome.Backend.Err() != nil {
		return
	}
	all.repaired++
	for _, change := range outcome.Changes {
		in = in.With(change.Path, change.New)
	}
	if _, err := tblgen.Select(t.Context(), in); err != nil {
		t.Errorf("%s: llvm-tblgen rejects the repair of %v: %v", title, m, err)
	}
}
