package check_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// Each fault is a *diag.Diagnostic inside the backend's one error. errors.As finds only the first,
// and diag.Split returns them all.
func ExampleBackend_Err() {
	backend, err := check.File(context.Background(), "../../examples/bpf/BPF.td", check.Options{Defines: []string{"VECTOR"}})
	if err != nil {
		log.Fatal(err)
	}
	if first, ok := errors.AsType[*diag.Diagnostic](backend.Err()); ok {
		fmt.Println("first:", first.Code, first.Candidates, len(first.Records))
	}
	for _, d := range diag.Split(backend.Err()) {
		fmt.Println("each:", d.Code)
	}
	// Output:
	// first: ambiguous-type [i64 v2i64] 6
	// each: ambiguous-type
}

// A record has one typed pattern for each hardware mode in which it exists.
func Example_patterns() {
	backend, err := check.File(context.Background(), "../../examples/hwmode/Duo.td", check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, pattern := range backend.Types.PatternsOf(backend.Records.Def("ADD")) {
		fmt.Printf("%q %s %v\n", pattern.Mode, pattern.Source.Label(), pattern.Source.Types)
	}
	// Output:
	// "Wide" add [i64]
	// "" add [i32]
}
