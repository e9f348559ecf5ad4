// Package cmake reads from a CMakeLists.txt how a backend's build runs llvm-tblgen.
//
// It follows set, list(APPEND) and tablegen, in order. It evaluates no condition, so a call counts
// whichever branch it is in.
package cmake

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// FileName is the name of the file, which lies beside a backend's root.
const FileName = "CMakeLists.txt"

// MaxSize bounds the bytes of the file, and those of all its arguments once variables are expanded.
const MaxSize = 256 << 10

// MaxDepth bounds the nesting of parentheses.
const MaxDepth = 1000

// MaxRuns bounds the runs of a file, each of which may cost a check of its own.
const MaxRuns = 128

// A Run is one call of llvm-tblgen.
type Run struct {
	Generator   string // without -gen-
	Root        string
	Defines     []string
	IncludeDirs []string
	Flags       []string // the rest, each as name or name=value, without dashes
	Span        source.Span
	// Unknown says that the generator, the root or a flag depends on a variable that is set elsewhere,
	// or that the call is not tablegen itself.
	Unknown bool
}

// Read returns the runs of a file in order, or the fault that keeps it from being read.
func Read(file *source.File) ([]Run, *diag.Diagnostic) {
	parsed, fault := parse(file)
	if fault != nil {
		return nil, fault
	}
	r := reader{dir: filepath.Dir(file.Path), variables: map[string][]string{"CMAKE_CURRENT_SOURCE_DIR": {"."}, "CMAKE_CURRENT_LIST_DIR": {"."}}}
	var runs []Run
	for _, c := range parsed.Calls {
		start := uint32(c.Name.Pos.Offset)
		at := source.Span{File: file, Start: start, End: start + uint32(len(c.Name.Text))}
		switch name, words := strings.ToLower(c.Name.Text), r.expand(c.Arguments); {
		case name == "set" && len(words) > 0:
			values := words[1:]
			if end := slices.Index(values, "CACHE"); end >= 0 && end < len(values)-1 {
				values = values[:end]
			}
			r.variables[words[0]] = values
		case name == "list" && len(words) > 1 && words[0] == "APPEND":
			r.variables[words[1]] = append(r.variables[words[1]], words[2:]...)
		case name == "tablegen" && len(words) > 2:
			runs = append(runs, r.run(at, words[2:]))
		default:
			runs = append(runs, r.hiddenRuns(at, name, words)...)
		}
		if r.size > MaxSize {
			return nil, newFault(diag.Limit, at, "the variables of this file expand to more than %d bytes", MaxSize)
		}
		if len(runs) > MaxRuns {
			return nil, newFault(diag.Limit, at, "this file runs llvm-tblgen more than %d times", MaxRuns)
		}
	}
	return runs, nil
}

const rootVariable = "LLVM_TARGET_DEFINITIONS"

type reader struct {
	dir       string
	variables map[string][]string
	size      int
}

var reference = regexp.MustCompile(`\$\{[^${}]*\}`)

// expand returns the values of some arguments. A variable that the file does not set stays as written.
func (r *reader) expand(arguments []argument) (words []string) {
	for _, a := range arguments {
		if a.Long != "" {
			words = append(words, items(a.Long[:strings.LastIndex(a.Long[:len(a.Long)-1], "]")])...)
		}
		text := reference.ReplaceAllStringFunc(strings.ReplaceAll(a.Word, `"`, ""), func(ref string) string {
			name := ref[2 : len(ref)-1]
			if _, set := r.variables[name]; !set {
				return ref
			}
			return r.value(name)
		})
		words = append(words, items(text)...)
	}
	return words
}

// value counts towards the limit, past which every variable is empty.
func (r *reader) value(variable string) string {
	if r.size > MaxSize {
		return ""
	}
	text := strings.Join(r.variables[variable], ";")
	r.size += len(text)
	return text
}

func items(list string) []string {
	return strings.FieldsFunc(list, func(c rune) bool { return c == ';' })
}

func unknown(word string) bool { return strings.Contains(word, "$") }

func (r *reader) run(at source.Span, words []string) Run {
	root := r.value(rootVariable)
	run := Run{Root: r.path(root), Span: at, Unknown: root == "" || unknown(root)}
	words = append(slices.DeleteFunc(items(r.value("LLVM_TABLEGEN_FLAGS")), func(w string) bool { return w == "${LLVM_TABLEGEN_FLAGS}" }), words...)
	section := "" // the keyword that the words belong to, once the flags are over
	for i := 0; i < len(words); i++ {
		word := words[i]
		if (word == "-D" || word == "-I") && i+1 < len(words) {
			i++
			word += words[i]
		}
		flag := strings.TrimLeft(word, "-")
		switch {
		case word == "DEPENDS" || word == "EXTRA_INCLUDES":
			section = word
		case section == "DEPENDS":
		case section == "EXTRA_INCLUDES" || strings.HasPrefix(word, "-I"):
			if !unknown(word) { // such a folder is LLVM's, which is found in other ways
				run.IncludeDirs = append(run.IncludeDirs, r.path(strings.TrimPrefix(strings.TrimPrefix(word, "-I"), "=")))
			}
		case strings.HasPrefix(flag, "gen-"):
			run.Generator, run.Unknown = strings.TrimPrefix(flag, "gen-"), run.Unknown || unknown(word)
		case unknown(word):
			run.Unknown = true
		case strings.HasPrefix(word, "-D"):
			run.Defines = append(run.Defines, strings.TrimPrefix(word[2:], "="))
		case flag == word && len(run.Flags) > 0 && words[i-1][0] == '-':
			run.Flags[len(run.Flags)-1] += "=" + word
		default:
			run.Flags = append(run.Flags, flag)
		}
	}
	if run.Generator == "" {
		run.Generator, run.Unknown = strings.TrimLeft(words[len(words)-1], "-"), true
	}
	return run
}

// ownScript is the script of examples/cmake, which runs no generator.
const ownScript = "TDInfer.cmake"

// hiddenRuns returns the runs that another call than tablegen may stand for: those of a wrapper that is given
// a generator, and those of a script that is included once there is a root.
func (r *reader) hiddenRuns(at source.Span, call string, words []string) (runs []Run) {
	for _, word := range words {
		name, generates := strings.CutPrefix(strings.TrimLeft(word, "-"), "gen-")
		if generates && word[0] == '-' || call == "include" && len(r.variables[rootVariable]) > 0 && strings.HasSuffix(word, ".cmake") && filepath.Base(word) != ownScript {
			runs = append(runs, Run{Generator: filepath.Base(name), Root: r.path(r.value(rootVariable)), Span: at, Unknown: true})
		}
	}
	return runs
}

func (r *reader) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return source.Join(r.dir, name)
}
