package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Site is where a value stands: argument Arg of Dag, or Dag itself if Arg is negative.
type Site struct {
	Dag *records.Dag
	Arg int
}

const wholeDag = -1

// Value returns what stands at the site.
func (at Site) Value() records.Value {
	if at.Arg == wholeDag {
		return at.Dag
	}
	return at.Dag.Args[at.Arg]
}

// uncast returns the site inside all casts.
func (at Site) uncast(t *target.Target) Site {
	for cast := at.cast(t); cast != nil; cast = at.cast(t) {
		at = Site{cast, 0}
	}
	return at
}

// cast returns what stands at the site if that is a cast, or else nil.
func (at Site) cast(t *target.Target) *records.Dag {
	if at.Dag != nil {
		if dag, ok := at.Value().(*records.Dag); ok && len(dag.Args) == 1 && t.IsCast(dag) {
			return dag
		}
	}
	return nil
}

// argSpan covers the value and its name where they stand as an argument.
func (at Site) argSpan() source.Span {
	if at.Dag == nil {
		return source.Span{}
	}
	if at.Arg != wholeDag && at.Dag.ArgSpan(at.Arg).IsValid() {
		return at.Dag.ArgSpan(at.Arg)
	}
	return at.Dag.Span()
}

// Span returns where the value was written, with its name. It follows a dag that was passed as a parameter to where it was written.
func (at Site) Span() source.Span {
	if at.Dag != nil {
		if dag, ok := at.Value().(*records.Dag); ok && dag.Span().IsValid() {
			return dag.Span()
		}
	}
	return at.argSpan()
}
