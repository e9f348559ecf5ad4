package ide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/gisel"
	"github.com/tdinfer/tdinfer/infer/rivals"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// maxDescribed is how many of a statement's records a summary describes in full.
const maxDescribed = 3

// A Summary tells of the records that a name means, or that a def or defm makes.
type Summary struct {
	Span      source.Span       // the text that it is about
	Made      []*records.Record // all of them, for a defm or a def that makes several
	Described []Description
}

// A Description is what there is to say of one instruction or pattern.
type Description struct {
	Record *records.Record
	Facts  []Fact
}

// A Fact is one line of a description.
type Fact struct {
	Topic, Text string
	Code        bool // Text is notation, not prose
}

// Summarize returns a summary for the name of an instruction, or for the keyword, name or parent of a def or
// defm. It is nil for any other place. forGlobalISel is b as that generator reads it, or nil.
func Summarize(b, forGlobalISel *check.Backend, at source.Span) *Summary {
	if b.PartialTypes.Target() == nil {
		return nil
	}
	s, t := &Summary{}, b.PartialTypes.Target().Unrecorded()
	var chosen []*records.Record
	path := pathTo(b.Program, at)
	for _, node := range path {
		switch n := node.(type) {
		case *tdparse.Def:
			s.Span = headAt(at, n.Span, "def", n.Name, n.Parents)
			chosen = recordsWhere(t, s.Span, func(r *records.Record) bool { return r.Span() == n.Span })
			if len(chosen) > 1 {
				s.Made = chosen
			}
		case *tdparse.Defm:
			s.Span = headAt(at, n.Span, "defm", n.Name, n.Parents)
			chosen = recordsWhere(t, s.Span, func(r *records.Record) bool {
				return slices.ContainsFunc(r.Expansions(), func(e *records.Expansion) bool { return n.Contains(e.Span) })
			})
			s.Made = chosen
		case *tdparse.Ident:
			_, hidden := resolve.ScopeAt(path[0], n.Span).Lookup(n.Text())
			if r := t.Records.Def(n.Text()); !s.Span.IsValid() && !hidden && t.Traits(r).Any(target.IsInstruction) {
				s.Span, chosen = n.Span, []*records.Record{r}
			}
		}
	}
	for _, r := range chosen {
		if len(s.Described) == maxDescribed {
			break
		}
		if facts := slices.Concat(instructionFacts(t, r), patternFacts(b.PartialTypes, r), globalISelFacts(forGlobalISel, r)); facts != nil {
			s.Described = append(s.Described, Description{r, facts})
		}
	}
	if s.Made == nil && s.Described == nil {
		return nil
	}
	return s
}

// headAt returns the keyword, name or parent's name of a statement that a place is in, or no place.
func headAt(at, statement source.Span, keyword string, name tdparse.Expr, parents []*tdparse.ClassRef) source.Span {
	statement.End = statement.Start + uint32(len(keyword))
	parts := []source.Span{statement}
	if name != nil {
		parts = append(parts, name.Where())
	}
	for _, parent := range parents {
		parts = append(parts, parent.Name.Span)
	}
	if i := slices.IndexFunc(parts, func(part source.Span) bool { return part.Contains(at) }); i >= 0 {
		return parts[i]
	}
	return source.Span{}
}

func recordsWhere(t *target.Target, head source.Span, keep func(*records.Record) bool) []*records.Record {
	if !head.IsValid() {
		return nil
	}
	return lists.Filter(t.Records.Records(), keep)
}

func instructionFacts(t *target.Target, r *records.Record) (facts []Fact) {
	if !t.Traits(r).Any(target.IsInstruction) {
		return nil
	}
	facts = append(facts, Fact{"operands", records.Format(r.Get("OutOperandList")) + " " + records.Format(r.Get("InOperandList")), true})
	if text := r.Text("AsmString"); text != "" {
		facts = append(facts, Fact{"assembly", text, true})
	}
	for _, e := range t.Encodings(r) {
		topic := "encoding"
		if mode := t.ModeName(e.Mode); e.ByMode && mode != "" {
			topic += " in " + mode
		}
		facts = append(facts, Fact{topic, e.String(), true})
	}
	return facts
}

func patternFacts(result *infer.Result, r *records.Record) (facts []Fact) {
	if !result.Target().Traits(r).Any(target.IsInstruction | target.IsPattern) {
		return nil
	}
	if predicates := r.Defs("Predicates"); len(predicates) > 0 {
		facts = append(facts, Fact{"predicates", rivals.Needs(predicates), true})
	}
	if patterns := result.PatternsOf(r); len(patterns) > 0 {
		if r.Numbered() { // nothing else tells apart those of one statement
			facts = slices.Insert(facts, 0, Fact{"matches", patterns[0].Source.Brief(), true})
		}
		text := "complexity " + strings.Join(lists.Distinct(lists.Map(patterns, func(p *infer.Pattern) string { return fmt.Sprint(p.Complexity()) })), " or ")
		if added := patterns[0].AddedComplexity(); added != 0 {
			text += fmt.Sprintf(", with AddedComplexity = %d", added)
		}
		facts = append(facts, Fact{Topic: "priority", Text: text})
	}
	return facts
}

// globalISelFacts judges the patterns that a record has in b, which may be another reading than the record's own, or nil.
func globalISelFacts(b *check.Backend, r *records.Record) []Fact {
	if b == nil || b.Types == nil || b.Types.Target() == nil || !gisel.Available(b.Types.Target()) {
		return nil
	}
	t := b.Types.Target().Unrecorded()
	same := t.Records.Def(r.Name())
	if !t.Traits(same).Any(target.IsInstruction|target.IsPattern) || madeAt(same).Brief() != madeAt(r).Brief() {
		return nil
	}
	importer, patterns := gisel.New(t), b.Types.PatternsOf(same)
	imported := 0
	var causes []string
	for _, p := range patterns {
		switch verdict := importer.Judge(p); {
		case verdict.Imported():
			imported++
		case verdict.Fails:
			return []Fact{{Topic: "GlobalISel", Text: "fails the build: " + verdict.Fatal.String()}}
		default:
			causes = append(causes, lists.Map(verdict.Obstacles, gisel.Obstacle.String)...)
		}
	}
	why := strings.Join(lists.Distinct(causes), "; ")
	switch {
	case len(patterns) == 0:
		return nil
	case imported == len(patterns):
		return []Fact{{Topic: "GlobalISel", Text: "imported"}}
	case imported == 0:
		return []Fact{{Topic: "GlobalISel", Text: "skipped: " + why}}
	}
	return []Fact{{Topic: "GlobalISel", Text: fmt.Sprintf("%d of %d patterns imported: %s", imported, len(patterns), why)}}
}
