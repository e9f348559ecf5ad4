package ide

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// distinctEdits sorts edits, and keeps one of each.
func distinctEdits(edits []diag.Edit) []diag.Edit {
	slices.SortFunc(edits, func(a, b diag.Edit) int { return source.Compare(a.Span, b.Span) })
	return slices.CompactFunc(edits, func(a, b diag.Edit) bool { return source.Compare(a.Span, b.Span) == 0 })
}

// moved returns where a name starts after some edits.
func moved(name source.Span, edits []diag.Edit) source.Span {
	at := source.Span{File: name.File, Start: name.Start}
	for _, e := range edits {
		if e.Span.Path() == name.Path() && e.Span.Start < name.Start {
			at.Start += uint32(len(e.Text)) - (e.Span.End - e.Span.Start)
		}
	}
	at.End = at.Start
	return at
}

// withEdits returns the files of a backend as they are after some edits.
func withEdits(b *check.Backend, edits []diag.Edit) *source.Store {
	byFile := map[*source.File][]diag.Edit{}
	for _, e := range edits {
		byFile[e.Span.File] = append(byFile[e.Span.File], e)
	}
	texts := map[string]string{}
	for file, own := range byFile {
		texts[source.RealPath(file.Path)] = diag.Apply(file.Text, own)
	}
	files := b.Program.Store.Clone()
	for _, file := range b.Program.Files() {
		if text, edited := texts[source.RealPath(file.Path)]; edited {
			files.SetOverlay(file.Path, text)
		}
	}
	return files
}

// prove checks a backend again with some edits, and refuses if more than the name has changed.
func (r renaming) prove(ctx context.Context, before *check.Backend, opts check.Options, edits []diag.Edit) (*check.Backend, error) {
	opts.Files = withEdits(before, edits)
	after, err := check.File(ctx, before.Root, opts)
	if err != nil {
		return nil, err
	}
	type fault struct {
		code diag.Code
		path string
		line int
	}
	faultOf := func(d *diag.Diagnostic) fault { return fault{d.Code, d.Span.Path(), d.Span.Position().Line} }
	known := lists.Map(diag.Split(before.Err()), faultOf)
	var broken error
	for _, d := range slices.Backward(diag.Split(after.Err())) {
		switch {
		case slices.Contains(known, faultOf(d)):
		case d.Missing != "" && d.Span.Text() != d.Missing:
			broken = refuse("%s builds the name %s with # or !cast, and would miss the change", d.Span.Brief(), d.Missing)
		default:
			broken = refuse("the change would break %s: %s", d.Span.Brief(), d.Message)
		}
	}
	if after.Types == nil && broken != nil {
		return nil, broken
	}
	return after, cmp.Or(r.compare(before.Records.Unrecorded().Records(), after.Records.Records()), broken)
}

// A comparison matches the records from before a renaming with those after it, in order.
type comparison struct {
	renaming
	mentionsOld, mentionsNew *regexp.Regexp
	known                    map[[2]records.Value]likeness
	instructions             [][2]string          // the names that change, before and after
	keys                     map[[2]string]string // what each text of a field became, as equal ones may join the rows of a table
}

// A likeness is what the comparison of two values found.
type likeness uint8

const (
	differs  likeness = 1 << iota // by more than the name
	renamed                       // by the name
	keepsOld                      // a $name is left as it was
	hadNew                        // the new $name was there before
)

