// Package cxx searches the C++ that stands beside a backend's .td files. It reads text, laid out as
// LLVM lays it out, and does not parse C++: what it finds is evidence, and no proof.
package cxx

import (
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Sources is the C++ files of one folder. It is not safe for concurrent use.
type Sources struct {
	files []*source.File
	found map[string][]Mention
	words map[string][]wordEnd
}

// Read reads the C++ files in a folder, and leaves out those that cannot be read.
func Read(dir string) *Sources {
	s := Sources{found: map[string][]Mention{}}
	var store source.Store
	entries, _ := os.ReadDir(dir) // an unreadable folder has no sources, which an answer then says
	for _, entry := range entries {
		if slices.Contains([]string{".cpp", ".cc", ".h", ".def"}, filepath.Ext(entry.Name())) {
			if file, err := store.Read(filepath.Join(dir, entry.Name())); err == nil {
				s.files = append(s.files, file)
			}
		}
	}
	return &s
}

// Len returns the number of files.
func (s *Sources) Len() int { return len(s.files) }

// A Mention is a line of C++.
type Mention struct {
	File *source.File
	Line int
}

// Text returns the line without its indentation.
func (m Mention) Text() string { return strings.TrimSpace(m.raw()) }

func (m Mention) raw() string { return m.File.Line(m.Line).Text() }

func (m Mention) indent() int { return len(m.raw()) - len(strings.TrimLeft(m.raw(), " \t")) }

// Find returns the lines whose code has the name as a whole word, in order of file and line.
// The caller must not change them.
func (s *Sources) Find(name string) []Mention {
	found, known := s.found[name]
	if known {
		return found
	}
	for file, at := range s.places(name) {
		if inWord(file.Text, at-1) || inWord(file.Text, at+len(name)) {
			continue
		}
		place := file.Position(uint32(at))
		m := Mention{file, place.Line}
		if (len(found) == 0 || found[len(found)-1] != m) && !inComment(m.raw(), place.Column-1) {
			found = append(found, m)
		}
	}
	s.found[name] = found
	return found
}

// places yields where a name stands, perhaps as a part of a longer word.
func (s *Sources) places(name string) iter.Seq2[*source.File, int] {
	return func(yield func(*source.File, int) bool) {
		if word := name[strings.LastIndexByte(name, ':')+1:]; s.words != nil && isIndexed(word) {
			for _, end := range s.words[word] {
				if file := s.files[end.file]; strings.HasSuffix(file.Text[:end.at], name) && !yield(file, int(end.at)-len(name)) {
					return
				}
			}
			return
		}
		for _, file := range s.files {
			for at := 0; name != ""; at += len(name) {
				next := strings.Index(file.Text[at:], name)
				if next < 0 {
					break
				}
				at += next
				if !yield(file, at) {
					return
				}
			}
		}
	}
}

type wordEnd struct{ file, at uint32 }

// isIndexed reports whether a word may name an opcode or an intrinsic. Most words do not.
func isIndexed(word string) bool {
	return strings.Contains(word, "_") || len(word) > 1 && word[0] <= 'Z' && word[len(word)-1] <= 'Z'
}

// IndexWords reads the files once, so that Find need not for each opcode and intrinsic.
func (s *Sources) IndexWords() {
	s.words = map[string][]wordEnd{}
	for i, file := range s.files {
		for at := 0; at < len(file.Text); at++ {
			start := at
			for inWord(file.Text, at) {
				at++
			}
			if word := file.Text[start:at]; word != "" && isIndexed(word) {
				s.words[word] = append(s.words[word], wordEnd{uint32(i), uint32(at)})
			}
		}
	}
}

func inWord(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	c := text[at]
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func inComment(line string, at int) bool {
	before := line[:min(at, len(line))]
	return strings.Contains(before, "//") || strings.LastIndex(before, "/*") > strings.LastIndex(before, "*/")
}

var opcode = regexp.MustCompile(`\b\w*ISD::\w+`)

// IsCase reports whether the line is a case label.
func (m Mention) IsCase() bool { return strings.HasPrefix(m.Text(), "case ") }

// Opcodes returns the opcodes that the line names or, for a case label, that its statements name.
func (m Mention) Opcodes() []string {
	const longestCase = 40
	found := opcode.FindAllString(m.Text(), -1)
	inBody := false
	for next := (Mention{m.File, m.Line + 1}); m.IsCase() && next.Line < m.Line+longestCase; next.Line++ {
		if next.Text() == "" || next.IsCase() && !inBody {
			continue
		}
		inBody = true
		if next.indent() <= m.indent() {
			break
		}
		code, _, _ := strings.Cut(next.Text(), "//")
		found = append(found, opcode.FindAllString(code, -1)...)
	}
	return found
}

// A Registration is a place where a type is given a register class, which makes it legal.
type Registration struct {
	Mention
	// Conditions holds those of the enclosing if statements, outermost first.
	Conditions []string
}

var registers = regexp.MustCompile(`^add\w*(?:RegisterClass|RegClass|Type)\w*\(MVT::`)

// What lies past these limits is not read.
const (
	maxRegistrations = 64   // of one type or class
	maxStatement     = 2000 // bytes
)

// Registrations returns the calls that name a type as they register it. It misses those in loops.
func (s *Sources) Registrations(valueType string) []Registration {
	return s.registrations("MVT::"+valueType, registers)
}

var registersVariable = regexp.MustCompile(`^addRegisterClass\(\w+,`)

// RegistrationsOfClass returns the calls that give a register class to the type in a variable, as loops do.
func (s *Sources) RegistrationsOfClass(class string) []Registration {
	return s.registrations(class+"RegClass", registersVariable)
}

func (s *Sources) registrations(name string, call *regexp.Regexp) []Registration {
	var found []Registration
	for _, m := range s.Find(name) {
		if call.MatchString(m.Text()) && len(found) < maxRegistrations {
			found = append(found, Registration{m, m.Enclosing("if")})
		}
	}
	return found
}

// RegistersByName reports whether every type that gets a register class is named as it does, so
// that Registrations misses none.
func (s *Sources) RegistersByName() bool {
	return !slices.ContainsFunc(s.Find("addRegisterClass"), func(m Mention) bool { return !strings.Contains(m.Text(), "(MVT::") })
}

var refusal = regexp.MustCompile(`^[^}]*(?:Unsupported|not supported)`)

// RefusesLibraryCalls reports whether the block that handles a call of an external symbol says that it is not supported.
func (s *Sources) RefusesLibraryCalls() bool {
	return slices.ContainsFunc(s.Find("ExternalSymbolSDNode"), func(m Mention) bool {
		rest := m.File.Text[m.File.Line(m.Line).Start:]
		_, block, _ := strings.Cut(rest[:min(len(rest), maxStatement)], "{")
		return strings.Contains(m.Text(), "(Callee)") && refusal.MatchString(block)
	})
}

// Statement returns the text from the end of the statement before the line to that of its own or, if the line starts
// a loop over opcodes, to the loop's first action.
func (m Mention) Statement() string {
	text, at := m.File.Text, int(m.File.Line(m.Line).Start)
	before := text[max(0, at-maxStatement):at]
	after, action := text[at:min(len(text), at+maxStatement)], 0
	if strings.HasPrefix(m.Text(), "for (") {
		action = max(0, strings.Index(after, "Action("))
	}
	end, _, _ := strings.Cut(after[action:], ";")
	return before[strings.LastIndexByte(before, ';')+1:] + after[:action] + end
}

// Enclosing returns the headers of the if or for statements round the line, outermost first. It goes by their indentation.
func (m Mention) Enclosing(keyword string) []string {
	var list []string
	for above, indent := m, m.indent(); above.Line > 0 && indent > 0; above.Line-- {
		text := above.Text()
		if text == "" || above.indent() >= indent || text[0] == '#' || strings.HasPrefix(text, "//") {
			continue
		}
		indent = above.indent()
		if strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(text, "} "), "else "), keyword+" (") {
			list = append(list, above.parenthesized())
		}
	}
	slices.Reverse(list)
	return list
}

// parenthesized returns what stands in the first parentheses from the start of the line, as one line.
func (m Mention) parenthesized() string {
	_, text, _ := strings.Cut(m.File.Text[m.File.Line(m.Line).Start:], "(")
	text, depth := text[:min(len(text), maxStatement)], 1
	end := strings.IndexFunc(text, func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth == 0
	})
	return strings.Join(strings.Fields(text[:max(end, 0)]), " ")
}

var getter = regexp.MustCompile(`(\w+)\(\) const(?: override| final)?\s*\{(?:\s|//.*)*return\b([^;{}]*);\s*\}`)

// Getters returns the expression of each method of the subtarget that only returns one. It leaves out a name that has two.
func (s *Sources) Getters() map[string]string {
	found := map[string]string{}
	for _, file := range s.files {
		if !strings.Contains(filepath.Base(file.Path), "Subtarget") {
			continue
		}
		for _, m := range getter.FindAllStringSubmatch(file.Text, -1) {
			if earlier, seen := found[m[1]]; seen && earlier != m[2] {
				m[2] = ""
			}
			found[m[1]] = m[2]
		}
	}
	return found
}
