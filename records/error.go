package records

import (
	"iter"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A failure abandons one statement or one record. It travels by panic, up to the nearest try.
type failure struct {
	diagnostic *diag.Diagnostic // nil if it only follows from an earlier failure
	record     *Record          // the def that was being built, if any
	unknown    bool             // of a name or field that nothing defines
	space      nameSpace        // of that name, unless it is a field's
	others     []*failure       // of the unknown names that follow it in the same value

	redefinition bool // of a global name, as a second include of its file would make
}

// A stop abandons the whole run.
type stop struct {
	limit    *diag.Diagnostic
	canceled error
}

func (x *evaluator) fail(node tdparse.Node, format string, args ...any) {
	panic(&failure{diagnostic: diag.New(diag.Record, node.Where(), format, args...)})
}

func (x *evaluator) failRedefinition(node tdparse.Node, format string, args ...any) {
	panic(&failure{diagnostic: diag.New(diag.Record, node.Where(), format, args...), redefinition: true})
}

// try runs work and returns its failure, with the evaluator put back as it was.
func (x *evaluator) try(work func()) (failed *failure) {
	saved, bindings, nesting, depth, statement := x.stage, len(x.bindings), x.nesting, x.depth, x.statement
	completed := false
	defer func() {
		if completed {
			return
		}
		x.unbind(bindings)
		x.stage, x.nesting, x.depth = saved, nesting, depth
		cause := recover()
		failed, _ = cause.(*failure)
		if failed == nil {
			panic(cause)
		}
		x.statement = statement
		x.spend(failureCost)
	}()
	work()
	completed = true
	return nil
}

// failureCost is the work of unwinding and of formatting a message.
const failureCost = 300

// suggestionLimit bounds how many errors get a search for near names, which reads every name.
const suggestionLimit = 50

// failUnknown reports a name that nothing defines, unless a failed statement would have.
func (x *evaluator) failUnknown(node tdparse.Node, space nameSpace, name string, eligible func(*symbol) bool) {
	x.requireNotPoisoned(space, name)
	what := string(space)
	if _, written := node.(*tdparse.Ident); !written {
		what = "record"
	}
	d := diag.New(diag.Record, node.Where(), "unknown %s %s", what, name)
	x.suggest(d, name, func(yield func(string) bool) {
		x.spend(len(x.symbols.items))
		x.names(eligible)(yield)
	})
	panic(&failure{diagnostic: d, unknown: true, space: space})
}

// failArgument reports a use that disagrees with a parameter, and points at both.
func (x *evaluator) failArgument(node tdparse.Node, p *param, format string, args ...any) {
	d := diag.New(diag.Record, node.Where(), format, args...)
	panic(&failure{diagnostic: d.Notef(p.declared, "%s is declared here", p.symbol.text)})
}

func (x *evaluator) failNoField(node tdparse.Node, name *symbol, in *layout, owner string) {
	d := diag.New(diag.Record, node.Where(), "%s has no field %s", owner, name.text)
	x.suggest(d, name.text, func(yield func(string) bool) {
		for _, f := range in.fields {
			if !yield(f.name.text) {
				return
			}
		}
	})
	panic(&failure{diagnostic: d, unknown: true})
}

func (x *evaluator) suggest(d *diag.Diagnostic, name string, candidates iter.Seq[string]) {
	d.Missing = name
	if len(x.failures) >= suggestionLimit {
		return
	}
	if near := diag.Similar(name, candidates); len(near) > 0 {
		d.Help = "did you mean " + strings.Join(near, " or ") + "?"
		d.Guess(d.Span, name, near...)
	}
}

// brief prints a value for a message.
func brief(v Value) string {
	const room = 120
	text := Format(v)
	if len(text) > room {
		return strings.ToValidUTF8(text[:room], "") + "..."
	}
	return text
}

// mergeFailures gives one diagnostic for each cause, with all the records that fail for it.
// A cause is a place, or one unknown name wherever it is used. first holds the first failure of each.
func mergeFailures(failures []*failure) (merged []*diag.Diagnostic, first []*failure) {
	byPlace, byUnknown := map[source.Span]*diag.Diagnostic{}, map[string]*diag.Diagnostic{}
	for _, f := range failures {
		at := f.diagnostic.Span
		d := byPlace[at]
		if d == nil && f.unknown {
			d = byUnknown[f.diagnostic.Message]
			if d != nil {
				d.Notef(at, "%s is also used here", d.Missing)
			}
		}
		if d == nil {
			d = new(*f.diagnostic)
			d.Notes, merged, first = slices.Clone(d.Notes), append(merged, d), append(first, f)
			if f.record != nil {
				noteOrigin(d, f.record)
			}
		}
		byPlace[at] = d
		if f.unknown {
			byUnknown[d.Message] = d
		}
		if f.record != nil {
			d.Records = append(d.Records, f.record.Name())
		}
	}
	return merged, first
}

func noteOrigin(d *diag.Diagnostic, record *Record) {
	if head := record.Head(); head.File != d.Span.File || head.Position().Line != d.Span.Position().Line {
		what := "this def"
		if !record.Anonymous() {
			what = "def " + record.name
		}
		d.Notef(head, "while building %s", what)
	}
	for _, expansion := range record.Expansions() {
		d.Notef(expansion.Span, "in this use of %s", expansion.Multiclass)
	}
}
