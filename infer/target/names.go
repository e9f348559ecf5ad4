package target

// Names numbers operand names in the order of their first appearance. The zero value is empty.
// Real lists are short, so a map is built only once a scan would be slower.
type Names struct {
	few   [24]string
	count int
	more  map[string]int
}

// Len returns the number of names.
func (n *Names) Len() int { return n.count }

// Reset removes all names.
func (n *Names) Reset() { n.count, n.more = 0, nil }

// Find returns the number of a name, or -1.
func (n *Names) Find(name string) int {
	for i, known := range n.few[:min(n.count, len(n.few))] {
		if known == name {
			return i
		}
	}
	if n.more != nil {
		if i, ok := n.more[name]; ok {
			return i
		}
	}
	return -1
}

// Add returns the number of a name, and whether it is new.
func (n *Names) Add(name string) (int, bool) {
	if i := n.Find(name); i >= 0 {
		return i, false
	}
	if n.count < len(n.few) {
		n.few[n.count] = name
	} else {
		if n.more == nil {
			n.more = map[string]int{}
		}
		n.more[name] = n.count
	}
	n.count++
	return n.count - 1, true
}
