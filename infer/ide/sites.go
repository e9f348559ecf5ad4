// Package ide answers questions about a place in a file: which types the operand there has, and where
// the name there is declared and used.
//
// One piece of text may be part of many records, through classes, multiclasses, loops and fragments,
// and have other types in each. A Result keeps no trees, so those records are solved again.
package ide

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Site is an operand or an operation as written, with the types that it gets.
type Site struct {
	Span source.Span
	Shape
	Groups []*Group // in the order in which their first records were defined
}

// A Group is the records in which a site has the same types.
type Group struct {
	// Types is brief: "i64", "i32/i64" if the hardware mode decides, "i64?v2i64" if it is left open.
	Types    string
	Concrete bool // each result has one type in each mode
	Records  []*records.Record
	// Example is one of them in which the node written at Anchor has these types and no others, or nil.
	Example *records.Record
	Anchor  source.Span
}

// At returns the innermost site at a place, or nil. A site in a fragment has the types of its uses.
func At(ctx context.Context, result *infer.Result, at source.Span) (*Site, error) {
	t := result.Target()
	if t == nil {
		return nil, nil
	}
	var innermost source.Span
	found := mentions(t, func(m mention) bool {
		if !m.span.Contains(at) || m.span.End == at.Start {
			return false
		}
		if !innermost.IsValid() || m.span.End-m.span.Start < innermost.End-innermost.Start {
			innermost = m.span
		}
		return true
	})
	for i := range found {
		found[i].mentions = slices.DeleteFunc(found[i].mentions, func(m mention) bool { return m.span != innermost })
	}
	found = slices.DeleteFunc(found, func(in instance) bool { return len(in.mentions) == 0 })
	sites, err := solve(ctx, result, throughUses(result, found))
	if err == nil && len(sites) == 0 {
		sites, err = solve(ctx, result, found)
	}
	if len(sites) == 0 {
		return nil, err
	}
	return sites[0], nil
}

// Within returns the sites of patterns whose labels lie in a span, in order.
// A site in a fragment has the types that the fragment alone gives it.
func Within(ctx context.Context, result *infer.Result, span source.Span) ([]*Site, error) {
	if result.Target() == nil {
		return nil, nil
	}
	return solve(ctx, result, mentions(result.Target(), func(m mention) bool {
		return !m.shape.Declared && span.Contains(m.shape.Label)
	}))
}

// An instance is a record with some of its mentions.
type instance struct {
	record   *records.Record
	mentions []mention
}

func mentions(t *target.Target, wanted func(mention) bool) []instance {
	var found []instance
	var current []mention
	w := reader{t, func(m mention) {
		if wanted(m) {
			current = append(current, m)
		}
	}}
	for _, r := range t.Records.Records() {
		w.record(r)
		if current != nil {
			found, current = append(found, instance{r, current}), nil
		}
	}
	return found
}

// throughUses replaces the fragments among some instances by the patterns that use them.
func throughUses(result *infer.Result, found []instance) []instance {
	t := result.Target()
	var patterns []instance
	var inside []mention
	written := map[*records.Record]bool{}
	for _, in := range found {
		if !t.Traits(in.record).Any(target.IsFragment) {
			patterns = append(patterns, in)
			continue
		}
		written[in.record] = true
		for _, m := range in.mentions {
			if !slices.Contains(inside, m) {
				inside = append(inside, m)
			}
		}
	}
	if len(written) == 0 {
		return found
	}
	leading := maps.Clone(written)
	for _, fragment := range t.Fragments {
		if slices.ContainsFunc(result.Mentions(fragment), func(r *records.Record) bool { return written[r] }) {
			leading[fragment] = true
		}
	}
	for _, r := range t.Records.Records() {
		if !t.Traits(r).Any(target.IsFragment) && names(t.Trees(r, target.AllTrees), leading) {
			patterns = append(patterns, instance{r, inside})
		}
	}
	return patterns
}

