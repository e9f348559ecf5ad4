package check

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A preludeAudit finds where a backend that was read on the prelude could fare otherwise on LLVM 22.
// What the prelude defines equals LLVM's, so only what it leaves out or adds can tell them apart.
type preludeAudit struct {
	set   *records.Set
	files []*source.File // the backend's own
	llvm  llvmNames
}

// preludeGap returns a reason for which only LLVM's headers can judge the backend, or nil.
func preludeGap(b *Backend) *diag.Diagnostic {
	a := preludeAudit{b.Records, slices.DeleteFunc(b.Program.Files(), InPrelude), namesOfLLVM()}
	return cmp.Or(a.missingName(), a.takenName(), a.lackingField(), a.namedArgument(), a.reflection())
}

func needsHeaders(span source.Span, format string, args ...any) *diag.Diagnostic {
	d := diag.New(diag.Record, span, "LLVM's headers are needed and were not found: "+format, args...)
	d.Help = "name LLVM's include directory with -I, or put its llvm-config on PATH"
	return d
}

// lacksHeader reports whether the fault is an include of one of LLVM's files.
func lacksHeader(d *diag.Diagnostic) bool {
	return d.Code == diag.Syntax && strings.HasPrefix(d.Missing, "llvm/")
}

func (a preludeAudit) missingName() *diag.Diagnostic {
	faults := a.set.Diagnostics()
	first := slices.IndexFunc(faults, lacksHeader)
	if first < 0 {
		first = slices.IndexFunc(faults, func(d *diag.Diagnostic) bool {
			return d.Code == diag.Record && (a.llvm.records.MatchString(d.Missing) || a.llvm.classes.MatchString(d.Missing))
		})
	}
	if first < 0 {
		return nil
	}
	cause := faults[first]
	d := needsHeaders(cause.Span, "the built-in prelude has no %s", cause.Missing)
	d.Code, d.Missing, d.Records = cause.Code, cause.Missing, cause.Records
	if cause.Code == diag.Record && cause.Help != "" { // it may be a typo after all
		d.Help += "\n" + cause.Help
	}
	return d
}

var (
	declaresClass    = regexp.MustCompile(`\b(?:multiclass|class|deftype)\s+(\w+)`)
	declaresVariable = regexp.MustCompile(`\b(?:defvar\s|defset\b[^=]*>)\s*(\w+)`)
	asksForRecords   = regexp.MustCompile(`!(?:exists|instances)\s*<\s*(\w+)`)
	onlyInPrelude    = regexp.MustCompile(`\b(Prelude\w+|ValueTypes)\b`)
)

// takenName finds a definition of a name that LLVM's headers may define too.
func (a preludeAudit) takenName() *diag.Diagnostic {
	const format = "they may define %s too"
	intrinsic := a.set.Class("Intrinsic")
	for _, r := range a.set.Records() {
		switch {
		case InPrelude(r.Span().File):
		case !r.Numbered() && a.llvm.records.MatchString(r.Name()):
			return needsHeaders(r.Head(), format, r.Name())
		case r.Is(intrinsic) && a.llvm.hasIntrinsic(target.IntrinsicName(r)):
			return needsHeaders(r.Head(), format, target.IntrinsicName(r))
		}
	}
	for name := range a.find(declaresClass) {
		if a.llvm.classes.MatchString(name.Text()) {
			return needsHeaders(name, format, name.Text())
		}
	}
	for name := range a.find(declaresVariable) {
		if a.set.HasVariable(name.Text()) && a.llvm.records.MatchString(name.Text()) {
			return needsHeaders(name, format, name.Text())
		}
	}
	return nil
}

// lackingField finds the name of a field that some of the backend's records or classes inherit only in
// LLVM. There the field has a type to agree with, and hides other meanings of its name.
func (a preludeAudit) lackingField() *diag.Diagnostic {
	for _, each := range a.llvm.fields {
		name, field, _ := strings.Cut(each, ".")
		if !slices.ContainsFunc(a.files, func(f *source.File) bool { return strings.Contains(f.Text, field) }) {
			continue
		}
		for use := range a.find(regexp.MustCompile(`\b(` + field + `)\b`)) {
			if a.derivesFrom(name) {
				return needsHeaders(use, "the built-in prelude's %s has no field %s", name, field)
			}
			break
		}
	}
	return nil
}

// derivesFrom reports whether the backend may have a descendant of a class, even one that failed to expand.
func (a preludeAudit) derivesFrom(name string) bool {
	class := a.set.Class(name)
	for use := range a.find(namesParent) {
		if c := a.set.Class(use.Text()); c != nil && (c == class || c.Is(class)) {
			return true
		}
	}
	return false
}

var namesParent = regexp.MustCompile(`(\w+)\s*[<{;,]`)

func (a preludeAudit) isPreludeClass(name string) bool {
	c := a.set.Class(name)
	return c != nil && InPrelude(c.Span().File)
}

func (a preludeAudit) namedArgument() *diag.Diagnostic {
	for _, used := range a.set.Constructs() {
		class, named := strings.CutPrefix(used.Name, records.NamedArgumentOf(""))
		if named && a.isPreludeClass(class) {
			return needsHeaders(used.Span, "the arguments of %s have other names in the built-in prelude", class)
		}
	}
	return nil
}

// reflection finds text that can see which records and helpers the headers hold.
func (a preludeAudit) reflection() *diag.Diagnostic {
	for class := range a.find(asksForRecords) {
		if a.isPreludeClass(class.Text()) {
			return needsHeaders(class, "the built-in prelude may have fewer records of the class %s", class.Text())
		}
	}
	for name := range a.find(onlyInPrelude) {
		return needsHeaders(name, "%s may mean something else in the built-in prelude", name.Text())
	}
	return nil
}

// find yields the first group of each match in the backend's files, outside comments.
func (a preludeAudit) find(pattern *regexp.Regexp) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for _, file := range a.files {
			code := []byte(file.Text)
			for comment := range tdparse.Comments(file) {
				copy(code[comment.Start:], strings.Repeat(" ", len(comment.Text())))
			}
			for _, match := range pattern.FindAllSubmatchIndex(code, -1) {
				if !yield(source.Span{File: file, Start: uint32(match[2]), End: uint32(match[3])}) {
					return
				}
			}
		}
	}
}
