package snapshot

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// namesIn yields the start and end of each word that may name a record: all but operands' names, strings and code.
func namesIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text) && !strings.HasPrefix(text, "[{"); i++ {
			// Were an escaped quote to open a string, each of them would start a search to the end of the line.
			if text[i] == '"' && !strings.HasSuffix(text[:i], `\`) {
				quoted, _ := strconv.QuotedPrefix(text[i:]) // a stray quote is just a byte
				i += max(len(quoted)-1, 0)
				continue
			}
			start := i
			for i < len(text) && (isWordByte(text[i]) || strings.IndexByte("%.-$", text[i]) >= 0) {
				i++
			}
			if i > start && text[start] != '$' && !yield(start, i) {
				return
			}
		}
	}
}

// mentions yields the words of an entry that may name others.
func (e *Entry) mentions(yield func(string) bool) {
	in := func(text string) bool {
		for start, end := range namesIn(text) {
			if !yield(text[start:end]) {
				return false
			}
		}
		return true
	}
	if e.Kind == Pattern && !in(e.unnamed()) {
		return
	}
	for key, value := range e.Facts() {
		if _, mode, _ := strings.Cut(key, " in "); !in(mode) || !in(value) {
			return
		}
	}
}

// withNames returns a copy of an entry in which each name that is a key of the map has become its value.
func (e *Entry) withNames(names map[string]string) *Entry {
	replace := func(text string) string {
		var out []byte
		done := 0
		for start, end := range namesIn(text) {
			if name, ok := names[text[start:end]]; ok {
				out, done = append(append(out, text[done:start]...), name...), end
			}
		}
		return string(out) + text[done:]
	}
	var facts factList
	for key, value := range e.Facts() {
		if what, mode, ok := strings.Cut(key, " in "); ok {
			key = what + " in " + replace(mode)
		}
		value = replace(value)
		if isSet(key) {
			value = joinSet(strings.Fields(value))
		}
		facts.add(key, value)
	}
	renamed := *e
	renamed.Head, renamed.facts = replace(e.Head), string(facts)
	return &renamed
}

var operandUse = regexp.MustCompile(`\$\{?\w+`)

// operandNames numbers the operands that a pattern's trees or an instruction's lists name, as they come. It returns
// nil for an instruction whose operands C++ finds by their names.
func (e *Entry) operandNames() map[string]string {
	if e.Kind == Instruction && strings.Contains(e.fact("flags"), "UseNamedOperandTable") {
		return nil
	}
	numbers := map[string]string{}
	for _, use := range operandUse.FindAllString(e.Head+e.fact("outs")+" "+e.fact("ins"), -1) {
		if numbers[use[1:]] == "" {
			numbers[use[1:]] = "#" + strconv.Itoa(len(numbers))
		}
	}
	return numbers
}

// behaviour returns the text of an entry without its own name, and with numbers for the names of its operands.
func (e *Entry) behaviour() string {
	numbers := e.operandNames()
	return operandUse.ReplaceAllStringFunc(string(e.Kind)+e.unnamed()+"\n"+e.facts, func(use string) string {
		name := strings.TrimLeft(use, "${")
		if number := numbers[name]; number != "" {
			return strings.TrimSuffix(use, name) + number
		}
		return use
	})
}

// name returns that of an entry's record.
func (e *Entry) name() string {
	if end := strings.IndexAny(e.Head, ": "); end >= 0 {
		return e.Head[:end]
	}
	return e.Head
}

// unnamed returns what follows the name in the head.
func (e *Entry) unnamed() string { return e.Head[len(e.name()):] }

// isAnonymous reports whether a name was made of a digest.
func isAnonymous(name string) bool { return strings.Contains(name, ".") }
