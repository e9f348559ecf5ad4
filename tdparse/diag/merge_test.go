package diag

import (
	"reflect"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

func TestMergeUnitesRecordsAndLeavesItsArguments(t *testing.T) {
	at := func(start uint32, message string, records ...string) *Diagnostic {
		file := &source.File{Path: "a.td", Text: "def A;"}
		return &Diagnostic{Span: source.Span{File: file, Start: start, End: 5}, Message: message, Records: records}
	}
	list := []*Diagnostic{at(4, "x", "C", "B"), at(4, "y"), at(0, "x", "D"), at(4, "x", "A", "B")}
	want := []*Diagnostic{at(0, "x", "D"), at(4, "x", "A", "B", "C"), at(4, "y")}
	if got := Merge(list); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !reflect.DeepEqual(list[0], at(4, "x", "C", "B")) {
		t.Errorf("the first argument now names %v", list[0].Records)
	}
}
