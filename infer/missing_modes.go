package infer

import "github.com/tdinfer/tdinfer/infer/types"

// requireSameModes fails where LLVM 16 crashes: on a relation between two domains of which one has
// no default and lacks a mode of the other.
func (s *solver) requireSameModes(n *node, a, b types.Domain) {
	if !s.t.Release.NeedsEveryMode || !(a | b).Modal() {
		return
	}
	// An unknown domain is about to be seeded, in the default mode.
	left := s.t.Types.Entries(s.algebra.Restrict(a, types.AnyType))
	right := s.t.Types.Entries(s.algebra.Restrict(b, types.AnyType))
	for mode := range (left.Modes() | right.Modes()).All() {
		if !left.Covers(mode) || !right.Covers(mode) {
			s.lacksMode(n)
		}
	}
}

// requireModes fails where LLVM 16 crashes in making a pattern's copy for each mode. It gives up a
// copy at the first node without a type, and so does not see the nodes after that.
func (w *workspace) requireModes(modes types.Modes, trees ...*node) {
	if !w.t.Release.NeedsEveryMode || modes == 1<<types.DefaultMode {
		return
	}
	for mode := range modes.All() {
		live := true
		for _, tree := range trees {
			tree.walk(func(n *node) {
				for _, d := range n.types {
					entries := w.t.Types.Entries(d)
					if live && !entries.Covers(mode) {
						w.lacksMode(n)
					}
					live = live && !entries.In(mode).Empty()
				}
			})
		}
	}
}

func (w *workspace) lacksMode(n *node) {
	w.fail(Malformed, n, "a type of %s has no DefaultMode and lacks a mode that other types have, on which %s crashes", n.label(), w.t.Release)
}
