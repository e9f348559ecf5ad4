package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const caseCount = 100

// casesTable sets `test` on many small cases beside the check of one of them.
func (o *options) casesTable(dir string) (string, error) {
	var last string
	for i := range caseCount {
		last = filepath.Join(dir, fmt.Sprintf("Case%d.td", i))
		text := generate(4+i%8, 0) + fmt.Sprintf("def Own%d : Register<\"own\">;\n", i) // no two cases have the same target
		marker := "// expected-no-diagnostics\n"
		if i%2 == 0 {
			marker = "def : Pat<(shl W:$a, 3), (OP W:$a, 3)>; // expected-error {{}}\n"
		}
		if err := os.WriteFile(last, []byte(text+marker), 0o600); err != nil {
			return "", err
		}
	}
	headers := filepath.Join(o.Tree, "include")
	costs, err := measure([]command{
		{args: []string{o.Tdinfer, "check", "-I", headers, last}},
		{args: []string{o.Tdinfer, "test", "-I", headers, dir}},
	}, o.Runs)
	if err != nil {
		return "", err
	}
	one, all := costs[0], costs[1]
	return "| Cases | One check, ms | `test`, ms | In checks | In checks, by CPU time |\n| --: | --: | --: | --: | --: |\n" +
		fmt.Sprintf("| %d | %.0f | %.0f | %.1f | %.1f |\n", caseCount, 1000*one.wall, 1000*all.wall, all.wall/one.wall, all.cpu/one.cpu), nil
}
