package slab

import "testing"

func TestPartsAreZeroAndDisjoint(t *testing.T) {
	var s Slab[int]
	var parts [][]int
	for n := range 2 * maxBlock {
		part := s.Take(n)
		if len(part) != n || cap(part) != n {
			t.Fatalf("Take(%d) has length %d and capacity %d", n, len(part), cap(part))
		}
		for i := range part {
			part[i] += n
		}
		parts = append(parts, part)
	}
	for n, part := range parts {
		for _, v := range part {
			if v != n {
				t.Fatalf("part %d holds %d", n, v)
			}
		}
	}
}

func TestResetReusesTheBlock(t *testing.T) {
	var s Slab[int]
	first := s.New()
	s.Reset()
	if s.New() != first {
		t.Error("a new element after Reset is not the first again")
	}
}
