package rivals

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
	"sync"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Finder looks for the records none of whose patterns is ever chosen. The zero Finder is ready for use.
//
// It keeps a summary of each pattern and no tree. That leaves out names, and has every variant, so it tells only
// which records may be shadowed. Those and their rivals are solved again, which decides.
type Finder struct {
	mu      sync.Mutex
	readers []*reader
}

// NewView is the [infer.Viewer] that shows patterns to the Finder.
func (f *Finder) NewView(t *target.Target) infer.View {
	r := newReader(t)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readers = append(f.readers, r)
	return func(number int, patterns []*infer.Pattern) {
		for _, p := range patterns {
			if r.add(number, p) != nil {
				for _, variant := range p.Variants() {
					r.add(number, variant)
				}
			}
		}
	}
}

// A summary holds all patterns and variants, without their trees.
type summary struct {
	tests   *testTable
	records int // more than the number of any
	// shards are searched in parallel. Sources whose roots have the same operator and type are in one.
	shards [shardCount][]*entry
}

// shardCount makes a shard of the largest backend fit a processor's cache.
const shardCount = 64

func (f *Finder) summarize(t *target.Target) *summary {
	s := &summary{tests: newTestTable(t)}
	seed := maphash.MakeSeed()
	for r, e := range inOrder(f.readers) {
		s.records = int(e.number) + 1
		if r.resolve(e, s.tests) {
			root := s.tests.all[e.source[0]]
			shard := &s.shards[(maphash.String(seed, root.operator)+uint64(root.first.Index()))%shardCount]
			*shard = append(*shard, e)
		}
	}
	s.tests.relate()
	return s
}

// inOrder takes the entries out of some readers, in the order of their records.
func inOrder(readers []*reader) iter.Seq2[*reader, *entry] {
	return func(yield func(*reader, *entry) bool) {
		hasMore := func(r *reader) bool { return len(r.all) > 0 }
		for readers = lists.Filter(readers, hasMore); len(readers) > 0; {
			r := slices.MinFunc(readers, func(a, b *reader) int { return cmp.Compare(a.all[0].number, b.all[0].number) })
			if !yield(r, r.all[0]) {
				return
			}
			r.all = r.all[1:]
			if !hasMore(r) {
				readers = lists.Filter(readers, hasMore)
			}
		}
	}
}

// indexWithTrees returns an index of some patterns of the summary, and those of their variants that LLVM has.
func (table *testTable) indexWithTrees(patterns []*infer.Pattern) *index {
	r := newReader(table.t)
	var entries []*entry
	for _, p := range infer.Order(patterns) {
		if e := r.add(0, p); e != nil && r.resolve(e, table) {
			e.pattern, entries = p, append(entries, e)
		}
	}
	return newIndex(table).load(entries)
}
