package ide

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Catalog is what one check found that helps to write more text. It holds no record and never changes,
// so any goroutine may use it while later checks run.
type Catalog struct {
	index       *resolve.Index
	program     *tdparse.Program
	routes      map[*source.File][]int
	includeDirs []string
	headers     map[*source.File]bool // LLVM's own files
	syntax      *tdparse.Cache

	universe *types.Universe // nil without a target
	entries  []entry
	byName   map[string]*entry
	usages   map[string]*usage
	shapes   int // how many the instructions have
}

// An entry is a record that has a name.
type entry struct {
	name    string
	order   int         // of definition
	classes []string    // its superclasses, the last parent last
	def     source.Span // the statement
	made    source.Span // the outermost defm, or else the head of the def
	traits  target.Traits
	role    target.Role
	foreign bool                   // an intrinsic of another target
	usage   *usage                 // nil if the backend never names it
	detail  atomic.Pointer[string] // worded when it is first offered

	leaf           bool
	named, unnamed types.Domain // as a leaf
	width          int          // the machine operands that it fills
	operator       *operator
}

// A usage counts where the backend's text has a name.
type usage struct {
	as    [asOwner + 1]int
	under map[*usage]int // as an argument, by the operator of the dag
}

// A position is where a name stands.
type position uint8

const (
	anywhere position = iota
	asOperator
	asOperand
	asOwner // of a field
)

func (u *usage) count(p position) int {
	if u == nil {
		return 0
	}
	return u.as[p]
}

func (c *Catalog) usageOf(name string) *usage { return variableIn(c.usages, name) }

// NewCatalog reads a checked backend. Its error is only ever that of the context.
func NewCatalog(ctx context.Context, b *check.Backend) (*Catalog, error) {
	c := &Catalog{
		index: resolve.New(b.Program), program: b.Program, routes: b.Program.Routes(), includeDirs: b.IncludeDirs,
		syntax: new(tdparse.Cache), headers: map[*source.File]bool{}, usages: map[string]*usage{},
	}
	c.index.Definers = func(name string) ([]*tdparse.Defm, *tdparse.Def) {
		if e := c.byName[name]; e != nil {
			return nil, c.index.Defs[e.def]
		}
		return nil, nil
	}
	for unit := range b.Program.Root.Units() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.headers[unit.File] = b.IsHeader(source.Span{File: unit.File})
		if !c.headers[unit.File] {
			for _, stmt := range unit.Tree().Stmts {
				c.countUses(stmt, 1)
			}
		}
	}
	t := b.PartialTypes.Target()
	var reader *operatorReader
	if t != nil {
		c.universe, reader = t.Types, newOperatorReader(b, c.usages)
	}
	classNames := map[int][]string{}
	c.entries = make([]entry, 0, namedRecords(b))
	for _, r := range b.Records.Unrecorded().Records() {
		if r.Numbered() {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if classNames[r.Ancestry()] == nil {
			for _, class := range r.Classes() {
				classNames[r.Ancestry()] = append(classNames[r.Ancestry()], class.Name())
			}
		}
		// A completion reads every name, so the copies lie side by side.
		c.entries = append(c.entries, entry{
			name: strings.Clone(r.Name()), order: len(c.entries), classes: classNames[r.Ancestry()], def: r.Span(), made: madeAt(r), usage: c.usages[r.Name()],
		})
		if reader != nil {
			reader.read(r, &c.entries[len(c.entries)-1])
		}
	}
	if reader != nil {
		c.shapes = len(reader.shapes)
	}
	c.byName = make(map[string]*entry, len(c.entries))
	for i := range c.entries {
		c.byName[c.entries[i].name] = &c.entries[i]
	}
	return c, nil
}

// Outdated reports whether a later check would give a better catalog than c, which may be nil.
// One with errors does so only if it has more records, as half-typed text may have cost it some.
func (c *Catalog) Outdated(later *check.Backend) bool {
	return c == nil || c.program != later.Program && (later.Types != nil || namedRecords(later) > len(c.entries))
}

// Files returns those that the check read.
func (c *Catalog) Files() []*source.File { return c.program.Files() }

func namedRecords(b *check.Backend) (count int) {
	for _, r := range b.Records.Unrecorded().Records() {
		if !r.Numbered() {
			count++
		}
	}
	return count
}

// madeAt returns the outermost defm that made a record, or else its head.
func madeAt(r *records.Record) source.Span {
	if defms := r.Expansions(); len(defms) > 0 {
		return defms[len(defms)-1].Span
	}
	return r.Head()
}

// countUses adds a number to the count of each name that a piece of syntax uses.
func (c *Catalog) countUses(node tdparse.Node, number int) {
	tdparse.Inspect(node, func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Dag:
			operator := c.usageOf(plainName(n.Operator.Value))
			operator.as[asOperator] += number
			for _, arg := range n.Args {
				used := c.usageOf(plainName(arg.Value))
				if dag, ok := arg.Value.(*tdparse.Dag); ok {
					used = c.usageOf(plainName(dag.Operator.Value))
				} else {
					used.as[asOperand] += number
				}
				if used.under == nil {
					used.under = map[*usage]int{}
				}
				used.under[operator] += number
			}
		case *tdparse.Ident, *tdparse.ClassRef, *tdparse.Select:
			c.usageOf(plainName(n.(tdparse.Expr))).as[anywhere] += number
			if field, ok := n.(*tdparse.Select); ok {
				c.usageOf(plainName(field.Value)).as[asOwner] += number
			}
		case *tdparse.LetItem:
			c.usageOf(n.Name.Text()).as[anywhere] += number
		case *tdparse.Bang:
			c.usageOf("!" + n.Name).as[anywhere] += number
		}
		return true
	})
}

// plainName returns the name that a value ends in, or the class that it instantiates, or "".
func plainName(value tdparse.Expr) string {
	switch value := value.(type) {
	case *tdparse.Ident:
		return value.Text()
	case *tdparse.ClassRef:
		return value.Name.Text()
	case *tdparse.Select:
		return value.Field.Text()
	}
	return ""
}

// typeNames words a domain, and gives "" for one that says little.
func (c *Catalog) typeNames(d types.Domain) string {
	const most = 4
	if d == types.Unknown {
		return ""
	}
	names := c.universe.Candidates(d)
	if len(names) > most {
		return ""
	}
	return strings.Join(names, "|")
}
