package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A castSite is text around which a cast can be written.
type castSite struct {
	span  source.Span  // with the name, if there is one
	dag   *records.Dag // that holds the text, or is it
	owner *records.Record
	// bare is the operator of a dag such as (imm), whose parentheses a cast can take over.
	bare source.Span
}

// castSitesOf returns where a node could be cast: where it is written, then where each fragment that brings
// it in as its root is used. LLVM's headers are never among them.
func (b *backend) castSitesOf(n *infer.Node, within *records.Record) []castSite {
	sites := b.appendCastSites(nil, n.Site(), ownerOf(n, 0, within))
	for i, use := range n.Uses {
		sites = b.appendCastSites(sites, use.Site, ownerOf(n, i+1, within))
	}
	return slices.DeleteFunc(sites, func(s castSite) bool { return !s.span.IsValid() || b.t.InHeader(s.span) })
}

func (b *backend) appendCastSites(sites []castSite, at infer.Site, owner *records.Record) []castSite {
	if at.Dag == nil {
		return sites
	}
	// A cast cannot have a name, so a dag that is named elsewhere must be cast there.
	if dag, ok := at.Value().(*records.Dag); ok && (at.Arg < 0 || at.Dag.ArgName(at.Arg) == "") && !b.isTakenApart(owner, dag) {
		s := castSite{span: dag.Span(), dag: dag, owner: owner}
		operator, _ := dag.Operator.(*records.Record)
		if b.is(operator, target.IsNode|target.IsFragment) && s.span.Text() == "("+operator.Name()+")" {
			s.bare = dag.OperatorSpan()
		}
		sites = append(sites, s)
		if at.Arg < 0 || at.Dag.ArgSpan(at.Arg) == s.span {
			return sites
		}
	}
	// The arguments of a computed dag may be shared with an operand list, where no cast can stand.
	if strings.HasPrefix(at.Dag.Span().Text(), "(") {
		sites = append(sites, castSite{span: at.Dag.ArgSpan(at.Arg), dag: at.Dag, owner: owner})
	}
	return sites
}

// isTakenApart reports whether a dag is written as an operand of a bang operator that reads its operator
// or its arguments, and so would not see through a cast.
func (b *backend) isTakenApart(owner *records.Record, dag *records.Dag) bool {
	bang, ok := b.t.Records.OriginAt(owner, dag.Span()).Within().(*tdparse.Bang)
	return ok && slices.Contains([]string{"con", "setdagop", "setop", "setdagarg", "setdagname", "getdagarg"}, bang.Name)
}

// A cast is one imagined cast, with the text that would make it real.
type cast struct {
	infer.Cast
	site    castSite
	text    string // of its type
	sharers sharers
}

// castAt returns the cast that gives a variable a type at a site, if one can be written.
// With a parameter, the type is whatever that holds in each record that shares the text.
func (a *explainer) castAt(at castSite, v variable, vt *records.Record, parameter string) (cast, bool) {
	c := cast{Cast: infer.Cast{Span: at.span}, site: at, sharers: a.sharersOf(at.dag)}
	var names []string
	for i, d := range v.node.Domains {
		own := vt
		if i != v.result {
			own = a.recordFor(d, vt)
		}
		if own == nil || own.Anonymous() {
			return c, false
		}
		c.Types, names = append(c.Types, own), append(names, own.Name())
	}
	if parameter != "" {
		names[v.result], c.TypesIn = parameter, map[*records.Record][]*records.Record{}
		for _, owner := range c.sharers.owners {
			own := a.typeNamed(a.t.Records.OriginAt(owner, at.dag.Span()), parameter)
			if own == nil {
				return c, false
			}
			c.TypesIn[owner] = slices.Clone(c.Types)
			c.TypesIn[owner][v.result] = own
		}
	}
	c.text = names[0]
	if len(names) > 1 {
		c.text = "[" + strings.Join(names, ", ") + "]"
	}
	return c, len(names) == 1 || a.t.Release.Major >= firstListCast
}

// firstListCast is the release from which a node with several results can be cast.
const firstListCast = 20