func (r renaming) compare(before, after []*records.Record) error {
	if len(before) != len(after) {
		return refuse("there would be %d records, not %d: some statement goes by the spelling of %s", len(after), len(before), r.old)
	}
	c := comparison{r, mentionsOf(r.old), mentionsOf(r.new), map[[2]records.Value]likeness{}, nil, map[[2]string]string{}}
	for i, old := range before {
		if old.Name() != after[i].Name() && old.Get("InOperandList") != nil {
			c.instructions = append(c.instructions, [2]string{old.Name(), after[i].Name()})
		}
	}
	for i, old := range before {
		if err := c.records(old, after[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c comparison) records(old, now *records.Record) error {
	if !old.Numbered() && c.words(old.Name(), now.Name(), globalName)&differs != 0 {
		return refuse("%s would become %s", titleOf(old), now.Name())
	}
	var all likeness
	var stale string
	for field, value := range old.Fields() {
		counterpart := now.Get(field)
		if counterpart == nil && (c.kind == fieldName || c.kind == dagName) && field == c.old {
			counterpart, all = now.Get(c.new), all|renamed
		}
		found := c.values(value, counterpart)
		if found&differs != 0 || found&renamed != 0 && c.kind != dagName && strings.HasPrefix(field, "Asm") {
			return refuse("the field %s of %s would change: it goes by the spelling of %s, or by another %s", field, titleOf(old), c.old, c.new)
		}
		if c.losesLink(field, value, counterpart) {
			return refuse("the field %s of %s names %s in a string, and would miss the change", field, titleOf(old), c.old)
		}
		if c.kind == dagName && (found&keepsOld != 0 || field == c.old && now.Get(field) != nil) {
			stale = field
		}
		all |= found
	}
	switch {
	case c.kind == fieldName && old.Get(c.old) != nil && old.Get(c.new) != nil && now.Get(c.old) == nil:
		return refuse("%s has a field %s already", titleOf(old), c.new)
	case c.kind == fieldName && old.Get(c.new) == nil && now.Get(c.new) != nil && now.Get(c.old) != nil:
		return refuse("%s has another declaration of the field %s", titleOf(old), c.old)
	case c.kind != dagName || all&renamed == 0:
	case stale != "":
		return refuse("%s also has $%s in its field %s, from other text (%s)", titleOf(old), c.old, stale, old.FieldSpan(stale).Brief())
	case all&hadNew != 0 || old.Get(c.new) != nil:
		return refuse("%s has $%s already", titleOf(old), c.new)
	}
	return nil
}

// losesLink reports whether a string, by which a generator finds a class or other records, no longer leads there.
func (c comparison) losesLink(field string, old, now records.Value) bool {
	text, isText := old.(*records.String)
	if !isText || c.kind != globalName || !strings.Contains(text.Text, c.old) {
		return false
	}
	key, became := [2]string{field, text.Text}, now.(*records.String).Text
	c.keys[key] = cmp.Or(c.keys[key], became)
	return c.keys[key] != became || became == c.old && (field == "FilterClass" || strings.HasPrefix(field, "TypeOf_"))
}

// selection returns a test of whether an instregex selects the instruction with a name.
func selection(dag *records.Dag) func(name string) bool {
	var compiled []*regexp.Regexp
	for text := range records.Within[*records.String](dag.Args...) {
		expression := text.Text
		if !strings.HasPrefix(expression, "^") {
			expression = "^(" + expression + ")"
		}
		if parsed, err := records.ParseRegexp(expression); err == nil {
			if re, err := regexp.Compile(parsed.String()); err == nil {
				compiled = append(compiled, re)
			}
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(compiled, func(re *regexp.Regexp) bool { return re.MatchString(name) })
	}
}

// titleOf names a record in running text.
func titleOf(r *records.Record) string {
	if r.Numbered() {
		return "the record at " + madeAt(r).Brief()
	}
	return r.Name()
}

// words compares two texts, which may differ by the name only if that is of one of some kinds.
func (c comparison) words(old, now string, kinds ...nameKind) likeness {
	switch {
	case old == now:
		return 0
	case !slices.Contains(kinds, c.kind):
	case strings.ReplaceAll(old, c.new, c.old) == strings.ReplaceAll(now, c.new, c.old), // either name may hold the other
		strings.ReplaceAll(old, c.old, c.new) == strings.ReplaceAll(now, c.old, c.new),
		strings.ReplaceAll(old, c.old, c.new) == now, strings.ReplaceAll(now, c.new, c.old) == old:
		return renamed
	}
	return differs
}

func (c comparison) text(old, now string) likeness {
	found := c.words(old, now, globalName, dagName)
	if c.kind == dagName && strings.Contains(now, "$") {
		if c.mentionsOld.MatchString(now) {
			found |= keepsOld
		}
		if c.mentionsNew.MatchString(old) {
			found |= hadNew
		}
	}
	return found
}

func (c comparison) values(old, now records.Value) likeness {
	switch a := old.(type) {
	case records.Unset, records.Bit, records.Int:
		if old == now {
			return 0
		}
		return differs
	case *records.Record:
		if b, ok := now.(*records.Record); ok && a.ID() == b.ID() {
			return 0
		}
		return differs
	}
	found, known := c.known[[2]records.Value{old, now}]
	if !known {
		found = c.compounds(old, now)
		c.known[[2]records.Value{old, now}] = found
	}
	return found
}

func (c comparison) compounds(old, now records.Value) (found likeness) {
	switch a := old.(type) {
	case *records.String:
		if b, ok := now.(*records.String); ok {
			return c.text(a.Text, b.Text)
		}
	case *records.List:
		if b, ok := now.(*records.List); ok && len(a.Items) == len(b.Items) {
			for i := range a.Items {
				found |= c.values(a.Items[i], b.Items[i])
			}
			return found
		}
	case *records.Dag:
		if b, ok := now.(*records.Dag); ok && len(a.Args) == len(b.Args) {
			if c.instructions != nil && target.HasOperator(a, "instregex") {
				was, is := selection(a), selection(b)
				if slices.ContainsFunc(c.instructions, func(names [2]string) bool { return was(names[0]) != is(names[1]) }) {
					return differs
				}
			}
			found = c.values(a.Operator, b.Operator) | c.text("$"+a.Name(), "$"+b.Name())
			for i := range a.Args {
				found |= c.values(a.Args[i], b.Args[i]) | c.text("$"+a.ArgName(i), "$"+b.ArgName(i))
			}
			return found
		}
	default: // bits, or an expression that stays open
		if now != nil {
			return c.words(records.Format(old), records.Format(now), c.kind) &^ renamed
		}
	}
	return differs
}
