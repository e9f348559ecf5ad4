package explain

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A userIndex says which records share a piece of text.
type userIndex struct {
	// owners holds the patterns and fragments in which a written dag ends up. It has only the dags that
	// some failing record is made of.
	owners map[source.Span][]*records.Record
	// users holds the patterns and fragments that name a fragment.
	users map[*records.Record][]*records.Record
}

func (b *backend) indexUsers() *userIndex {
	index := &userIndex{b.failingDags(), map[*records.Record][]*records.Record{}}
	var r *records.Record
	use := func(fragment *records.Record) { index.users[fragment] = appendOnce(index.users[fragment], r) }
	for _, r = range b.t.Records.Records() {
		for dag := range records.Within[*records.Dag](b.t.Trees(r, target.AllTrees)...) {
			if owners, wanted := index.owners[dag.Span()]; wanted {
				index.owners[dag.Span()] = appendOnce(owners, r)
			}
			b.eachFragment(dag, use)
		}
	}
	return index
}

// failingDags returns an empty entry for each dag of the failing or retyped records and of their fragments.
func (b *backend) failingDags() map[source.Span][]*records.Record {
	dags, seen := map[source.Span][]*records.Record{}, map[*records.Record]bool{}
	queue := slices.Concat(recordsOf(b.result.Failures()), b.retyped)
	enqueue := func(fragment *records.Record) {
		if !seen[fragment] {
			seen[fragment], queue = true, append(queue, fragment)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for dag := range records.Within[*records.Dag](b.t.Trees(queue[0], target.AllTrees)...) {
			dags[dag.Span()] = nil
			b.eachFragment(dag, enqueue)
		}
	}
	return dags
}

// eachFragment visits the fragments that are the operator or an argument of a dag.
func (b *backend) eachFragment(dag *records.Dag, visit func(*records.Record)) {
	if r, ok := dag.Operator.(*records.Record); ok && b.is(r, target.IsFragment) {
		visit(r)
	}
	for _, arg := range dag.Args {
		if r, ok := arg.(*records.Record); ok && b.is(r, target.IsFragment) {
			visit(r)
		}
	}
}

func appendOnce(list []*records.Record, r *records.Record) []*records.Record {
	if len(list) > 0 && list[len(list)-1] == r {
		return list
	}
	return append(list, r)
}

// sharers are the records whose types an edit of one dag may change.
type sharers struct {
	owners    []*records.Record // that hold the text themselves
	fragments []*records.Record
	patterns  []*records.Record
}

func (b *backend) sharersOf(dag *records.Dag) sharers {
	index := b.users()
	s := sharers{owners: index.owners[dag.Span()]}
	isFragment := func(r *records.Record) bool { return b.is(r, target.IsFragment) }
	if !slices.ContainsFunc(s.owners, isFragment) {
		s.patterns = s.owners
		return s
	}
	seen := map[*records.Record]bool{}
	for queue := slices.Clone(s.owners); len(queue) > 0; queue = queue[1:] {
		switch r := queue[0]; {
		case seen[r]:
		case isFragment(r):
			s.fragments, queue = append(s.fragments, r), append(queue, index.users[r]...)
		default:
			s.patterns = append(s.patterns, r)
		}
		seen[queue[0]] = true
	}
	return s
}
