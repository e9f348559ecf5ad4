package records

import "encoding/binary"

// An index finds items by hash and can forget its newest ones. A map would need a journal
// for that, and its larger entries made look-ups a tenth of all expansion.
type index[T any] struct {
	items  []*T
	hashes []uint32 // of each item
	slots  []indexSlot
}

type indexSlot struct {
	hash uint32
	item uint32 // 1 + its place in items, or 0 if the slot is free
}

func newIndex[T any]() index[T] { return index[T]{slots: make([]indexSlot, 1<<10)} }

// find returns the item with that hash which matches, or nil.
func (t *index[T]) find(hash uint32, matches func(*T) bool) *T {
	mask := uint32(len(t.slots) - 1)
	for at := hash & mask; t.slots[at].item != 0; at = (at + 1) & mask {
		if slot := t.slots[at]; slot.hash == hash && matches(t.items[slot.item-1]) {
			return t.items[slot.item-1]
		}
	}
	return nil
}

func (t *index[T]) add(hash uint32, item *T) {
	t.items, t.hashes = push(t.items, item), push(t.hashes, hash)
	first := len(t.items) - 1
	if 3*len(t.items) > 2*len(t.slots) {
		t.slots, first = make([]indexSlot, 4*len(t.slots)), 0
	}
	for i := first; i < len(t.items); i++ {
		*t.slotOf(t.hashes[i], 0) = indexSlot{t.hashes[i], uint32(i + 1)}
	}
}

func (t *index[T]) slotOf(hash, item uint32) *indexSlot {
	mask := uint32(len(t.slots) - 1)
	at := hash & mask
	for t.slots[at].item != item {
		at = (at + 1) & mask
	}
	return &t.slots[at]
}

// truncate keeps the oldest items. Slots were filled in order, so freeing the newest first breaks no chain.
func (t *index[T]) truncate(length int) {
	for i := len(t.items) - 1; i >= length; i-- {
		*t.slotOf(t.hashes[i], uint32(i+1)) = indexSlot{}
	}
	truncate(&t.items, length)
	truncate(&t.hashes, length)
}

func mix(hash, v uint64) uint64 {
	hash = (hash ^ v) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

// hashText needs no seed, so that a Record can find a field without its Set.
func hashText[T string | []byte](text T) uint32 {
	hash := uint64(len(text))
	var last uint64
	if len(text) >= 8 {
		last = binary.LittleEndian.Uint64([]byte(text[len(text)-8:])) // which may overlap the word before
	} else {
		for i := range len(text) {
			last = last<<8 | uint64(text[i])
		}
	}
	for ; len(text) > 8; text = text[8:] {
		hash = mix(hash, binary.LittleEndian.Uint64([]byte(text[:8])))
	}
	return uint32(mix(mix(hash, last), 0) >> 32)
}
