package conformance

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The kinds of edit that [NewSilentMutator] makes. llvm-tblgen accepts most of them.
const (
	DropRequires  Kind = "drop-requires"  // of a Pat, or the list of a let around some
	PasteSource   Kind = "paste-source"   // a Pat gets the source of the one before it
	PlainConstant Kind = "plain-constant" // TImmLeaf becomes ImmLeaf, or timm becomes imm
	WidenLeaf     Kind = "widen-leaf"     // isInt<N> or isUInt<N> gains a bit or two
	RaisePriority Kind = "raise-priority" // by AddedComplexity
)

var (
	targetConstant = regexp.MustCompile(`\bTImmLeaf\b|\btimm\b`)
	widthTest      = regexp.MustCompile(`\bisU?Int<(\d+)>`)
)

// NewSilentMutator finds the places to edit in the patterns beside a backend's root, and in the leaves that they use.
// It raises the priority only of the patterns that isGeneral picks.
func NewSilentMutator(b *check.Backend, isGeneral func(*infer.Pattern) bool) *Mutator {
	f := newSiteFinder(b.Records)
	pats := map[source.Span]bool{}
	for p := range b.Types.Patterns() {
		pats[p.Record.Span()] = p.Record.Get("PatternToMatch") != nil
		if statement := p.Record.Span(); isGeneral(p) {
			f.replace(RaisePriority, statement, "let AddedComplexity = 1000 in "+statement.Text())
		}
		for n := range p.Source.All() {
			if n.IsImmediate() {
				f.inspectConstant(n)
			}
		}
	}
	for unit := range b.Program.Root.Units() {
		f.inspectPats(unit, pats)
	}
	for kind, sites := range f.sites {
		seen := map[source.Span]bool{}
		f.sites[kind] = slices.DeleteFunc(sites, func(s site) bool {
			repeats := seen[s.span]
			seen[s.span] = true
			return repeats || !isBeside(s.span.File, b.Root)
		})
		if len(f.sites[kind]) == 0 {
			delete(f.sites, kind)
		}
	}
	return &Mutator{sites: f.sites}
}

// inspectConstant offers edits of the text that makes a constant of a source what it is.
func (f *siteFinder) inspectConstant(n *infer.Node) {
	texts := []source.Span{n.Span()}
	for _, leaf := range n.Predicates {
		texts = append(texts, definitionsOf(leaf)...)
	}
	for _, text := range texts {
		within := func(start, end int) source.Span {
			return source.Span{File: text.File, Start: text.Start + uint32(start), End: text.Start + uint32(end)}
		}
		if m := targetConstant.FindStringIndex(text.Text()); m != nil {
			f.replace(PlainConstant, within(m[0], m[1]), within(m[0]+1, m[1]).Text())
		}
		if m := widthTest.FindStringSubmatchIndex(text.Text()); m != nil {
			width, _ := strconv.Atoi(within(m[2], m[3]).Text())
			f.add(WidenLeaf, within(m[2], m[3]), func(random *rand.Rand) string { return fmt.Sprint(width + pick(random, 1, 2)) })
		}
	}
}

// definitionsOf returns the text of a record and of its classes.
func definitionsOf(r *records.Record) []source.Span {
	texts := []source.Span{r.Span()}
	for _, class := range r.Classes() {
		texts = append(texts, class.Span())
	}
	return texts
}

func (f *siteFinder) inspectPats(unit *tdparse.Unit, pats map[source.Span]bool) {
	var previous *tdparse.Dag
	unit.Tree().Inspect(func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Let:
			for _, item := range n.Items {
				if item.Name.Text() == "Predicates" && len(n.Body) > 0 && pats[n.Body[0].Where()] {
					f.replace(DropRequires, item.Value.Where(), "[]")
				}
			}
		case *tdparse.Def:
			if !pats[n.Span] || len(n.Parents[0].Args) == 0 {
				break
			}
			if rest := n.Parents[0].Span; len(n.Parents) > 1 { // Requires, or a class that stands for one
				rest.Start, rest.End = rest.End, n.Parents[len(n.Parents)-1].End
				f.replace(DropRequires, rest, "")
			}
			own, _ := n.Parents[0].Args[0].(*tdparse.Dag)
			if own != nil && previous != nil {
				f.replace(PasteSource, own.Span, previous.Text())
			}
			previous = own
		}
		return true
	})
}
