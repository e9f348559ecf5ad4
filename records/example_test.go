package records_test

import (
	"fmt"
	"log"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func ExampleExpand() {
	files := new(source.Store)
	files.SetOverlay("regs.td", `
		class Reg<int n> { string Asm = "r" # n; }
		foreach n = 0...1 in def R#n : Reg<n>;`)
	program, err := tdparse.Load("regs.td", tdparse.Config{Files: files})
	if err != nil {
		log.Fatal(err)
	}
	set := records.Expand(program)
	if err := set.Err(); err != nil {
		log.Fatal(err)
	}
	for _, reg := range set.Instances(set.Class("Reg")) {
		fmt.Println(reg.Name(), reg.Text("Asm"))
	}
	// Output:
	// R0 r0
	// R1 r1
}
