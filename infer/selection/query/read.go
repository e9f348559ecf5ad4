// Package query turns what a user has, be it a name with types, a compiler's log or a file of IR,
// into queries about operations.
package query

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tdinfer/tdinfer/infer/selection"
)

// Text reads a log or IR as UTF-8, or as UTF-16 if it starts with that byte order mark.
func Text(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxInput+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > MaxInput:
		return "", fmt.Errorf("it is larger than the limit of %d MiB", MaxInput>>20)
	case bytes.HasPrefix(data, []byte("BC\xc0\xde")), bytes.HasPrefix(data, []byte("\xde\xc0\x17\x0b")):
		return "", errors.New("it is bitcode; turn it into text with llvm-dis")
	}
	data, _, err = transform.Bytes(utf.BOMOverride(transform.Nop), data)
	return string(data), err
}

// An Input is what a log or IR asks about.
type Input struct {
	Queries []selection.Query
	// Message is an error message of LLVM that names no operation.
	Message string
	// Untranslated is the message of a GlobalISel that gave up before it had instructions to select.
	Untranslated string
	// Backend is the name of the backend that failed, if a stack dump gives it.
	Backend string
}

var (
	colourCode    = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)
	selectionPass = regexp.MustCompile(`Running pass '([\w-]+) (?:DAG->DAG )?(?:Pattern )?Instruction Selection'`)
)

// clean undoes what a terminal, a web page or a mailer adds to text: colours, other kinds of space, and
// characters that cannot be seen.
func clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case 0 < r && r <= unicode.MaxASCII:
			return r
		case r == 0 || unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text)
}

// Read finds the operations in a log, in IR, or in a text that has both. The failures of a log come
// first: the IR then only supplies the types that the log leaves out. It fails only past a limit.
func Read(text string) (Input, error) {
	text = clean(text)
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if len(lines) == MaxLines {
			return Input{}, fmt.Errorf("it has more than the limit of %d lines", MaxLines)
		}
		lines = append(lines, line)
	}
	var r reader
	var found Input
	if m := selectionPass.FindStringSubmatch(text); m != nil {
		found.Backend = m[1]
	}
	m, command := readModule(lines), readCommand(lines)
	var failures []failure
	failures, found.Message = r.readLog(lines, m)
	if at := slices.IndexFunc(lines, isUntranslated); at >= 0 && len(failures) == 0 {
		return Input{Untranslated: untranslated.FindStringSubmatch(lines[at])[1]}, nil
	}
	operations := r.readIR(lines, m, len(failures) == 0 && found.Message == "")
	seen := map[string]bool{}
	for _, f := range failures {
		if len(failures) == 1 {
			f.command = command // it may stand above the failure
		}
		if key := fmt.Sprint(f); !seen[key] && r.hasRoomFor(len(found.Queries)) {
			found.Queries, seen[key] = append(found.Queries, f.withTypes(operations)...), true
		}
	}
	if len(failures) == 0 {
		found.Queries = operations
		for i := range operations {
			operations[i].Subtarget = under(command, operations[i].Subtarget)
			if found.Message != "" {
				operations[i].Failure, operations[i].OneOfSeveral = stageOf(found.Message), len(operations) > 1
			}
		}
	}
	if len(found.Queries) == 0 && found.Message == "" {
		found.Queries = r.readBareNode(lines)
	}
	if !r.hasRoomFor(len(found.Queries)) {
		return Input{}, r.err
	}
	return found, nil
}

// withTypes returns the calls of an intrinsic that a log only names, or else the failure itself.
func (f failure) withTypes(declared []selection.Query) []selection.Query {
	var typed []selection.Query
	for _, q := range declared {
		if suffix, same := strings.CutPrefix(q.Name, f.Name); same && f.Operands == nil && isSuffix(suffix) {
			q.Failure, q.Subtarget = f.Failure, under(f.command, q.Subtarget)
			typed = append(typed, q)
		}
	}
	if typed == nil {
		f.Subtarget = under(f.command, f.Subtarget)
		return []selection.Query{f.Query}
	}
	return typed
}

// distinct keeps the first of each query.
func distinct(queries []selection.Query) []selection.Query {
	seen := map[string]bool{}
	return slices.DeleteFunc(queries, func(q selection.Query) bool {
		key := fmt.Sprint(q)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
