package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// A mark is a state of the registry that it can return to.
type mark struct {
	symbols, instances, records, anonymous, classes, defms, ancestries int
	failures, dumps, constructs, undo, work                            int
}

func (g *registry) mark() mark {
	return mark{
		len(g.symbols.items), len(g.instances.items), len(g.records), len(g.anonymous), len(g.classes), len(g.defms), len(g.ancestries),
		len(g.failures), len(g.dumps), len(g.constructs), len(g.undo), g.work,
	}
}

func (g *registry) rollBack(to mark) {
	for i := len(g.undo) - 1; i >= to.undo; i-- {
		g.undo[i]()
	}
	for _, record := range g.records[to.records:] {
		if record.Anonymous() {
			g.anonymous[record.number] = nil
		}
	}
	g.symbols.truncate(to.symbols)
	g.instances.truncate(to.instances)
	g.fingerprints.forgetFrom(to.records)
	truncate(&g.records, to.records)
	truncate(&g.ancestryIDs, to.records)
	truncate(&g.anonymous, to.anonymous)
	truncate(&g.classes, to.classes)
	truncate(&g.defms, to.defms)
	truncate(&g.ancestries, to.ancestries)
	truncate(&g.failures, to.failures)
	truncate(&g.dumps, to.dumps)
	truncate(&g.constructs, to.constructs)
	truncate(&g.undo, to.undo)
	g.work = to.work
}

// startSlabs keeps later objects out of the slabs of earlier ones, which would keep them alive after a rollBack.
func (g *registry) startSlabs() {
	g.symbolSlab, g.recordSlab, g.valueSlab = slab.Slab[symbol]{}, slab.Slab[Record]{}, slab.Slab[Value]{}
}

// push is append for long lists, which append would grow by only a quarter at a time.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func truncate[T any](list *[]T, length int) {
	clear((*list)[length:])
	*list = (*list)[:length]
}

// overwrite sets a place, in a way that rollBack can undo.
func overwrite[T any](g *registry, place *T, v T) {
	if g.resumable {
		old := *place
		g.undo = append(g.undo, func() { *place = old })
	}
	*place = v
}

// overwriteEntry is overwrite for a map entry.
func overwriteEntry[K, V comparable](g *registry, table map[K]V, key K, v V) {
	if g.resumable {
		old, existed := table[key]
		g.undo = append(g.undo, func() {
			table[key] = old
			if !existed {
				delete(table, key)
			}
		})
	}
	table[key] = v
}
