package generators

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// How much of a conflict is shown: encodings, and arguments of each.
const shownEncodings, shownArguments = 4, 2

// A suspect is an encoding in a conflict, with the texts that give it bits and give the others none, likeliest first.
type suspect struct {
	*decodable
	own []source.Span
}

// reportConflicts gives one error for each text to change. That is the one in most conflicts, or else the latest.
func (p *Pass) reportConflicts(tables map[decoderTable][]*decodable) {
	rules := p.Target.Release.MachineCode
	conflicts := slices.DeleteFunc(findConflicts(tables, !rules.StrictDecoder), p.reportsUnsetConstant)
	suspects, votes := make([][]suspect, len(conflicts)), map[source.Span]int{}
	for i, c := range conflicts {
		if p.Context.Err() != nil {
			return
		}
		suspects[i] = p.suspectsOf(c.group)
		for _, s := range suspects[i] {
			for _, at := range s.own {
				votes[at]++
			}
		}
	}
	reported := map[source.Span]*diag.Diagnostic{}
	for i, c := range conflicts {
		blamed, at, why := p.blame(suspects[i], votes)
		if reported[at] == nil {
			reported[at] = p.describeConflict(c, suspects[i], blamed, at, why)
			reported[at].Tolerated = !rules.ConflictIsError
		}
		for _, s := range suspects[i] {
			p.mendedBy(reported[at], s.instruction, "isCodeGenOnly", "isPseudo", "isAsmParserOnly", "DecoderNamespace")
		}
		reported[at].Records = append(reported[at].Records, lists.Map(c.group, (*decodable).name)...)
	}
	for _, d := range reported {
		d.Records = lists.Distinct(d.Records)
	}
}

// reportsUnsetConstant reports the cause of a conflict, and returns true, if that is a constant without a value.
func (p *Pass) reportsUnsetConstant(c decodingConflict) bool {
	for _, e := range c.group {
		for _, f := range target.ReadEncoding(e.holder).Fields {
			if d := p.unsetConstant(e.holder, f.Name); d != nil {
				d.Tolerated = !p.Target.Release.MachineCode.ConflictIsError
				return true
			}
		}
	}
	return false
}

func (e *decodable) name() string { return e.holder.Name() }

// blame returns the encoding and the text to change, and why if that is not an argument.
func (p *Pass) blame(suspects []suspect, votes map[source.Span]int) (blamed suspect, at source.Span, why string) {
	blamed = suspects[len(suspects)-1]
	for _, s := range slices.Backward(suspects) {
		if s.cut {
			return s, p.placeOfValue(s.holder, "Size"), "Size leaves out bits of Inst that may tell them apart"
		}
		widest := !slices.ContainsFunc(suspects, func(o suspect) bool { return o.openBits() > s.openBits() })
		if i := slices.IndexFunc(s.own, func(at source.Span) bool { return at.Text() == "?" }); i >= 0 && widest {
			return s, s.own[i], "this leaves bits open that may tell them apart"
		}
		if len(s.own) > 0 && votes[s.own[0]] > votes[at] {
			blamed, at = s, s.own[0]
		}
	}
	// Records that are written with different numbers were meant to differ.
	meant := slices.ContainsFunc(suspects, func(s suspect) bool { return differInNumbers(s.holder, blamed.holder) })
	for _, s := range slices.Backward(suspects) {
		if dropped := p.droppedParameter(s.holder); dropped.IsValid() && (meant || !at.IsValid()) {
			return s, dropped, "nothing uses the parameter " + dropped.Text()
		}
	}
	switch r := blamed.holder; {
	case at.IsValid():
		return blamed, at, ""
	case meant:
		return blamed, r.FieldSpan("Inst"), "the arguments that set them apart do not reach Inst"
	default:
		return blamed, r.Head(), "all their fixed bits come from the same text"
	}
}

// droppedParameter returns a parameter for bits that its class never uses, or no place.
func (p *Pass) droppedParameter(r *records.Record) source.Span {
	for _, class := range r.Classes() {
		syntax := class.Syntax()
		uses := map[string]int{}
		tdparse.Inspect(syntax, func(node tdparse.Node) bool {
			if name, ok := node.(*tdparse.Ident); ok && !slices.ContainsFunc(syntax.Params, func(param tdparse.Param) bool { return param.Name.Span == name.Span }) {
				uses[name.Text()]++
			}
			return true
		})
		for _, param := range syntax.Params {
			if (param.Type.Kind == tdparse.BitsType || param.Type.Kind == tdparse.BitType) && uses[param.Name.Text()] == 0 {
				return param.Name.Span
			}
		}
	}
	return source.Span{}
}

