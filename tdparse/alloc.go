package tdparse

import "github.com/tdinfer/tdinfer/tdparse/slab"

// A listStack builds slices whose length is not known in advance, and which may nest: note mark, push
// the elements, then take them.
type listStack[T any] struct {
	slab.Slab[T]
	stack []T
}

func (l *listStack[T]) mark() int { return len(l.stack) }
func (l *listStack[T]) push(v T)  { l.stack = append(l.stack, v) }

func (l *listStack[T]) take(mark int) []T {
	n := len(l.stack) - mark
	if n == 0 {
		return nil
	}
	list := l.Take(n)
	copy(list, l.stack[mark:])
	l.stack = l.stack[:mark]
	return list
}

// nodes holds the slabs of the common kinds of node.
type nodes struct {
	idents    slab.Slab[Ident]
	ints      slab.Slab[Int]
	strings   slab.Slab[String]
	listNodes slab.Slab[List]
	dags      slab.Slab[Dag]
	classRefs slab.Slab[ClassRef]
	bangs     slab.Slab[Bang]
	pastes    slab.Slab[Paste]
	selects   slab.Slab[Select]
	types     slab.Slab[Type]
	defs      slab.Slab[Def]
	defms     slab.Slab[Defm]
	fields    slab.Slab[Field]
	letItems  slab.Slab[LetItem]

	exprs   listStack[Expr]
	dagArgs listStack[DagArg]
	ranges  listStack[Range]
	parents listStack[*ClassRef]
	params  listStack[Param]
	items   listStack[Item]
	lets    listStack[*LetItem]
}
