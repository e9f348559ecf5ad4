package render_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func TestManual(t *testing.T) {
	testPage(t, "diagnostics", nil, func(k diag.Kind) string {
		if k.Tblgen == "" {
			return ""
		}
		if k.Severity == diag.Warning {
			k.Summary = "a warning: " + k.Summary
		}
		return fmt.Sprintf("| [`%s`](#%[1]s) | %s | %s |\n", k.Code, k.Summary, k.Tblgen)
	})
	on := [...]string{diag.ByDefault: "by default", diag.WithAll: "`-Wall`", diag.ByName: "by name"}
	testPage(t, "warnings", lint.Flags{"all"}, func(k diag.Kind) string {
		if k.Severity != diag.Warning {
			return ""
		}
		page := ""
		if k.Tblgen != "" {
			page = "diagnostics.md"
		}
		return fmt.Sprintf("| [`%s`](%s#%[1]s) | %[3]s | %s |\n", k.Code, page, on[k.On], k.Summary)
	})
}

// testPage runs the examples of a page of the manual. The page is its own golden file: the text block
// after a diff holds the diagnostics of the old side, and that after plain TableGen its last derivation.
// The table of codes is made from [diag.Kinds].
func testPage(t *testing.T, name string, flags lint.Flags, row func(diag.Kind) string) {
	docs := filepath.Join("..", "..", "..", "docs")
	page, err := os.ReadFile(filepath.Join(docs, name+".md"))
	if err != nil {
		t.Fatal(err)
	}
	root := regexp.MustCompile("```tablegen\n([^`]*)```").FindStringSubmatch(string(page))[1]
	backend := func(text string) *check.Backend {
		var files source.Store
		files.SetOverlay("Toy.td", root)
		files.SetOverlay("example.td", text)
		var named []string
		if flag := regexp.MustCompile(`--gen (\S+)`).FindStringSubmatch(text); flag != nil {
			named = flag[1:]
		}
		b, err := check.File(t.Context(), "Toy.td", check.Options{Files: &files, Build: true, Generators: named, Warnings: flags})
		if err != nil {
			t.Fatal(err)
		}
		return b
	}

	shown := map[diag.Code]bool{}
	example := regexp.MustCompile("(?s)(```(diff|tablegen)\n([^`]*)```\n\n```text\n).*?```\n")
	updated := example.ReplaceAllStringFunc(string(page), func(block string) string {
		parts := example.FindStringSubmatch(block)
		var out strings.Builder
		if parts[2] == "diff" {
			faulty := backend(side(parts[3], '+')).Diagnostics()
			if left := backend(side(parts[3], '-')).Diagnostics(); len(faulty) != 1 || len(left) > 0 {
				t.Fatalf("%s\nhas %v, and its repair %v", parts[3], faulty, left)
			}
			shown[faulty[0].Code] = true
			out.WriteString(render.Text{}.Diagnostics(faulty))
		} else {
			b := backend(parts[3])
			pats := b.Types.Target().Instances("Pat")
			out.WriteString(render.Text{}.Derivation(explain.Derive(b.Types, pats[len(pats)-1])))
		}
		return parts[1] + out.String() + "```\n"
	})
	var table strings.Builder
	for _, k := range diag.Kinds() {
		table.WriteString(row(k))
		if k.On != diag.ByName && strings.Contains(updated, "## `"+string(k.Code)) && !shown[k.Code] {
			t.Errorf("no example has the code %s", k.Code)
		}
	}
	updated = regexp.MustCompile("(?m)(^\\| \\[`.*\n)+").ReplaceAllLiteralString(updated, table.String())
	goldie.New(t, goldie.WithFixtureDir(docs), goldie.WithNameSuffix(".md")).Assert(t, name, []byte(updated))
}

// side returns the lines of a diff that lack a mark.
func side(diff string, without byte) string {
	var text strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != without {
			text.WriteString(line[1:])
		}
	}
	return text.String()
}
