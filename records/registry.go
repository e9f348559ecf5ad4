package records

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/slab"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A symbol is a name, with what it stands for in each name space.
type symbol struct {
	text   string
	hash   uint32
	local  int32 // 1 + the index of its innermost binding in reader.locals, or 0
	def    *Record
	global *global // nil for most names
}

// A global holds the rarer meanings of a name.
type global struct {
	class      *Class
	multiclass *multiclass
	value      Value // of a defvar or defset
	defvar     *tdparse.Defvar
	alias      *valueType
}

func (s *symbol) meanings() global {
	if s == nil || s.global == nil {
		return global{}
	}
	return *s.global
}

func (s *symbol) isDef() bool        { return s.def != nil }
func (s *symbol) isValue() bool      { return s.def != nil || s.local != 0 || s.meanings().value != nil }
func (s *symbol) isClass() bool      { return s.meanings().class != nil }
func (s *symbol) isMulticlass() bool { return s.meanings().multiclass != nil }

// A registry holds everything defined so far. It only grows, except by rollBack.
type registry struct {
	symbols    index[symbol]
	records    []*Record
	lineage    []int32   // the ancestry of each record, dense for instancesOf
	anonymous  []*Record // by number; nil where the number went to no record
	classes    []*Class
	defms      []*defmStep // those in multiclasses, loops and ifs
	ancestries []*ancestry
	empty      *template

	extensions map[extensionKey]*layout
	merges     map[[2]*layout]*merge
	descents   map[descentKey]*ancestry
	instances  index[instance]

	failures      []*failure
	lost          map[lostName]source.Span
	lostParents   map[lostParent]bool
	declaredLate  map[lostName]source.Span // see noteDeclaration
	skippedVisits map[int]bool             // see blameSecondInclude
	dumps         []diag.Note
	constructs    []Construct
	seen          map[string]bool // the names in constructs
	guesses       guesses
	work          int

	resumable    bool
	rereading    bool // see rereader
	undo         []func()
	fingerprints *Fingerprints // nil until asked for

	symbolSlab slab.Slab[symbol]
	recordSlab slab.Slab[Record]
	valueSlab  slab.Slab[Value]
}

func newRegistry(resumable bool) *registry {
	none := &ancestry{typ: *anyRecordType}
	return &registry{
		symbols:       newIndex[symbol](),
		ancestries:    []*ancestry{none},
		empty:         &template{layout: newLayout(nil), ancestry: none},
		extensions:    map[extensionKey]*layout{},
		merges:        map[[2]*layout]*merge{},
		descents:      map[descentKey]*ancestry{},
		instances:     newIndex[instance](),
		lost:          map[lostName]source.Span{},
		lostParents:   map[lostParent]bool{},
		declaredLate:  map[lostName]source.Span{},
		skippedVisits: map[int]bool{},
		seen:          map[string]bool{},
		resumable:     resumable,
	}
}

// overwrite sets a place, in a way that rollBack can undo.
func overwrite[T any](g *registry, place *T, v T) {
	if g.resumable {
		old := *place
		g.undo = append(g.undo, func() { *place = old })
	}
	*place = v
}

// remember is overwrite for a map entry.
func remember[K, V comparable](g *registry, table map[K]V, key K, v V) {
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

// symbol returns the symbol for a name, or nil if nothing has used that name.
func (g *registry) symbol(text string) *symbol {
	return g.symbols.find(hashText(text), func(s *symbol) bool { return s.text == text })
}

func (g *registry) intern(text string) *symbol {
	s := g.symbol(text)
	if s == nil {
		s = g.symbolSlab.New()
		s.text, s.hash = text, hashText(text)
		g.symbols.add(s.hash, s)
	}
	return s
}

func (g *registry) names(eligible func(*symbol) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range g.symbols.items {
			if eligible(s) && !yield(s.text) {
				return
			}
		}
	}
}

// define changes what a name stands for.
func (g *registry) define(s *symbol, change func(*global)) {
	meanings := s.meanings()
	change(&meanings)
	overwrite(g, &s.global, &meanings)
}

const anonymousPrefix = "anonymous_"

func (g *registry) def(name string) *Record {
	if s := g.symbol(name); s != nil && s.def != nil {
		return s.def
	}
	if digits, ok := strings.CutPrefix(name, anonymousPrefix); ok {
		if n, err := strconv.Atoi(digits); err == nil && n >= 0 && n < len(g.anonymous) && strconv.Itoa(n) == digits {
			return g.anonymous[n]
		}
	}
	return nil
}

func (g *registry) takeNumber() int32 {
	g.anonymous = push(g.anonymous, nil)
	return int32(len(g.anonymous) - 1)
}

func (g *registry) newRecord(from *origin) *Record {
	record := g.recordSlab.New()
	record.origin, record.id, record.number = from, -1, -1
	return record
}

// register gives a finished record its id. The caller binds its name, if it has one.
func (x *evaluator) register(record *Record) {
	if len(x.records) == MaxRecords {
		x.exceed("there are more than %d records", MaxRecords)
	}
	record.id = int32(len(x.records))
	x.records, x.lineage = push(x.records, record), push(x.lineage, record.ancestry.id)
	if record.Anonymous() {
		x.anonymous[record.number] = record
	}
}

func (g *registry) instancesOf(class *Class) []*Record {
	inherits := make([]bool, len(g.ancestries))
	for id, a := range g.ancestries {
		inherits[id] = a.has(class)
	}
	var found []*Record
	for id, lineage := range g.lineage {
		if inherits[lineage] {
			found = append(found, g.records[id])
		}
	}
	return found
}

func (g *registry) noteConstruct(name string, node tdparse.Node) {
	if !g.seen[name] {
		remember(g, g.seen, name, true)
		g.constructs = append(g.constructs, Construct{Name: name, Span: node.Where()})
	}
}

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
	truncate(&g.lineage, to.records)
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
