package records

import (
	"cmp"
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
	symbols     index[symbol]
	records     []*Record
	ancestryIDs []int32   // the ancestry of each record, dense for instancesOf
	anonymous   []*Record // by number; nil where the number went to no record
	classes     []*Class
	defms       []*defmStep // those in multiclasses, loops and ifs
	ancestries  []*ancestry
	empty       *template

	extensions map[extensionKey]*layout
	merges     map[[2]*layout]*merge
	withParent map[parentKey]*ancestry
	instances  index[instance]

	failures        []*failure
	poisoned        map[poisonedName]source.Span
	poisonedParents map[poisonedParent]bool
	declaredLate    map[poisonedName]source.Span // see noteDeclaration
	skippedVisits   map[int]bool                 // see blameSecondInclude
	dumps           []diag.Note
	constructs      []Construct
	seen            map[string]bool // the names in constructs
	guesses         guesses
	work            int

	resumable    bool
	rereading    bool // see rereader
	undo         []change
	fingerprints *Fingerprints // nil until asked for

	// For previews, a resumable run notes what each statement uses and defines.
	noting        bool
	statements    []statement
	used, defined []uint32
	order         []idRange // the records of a preview in the order of definition, or nil

	symbolSlab slab.Slab[symbol]
	recordSlab slab.Slab[Record]
	valueSlab  slab.Slab[Value]
}

func newRegistry(resumable bool) *registry {
	none := &ancestry{typ: *anyRecordType}
	return &registry{
		symbols:         newIndex[symbol](),
		ancestries:      []*ancestry{none},
		empty:           &template{layout: newLayout(nil), ancestry: none},
		extensions:      map[extensionKey]*layout{},
		merges:          map[[2]*layout]*merge{},
		withParent:      map[parentKey]*ancestry{},
		instances:       newIndex[instance](),
		poisoned:        map[poisonedName]source.Span{},
		poisonedParents: map[poisonedParent]bool{},
		declaredLate:    map[poisonedName]source.Span{},
		skippedVisits:   map[int]bool{},
		seen:            map[string]bool{},
		resumable:       resumable,
	}
}

// symbol returns the symbol for a name, or nil if nothing has used that name.
func (g *registry) symbol(text string) *symbol {
	hash := hashText(text)
	g.use(hash)
	return g.symbols.find(hash, func(s *symbol) bool { return s.text == text })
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
	g.noteDefined(s.hash)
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
	x.requireAtMost(len(x.records)+1, MaxRecords, "there are more than %d records")
	record.id = int32(len(x.records))
	x.records, x.ancestryIDs = push(x.records, record), push(x.ancestryIDs, record.ancestry.id)
	record.ancestry.extent = record.ancestry.extent.with(idRange{record.id, record.id + 1})
	if record.Anonymous() {
		x.anonymous[record.number] = record
	}
}

func (g *registry) instancesOf(class *Class) []*Record {
	inherits := make([]bool, len(g.ancestries))
	var extent idRange
	for id, a := range g.ancestries {
		if a.has(class) {
			inherits[id], extent = true, extent.with(a.extent)
		}
	}
	order := g.order
	if order == nil {
		order = []idRange{{0, int32(len(g.records))}}
	}
	ids := func(yield func(int32) bool) {
		for _, part := range order {
			for id, end := max(part.from, extent.from), min(part.to, extent.to); id < end; id++ {
				if inherits[g.ancestryIDs[id]] && !yield(id) {
					return
				}
			}
		}
	}
	count := 0
	for range ids {
		count++
	}
	found := slices.Grow([]*Record(nil), count)
	for id := range ids {
		found = append(found, g.records[id])
	}
	return found
}

// An idRange is the records from one ID up to another.
type idRange struct{ from, to int32 }

// with returns the least range that holds both.
func (r idRange) with(other idRange) idRange {
	if r.to == 0 || other.to == 0 {
		return cmp.Or(r, other)
	}
	return idRange{min(r.from, other.from), max(r.to, other.to)}
}

func (g *registry) noteConstruct(name string, node tdparse.Node) {
	if !g.seen[name] {
		overwriteEntry(g, g.seen, name, true)
		g.constructs = append(g.constructs, Construct{Name: name, Span: node.Where()})
	}
}
