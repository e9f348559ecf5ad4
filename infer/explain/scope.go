package explain

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A binding is an expression that can be written at some place, and its value there in one record.
type binding struct {
	text  string
	value *records.Record
}

// typeParameters returns the expressions other than constants that stand for a value type at a place
// in a record's text: parameters, their fields, and whatever the casts nearby are written with.
func (b *backend) typeParameters(owner *records.Record, at source.Span) []binding {
	scope, arguments := b.scopeAt(owner, at)
	var found []binding
	add := func(text string, value records.Value) {
		vt, _ := value.(*records.Record)
		if b.is(vt, target.IsValueType) && text != vt.Name() && !slices.ContainsFunc(found, func(x binding) bool { return x.text == text }) {
			found = append(found, binding{text, vt})
		}
	}
	for _, arg := range arguments {
		add(arg.text, arg.value)
	}
	for dag := range records.Within[*records.Dag](b.treesOf(owner)...) {
		// A bang operator binds names of its own, which mean nothing outside it.
		if span := dag.OperatorSpan(); scope.Contains(span) && leadingName(span.Text()) == span.Text() && !strings.Contains(scope.Text(), "!fo") {
			add(span.Text(), dag.Operator)
		}
	}
	for _, arg := range arguments {
		if b.is(arg.value, target.IsValueType) {
			continue
		}
		for field, value := range arg.value.Fields() {
			add(arg.text+"."+field, value)
		}
	}
	return found
}

// scopeAt returns the def, defm or class that holds a place, and the parameters there whose values
// are records.
func (b *backend) scopeAt(owner *records.Record, at source.Span) (source.Span, []binding) {
	expansions := owner.Expansions()
	argumentsOf := func(i int) []binding {
		if i >= len(expansions) {
			return nil
		}
		var list []binding
		for _, arg := range expansions[i].Args {
			if r, ok := arg.Value.(*records.Record); ok {
				list = append(list, binding{arg.Name, r})
			}
		}
		return list
	}
	if owner.Span().Contains(at) {
		return owner.Span(), argumentsOf(0)
	}
	for i, e := range expansions {
		if e.Span.Contains(at) {
			return e.Span, argumentsOf(i + 1)
		}
	}
	return b.classScopeAt(owner.Parents(), argumentsOf(0), at)
}

// classScopeAt follows the arguments of some parents up to the class that holds a place.
// It loses those that are more than a name.
func (b *backend) classScopeAt(parents []*tdparse.ClassRef, outer []binding, at source.Span) (source.Span, []binding) {
	for _, parent := range parents {
		class := b.t.Records.Class(parent.Name.Text())
		if class == nil || b.inHeader(class.Span()) {
			continue
		}
		var own []binding
		for i, param := range class.Syntax().Params {
			written := param.Default
			if i < len(parent.Args) {
				written = parent.Args[i]
			}
			if value := b.evaluate(written, outer); value != nil {
				own = append(own, binding{param.Name.Text(), value})
			}
		}
		if class.Span().Contains(at) {
			return class.Span(), own
		}
		if scope, inner := b.classScopeAt(class.Syntax().Parents, own, at); scope.IsValid() {
			return scope, inner
		}
	}
	return source.Span{}, nil
}

func (b *backend) evaluate(written tdparse.Expr, scope []binding) *records.Record {
	switch written := written.(type) {
	case *tdparse.Ident:
		if i := slices.IndexFunc(scope, func(x binding) bool { return x.text == written.Text() }); i >= 0 {
			return scope[i].value
		}
		return b.t.Records.Def(written.Text())
	case *tdparse.Select:
		if holder := b.evaluate(written.Value, scope); holder != nil {
			return holder.Def(written.Field.Text())
		}
	}
	return nil
}
