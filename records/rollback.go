package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// A mark is a state of the registry that it can return to.
type mark struct {
	symbols, instances, records, anonymous, classes, defms, ancestries int
	failures, dumps, constructs, undo, work                            int
	statements, used, defined                                          int
}

func (g *registry) mark() mark {
	return mark{
		len(g.symbols.items), len(g.instances.items), len(g.records), len(g.anonymous), len(g.classes), len(g.defms), len(g.ancestries),
		len(g.failures), len(g.dumps), len(g.constructs), len(g.undo), g.work,
		len(g.statements), len(g.used), len(g.defined),
	}
}

func (g *registry) rollBack(to mark) {
	takeBack(g.undo[to.undo:])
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
	truncate(&g.statements, to.statements)
	g.used, g.defined, g.work = g.used[:to.used], g.defined[:to.defined], to.work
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

// A change holds the other value of a place, so that one swap takes it back and the next puts it back.
type change interface{ swap() }

func takeBack(changes []change) {
	for _, c := range slices.Backward(changes) {
		c.swap()
	}
}

func putBack(changes []change) {
	for _, c := range changes {
		c.swap()
	}
}

type placeChange[T any] struct {
	place *T
	other T
}

func (c *placeChange[T]) swap() { *c.place, c.other = c.other, *c.place }

type entryChange[K comparable, V any] struct {
	table  map[K]V
	key    K
	other  V
	exists bool
}

func (c *entryChange[K, V]) swap() {
	v, exists := c.table[c.key]
	if c.exists {
		c.table[c.key] = c.other
	} else {
		delete(c.table, c.key)
	}
	c.other, c.exists = v, exists
}

// overwrite sets a place, in a way that rollBack can undo.
func overwrite[T any](g *registry, place *T, v T) {
	if g.resumable {
		g.undo = push[change](g.undo, &placeChange[T]{place, *place})
	}
	*place = v
}

// overwriteEntry is overwrite for a map entry.
func overwriteEntry[K, V comparable](g *registry, table map[K]V, key K, v V) {
	if g.resumable {
		old, exists := table[key]
		g.undo = push[change](g.undo, &entryChange[K, V]{table, key, old, exists})
	}
	table[key] = v
}
