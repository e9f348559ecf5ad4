package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A missingFinder looks for missing-predicate.
type missingFinder struct {
	*Pass
	lacks []lack

	// Thousands of patterns share a list of predicates, and neighbours mostly do.
	predicates []records.Value
	asked      *features.Condition
	wanted     map[*records.Record]*features.Condition // by each instruction; nil for one of LLVM's own
	provided   map[[2]*features.Condition]bool
	missing    map[[2]*features.Condition][]*records.Record
}

func newMissingFinder(pass *Pass) *missingFinder {
	return &missingFinder{
		Pass: pass, asked: pass.Target.Features().Of(), wanted: map[*records.Record]*features.Condition{},
		provided: map[[2]*features.Condition]bool{}, missing: map[[2]*features.Condition][]*records.Record{},
	}
}

// inspect returns all that a pattern and its instructions ask of the subtarget, or nil if it emits none of the target's own.
func (f *missingFinder) inspect(p *infer.Pattern) (needed *features.Condition) {
	model, first := f.Target.Features(), len(f.lacks)
	if predicates := p.Record.List("Predicates"); !slices.Equal(predicates, f.predicates) {
		f.predicates, f.asked = predicates, model.Of(p.Predicates()...)
	}
	for n := range p.Result.All() {
		if n.Kind != infer.Instruction {
			continue
		}
		wanted := remember(f.wanted, n.Record, func() *features.Condition {
			if f.Target.InHeader(n.Record.Head()) {
				return nil
			}
			return model.Of(n.Record.Defs("Predicates")...)
		})
		if wanted == nil {
			continue
		}
		needed = cmp.Or(needed, f.asked).And(wanted)
		if remember(f.provided, [2]*features.Condition{f.asked, wanted}, func() bool { return f.asked.Provides(wanted) }) {
			continue
		}
		condition := p.Condition()
		missing := remember(f.missing, [2]*features.Condition{condition, wanted}, func() []*records.Record {
			return lists.Filter(n.Record.Defs("Predicates"), func(r *records.Record) bool { return isFeatureTest(r) && !condition.Provides(model.Of(r)) })
		})
		// One warning is enough where what one instruction lacks implies what another does.
		if missing == nil || slices.ContainsFunc(f.lacks[first:], func(l lack) bool { return model.Of(l.missing...).Implies(model.Of(missing...)) }) {
			continue
		}
		rest := slices.DeleteFunc(f.lacks[first:], func(l lack) bool { return model.Of(missing...).Implies(model.Of(l.missing...)) })
		f.lacks = append(f.lacks[:first+len(rest)], lack{p, n, missing})
	}
	return needed
}

func (f *missingFinder) report(signs *evidence) {
	type site struct {
		statements statementPath
		span       source.Span
		missing    string
	}
	worded := map[site]*diag.Diagnostic{} // a loop can make thousands of records
	for _, l := range f.lacks {
		l.missing = signs.unexplained(l.missing, l.pattern.Record, appendIngredients(nil, l.pattern.Source))
		if l.missing == nil {
			continue
		}
		key := site{pathOf(l.pattern.Record), l.instruction.Span(), titles(l.missing)}
		if worded[key] == nil {
			worded[key] = l.describe(f.Pass)
		}
		f.add(report{Diagnostic: worded[key], record: l.pattern.Record, habit: key.missing})
	}
}

// A lack is an instruction of a result whose predicates the pattern does not provide.
type lack struct {
	pattern     *infer.Pattern
	instruction *infer.Node
	missing     []*records.Record
}

// isFeatureTest reports whether an instruction's predicate asks that the subtarget have something. Others say where
// its own pattern is the best, as OptForSize does, or choose among encodings that C++ maps to each other later.
func isFeatureTest(predicate *records.Record) bool {
	code, assembled := predicate.Text("CondString"), records.Format(predicate.Get("AssemblerCondDag"))
	return !strings.Contains(code, "!") && !strings.Contains(assembled, "(not ") &&
		(predicate.Bool("AssemblerMatcherPredicate") || strings.Contains(strings.ToLower(code+predicate.Name()), "has"))
}

func (l lack) describe(pass *Pass) *diag.Diagnostic {
	r, instruction := l.pattern.Record, l.instruction.Record
	d := diag.New(diag.MissingPredicate, pass.at(r, l.instruction), "%s needs %s, which the pattern does not ask for", explain.Title(instruction), titles(l.missing))
	d.Notef(pass.field(instruction, "Predicates"), "the predicates of %s are given here", explain.Title(instruction))
	d.Fixes = requireFix(pass, r, l.missing)
	if l.pattern.Condition().Excludes(pass.Target.Features().Of(l.missing...)) {
		d.Fixes, d.Help = nil, "the two exclude each other; choose another instruction, or correct the pattern's Predicates"
	} else if d.Fixes == nil {
		d.Help = "add " + titles(l.missing) + " to the pattern's Predicates"
	}
	if asked := l.pattern.Predicates(); len(asked) > 0 {
		d.Message = explain.Title(instruction) + " needs " + titles(l.missing) + ", but the pattern asks only for " + titles(asked)
		if list := pass.predicatesAt(r); list.IsValid() { // one edit of it serves all the patterns that share it
			d.Notef(d.Span, "%s is used here", explain.Title(instruction)).Span = list
		}
	}
	return d
}

// requireFix returns the fix for a plain Pat whose predicates nothing sets, so that no let would override the new ones.
func requireFix(pass *Pass, r *records.Record, missing []*records.Record) []diag.Fix {
	parents := r.Parents()
	if len(parents) != 1 || len(parents[0].Args) == 0 || parents[0].Name.Text() != "Pat" || !pass.Target.InHeader(r.FieldSpan("Predicates")) ||
		len(r.Expansions()) > 0 || len(pass.Target.Records.OriginAt(r, parents[0].Args[0].Where()).Variables()) > 0 ||
		slices.ContainsFunc(missing, func(p *records.Record) bool { return p.Anonymous() || p.ID() > r.ID() }) {
		return nil
	}
	end := parents[0].Span
	end.Start = end.End
	text := "Requires<[" + strings.Join(lists.Map(missing, (*records.Record).Name), ", ") + "]>"
	return []diag.Fix{{Title: "add " + text, Edits: []diag.Edit{{Span: end, Text: ", " + text}}}}
}
