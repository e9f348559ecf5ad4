package ide

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var (
	treeName = flag.String("tree", "llvm22", "the source tree on which completion and rename are measured")
	seed     = flag.Uint64("seed", 1, "chooses the names to cut and to rename")
)

// measuredRoots returns all backends of the tree in the long run, and otherwise two small ones.
func measuredRoots(t *testing.T) []string {
	return slices.DeleteFunc(tdtest.Roots(tdtest.Tree(t, *treeName)), func(root string) bool {
		return !tdtest.Full() && filepath.Base(root) != "BPF.td" && filepath.Base(root) != "Lanai.td"
	})
}

// A writtenPattern is the names in the trees of one pattern, which may serve many records.
type writtenPattern struct {
	catalog *Catalog
	names   []source.Span
}

// writtenPatterns leaves out $names, which are easy to guess, and names that two letters spell out.
func writtenPatterns(b *check.Backend, catalog *Catalog, seen map[string]bool) (list []writtenPattern) {
	for _, r := range b.Records.Records() {
		p := writtenPattern{catalog: catalog}
		for _, tree := range b.Types.Target().Trees(r, target.SourceTrees|target.ResultTrees) {
			dag, ok := tree.(*records.Dag)
			if !ok || !dag.Span().IsValid() || b.IsHeader(dag.Span()) || seen[dag.Span().Location()] {
				continue
			}
			seen[dag.Span().Location()] = true
			for token := range tdparse.Tokens(dag.Span()) {
				if token.Kind == tdparse.NameToken && len(token.Text()) > 2 {
					p.names = append(p.names, token.Span)
				}
			}
		}
		if len(p.names) > 0 {
			list = append(list, p)
		}
	}
	return list
}

// rankAfterCut removes the rest of a name's statement, and all that the catalog learnt from that
// statement. It returns the name's place among the completions, or -1.
func rankAfterCut(c *Catalog, name source.Span) (rank int, items []Item) {
	var statement tdparse.Node
	for unit := range c.program.Root.Units() {
		unit.Tree().Inspect(func(node tdparse.Node) bool {
			if _, is := node.(tdparse.Stmt); is && node.Where().Contains(name) {
				statement = node
			}
			return node.Where().Contains(name)
		})
	}
	c.countUses(statement, -1)
	defer c.countUses(statement, 1)
	text, cursor := name.File.Text, name.Start+2
	file := source.NewFile(name.Path(), text[:cursor]+text[statement.Where().End:])
	items = c.Complete(source.Span{File: file, Start: cursor, End: cursor}).Items
	return slices.IndexFunc(items, func(item Item) bool { return item.Name == name.Text() }), items
}

func TestCompletionRecallsTheNamesOfRealPatterns(t *testing.T) {
	var patterns []writtenPattern
	seen := map[string]bool{}
	for _, root := range measuredRoots(t) {
		b, catalog := checked(t, root, check.Options{})
		patterns = append(patterns, writtenPatterns(b, catalog, seen)...)
	}
	random := rand.New(rand.NewPCG(*seed, 2))
	cuts, offered, early := tdtest.Count(100, 500), 0, 0
	for _, i := range random.Perm(len(patterns))[:cuts] {
		name := patterns[i].names[random.IntN(len(patterns[i].names))]
		rank, items := rankAfterCut(patterns[i].catalog, name)
		if rank >= 0 {
			offered++
		}
		if 0 <= rank && rank < 5 {
			early++
		} else {
			t.Logf("%s: %s has rank %d of %d", name.Brief(), name.Text(), rank, len(items))
		}
	}
	t.Logf("of %d names, cut from %d patterns, %d are offered and %d are among the first five", cuts, len(patterns), offered, early)
	if 100*offered < 98*cuts || 100*early < 80*cuts {
		t.Error("want 98% and 80%")
	}
}

func checked(t testing.TB, root string, opts check.Options) (*check.Backend, *Catalog) {
	t.Helper()
	b, err := check.File(t.Context(), root, opts)
	if err != nil || b.Err() != nil {
		t.Fatal(err, b.Err())
	}
	catalog, err := NewCatalog(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	return b, catalog
}