// recordFor returns a value type that names a domain, or for an open one the preferred type if it fits.
func (a *explainer) recordFor(d types.Domain, preferred *records.Record) *records.Record {
	set := a.u.Entries(d).Union()
	switch {
	case d == types.Unknown || d.Open() && set.Overlaps(a.typesOf(preferred)):
		return preferred
	case set.Empty():
		return nil
	}
	for _, vt := range a.byMode() {
		if set.Len() > 1 && a.algebra.Equal(a.t.Symbol(vt).Named, d) {
			return vt
		}
	}
	return a.t.TypeRecord(set.Min())
}

// edits returns the changes of text. A dag gets two insertions, so that casts within it can be made too.
func (c *cast) edits() []diag.Edit {
	span := c.site.span
	switch {
	case c.Replaces:
		return []diag.Edit{{Span: c.Span, Text: c.text}}
	case c.site.bare.IsValid():
		return []diag.Edit{{Span: c.site.bare, Text: c.text + " " + c.site.bare.Text()}}
	case !strings.ContainsAny(span.Text(), "(\r\n"):
		return []diag.Edit{{Span: span, Text: "(" + c.text + " " + span.Text() + ")"}}
	}
	start, end := span, span
	start.End, end.Start = span.Start, span.End
	return []diag.Edit{{Span: start, Text: "(" + c.text + " "}, {Span: end, Text: ")"}}
}

// String shows the text with its cast, shortened if it is long.
func (c *cast) String() string {
	inner := c.site.span.Text()
	if c.site.bare.IsValid() {
		inner = c.site.bare.Text()
	} else if len(inner) > 32 || strings.ContainsAny(inner, "\r\n") {
		inner = "..."
		if operator := operatorOf(c.site.span); operator.Start > c.site.span.Start {
			inner = "(" + operator.Text() + " ...)"
		}
	}
	return "(" + c.text + " " + inner + ")"
}

// namesFor returns the names other than its own that stand for a value type at a site: variables, whatever
// the record's casts are written with, and the fields of variables. With byClass, also the types of their register classes.
func (b *backend) namesFor(vt *records.Record, at castSite, byClass bool) []string {
	scope := b.t.Records.OriginAt(at.owner, at.dag.Span())
	names := scope.Variables()
	for dag := range records.Within[*records.Dag](b.t.Trees(at.owner, target.AllTrees)...) {
		if dag.Operator == vt {
			names = append(names, dag.OperatorSpan().Text())
		}
	}
	for _, name := range scope.Variables() {
		if holder, ok := scope.Lookup(name).Value().(*records.Record); ok {
			for field, value := range holder.Fields() {
				if value == vt {
					names = append(names, name+"."+field)
				}
			}
		}
	}
	for _, name := range scope.Variables() {
		if class, ok := scope.Lookup(name).Value().(*records.Record); ok && byClass {
			if b.is(class, target.IsRegisterOperand) {
				name, class = name+".RegClass", class.Def("RegClass")
				if b.t.Release.Major >= firstClassLike {
					name = classCast + name + ")"
				}
			}
			if b.is(class, target.IsRegisterClass) {
				names = append(names, fmt.Sprintf("%s.RegTypes[%d]", name, slices.Index(class.Defs("RegTypes"), vt)))
			}
		}
	}
	return slices.DeleteFunc(lists.Distinct(names), func(name string) bool { return b.typeNamed(scope, name) != vt })
}

// From the release firstClassLike, the class of a RegisterOperand needs a cast before its types can be read.
const firstClassLike, classCast = 22, "!cast<RegisterClass>("

// typeNamed returns the value type that a variable, or a chain of its fields, stands for in a scope, or nil.
func (b *backend) typeNamed(scope records.Origin, name string) *records.Record {
	path := strings.Split(strings.Replace(strings.TrimPrefix(name, classCast), ")", "", 1), ".")
	r, _ := scope.Lookup(path[0]).Value().(*records.Record)
	for _, field := range path[1:] {
		if r == nil {
			return nil
		}
		var i uint
		if _, err := fmt.Sscanf(field, "RegTypes[%d]", &i); err == nil && i < uint(len(r.Defs("RegTypes"))) {
			r = r.Defs("RegTypes")[i]
		} else {
			r = r.Def(field)
		}
	}
	if !b.is(r, target.IsValueType) {
		return nil
	}
	return r
}
