package snapshot

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A phrase words a change without its subject, and without the text that stayed. So the changes that one edit of a class or
// fragment makes in many entries have one phrase.

func phraseOf(c Change) string {
	var parts []string
	facts := c.Facts()
	if c.Old.Kind != c.New.Kind {
		parts = append(parts, "became a "+string(c.New.Kind))
	}
	if was, is := c.Old.unnamed(), c.New.unnamed(); was != is && untyped(c.Old) == untyped(c.New) {
		parts = append(parts, "changed type "+difference(was, is))
	} else if was != is {
		parts = append(parts, "changed "+difference(typeList.ReplaceAllLiteralString(was, ""), typeList.ReplaceAllLiteralString(is, "")))
	}
	for _, f := range facts {
		if f.Key != complexityKey || len(facts) == 1 && parts == nil { // otherwise it follows from the rest
			parts = append(parts, f.phrase())
		}
	}
	return prose.Series(parts, len(parts), 4, "and")
}

func (f FactChange) phrase() string {
	switch {
	case isSet(f.Key):
		was, is := strings.Fields(f.Old), strings.Fields(f.New)
		var parts []string
		for verb, words := range [...][]string{without(was, is), without(is, was)} {
			if len(words) == 0 {
				continue
			}
			noun := ""
			if f.Key == predicatesKey {
				noun = "predicate" + strings.Repeat("s", min(len(words)-1, 1)) + " "
			}
			parts = append(parts, [...]string{"lost ", "gained "}[verb]+noun+prose.Series(lists.Map(words, quote), len(words), 4, "and"))
		}
		return strings.Join(parts, " and ")
	case f.Old == "":
		return "gained " + f.Key + " " + quote(shorten(bareCode(f.New)))
	case f.New == "":
		return "lost " + f.Key + " " + quote(shorten(bareCode(f.Old)))
	}
	return "changed " + f.Key + cmp.Or(f.changedBits(), " "+difference(bareCode(f.Old), bareCode(f.New)))
}

// changedBits words a change of an encoding's fixed bits, or returns "". One edit of an opcode changes the same bits of
// many instructions, whatever stands beside them.
func (f FactChange) changedBits() string {
	if !strings.HasPrefix(f.Key, "encoding") || len(f.Old) != len(f.New) {
		return ""
	}
	was, is := encodedBits(f.Old), encodedBits(f.New)
	start, end := sharedEnds(was, is)
	from, to := strings.Join(was[start:len(was)-end], ""), strings.Join(is[start:len(is)-end], "")
	if from == "" || len(from) != len(to) || strings.Contains(from+to, "$") {
		return ""
	}
	return target.BitRange(end, len(from)) + " " + fromTo(from, to)
}

var encodedRun = regexp.MustCompile(`\$\S*\{(\d{1,4})-(\d{1,4})\}|\$\S*|\[.*|[01?]+`)

// encodedBits returns each bit of an encoding: a digit, or the run of an operand that it is part of.
func encodedBits(text string) (bits []string) {
	for _, run := range encodedRun.FindAllStringSubmatch(text, -1) {
		high, _ := strconv.Atoi(run[1]) // 0 for a single bit
		low, _ := strconv.Atoi(run[2])
		if run[0][0] == '$' {
			bits = append(bits, slices.Repeat(run[:1], max(high-low, 0)+1)...)
		} else if run[0][0] != '[' {
			bits = append(bits, strings.Split(run[0], "")...)
		}
	}
	return bits
}

// sharedEnds returns the number of items that two lists share at their start, and of the rest at their end.
func sharedEnds[T comparable](a, b []T) (start, end int) {
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// renaming words a rename without the text that stayed, so that the records of one defm or loop share it.
func renaming(c Change) string {
	was, is := c.Old.name(), c.New.name()
	start, end := sharedEnds([]byte(was), []byte(is))
	stem := func(name string) string {
		return strings.Repeat("*", min(start, 1)) + name[start:len(name)-end] + strings.Repeat("*", min(end, 1))
	}
	return "were renamed " + fromTo(stem(was), stem(is))
}

func without(words, others []string) []string {
	return lists.Filter(words, func(word string) bool { return !slices.Contains(others, word) })
}

var token = regexp.MustCompile(`\\.|[\w$%.-]+(\{[\d-]+\})?|.`)

// difference words what differs between two texts, as "from `a` to `b`".
func difference(was, is string) string {
	a, b := token.FindAllString(was, -1), token.FindAllString(is, -1)
	var swaps []string
	for i := 0; i < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			swaps = append(swaps, fromTo(a[i], b[i]))
		}
	}
	if swaps = lists.Distinct(swaps); len(swaps) > 0 && len(swaps) <= 2 {
		return strings.Join(swaps, " and ")
	}
	// One token stays as the context of a mere insertion.
	for len(a) > 1 && len(b) > 1 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return fromTo(strings.Join(a, ""), strings.Join(b, ""))
}

func fromTo(was, is string) string {
	return "from " + quote(shorten(was)) + " to " + quote(shorten(is))
}

func operandRenames(c Change) string {
	was, is := operandUse.FindAllString(c.Old.Head+c.Old.facts, -1), operandUse.FindAllString(c.New.Head+c.New.facts, -1)
	var renames []string
	for i := range min(len(was), len(is)) {
		if was[i] != is[i] {
			renames = append(renames, quote("$"+strings.TrimLeft(was[i], "${"))+" to "+quote("$"+strings.TrimLeft(is[i], "${")))
		}
	}
	slices.Sort(renames)
	renames = slices.Compact(renames)
	return prose.Series(renames, len(renames), 4, "and")
}

// isTest reports whether a fact is now one expression that decides a match.
func isTest(f FactChange) bool {
	return slices.Contains([]string{"PredicateCode", "ImmediateCode", "CondString"}, f.Key) && f.New != "" && strings.Count(f.New, ";") <= 1
}

func bareCode(value string) string {
	return strings.TrimSuffix(strings.TrimPrefix(value, "[{ "), " }]")
}

// quote keeps the backend's text within a pair of backquotes, which Markdown takes for code.
func quote(text string) string { return "`" + cmp.Or(strings.ReplaceAll(text, "`", "'"), " ") + "`" }

func shorten(text string) string {
	const most = 100
	if len(text) > most {
		return strings.ToValidUTF8(text[:most-3], "") + "..."
	}
	return text
}

// title names one entry in a message.
func title(e *Entry) string {
	switch name := e.name(); {
	case e.Kind == Pattern && name == unnamed:
		return "a pattern"
	case isAnonymous(name):
		return fmt.Sprintf("an anonymous %s of %s", e.Kind, quote(name[:strings.Index(name, ".")]))
	default:
		return string(e.Kind) + " " + quote(name)
	}
}

// countKinds counts changes, as in "2 instructions and 1 pattern".
func countKinds(changes []Change) string {
	counts := map[Kind]int{}
	for _, c := range changes {
		counts[c.Entry().Kind]++
	}
	kinds := lists.Distinct(lists.Map(changes, func(c Change) Kind { return c.Entry().Kind }))
	return strings.Join(lists.Map(kinds, func(kind Kind) string {
		if kind := string(kind); strings.HasSuffix(kind, "s") || strings.HasSuffix(kind, "x") {
			return prose.Count(counts[Kind(kind)], kind+" definition")
		}
		return prose.Count(counts[kind], string(kind))
	}), " and ")
}
