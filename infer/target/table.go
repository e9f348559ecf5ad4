package target

// A table is a map from small numbers that empties in constant time. Clear it before its first use.
type table[K ~int32, V any] struct {
	slots []slot[V]
	now   uint32
}

type slot[V any] struct {
	value V
	stamp uint32
}

func (t *table[K, V]) clear() { t.now++ }

func (t *table[K, V]) has(key K) bool { return int(key) < len(t.slots) && t.slots[key].stamp == t.now }

func (t *table[K, V]) get(key K) (value V, ok bool) {
	if t.has(key) {
		return t.slots[key].value, true
	}
	return value, false
}

func (t *table[K, V]) set(key K, value V) {
	if int(key) >= len(t.slots) {
		t.slots = append(t.slots, make([]slot[V], int(key)+1-len(t.slots))...)
	}
	t.slots[key] = slot[V]{value, t.now}
}

// A marks is a set of small numbers that empties in constant time.
type marks[K ~int32] struct{ table[K, struct{}] }

// add reports whether the key is new.
func (m *marks[K]) add(key K) bool {
	fresh := !m.has(key)
	m.set(key, struct{}{})
	return fresh
}

// take removes a key, and reports whether it was there.
func (m *marks[K]) take(key K) bool {
	had := m.has(key)
	if had {
		m.slots[key].stamp = 0
	}
	return had
}
