package ide

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse"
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
	case strings.HasPrefix(name, word):
		return prefixMatch
	case len(name) < len(word):
		return noMatch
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

// tier puts all that fits before all that does not.
func (c candidate) tier() match {
	if c.misfit {
		return c.match + noMatch
	}
	return c.match
}

func byRank(a, b candidate) int {
	if order := cmp.Or(cmp.Compare(a.tier(), b.tier()), cmp.Compare(b.score, a.score)); order != 0 {
		return order
	}
	return strings.Compare(a.Name, b.Name)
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
		k.add(candidate{Item: item, match: m, misfit: misfit, score: score + k.popularity(item.Name)})
	}
}

func (k *completer) offerEntry(e *entry, m match, misfit bool, score float64) {
	if k.worst != nil && (candidate{match: m, misfit: misfit}).tier() > k.worst.tier() || k.taken[e.name] {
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
	if e.traits.Any(target.IsIntrinsic) && k.uses[use{asOther, e.name}] == 0 && kinship > 0 {
		score += 3 // it still lacks its pattern
	}
	k.add(candidate{Item{Name: e.name, Kind: kindOf(e.traits)}, e, m, misfit, score + k.popularity(e.name)})
}

// heaviest returns the records among the names of most weight.
func (c *Catalog) heaviest(weights map[string]float64) (list []*entry) {
	const most = 6
	for name := range weights {
		if e := c.byName[name]; e != nil {
			list = append(list, e)
		}
	}
	slices.SortFunc(list, func(a, b *entry) int { return cmp.Or(cmp.Compare(weights[b.name], weights[a.name]), a.order-b.order) })
	return list[:min(len(list), most)]
}

// popularity scores a name by its uses in the backend, and by those around the cursor.
func (k *completer) popularity(name string) (score float64) {
	if near := k.nearby[name]; near > 0 {
		score = math.Log1p(20 * near)
	}
	return score + math.Log1p(float64(k.uses[use{k.context, name}]))/2
}

// closeness falls from 1 to a half over about ten lines.
func closeness(a, b uint32) float64 { return 1 / (1 + math.Abs(float64(a)-float64(b))/600) }

// nearbyNames weighs the names of a file that could complete a word. A use counts more the closer it is,
// and the more its last tokens are those before the word.
func nearbyNames(word source.Span) map[string]float64 {
	const reach, depth = 1 << 16, 3
	file := word.File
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
	return func(e *entry) bool {
		route := cur.routes[e.made.File]
		shared := min(len(route), len(here))
		if order := slices.Compare(route[:shared], here[:shared]); order != 0 || shared == len(here) {
			return order > 0
		}
		return int(e.made.Start) > here[shared]
	}
}
