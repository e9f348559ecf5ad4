package registers

// A sparseMap is a map from small numbers that empties in constant time. Clear it before its first use.
type sparseMap[K ~int32, V any] struct {
	slots []slot[V]
	now   uint32
}

type slot[V any] struct {
	value V
	stamp uint32
}

func (t *sparseMap[K, V]) clear() { t.now++ }

func (t *sparseMap[K, V]) has(key K) bool {
	return int(key) < len(t.slots) && t.slots[key].stamp == t.now
}

func (t *sparseMap[K, V]) get(key K) (value V, ok bool) {
	if t.has(key) {
		return t.slots[key].value, true
	}
	return value, false
}

func (t *sparseMap[K, V]) set(key K, value V) {
	if int(key) >= len(t.slots) {
		t.slots = append(t.slots, make([]slot[V], int(key)+1-len(t.slots))...)
	}
	t.slots[key] = slot[V]{value, t.now}
}

// A sparseSet is a set of small numbers that empties in constant time.
type sparseSet[K ~int32] struct{ sparseMap[K, struct{}] }

// add reports whether the key is new.
func (m *sparseSet[K]) add(key K) bool {
	fresh := !m.has(key)
	m.set(key, struct{}{})
	return fresh
}

// take removes a key, and reports whether it was there.
func (m *sparseSet[K]) take(key K) bool {
	had := m.has(key)
	if had {
		m.slots[key].stamp = 0
	}
	return had
}
