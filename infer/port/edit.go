package port

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An editor collects the edits of one fix. It passes over a use whose form it does not know.
type editor struct{ edits []diag.Edit }

func (e *editor) replace(at source.Span, text string) {
	e.edits = append(e.edits, diag.Edit{Span: at, Text: text})
}

// offer makes the edits a guess, since nothing is proven while the records have errors.
func (e *editor) offer(d *diag.Diagnostic, title string) {
	if len(e.edits) > 0 {
		d.Guesses = []diag.Fix{{Title: title, Edits: e.edits, Certain: true}}
		d.Help += "; try tdinfer fix"
	}
}

// rename also covers a name that is pasted together at the place of the error, if its first string holds all that differs.
func (e *editor) rename(uses []use, fault source.Span, old, new string) {
	for _, u := range uses {
		e.replace(u.Span, new)
	}
	for token := range tdparse.Tokens(fault) {
		rest, starts := strings.CutPrefix(old, strings.Trim(token.Text(), `"`))
		if head, ends := strings.CutSuffix(new, rest); token.Kind == tdparse.StringToken && starts && ends {
			e.replace(token.Span, `"`+head+`"`)
		}
	}
}

// removeFrom takes some items out of a list with commas. Comments between the items stay.
func (e *editor) removeFrom(items []source.Span, gone ...source.Span) {
	followsKept := false
	for i, item := range items {
		gap := between(item, item.End, item.End)
		switch {
		case !slices.Contains(gone, item):
			followsKept = true
			continue
		case followsKept:
			gap = between(item, items[i-1].End, item.Start)
		case i+1 < len(items):
			gap.End = items[i+1].Start
		}
		if strings.TrimSpace(gap.Text()) != "," {
			for token := range tdparse.Tokens(gap) {
				e.replace(token.Span, "")
			}
			gap = item
		}
		e.replace(between(item, min(item.Start, gap.Start), max(item.End, gap.End)), "")
	}
}

// removeText takes text out with the blanks after it, and with its lines if nothing else is on them.
func (e *editor) removeText(at source.Span) {
	before, after := strings.TrimRight(at.File.Text[:at.Start], " \t"), strings.TrimLeft(at.File.Text[at.End:], " \t")
	if rest, endsLine := strings.CutPrefix(strings.TrimPrefix(after, "\r"), "\n"); endsLine && strings.HasSuffix(before, "\n") {
		at.Start, after = uint32(len(before)), rest
	}
	e.replace(between(at, at.Start, uint32(len(at.File.Text)-len(after))), "")
}

// removeLets takes out the assignments of a field.
func (e *editor) removeLets(uses []use) {
	for _, u := range uses {
		item, ok := innermost[*tdparse.LetItem](u)
		if !ok || item.Name.Span != u.Span {
			continue
		}
		let, ok := innermost[*tdparse.Let](u)
		if !ok || !slices.Contains(let.Items, item) { // it is in a body
			tokens := slices.Collect(tdparse.Tokens(u.stmt.Where()))
			name := slices.IndexFunc(tokens, func(t tdparse.Token) bool { return t.Span == u.Span })
			if end := slices.IndexFunc(tokens, func(t tdparse.Token) bool { return t.Start >= item.Value.Where().End }); name > 0 && end > 0 {
				e.removeText(between(u.Span, tokens[name-1].Start, tokens[end].End))
			}
			continue
		}
		if len(let.Items) > 1 {
			e.removeFrom(spansOf(let.Items), item.Span)
			continue
		}
		rest := slices.Collect(tdparse.Tokens(between(u.Span, item.End, let.End))) // from "in"
		isDefvar := func(stmt tdparse.Stmt) bool { _, is := stmt.(*tdparse.Defvar); return is }
		switch {
		case len(rest) < 3:
		case rest[1].Text() != "{" || isWholeBody(u.stmt, let): // any braces pass to the statement around it
			e.removeText(between(u.Span, let.Start, rest[0].End))
		case !slices.ContainsFunc(let.Body, isDefvar): // which would get a wider scope
			e.removeText(between(u.Span, let.Start, rest[1].End))
			e.removeText(rest[len(rest)-1].Span)
		}
	}
}

// isWholeBody reports whether a let within a statement is the body, without braces, of a let, foreach or if.
func isWholeBody(outer tdparse.Stmt, let *tdparse.Let) bool {
	before := slices.Collect(tdparse.Tokens(between(let.Span, outer.Where().Start, let.Start)))
	return len(before) > 0 && slices.Contains([]string{"in", "then", "else"}, before[len(before)-1].Text())
}

// removeElements takes out of their lists the dags that have a name as their operator.
func (e *editor) removeElements(uses []use) {
	var edited []*tdparse.List
	isGone := func(element tdparse.Expr) bool {
		dag, ok := element.(*tdparse.Dag)
		return ok && slices.ContainsFunc(uses, func(u use) bool { return u.Span == dag.Operator.Span })
	}
	for _, u := range uses {
		if list, ok := innermost[*tdparse.List](u); ok && !slices.Contains(edited, list) {
			edited = append(edited, list)
			e.removeFrom(spansOf(list.Elems), spansOf(lists.Filter(list.Elems, isGone))...)
		}
	}
}

// setWants turns a property among the arguments of a parent, such as SDNPWantRoot, into a field of the body.
func (e *editor) setWants(uses []use) {
	for _, u := range uses {
		var whole source.Span
		var parents []*tdparse.ClassRef
		if def, ok := innermost[*tdparse.Def](u); ok {
			whole, parents = def.Span, def.Parents
		} else if class, ok := innermost[*tdparse.Class](u); ok {
			whole, parents = class.Span, class.Parents
		}
		list, ok := innermost[*tdparse.List](u)
		if !ok || !slices.ContainsFunc(parents, func(p *tdparse.ClassRef) bool { return slices.Contains(p.Args, tdparse.Expr(list)) }) {
			continue
		}
		e.removeFrom(spansOf(list.Elems), u.Span)
		let := "let Wants" + strings.TrimPrefix(u.Text(), "SDNPWant") + " = true;"
		for token := range tdparse.Tokens(between(whole, parents[len(parents)-1].End, whole.End)) {
			if token.Text() == ";" {
				e.replace(token.Span, " { "+let+" }")
			} else {
				e.replace(token.Span, "{ "+let)
			}
			break
		}
	}
}
