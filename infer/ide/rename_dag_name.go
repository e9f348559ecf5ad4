package ide

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// dagNameAt returns the $name that a place is in or just after, or no place.
func dagNameAt(at source.Span) source.Span {
	for token := range tdparse.Tokens(source.Span{File: at.File, End: uint32(len(at.File.Text))}) {
		if token.Kind == tdparse.DagNameToken && token.Contains(at) {
			return token.Span
		}
	}
	return source.Span{}
}

// mentionsOf matches a $name as strings and dags write it. Its group is the name.
func mentionsOf(name string) *regexp.Regexp {
	return regexp.MustCompile(`\$\{?(` + regexp.QuoteMeta(name) + `)\b`)
}

// dagNamesIn returns each mention of a $name in the dags and strings of some text, without its $.
func dagNamesIn(text source.Span, name string) (spans []source.Span) {
	mention := mentionsOf(name)
	for token := range tdparse.Tokens(text) {
		for _, found := range mention.FindAllStringSubmatchIndex(token.Text(), -1) {
			spans = append(spans, source.Span{File: text.File, Start: token.Start + uint32(found[2]), End: token.Start + uint32(found[3])})
		}
	}
	return spans
}

// dagScopes returns the text in which a $name at the end of a path may mean one operand: its record's statement, then
// the innermost let, loop or condition around that, and the multiclass.
func dagScopes(path []tdparse.Node) (scopes []source.Span) {
	for _, node := range slices.Backward(path) {
		switch node.(type) {
		case *tdparse.Class, *tdparse.Def, *tdparse.Defm, *tdparse.Multiclass, *tdparse.Bad:
			scopes = append(scopes, node.Where())
		case *tdparse.Let, *tdparse.Foreach, *tdparse.If:
			if len(scopes) < 2 {
				scopes = append(scopes, node.Where())
			}
		}
	}
	return scopes
}

// encodingField returns the mentions of the field that encodes an operand, if a part of a statement declares it.
func encodingField(statement tdparse.Node, scope source.Span, operand string) (spans []source.Span) {
	declared := false
	tdparse.Inspect(statement, func(node tdparse.Node) bool {
		field, is := node.(*tdparse.Field)
		declared = declared || is && field.Name.Text() == operand && scope.Contains(field.Name.Span)
		return !declared
	})
	for token := range tdparse.Tokens(scope) {
		if declared && token.Kind == tdparse.NameToken && token.Text() == operand {
			spans = append(spans, token.Span)
		}
	}
	return spans
}

// renameDagName takes the narrowest scope in which the change is proven.
func (r renaming) renameDagName(ctx context.Context, readers *readers) ([]diag.Edit, error) {
	backends := readers.backends
	var refusal error
	tried, path := 0, pathTo(backends[0].Program, r.declared)
	for _, scope := range dagScopes(path) {
		var edits []diag.Edit
		for _, span := range slices.Concat(dagNamesIn(scope, r.old), encodingField(path[0], scope, r.old)) {
			edits = append(edits, diag.Edit{Span: span, Text: r.new})
		}
		edits = distinctEdits(edits)
		if len(edits) == tried {
			continue
		}
		if taken := dagNamesIn(scope, r.new); len(taken) > 0 {
			return nil, cmp.Or(refusal, refuse("$%s is in use, at %s", r.new, taken[0].Brief()))
		}
		var err error
		for i := 0; i < len(backends) && err == nil; i++ {
			_, err = r.prove(ctx, backends[i], readers.opts, edits)
		}
		if _, refused := errors.AsType[Refusal](err); !refused {
			return edits, err
		}
		refusal, tried = cmp.Or(refusal, err), len(edits)
	}
	return nil, cmp.Or(refusal, refuse("$%s is in no sound class, def or defm", r.old))
}
