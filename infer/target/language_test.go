package target

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// A languageCase is a program of testdata/language.txt, which explains the form.
type languageCase struct {
	line     string
	outcomes map[int]string // from each release on
}

const languageStart = `def op; class A { int n = 1; int u; list<int> l = [1]; } class B : A; class C; def a : A; def bc : B, C;
`

func languageCases(t *testing.T) (cases []languageCase) {
	t.Helper()
	text, err := os.ReadFile("testdata/language.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range regexp.MustCompile(`(.+)\n\t(.+)`).FindAllStringSubmatch(string(text), -1) {
		c := languageCase{line: found[1], outcomes: map[int]string{}}
		for part := range strings.SplitSeq(found[2], "; ") {
			release, outcome, _ := strings.Cut(part, ": ")
			major, err := strconv.Atoi(release)
			if err != nil {
				t.Fatal(err)
			}
			c.outcomes[major] = outcome
		}
		cases = append(cases, c)
	}
	return cases
}

func (c languageCase) check(t *testing.T, major int, got string) {
	t.Helper()
	from := major
	for from > 0 && c.outcomes[from] == "" {
		from--
	}
	if want := c.outcomes[from]; got != want {
		t.Errorf("%s\nLLVM %d: got %s, want %s", c.line, major, got, want)
	}
}

var fieldV = regexp.MustCompile(`(?ms)^def x \{.*?^  \S+ v = (.*?);$`)

func outcomeOf(listing string, accepted bool) string {
	switch found := fieldV.FindStringSubmatch(listing); {
	case !accepted:
		return "error"
	case found != nil:
		return found[1]
	}
	return "ok"
}

func loadText(t *testing.T, text string) *tdparse.Program {
	t.Helper()
	files := new(source.Store)
	files.SetOverlay("test.td", text)
	program, err := tdparse.Load("test.td", tdparse.Config{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestLanguageOfEachRelease(t *testing.T) {
	for _, c := range languageCases(t) {
		program := loadText(t, languageStart+c.line)
		for major := 14; major <= 23; major++ {
			release := rulesOf(major)
			set, err := records.ExpandAs(t.Context(), program, func(*records.Set) records.Dialect { return release.dialect() })
			var listing strings.Builder
			if err != nil || set.WriteText(&listing, nil) != nil {
				t.Fatal(c.line, err)
			}
			c.check(t, major, outcomeOf(listing.String(), set.Err() == nil && len(release.checkConstructs(set)) == 0))
		}
	}
}

// The headers meet some rules of the dialect before they show their release. A wrong guess would
// double the time of every check.
func TestHeadersOfEachReleaseExpandOnce(t *testing.T) {
	for major := Oldest; major < Newest; major++ {
		t.Run(strconv.Itoa(major), func(t *testing.T) {
			headers := tdtest.Headers(t, major)
			program, err := tdparse.Load(headers+"/llvm/Target/Target.td", tdparse.Config{IncludeDirs: []string{headers}})
			if err != nil {
				t.Fatal(err)
			}
			var first *records.Record // as of the first guess
			set, err := records.ExpandAs(t.Context(), program, func(partial *records.Set) records.Dialect {
				if first == nil {
					first = partial.Records()[0]
				}
				return DialectOf(partial)
			})
			if err != nil || set.Records()[0] != first {
				t.Errorf("expansion started again; error: %v", err)
			}
		})
	}
}

func TestLanguageOfEachTblgen(t *testing.T) {
	for major := 14; major <= 22; major++ {
		t.Run(fmt.Sprint(major), func(t *testing.T) {
			t.Parallel()
			if major != 22 {
				tdtest.FullOnly(t)
			}
			tblgen := tdtest.Program(t, "llvm-tblgen", major)
			for _, c := range languageCases(t) {
				command := exec.Command(tblgen)
				command.Stdin = strings.NewReader(languageStart + c.line)
				command.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
				listing, err := command.Output()
				c.check(t, major, outcomeOf(string(listing), err == nil))
			}
		})
	}
}
