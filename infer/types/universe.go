package types

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A Universe is the value types of one target and the domains made of them.
// It is safe for concurrent use.
type Universe struct {
	infos  []Info
	byName map[string]Type
	legal  Set

	integers, floats, vectors, scalars Set
	pointer                            Set // iPTR alone
	sizeless                           Set
	wildcards                          []wildcard

	mu      sync.Mutex
	ids     map[string]Domain
	domains atomic.Pointer[[]*interned] // append-only, so that readers need no lock
}

// A wildcard is a member of sets that stands for any one of some other types.
type wildcard struct{ self, standsFor Set }

type interned struct {
	entries      Entries
	listed, live Modes
}

// NewUniverse returns the universe of the given types, at most MaxTypes and in type order.
// The legal types are those that some register class holds in some mode.
func NewUniverse(infos []Info, legal Set) *Universe {
	u := &Universe{infos: infos, legal: legal, byName: make(map[string]Type, len(infos)), ids: map[string]Domain{}}
	var all Set
	for i, info := range infos {
		u.byName[info.Name] = Type(i)
		all.Add(Type(i))
	}
	u.integers = all.Where(func(t Type) bool { return infos[t].Integer })
	u.floats = all.Where(func(t Type) bool { return infos[t].Float })
	u.vectors = all.Where(func(t Type) bool { return infos[t].Vector })
	u.scalars = all.Without(u.vectors)
	u.pointer = u.Named("iPTR")
	u.sizeless = all.Where(func(t Type) bool { return infos[t].Bits == NoSize })
	pointees := u.integers.And(u.scalars)
	if !u.pointer.Empty() && infos[u.pointer.Min()].MeetsAll {
		pointees = all.Without(u.pointer)
	}
	u.wildcards = []wildcard{
		{u.pointer, pointees},
		{u.Named("cPTR"), all.Where(func(t Type) bool { return infos[t].Capability })},
	}
	u.domains.Store(&[]*interned{{}})
	return u
}

// Info describes a type.
func (u *Universe) Info(t Type) Info { return u.infos[t] }

// Legal returns the types that some register class holds in some mode.
func (u *Universe) Legal() Set { return u.legal }

// Named returns those of the named types that exist.
func (u *Universe) Named(names ...string) Set {
	var s Set
	for _, name := range names {
		if t, ok := u.byName[name]; ok {
			s.Add(t)
		}
	}
	return s
}

// Names returns the names of a set's members, in type order.
func (u *Universe) Names(s Set) []string {
	var names []string
	for t := range s.All() {
		names = append(names, u.infos[t].Name)
	}
	return names
}

// Pointers returns the types that a pointer may have where the given types are legal.
func (u *Universe) Pointers(legal Set) Set {
	if capabilities := u.wildcards[1]; legal.Overlaps(capabilities.standsFor) {
		return u.pointer.Or(capabilities.self)
	}
	return u.pointer
}

// Expand returns entries with each overloaded type replaced by the legal types that it stands for.
func (u *Universe) Expand(es Entries) Entries {
	es = slices.Clone(es)
	for i := range es {
		var expanded Set
		for t := range es[i].Types.All() {
			expanded = expanded.Or(u.standsFor(t))
		}
		es[i].Types = expanded
	}
	return es
}

func (u *Universe) standsFor(t Type) Set {
	switch u.infos[t].Name {
	case "iAny":
		return u.legal.And(u.integers)
	case "fAny":
		return u.legal.And(u.floats)
	case "vAny":
		return u.legal.And(u.vectors)
	case "Any":
		return u.legal
	case "pAny", "iPTRAny":
		return u.Pointers(u.legal)
	}
	return SetOf(t)
}

// Plain returns the domain that holds the same types in every mode.
func (u *Universe) Plain(s Set) Domain { return u.Intern(Entries{{DefaultMode, s}}) }

// Intern returns the domain with the given entries.
func (u *Universe) Intern(es Entries) Domain {
	if len(es) == 0 {
		return Unknown
	}
	key := make([]byte, 0, 256)
	for i := range es {
		key = append(key, byte(es[i].Mode))
		for _, word := range es[i].Types {
			key = binary.LittleEndian.AppendUint64(key, word)
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if d, ok := u.ids[string(key)]; ok {
		return d
	}
	item := &interned{entries: slices.Clone(es), listed: es.Modes()}
	if !es[0].Types.Empty() {
		item.live = ^item.listed
	}
	for i := range es {
		if !es[i].Types.Empty() {
			item.live |= 1 << es[i].Mode
		}
	}
	domains := append(*u.domains.Load(), item)
	u.domains.Store(&domains)
	d := Domain(len(domains)-1)<<flagBits | es.flags()
	u.ids[string(key)] = d
	return d
}

func (u *Universe) lookup(d Domain) *interned { return (*u.domains.Load())[d.Index()] }

// Entries returns the content of a domain, which the caller must not change.
func (u *Universe) Entries(d Domain) Entries { return u.lookup(d).entries }

// Modes returns the modes that have an entry in d, and those in which it has a type.
func (u *Universe) Modes(d Domain) (listed, live Modes) {
	item := u.lookup(d)
	return item.listed, item.live
}

// Candidates returns the names of the types that remain in any mode.
func (u *Universe) Candidates(d Domain) []string { return u.Names(u.Entries(d).Union()) }

// Format prints a domain as llvm-tblgen does: `{}`, or `{ *:[i32] m1:[i32 i64] }`.
func (u *Universe) Format(d Domain) string {
	if d == Unknown {
		return "{}"
	}
	text := "{"
	for _, e := range u.Entries(d) {
		mode := "*"
		if e.Mode != DefaultMode {
			mode = fmt.Sprintf("m%d", e.Mode)
		}
		text += fmt.Sprintf(" %s:[%s]", mode, strings.Join(u.Names(e.Types), " "))
	}
	return text + " }"
}

// Meet returns what two sets have in common. A wildcard such as iPTR, on one side only, meets the
// types that it stands for: one of them stays itself, and several become the wildcard.
// The meet is therefore commutative but not associative.
func (u *Universe) Meet(a, b Set) Set {
	common := a.And(b)
	for _, w := range u.wildcards {
		inA, inB := a.Overlaps(w.self), b.Overlaps(w.self)
		if inA == inB {
			continue
		}
		plain := a
		if inA {
			plain = b
		}
		if matched := plain.And(w.standsFor).Without(common); matched.Len() > 1 {
			common = common.Or(w.self)
		} else {
			common = common.Or(matched)
		}
	}
	return common
}
