// Package slab allocates many small values from few large blocks.
package slab

import "slices"

// maxBlock is about the most elements in a block. One live element keeps its whole block alive.
const maxBlock = 512

// A Slab hands out parts of blocks that grow by a quarter, so that much use costs few allocations and
// little use little memory. The zero Slab is ready for use, by one goroutine.
type Slab[T any] struct {
	block []T
	used  int
}

// New returns one element.
func (s *Slab[T]) New() *T { return &s.Take(1)[0] }

// Take returns n elements, with no room to append. They are zero unless the slab has been reset.
func (s *Slab[T]) Take(n int) []T {
	if s.used+n > len(s.block) {
		if n > maxBlock/4 { // too long to give up the rest of the block for
			return make([]T, n)
		}
		block := slices.Grow([]T(nil), max(n, min(len(s.block)*5/4+4, maxBlock)))
		s.block, s.used = block[:cap(block)], 0 // with what the allocator rounds up to
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

// Reset hands out the last block again, without clearing it. Nothing taken before may still be in use.
func (s *Slab[T]) Reset() { s.used = 0 }
