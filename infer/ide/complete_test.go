package ide

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// BenchmarkComplete asks, with no letter typed, for names that are spread through a large backend's patterns.
func BenchmarkComplete(b *testing.B) {
	backend, catalog := checked(b, filepath.Join(tdtest.Tree(b, *treeName), "lib", "Target", "X86", "X86.td"), check.Options{})
	patterns := writtenPatterns(backend, catalog, map[string]bool{})
	b.ReportAllocs()
	for i := 0; b.Loop(); i += 101 {
		names := patterns[i%len(patterns)].names
		name := names[i%len(names)]
		catalog.Complete(source.Span{File: source.NewFile(name.Path(), name.File.Text), Start: name.Start, End: name.Start})
	}
}

func TestOnlyTheBestCandidatesAreKept(t *testing.T) {
	k, random := new(completer), rand.New(rand.NewPCG(*seed, 6))
	var all []candidate
	for i := range 7*MaxCompletions + 3 {
		all = append(all, candidate{item: &Item{Name: strconv.Itoa(i)}, tier: prefixMatch.tier(random.IntN(8) > 0), score: float64(random.IntN(50))})
		k.add(all[i])
	}
	k.keepBest()
	slices.SortFunc(all, byRank)
	if !slices.Equal(k.found, all[:MaxCompletions]) {
		t.Error("dropping candidates early changes the list")
	}
}
