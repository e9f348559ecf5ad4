package tdparse

// A slab hands out values from blocks that double in size up to maxBlock, so that a large file costs
// few allocations and a small one little memory.
type slab[T any] struct {
	block []T
	used  int
}

const maxBlock = 256

func (s *slab[T]) grow(need int) {
	s.block, s.used = make([]T, max(need, min(2*len(s.block)+4, maxBlock))), 0
}

func (s *slab[T]) new() *T {
	if s.used == len(s.block) {
		s.grow(1)
	}
	s.used++
	return &s.block[s.used-1]
}

// A lists builds slices whose length is not known in advance, and which may nest: note mark, push
// the elements, then take them.
type lists[T any] struct {
	slab[T]
	stack []T
}

func (l *lists[T]) mark() int { return len(l.stack) }
func (l *lists[T]) push(v T)  { l.stack = append(l.stack, v) }

func (l *lists[T]) take(mark int) []T {
	n := len(l.stack) - mark
	if n == 0 {
		return nil
	}
	if l.used+n > len(l.block) {
		l.grow(n)
	}
	list := l.block[l.used : l.used+n : l.used+n]
	copy(list, l.stack[mark:])
	l.used += n
	l.stack = l.stack[:mark]
	return list
}

// nodes holds the slabs of the common kinds of node.
type nodes struct {
	idents    slab[Ident]
	ints      slab[Int]
	strings   slab[String]
	listNodes slab[List]
	dags      slab[Dag]
	classRefs slab[ClassRef]
	bangs     slab[Bang]
	pastes    slab[Paste]
	selects   slab[Select]
	types     slab[Type]
	defs      slab[Def]
	defms     slab[Defm]
	fields    slab[Field]
	letItems  slab[LetItem]

	exprs   lists[Expr]
	dagArgs lists[DagArg]
	ranges  lists[Range]
	parents lists[*ClassRef]
	params  lists[Param]
	items   lists[Item]
	lets    lists[*LetItem]
}