// differInNumbers reports whether the statements that make two records spell different numbers.
func differInNumbers(a, b *records.Record) bool {
	numbers := func(r *records.Record) []string {
		return lists.Filter(strings.FieldsFunc(outermost(r).Text(), func(c rune) bool { return strings.ContainsRune("<>, \t\r\n", c) }),
			func(word string) bool { return '0' <= word[0] && word[0] <= '9' })
	}
	return !slices.Equal(numbers(a), numbers(b))
}

// outermost returns the def, or the use of a multiclass at the top, that makes a record.
func outermost(r *records.Record) source.Span {
	if expansions := r.Expansions(); len(expansions) > 0 {
		return expansions[len(expansions)-1].Span
	}
	return r.Span()
}

func (p *Pass) suspectsOf(group []*decodable) []suspect {
	if len(group) > shownEncodings {
		shown := slices.Concat(group[:shownEncodings-1], group[len(group)-1:])
		if widest := mostOpen(group); !slices.Contains(shown, widest) {
			shown[shownEncodings-2] = widest
		}
		group = shown
	}
	texts, users := make([][]records.Origin, len(group)), map[source.Span]int{}
	for i, e := range group {
		texts[i] = p.textsBehind(e.holder, p.assignedValues(e.holder, "Inst")...)
		for _, o := range texts[i] {
			users[o.Span()]++
		}
	}
	suspects := make([]suspect, len(group))
	for i, e := range group {
		own := lists.Filter(texts[i], func(o records.Origin) bool { return users[o.Span()] < len(group) })
		sameClasses := e.holder.Ancestry() == group[(i+1)%len(group)].holder.Ancestry()
		likelihood := func(o records.Origin) (n int) {
			_, named := o.Syntax().(*tdparse.Ident)
			_, text := o.Syntax().(*tdparse.String)
			// Two names for one value are less likely to be meant than two values.
			for _, sign := range []bool{!text, !named && sameClasses, outermost(e.holder).Contains(o.Span()), o.Kind == records.Argument} {
				n *= 2
				if sign {
					n++
				}
			}
			return n
		}
		slices.SortStableFunc(own, func(a, b records.Origin) int { return likelihood(b) - likelihood(a) })
		suspects[i] = suspect{e, lists.Map(own, records.Origin.Span)}
	}
	return suspects
}

func (p *Pass) describeConflict(c decodingConflict, suspects []suspect, blamed suspect, at source.Span, why string) *diag.Diagnostic {
	others := lists.Map(lists.Filter(c.group, func(e *decodable) bool { return e != blamed.decodable }), (*decodable).name)
	d := p.Add(blamed.holder, at, "the disassembler cannot tell %s from %s", blamed.name(), prose.Series(others, len(others), shownEncodings-1, "and"))
	for _, s := range suspects {
		for _, own := range s.own[:min(len(s.own), shownArguments)] {
			if own != at {
				d.Notef(own, "%s has bits from %.40s", s.name(), strings.Join(strings.Fields(own.Text()), " "))
			}
		}
		if s.decodable != blamed.decodable && !slices.ContainsFunc(s.own[:min(len(s.own), shownArguments)], outermost(s.holder).Contains) {
			d.Notef(s.holder.Head(), "%s is defined here", s.name())
		}
	}
	advice := cmp.Or(why, "change a fixed bit of one, or give it a DecoderNamespace of its own or isCodeGenOnly")
	d.Help = aligned(suspects) + fmt.Sprintf("their table has %s\n%s", c.table, advice)
	return d
}

// aligned prints encodings one above the other, in groups of eight bits, and marks where only some have a fixed bit.
func aligned(suspects []suspect) string {
	var nameWidth, width int
	for _, s := range suspects {
		nameWidth, width = max(nameWidth, len(s.name())), max(width, len(s.bits))
	}
	row := func(name string, at func(int) byte) string {
		var line strings.Builder
		fmt.Fprintf(&line, "%-*s ", nameWidth, name)
		for i := width - 1; i >= 0; i-- {
			if i%8 == 7 || i == width-1 {
				line.WriteByte(' ')
			}
			line.WriteByte(at(i))
		}
		return strings.TrimRight(line.String(), " ")
	}
	rows := lists.Map(suspects, func(s suspect) string { return row(s.name(), s.at) })
	marks := row("", func(i int) byte {
		if slices.ContainsFunc(suspects, func(s suspect) bool { return (s.at(i) == target.Open) != (suspects[0].at(i) == target.Open) }) {
			return '^'
		}
		return ' '
	})
	if marks != "" {
		rows = append(rows, marks+" (open in some)")
	}
	return strings.Join(rows, "\n") + "\n"
}
