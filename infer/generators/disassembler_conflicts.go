package generators

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A decoder tells encodings apart by splitting them into ever smaller groups, and two that share a word
// are no conflict as long as it finds a way to split. So whether there is one depends on how it splits:
//
//  1. By the bits that all of the group fix, while they differ there. The order of these splits does not matter.
//  2. By a whole run of bits that only some fix. Those that leave a bit of it open stay together.
//     It takes the first of the runs that give the most values.
//  3. In a group of three, by the first run of such bits that one of them fixes.
//
// A group of two or more that none of these splits is a conflict.
type splitter struct {
	// padded says that an encoding has open bits past its end. Otherwise the shortest sets the width of a group.
	padded    bool
	conflicts [][]*decodable
}

func (s *splitter) split(group []*decodable) {
	if len(group) < 2 {
		return
	}
	columns := s.columns(group)
	by := differing(columns)
	if by == nil {
		by = bestRun(group, columns)
	}
	if by == nil && len(group) == 3 {
		by = s.firstOwnRun(group, columns)
	}
	if by == nil {
		s.conflicts = append(s.conflicts, group)
		return
	}
	for _, part := range partition(group, by) {
		s.split(part)
	}
}

// A column is the set of what the encodings of a group have at one bit.
type column uint8

const (
	hasZero column = 1 << iota
	hasOne
	hasOpen
)

func (c column) mixed() bool { return c > hasOpen }

func (e *decodable) at(i int) byte {
	if i < len(e.bits) {
		return e.bits[i]
	}
	return target.Open
}

func (s *splitter) columns(group []*decodable) []column {
	width := len(group[0].bits)
	for _, e := range group {
		if s.padded == (len(e.bits) > width) {
			width = len(e.bits)
		}
	}
	columns := make([]column, width)
	for _, e := range group {
		for i := range columns {
			columns[i] |= 1 << min(e.at(i)-'0', 2)
		}
	}
	return columns
}

func differing(columns []column) (bits []int) {
	for i, c := range columns {
		if c == hasZero|hasOne {
			bits = append(bits, i)
		}
	}
	return bits
}

// runs returns the longest stretches of bits below a width that pass a test.
func runs(width int, test func(bit int) bool) (list [][]int) {
	for i := range width {
		if !test(i) {
			continue
		}
		if i == 0 || !test(i-1) {
			list = append(list, nil)
		}
		list[len(list)-1] = append(list[len(list)-1], i)
	}
	return list
}

func bestRun(group []*decodable, columns []column) (best []int) {
	most := 1 // some encoding leaves a bit of each run open
	for _, run := range runs(len(columns), func(i int) bool { return columns[i].mixed() }) {
		if parts := len(partition(group, run)); parts > most {
			best, most = run, parts
		}
	}
	return best
}

func (s *splitter) firstOwnRun(group []*decodable, columns []column) []int {
	inOrder := slices.SortedStableFunc(slices.Values(group), func(a, b *decodable) int {
		if !s.padded && len(a.bits) != len(b.bits) {
			return len(a.bits) - len(b.bits)
		}
		return cmp.Compare(a.rank(), b.rank())
	})
	for _, e := range inOrder {
		if own := runs(len(columns), func(i int) bool { return columns[i].mixed() && e.at(i) != target.Open }); len(own) > 0 {
			return own[0]
		}
	}
	return nil
}

// rank orders encodings as llvm-tblgen lists them: by the names of their instructions, then the additional ones.
func (e *decodable) rank() string {
	if e.holder.Def("AliasOf") != nil {
		return "1" + e.holder.Name()
	}
	return "0" + e.instruction.Name()
}

// partition groups encodings by their value at some bits. Those that leave any of them open make one group.
func partition(group []*decodable, bits []int) (parts [][]*decodable) {
	numbers, value := map[string]int{}, make([]byte, 0, len(bits))
	for _, e := range group {
		value = value[:0]
		for _, i := range bits {
			value = append(value, e.at(i))
		}
		if slices.Contains(value, target.Open) {
			value = value[:0]
		}
		number, seen := numbers[string(value)]
		if !seen {
			number, parts = len(parts), append(parts, nil)
			numbers[string(value)] = number
		}
		parts[number] = append(parts[number], e)
	}
	return parts
}

// A decodingConflict is some encodings that a table cannot tell apart, in the order of their definitions.
type decodingConflict struct {
	table decoderTable
	group []*decodable
}

func findConflicts(tables map[decoderTable][]*decodable, padded bool) (all []decodingConflict) {
	for _, table := range slices.SortedFunc(maps.Keys(tables), func(a, b decoderTable) int { return cmp.Compare(a.String(), b.String()) }) {
		s := splitter{padded: padded}
		s.split(tables[table])
		for _, group := range s.conflicts {
			slices.SortStableFunc(group, func(a, b *decodable) int { return a.holder.ID() - b.holder.ID() })
			all = append(all, decodingConflict{table, overlapping(group)})
		}
	}
	slices.SortStableFunc(all, func(a, b decodingConflict) int { return a.group[0].holder.ID() - b.group[0].holder.ID() })
	return all
}

func (e *decodable) openBits() int { return strings.Count(e.bits, string(target.Open)) }

func mostOpen(group []*decodable) *decodable {
	return slices.MaxFunc(group, func(a, b *decodable) int { return a.openBits() - b.openBits() })
}

// overlapping returns those of a group that share a word with its most open encoding. That one may keep the decoder
// from splitting many that differ plainly. If there are none, it returns the whole group.
func overlapping(group []*decodable) []*decodable {
	widest := mostOpen(group)
	sharing := lists.Filter(group, func(e *decodable) bool {
		return differing((&splitter{}).columns([]*decodable{e, widest})) == nil
	})
	if len(sharing) < 2 {
		return group
	}
	return sharing
}

func (t decoderTable) String() string {
	words := []string{"the default namespace"}
	if t.namespace != "" {
		words[0] = fmt.Sprintf("the namespace %q", t.namespace)
	}
	if t.mode != nil {
		words = append(words, "the mode "+t.mode.Name())
	}
	if t.size != 0 {
		words = append(words, fmt.Sprintf("the size %d", t.size))
	}
	return prose.Series(words, len(words), len(words), "and")
}
