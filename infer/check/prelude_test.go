package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// expand reads root on the prelude if no directory is given, whether or not that can serve.
func expand(t *testing.T, root string, dirs ...string) *records.Set {
	t.Helper()
	backend, err := check.Load(root, check.Options{IncludeDirs: dirs})
	if err != nil {
		t.Fatal(err)
	}
	set, err := records.NewExpander().Expand(t.Context(), backend.Program)
	if err != nil || set.Err() != nil {
		t.Fatal(err, set.Err())
	}
	if backend.Prelude != (dirs == nil) {
		t.Fatalf("Prelude is %v with the directories %q", backend.Prelude, dirs)
	}
	return set
}

// isOwn reports whether a class is a helper of the prelude, with no counterpart in LLVM.
func isOwn(c *records.Class) bool { return strings.HasPrefix(c.Name(), "Prelude") }

// differences compares a record of the prelude with LLVM's, on every field and class that it has.
// It looks into anonymous records, whose names mean nothing.
func differences(path string, ours, theirs *records.Record) (found []string) {
	for _, class := range ours.Classes() {
		if !isOwn(class) && !slices.ContainsFunc(theirs.Classes(), func(c *records.Class) bool { return c.Name() == class.Name() }) {
			found = append(found, fmt.Sprintf("%s is not a %s in LLVM", path, class.Name()))
		}
	}
	for field, value := range ours.Fields() {
		found = append(found, valueDifferences(path+"."+field, value, theirs.Get(field))...)
	}
	return found
}

func valueDifferences(path string, ours, theirs records.Value) (found []string) {
	if theirs == nil {
		return []string{path + " does not exist in LLVM"}
	}
	if a, ok := ours.(*records.Record); ok && a.Anonymous() {
		if b, ok := theirs.(*records.Record); ok {
			return differences(path, a, b)
		}
	}
	if a, ok := ours.(*records.List); ok {
		if b, ok := theirs.(*records.List); ok && len(a.Items) == len(b.Items) {
			for i := range a.Items {
				found = append(found, valueDifferences(fmt.Sprintf("%s[%d]", path, i), a.Items[i], b.Items[i])...)
			}
			return found
		}
	}
	if a, b := records.Format(ours), records.Format(theirs); a != b {
		return []string{fmt.Sprintf("%s is %s, but %s in LLVM", path, a, b)}
	}
	return nil
}

// fieldsRead returns every name that is quoted in the sources of typing, and so each field that it reads.
func fieldsRead(t *testing.T) []string {
	t.Helper()
	var names []string
	for _, dir := range []string{"..", "../target", "../target/registers"} {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.go")) // the pattern is well-formed
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasSuffix(path, "_test.go") {
				names = append(names, matches(`"(\w+)"`, string(text))...)
			}
		}
	}
	if !slices.Contains(names, "RegTypes") {
		t.Fatal("the sources of typing were not found")
	}
	return names
}

// TestPreludeMatchesLLVM holds the prelude's records to LLVM 22's headers, and its classes too,
// through a file that instantiates them.
func TestPreludeMatchesLLVM(t *testing.T) {
	probe := filepath.Join("testdata", "probe.td")
	ours, theirs := expand(t, probe), expand(t, probe, tdtest.Headers(t, 22))
	read := fieldsRead(t)
	// Typing reads Sig only in the types that are derived from another, which needs a class beyond these two.
	if !slices.ContainsFunc(ours.Classes(), func(c *records.Class) bool {
		return strings.HasPrefix(c.Name(), "LLVM") && c.Name() != "LLVMType" && c.Name() != "LLVMMatchType"
	}) {
		read = slices.DeleteFunc(read, func(field string) bool { return field == "Sig" })
	}
	if ours.Class("EncodingByHwMode") == nil { // without which the field stays unset, and that reads as absent
		read = slices.DeleteFunc(read, func(field string) bool { return field == "EncodingInfos" })
	}
	for _, r := range ours.Records() {
		if r.Anonymous() || r.Name() == "ProbeTypeOrder" {
			continue
		}
		if theirs.Def(r.Name()) == nil {
			t.Errorf("LLVM has no %s", r.Name())
			continue
		}
		for _, difference := range differences(r.Name(), r, theirs.Def(r.Name())) {
			t.Error(difference)
		}
		for field := range theirs.Def(r.Name()).Fields() {
			if r.Get(field) == nil && slices.Contains(read, field) {
				t.Errorf("%s lacks the field %s, which typing reads", r.Name(), field)
			}
		}
	}

	for _, class := range ours.Classes() {
		if isOwn(class) {
			continue
		}
		if len(ours.Instances(class)) == 0 {
			t.Errorf("nothing tests the class %s; instantiate it in %s", class.Name(), probe)
		}
		for _, r := range theirs.Instances(theirs.Class(class.Name())) {
			if twin := ours.Def(r.Name()); twin != nil && !r.Anonymous() && !twin.Is(class) {
				t.Errorf("%s is a %s only in LLVM", r.Name(), class.Name())
			}
		}
	}

	typeOrder := func(set *records.Set) (names []string) {
		for _, r := range set.Def("ProbeTypeOrder").Defs("Types") {
			if ours.Def(r.Name()) != nil {
				names = append(names, r.Name())
			}
		}
		return names
	}
	if a, b := typeOrder(ours), typeOrder(theirs); !slices.Equal(a, b) {
		t.Errorf("the value types are in the order\n%s\nbut in LLVM\n%s", a, b)
	}
}
