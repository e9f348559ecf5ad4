package ide

import (
	"math"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Scores are sums of logarithms. These weights were chosen on LLVM 21's patterns.
const (
	localBonus = 4   // for a name that the statement itself binds
	likeName   = 0.7 // for each three letters that an operator shares with the text before it
)

// A match says how a name answers what is typed.
type match uint8

const (
	prefixMatch match = iota
	foldedMatch       // a prefix but for the case
	innerMatch        // it holds the word, as build_vector does vec
	noMatch
)

func matchOf(name, word string) match {
	switch {
	case word == "":
		return prefixMatch
	case len(name) < len(word), len(word) <= 2 && name[0]|0x20 != word[0]|0x20:
		return noMatch
	case strings.HasPrefix(name, word):
		return prefixMatch
	case strings.EqualFold(name[:len(word)], word):
		return foldedMatch
	}
	for i := 1; i+len(word) <= len(name) && len(word) > 2; i++ {
		if name[i]|0x20 == word[0]|0x20 && strings.EqualFold(name[i:i+len(word)], word) {
			return innerMatch
		}
	}
	return noMatch
}

// tier puts all that fits before a misfit, whose type is not the wanted one or which is defined too late.
func (m match) tier(misfit bool) match {
	if misfit {
		return m + noMatch
	}
	return m
}

func (c candidate) name() string {
	if c.entry != nil {
		return c.entry.name
	}
	return c.item.Name
}

func byRank(a, b candidate) int {
	switch {
	case a.tier != b.tier:
		return int(a.tier) - int(b.tier)
	case a.score > b.score:
		return -1
	case a.score < b.score:
		return 1
	}
	return strings.Compare(a.name(), b.name())
}

// add drops hopeless candidates early, as tens of thousands may match a short word.
func (k *completer) add(c candidate) {
	if k.worst == nil || byRank(c, *k.worst) < 0 {
		k.found = append(k.found, c)
	}
	if len(k.found) == 2*MaxCompletions {
		k.keepBest()
		k.worst = new(k.found[MaxCompletions-1])
	}
}

func (k *completer) keepBest() {
	slices.SortFunc(k.found, byRank)
	k.found = k.found[:min(len(k.found), MaxCompletions)]
}

// A trigrams is a set of runs of three characters, whatever their case.
type trigrams [1 << 21 / 64]uint64

func trigram(text string, at int) int {
	return (int(text[at])<<14 | int(text[at+1]&0x7f)<<7 | int(text[at+2]&0x7f) | 0x20<<14 | 0x20<<7 | 0x20) & (1<<21 - 1)
}

func trigramsOf(text string) *trigrams {
	set := new(trigrams)
	for i := range len(text) - 2 {
		set[trigram(text, i)/64] |= 1 << (trigram(text, i) % 64)
	}
	return set
}

// shared counts the runs of a name that are in the set.
func (set *trigrams) shared(name string) (count int) {
	for i := range len(name) - 2 {
		count += int(set[trigram(name, i)/64] >> (trigram(name, i) % 64) & 1)
	}
	return count
}

// offer adds an item that is no record, unless its name is taken or does not match.
func (k *completer) offer(item Item, misfit bool, score float64) {
	if m := matchOf(item.Name, k.word); m != noMatch && !k.taken[item.Name] {
		k.taken[item.Name] = true
		k.mark(item.Name)
		k.add(candidate{item: new(item), tier: m.tier(misfit), score: score + k.popularity(k.nearby[item.Name], k.usages[item.Name])})
	}
}

func (k *completer) offerEntry(e *entry, m match, misfit bool, score float64) {
	if k.worst != nil && m.tier(misfit) > k.worst.tier || k.marked[e.order] && k.taken[e.name] {
		return
	}
	if e.made.Path() == k.Word.Path() { // patterns follow the instructions that they select
		score += 1 + 3*closeness(e.made.Start, k.Word.Start)
	}
	// Neighbouring patterns often name records that were defined side by side, and have like names.
	kinship := 0.0
	for _, anchor := range k.anchors {
		if anchor != e && anchor.traits == e.traits {
			shared := 0
			for shared < min(len(e.name), len(anchor.name)) && e.name[shared] == anchor.name[shared] {
				shared++
			}
			kinship = max(kinship, 3*float64(shared)/float64(len(e.name))+2/(1+math.Abs(float64(e.order-anchor.order))/8))
		}
	}
	score += kinship
	if e.traits.Any(target.IsIntrinsic) && e.usage.count(anywhere) == 0 && kinship > 0 {
		score += 3 // it still lacks its pattern
	}
	k.add(candidate{entry: e, tier: m.tier(misfit), score: score + k.popularity(k.nearness(e), e.usage)})
}

// mark returns the record with a name, or nil.
func (k *completer) mark(name string) *entry {
	e := k.byName[name]
	if e != nil {
		k.marked[e.order] = true
	}
	return e
}

func (k *completer) nearness(e *entry) float64 {
	if k.marked[e.order] {
		return k.nearby[e.name]
	}
	return 0
}

// anchor marks the nearby records, and takes those of most weight for anchors.
func (k *completer) anchor() {
	const most = 6
	var list []candidate
	for name, weight := range k.nearby {
		if e := k.mark(name); e != nil {
			list = append(list, candidate{entry: e, score: weight})
		}
	}
	slices.SortFunc(list, byRank)
	k.anchors = lists.Map(list[:min(len(list), most)], func(c candidate) *entry { return c.entry })
}

// popularity scores a name by its uses around the cursor, and by those in the backend.
func (k *completer) popularity(near float64, u *usage) float64 {
	if near == 0 && u == nil {
		return 0
	}
	return math.Log1p(20*near) + math.Log1p(float64(u.count(k.position)))/2
}

// closeness falls from 1 to a half over about ten lines.
func closeness(a, b uint32) float64 { return 1 / (1 + math.Abs(float64(a)-float64(b))/600) }

// nearbyNames weighs the names of a file that could complete a word. A use counts more the closer it is,
// and the more its last tokens are those before the word.
func nearbyNames(word source.Span) map[string]float64 {
	const depth = 3
	file, reach := word.File, uint32(1<<14)<<min(len(word.Text()), 2) // a short word matches enough names close by
	start := file.Line(file.Position(word.Start - min(word.Start, reach)).Line).Start
	type occurrence struct {
		tdparse.Token
		before [depth]string
	}
	var all []occurrence
	var before, beforeWord [depth]string
	for token := range tdparse.Tokens(source.Span{File: file, Start: start, End: min(word.End+reach, uint32(len(file.Text)))}) {
		isName := token.Kind == tdparse.NameToken || token.Kind == tdparse.DagNameToken
		if isName && token.Start != word.Start && matchOf(token.Text(), word.Text()) != noMatch {
			all = append(all, occurrence{token, before})
		}
		before = [depth]string{token.Text(), before[0], before[1]}
		if token.End <= word.Start {
			beforeWord = before
		}
	}
	weights := map[string]float64{}
	for _, each := range all {
		weight := closeness(each.Start, word.Start)
		for i := 0; i < depth && each.before[i] == beforeWord[i]; i++ {
			weight *= 2
		}
		weights[each.Text()] += weight
	}
	return weights
}

// definedLater returns a test of whether a record is defined after the cursor, which is too late to name it.
func (cur *cursor) definedLater() func(*entry) bool {
	var here []int
	for file, route := range cur.routes {
		if file.Path == cur.Word.Path() {
			// The catalog's text may have had more before the cursor.
			here = append(route, int(cur.Word.Start)+max(len(file.Text)-len(cur.Word.File.Text), 0))
		}
	}
	var file *source.File // that of the last record, which most records share
	var limit int         // the last offset in it that is early enough
	return func(e *entry) bool {
		if e.made.File != file {
			route := cur.routes[e.made.File]
			shared := min(len(route), len(here))
			switch order := slices.Compare(route[:shared], here[:shared]); {
			case order > 0:
				limit = -1
			case order < 0 || shared == len(here):
				limit = math.MaxInt
			default:
				limit = here[shared]
			}
			file = e.made.File
		}
		return int(e.made.Start) > limit
	}
}