func solve(ctx context.Context, result *infer.Result, instances []instance) ([]*Site, error) {
	sites := map[source.Span]*Site{}
	domainNames := domainNames{result.Target().Types, map[types.Domain]string{}}
	for _, in := range instances {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		solution := result.Solve(in.record, infer.Query{})
		nodes := place(solution)
		for _, m := range in.mentions {
			values := m.values(solution, nodes)
			uniform := !slices.ContainsFunc(values, func(v value) bool { return !slices.Equal(v.domains, values[0].domains) })
			for _, v := range values {
				if sites[m.span] == nil {
					sites[m.span] = &Site{Span: m.span, Shape: m.shape}
				}
				group := sites[m.span].add(in.record, v.domains, domainNames.of(v.domains))
				if group.Example == nil && uniform && v.anchor.IsValid() {
					group.Example, group.Anchor = in.record, v.anchor
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(sites), func(a, b *Site) int { return source.Compare(a.Label, b.Label) }), nil
}

func (s *Site) add(r *records.Record, domains []types.Domain, brief string) *Group {
	i := slices.IndexFunc(s.Groups, func(g *Group) bool { return g.Types == brief })
	if i < 0 {
		concrete := !slices.ContainsFunc(domains, func(d types.Domain) bool { return d.Open() || !d.Possible() })
		i, s.Groups = len(s.Groups), append(s.Groups, &Group{Types: brief, Concrete: concrete})
	}
	if g := s.Groups[i]; len(g.Records) == 0 || g.Records[len(g.Records)-1] != r {
		g.Records = append(g.Records, r)
	}
	return s.Groups[i]
}

// A value is the results of a node that a mention stands for.
type value struct {
	domains []types.Domain
	anchor  source.Span // no place if they are only some of its results
}

// place finds the nodes of a solution by where they are written. The use of a fragment stands for
// the root of its body.
func place(solution *infer.Solution) map[source.Span][]value {
	nodes := map[source.Span][]value{}
	var visit func(n *infer.Node, outer []infer.Use)
	visit = func(n *infer.Node, outer []infer.Use) {
		if len(n.Domains) > 0 {
			nodes[n.Span()] = append(nodes[n.Span()], value{n.Domains, n.Span()})
			for _, use := range n.Uses {
				if !slices.Contains(outer, use) {
					nodes[use.Span] = append(nodes[use.Span], value{n.Domains, use.Span})
				}
			}
		}
		for _, operand := range n.Operands {
			visit(operand, n.Uses)
		}
	}
	for _, tree := range solution.Sources {
		visit(tree, nil)
	}
	if result := solution.Result; result != nil {
		visit(result, nil)
	}
	return nodes
}

func (m mention) values(solution *infer.Solution, nodes map[source.Span][]value) []value {
	if m.anchor.IsValid() {
		return nodes[m.anchor]
	}
	var found []value
	for _, tree := range solution.Sources {
		if m.name == "" && m.result == 0 && len(tree.Domains) == 1 {
			found = append(found, value{tree.Domains, tree.OwnSpan()})
		} else if m.name == "" && m.result < len(tree.Domains) {
			found = append(found, value{domains: tree.Domains[m.result : m.result+1]})
		}
		for n := range tree.All() {
			if m.name != "" && n.Name == m.name && len(n.Domains) > 0 {
				found = append(found, value{n.Domains, n.OwnSpan()})
			}
		}
	}
	return found
}

// domainNames words domains, each once.
type domainNames struct {
	universe *types.Universe
	known    map[types.Domain]string
}

func (b domainNames) of(domains []types.Domain) string {
	words := make([]string, len(domains))
	for i, d := range domains {
		if b.known[d] == "" {
			b.known[d] = b.word(d)
		}
		words[i] = b.known[d]
	}
	return strings.Join(words, ", ")
}

func (b domainNames) word(d types.Domain) string {
	switch {
	case d == types.Unknown:
		return "unknown"
	case d.Dead():
		return "none"
	case d.Open():
		return strings.Join(b.universe.Candidates(d), "?")
	}
	return strings.Join(b.universe.Candidates(d), "/")
}
