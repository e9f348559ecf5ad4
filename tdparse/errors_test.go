package tdparse_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func faultyFiles(t testing.TB) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/errors.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return append(archive.Files, txtar.File{Name: "byte-order mark", Data: []byte("\xef\xbb\xbf#ifndef A\ndef A;\n#endif\n")})
}

func TestErrors(t *testing.T) {
	var out strings.Builder
	for _, file := range faultyFiles(t) {
		fmt.Fprintf(&out, "-- %s --\n", file.Name)
		for _, d := range (files{"root.td": string(file.Data)}).load(t).Diagnostics() {
			fmt.Fprintln(&out, d)
			for _, note := range d.Notes {
				fmt.Fprintf(&out, "  %s: %s\n", note.Span.Location(), note.Message)
			}
		}
	}
	goldie.New(t).Assert(t, "errors", []byte(out.String()))
}

func TestReferenceRejectsFaultyFiles(t *testing.T) {
	tblgen := tdtest.Program(t, "llvm-tblgen", 22)
	for _, file := range faultyFiles(t) {
		cmd := exec.Command(tblgen)
		cmd.Stdin = strings.NewReader(string(file.Data))
		if cmd.Run() == nil {
			t.Errorf("llvm-tblgen accepts %q", file.Name)
		}
	}
}

func TestBrokenStatementKeepsItsNameAndNeighbours(t *testing.T) {
	tree := files{"root.td": "def A;\nclass B<int> { int x; }\ndef C { defvar v = ; }\ndef D;"}.load(t).Root.Tree()
	var got []string
	for _, stmt := range tree.Stmts {
		switch stmt := stmt.(type) {
		case *tdparse.Bad:
			got = append(got, "bad "+tdparse.Outline(stmt.Span)[0].Name[0])
		case *tdparse.Def:
			got = append(got, stmt.Name.Where().Text())
		}
	}
	if want := "A, bad B, bad C, D"; strings.Join(got, ", ") != want || !tree.Broken {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzLoad(f *testing.F) {
	for _, file := range faultyFiles(f) {
		f.Add(string(file.Data), "def A;")
	}
	f.Add("multiclass M { include \"a.td\" }\ndump [include \"a.td\"];", "#ifdef A\ndef a { let x{1-0} = !if(a, b#c, [{}]); }\n#endif")
	f.Fuzz(func(t *testing.T, root, included string) {
		if strings.Contains(root+included, `"/`) || strings.Contains(root+included, `"..`) {
			t.Skip("might name a file outside the test")
		}
		program := files{"root.td": root, "a.td": included}.load(t)
		list := program.Diagnostics()
		for _, d := range list {
			if !d.Span.IsValid() || d.Span.Start > d.Span.End || int(d.Span.End) > len(d.Span.File.Text) {
				t.Errorf("%q has no place in the text", d.Message)
			}
		}
		for _, stmt := range program.Root.Tree().Stmts {
			if _, bad := stmt.(*tdparse.Bad); bad && len(list) == 0 {
				t.Error("a statement was lost without an error")
			}
		}
	})
}
