package lint

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

const ignoreMarker = "tdinfer-ignore"

var ignoreComment = regexp.MustCompile(`^//+\s*` + ignoreMarker + `(?:\s+([^\s:]*)|:|$)`)

// An ignore is a comment `// tdinfer-ignore CODE: reason`.
type ignore struct {
	code        diag.Code
	comment     source.Span // up to the end of the code
	first, last int         // the lines on which it silences the code
	used        atomic.Bool
}

// A scope is a code in one file.
type scope struct {
	code diag.Code
	file *source.File
}

// ignores holds the comments of a program. Checks may share it.
type ignores struct {
	set    *records.Set
	all    []*ignore
	scopes map[scope][]*ignore
	codes  map[diag.Code]bool
}

func readIgnores(program *tdparse.Program, set *records.Set) *ignores {
	ig := &ignores{set: set, scopes: map[scope][]*ignore{}, codes: map[diag.Code]bool{}}
	var statements map[*source.File][]source.Span
	for _, file := range program.Files() {
		if !file.HasMarker(ignoreMarker) {
			continue
		}
		if statements == nil {
			statements = statementsOf(program)
		}
		var line source.Span // that the last comment meant, as do the others of its block
		for comment := range program.Comments(file) {
			parts := ignoreComment.FindStringSubmatch(comment.Text())
			if parts == nil {
				continue
			}
			comment.End = comment.Start + uint32(len(parts[0]))
			if comment.Start >= line.Start {
				line = lineMeant(comment)
			}
			ig.add(&ignore{code: diag.Code(parts[1]), comment: comment}, statementOn(line, statements[file]))
		}
	}
	return ig
}

func (ig *ignores) add(comment *ignore, statement source.Span) {
	ig.all, ig.codes[comment.code] = append(ig.all, comment), true
	if !statement.IsValid() {
		return
	}
	comment.first, comment.last = statement.Position().Line, statement.EndPosition().Line
	key := scope{comment.code, statement.File}
	ig.scopes[key] = append(ig.scopes[key], comment)
}

// statementsOf returns the statements of each file, at any depth, in the order of their starts.
func statementsOf(program *tdparse.Program) map[*source.File][]source.Span {
	spans := map[*source.File][]source.Span{}
	for unit := range program.Root.Units() {
		unit.Tree().Inspect(func(n tdparse.Node) bool {
			_, isStatement := n.(tdparse.Stmt)
			if isStatement {
				spans[n.Where().File] = append(spans[n.Where().File], n.Where())
			}
			return isStatement
		})
	}
	for _, list := range spans {
		slices.SortStableFunc(list, func(a, b source.Span) int { return int(a.Start) - int(b.Start) })
	}
	return spans
}

// lineMeant returns a comment's own line, or if it stands alone, the next that is not a comment too.
func lineMeant(comment source.Span) source.Span {
	number := comment.Position().Line
	for strings.HasPrefix(strings.TrimSpace(comment.File.Line(number).Text()), "//") {
		number++
	}
	return comment.File.Line(number)
}

// statementOn returns the first statement that starts on a line, or else the innermost that goes on there.
func statementOn(line source.Span, statements []source.Span) source.Span {
	if strings.TrimSpace(line.Text()) == "" {
		return source.Span{}
	}
	next := sort.Search(len(statements), func(i int) bool { return statements[i].Start >= line.Start })
	if next < len(statements) && statements[next].Start < line.End {
		return statements[next]
	}
	for _, statement := range slices.Backward(statements[:next]) {
		if statement.End > line.Start {
			return statement
		}
	}
	return source.Span{}
}

// name reports whether some comment names a code.
func (ig *ignores) name(code diag.Code) bool { return ig.codes[code] }

// silence reports whether a comment covers a diagnostic's place, or a def or defm that makes its record,
// which may be nil. Such comments count as used.
func (ig *ignores) silence(d *diag.Diagnostic, r *records.Record) (silenced bool) {
	if !ig.name(d.Code) {
		return false
	}
	places := []source.Span{d.Span}
	if r != nil {
		places = append(places, r.Head())
		for _, e := range r.Expansions() {
			places = append(places, e.Keyword)
		}
	}
	for _, place := range places {
		line := place.Position().Line
		for _, comment := range ig.scopes[scope{d.Code, place.File}] {
			if comment.first <= line && line <= comment.last {
				comment.used.Store(true)
				silenced = true
			}
		}
	}
	return silenced
}

// filter returns the errors of a list, and the warnings that are on and have a record that no comment covers.
func (ig *ignores) filter(list []*diag.Diagnostic, flags Flags) []*diag.Diagnostic {
	var kept []*diag.Diagnostic
	for _, d := range list {
		if d.Severity() == diag.Error {
			kept = append(kept, d)
			continue
		}
		rest := *d
		rest.Records = slices.DeleteFunc(slices.Clone(d.Records), func(name string) bool { return ig.silence(d, ig.set.Def(name)) })
		if flags.On(d.Code) && !ig.silence(d, nil) && (len(rest.Records) > 0 || len(d.Records) == 0) {
			kept = append(kept, &rest)
		}
	}
	return kept
}

// unused returns a warning for each comment that names no warning, or that silenced nothing though its check ran.
func (ig *ignores) unused(flags Flags) []*diag.Diagnostic {
	var list []*diag.Diagnostic
	for _, each := range ig.all {
		var d *diag.Diagnostic
		switch err := validateCode(string(each.code)); {
		case each.code == "":
			d = diag.New(diag.UnusedIgnore, each.comment, "this comment names no warning")
			d.Help = "write // " + ignoreMarker + " CODE: reason"
		case err != nil:
			d = diag.New(diag.UnusedIgnore, each.comment, "%v", err)
		case flags.On(each.code) && !each.used.Load() && each.code != diag.UnusedIgnore:
			d = diag.New(diag.UnusedIgnore, each.comment, "there is no %s warning here to ignore", each.code)
			d.Help = "delete the comment, or move it to the statement that it is meant for"
		}
		if d != nil && !ig.silence(d, nil) {
			list = append(list, d)
		}
	}
	return list
}
