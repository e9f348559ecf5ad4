package tdparse_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func TestPreprocessor(t *testing.T) {
	for text, want := range map[string]string{
		"#ifdef ON\ndef A;\n#else\ndef B;\n#endif":                           "Def(A)",
		"#ifndef ON\n\" [{ don't\n#ifdef ON\n#else\n#endif\n#endif\ndef B;":  "Def(B)",
		"#ifdef OFF\n#define X\n#endif\n#ifndef X\ndef A;\n#endif":           "Def(A)",
		"/* c */ #define X // c\r\n#ifdef X /* c */\r\ndef A;\r\n#endif\r\n": "Def(A)",
		"#ifdef OFF\n/*\n#endif\n*/\ndef B;\n#endif\ndef A;":                 "Def(A)",
		"def A\n#ifdef ON\n: C\n#endif\n;":                                   "Def(A [ClassRef(C)])",
		"def A #ifdef ;":                                                     "Def(Paste(A ifdef))",
		"dump [{\n#endif\n}]; // include \"no.td\"":                          "Dump(String(\n#endif\n true))",
	} {
		if got := soundShape(t, files{"root.td": text}.load(t, "ON")); got != "["+want+"]" {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestIncludeBetweenAnyTokens(t *testing.T) {
	parts := files{"values.td": "1, include \"two.td\"", "two.td": "2", "defs.td": "def A; def B;", "field.td": "int x;"}
	for text, want := range map[string]string{
		`dump [include "values.td", 3];`:          "Dump(List([1 2 3]))",
		`def A { bit b; include "field.td" }`:     "Def(A [Field(bit b) Field(int x)])",
		`let x = 1 in include "defs.td" def C;`:   "Let([LetItem(x 1)] [Def(A)]) Def(B) Def(C)",
		`let x = 1 in { include "defs.td" }`:      "Let([LetItem(x 1)] [Include(defs.td)])",
		`multiclass M { include "defs.td" }`:      "Multiclass(M [Def(A) Def(B)])",
		`if 1 then { def C; include "defs.td" }`:  "If(1 [Def(C) Def(A) Def(B)])",
		`if 1 then def C; include /**/ "defs.td"`: "If(1 [Def(C)]) Include(defs.td)",
	} {
		parts["root.td"] = text
		if got := soundShape(t, parts.load(t)); got != "["+want+"]" {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestGuardEndsACycle(t *testing.T) {
	program := files{"root.td": "#ifndef G\n#define G\ninclude \"root.td\"\n#endif\n"}.load(t)
	soundShape(t, program)
	inner := program.Root.Included(program.Root.Tree().Stmts[0].(*tdparse.Include))
	if len(inner.Tree().Stmts) != 0 || len(program.Files()) != 1 {
		t.Errorf("the second reading has %d statements, and there are %d files", len(inner.Tree().Stmts), len(program.Files()))
	}
}

func TestLimits(t *testing.T) {
	deep := func(head, each string) files {
		return files{"root.td": head + strings.Repeat(each, 100*tdparse.MaxNesting)}
	}
	chain := func(length, width int, last string) files {
		f := files{"root.td": `include "0.td"`, fmt.Sprint(length, ".td"): last}
		for i := range length {
			f[fmt.Sprint(i, ".td")] = strings.Repeat(fmt.Sprintf("include \"%d.td\"\n", i+1), width)
		}
		return f
	}
	huge := strings.Repeat(" ", source.MaxFileSize+1)
	for name, input := range map[string]files{
		"dags":          deep("dump ", "(a "),
		"lists":         deep("def A { int x = ", "[ "),
		"arguments":     deep("def A : ", "C<"),
		"operators":     deep("dump ", "!cond("),
		"slices":        deep("dump ", "a["),
		"suffixes":      deep("dump a", ".b"),
		"pastes":        deep("dump a", " # b"),
		"types":         deep("deftype T = ", "list<"),
		"blocks":        deep("", "let a = 1 in {"),
		"broken blocks": deep("", "let { "),
		"else if":       deep("", "if 1 then def; else "),
		"errors":        deep("", "def 1 1;\n"),
		"directives":    {"root.td": "def A;" + strings.Repeat("\n#endif", 2*tdparse.MaxSyntaxErrors)},
		"cycle":         {"root.td": `include "a.td"`, "a.td": `include "root.td"`},
		"include depth": chain(tdparse.MaxIncludeDepth, 1, ""),
		"many includes": chain(40, 2, ""),
		"much text":     chain(10, 2, huge[:1<<20]),
		"large root":    {"root.td": huge},
		"large include": {"root.td": `include "a.td"`, "a.td": huge},
	} {
		t.Run(name, func(t *testing.T) {
			limits := 0
			for _, d := range input.load(t).Diagnostics() {
				if d.Code == diag.Limit && d.Span.IsValid() {
					limits++
				} else if name != "errors" && name != "directives" && name != "broken blocks" {
					t.Fatal("follow-on error:", d)
				}
			}
			if limits != 1 {
				t.Errorf("%d limit errors, want 1", limits)
			}
		})
	}
}

func TestOnlyRegularFilesAreRead(t *testing.T) {
	if _, err := tdparse.Load(t.TempDir(), tdparse.Config{}); !errors.Is(err, source.ErrNotRegular) {
		t.Errorf("loading a folder: %v", err)
	}
}

func TestCacheKeepsUnchangedTrees(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	cfg := tdparse.Config{IncludeDirs: []string{dir}, Files: new(source.Store), Cache: new(tdparse.Cache)}
	load := func(defines ...string) (root, inner *tdparse.Tree) {
		cfg.Defines = defines
		program, err := tdparse.Load(filepath.Join(dir, "root.td"), cfg)
		if err != nil {
			t.Fatal(err)
		}
		root = program.Root.Tree()
		return root, program.Root.Included(root.Stmts[0].(*tdparse.Include)).Tree()
	}
	write("root.td", `include "a.td"`)
	write("a.td", "#ifdef X\ndef A;\n#endif\n")
	root, inner := load()

	if r, i := load("UNTESTED"); r != root || i != inner {
		t.Error("an untested macro caused a new parse")
	}
	if r, i := load("X"); r != root || len(i.Stmts) != 1 {
		t.Error("a tested macro must cause a new parse of that file only")
	}
	write("a.td", "#ifndef X\ndef A;\n#endif")
	if r, i := load(); r != root || len(i.Stmts) != 1 {
		t.Error("an edit that keeps the size must cause a new parse of that file only")
	}
	cfg.Files.SetOverlay(filepath.Join(dir, "a.td"), "def A; def B;")
	if _, i := load(); len(i.Stmts) != 2 {
		t.Error("the overlay was not read")
	}
	cfg.Files.RemoveOverlay(filepath.Join(dir, "a.td"))
	if _, i := load(); len(i.Stmts) != 1 {
		t.Error("the removed overlay was still read")
	}
}
