package records

import (
	"path/filepath"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// maxFaultyUses is how many lines can fail at one place in a library before that is the likelier cause.
const maxFaultyUses = 10

// failuresAtUses moves errors out of libraries, which are all folders but the root's, to the lines that gave
// a library what it could not take. Those are the lines to change, and each is a fault of its own.
func (x *evaluator) failuresAtUses(root *source.File) []*failure {
	failures := slices.Clone(x.failures)
	useOf, usesAt := make([]source.Span, len(failures)), map[source.Span][]source.Span{}
	for i, f := range failures {
		if known := usesAt[f.diagnostic.Span]; len(known) <= maxFaultyUses {
			useOf[i] = x.useBehind(f, filepath.Dir(root.Path))
			if !slices.Contains(known, useOf[i]) {
				usesAt[f.diagnostic.Span] = append(known, useOf[i])
			}
		}
	}
	for i, f := range failures {
		d := *f.diagnostic
		if !useOf[i].IsValid() || len(usesAt[d.Span]) > maxFaultyUses {
			continue
		}
		if !slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return n.Span == d.Span }) {
			d.Notes = append([]diag.Note{{Span: d.Span, Message: "the error arises here"}}, d.Notes...)
		}
		d.Span, failures[i] = useOf[i], new(*f)
		failures[i].diagnostic = &d
	}
	return failures
}

// useBehind returns the line outside a library that led to a failure within it, or no place.
func (x *evaluator) useBehind(f *failure, ownDir string) source.Span {
	isOwn := func(at source.Span) bool { return filepath.Dir(at.Path()) == ownDir }
	d := f.diagnostic
	if f.record == nil || isOwn(d.Span) || d.Missing != "" && d.Missing == d.Span.Text() {
		return source.Span{}
	}
	uses := x.usesLeadingTo(f.record, d.Span)
	i := slices.IndexFunc(uses, isOwn)
	if i < 0 { // as when a backend's intrinsics stand beside LLVM's
		i = slices.IndexFunc(uses, func(at source.Span) bool { return at.File != d.Span.File })
	}
	if i < 0 {
		return source.Span{}
	}
	return uses[i]
}

// usesLeadingTo returns the places by way of which a record came to hold some text, innermost first:
// the parents that lead to the text's class, the def, and the defms.
func (x *evaluator) usesLeadingTo(r *Record, at source.Span) []source.Span {
	uses := []source.Span{r.Head()}
	holds := func(c *Class) bool { return c.Span().Contains(at) }
	for parents := r.Parents(); len(parents) > 0 && len(uses) <= MaxSuperclasses; {
		parent, class := parents[0], x.symbol(parents[0].Name.Text()).meanings().class
		parents = parents[1:]
		if class != nil && (holds(class) || slices.ContainsFunc(class.ancestry.classes, holds)) {
			uses, parents = append(uses, parent.Span), class.origin.node.(*tdparse.Class).Parents
		}
	}
	slices.Reverse(uses)
	for _, expansion := range r.Expansions() {
		uses = append(uses, expansion.Span)
	}
	return uses
}
