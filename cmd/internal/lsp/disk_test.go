package lsp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestFilesThatChangeOnTheDisk(t *testing.T) {
	e := start(t, utf8Capabilities)
	registers := e.text(registerFile)
	e.open(instructionFile)
	must(t, os.WriteFile(e.path("new"), []byte(registers+vectorClass), 0o600))
	must(t, os.Rename(e.path("new"), e.path(registerFile)))
	must(t, e.Await(e.ctx, func() bool { return len(e.published(instructionFile)) > 0 }))
	must(t, os.Remove(e.path(registerFile)))
	e.awaitCount(rootFile, 1)
	must(t, os.WriteFile(e.path(registerFile), []byte(registers), 0o600))
	e.awaitCount(rootFile, 0)
	e.awaitCount(instructionFile, 0)
}

// awaitFault waits until the only diagnostic of all is about a class of that name, or none is left for "".
func (e *editor) awaitFault(class string) {
	e.t.Helper()
	must(e.t, e.Await(e.ctx, func() bool {
		var all []protocol.Diagnostic
		for _, params := range e.Published() {
			all = append(all, params.Diagnostics...)
		}
		return class == "" && len(all) == 0 || class != "" && len(all) == 1 && strings.Contains(faultOf(all[0]).headline, class)
	}))
}

// plant writes a register file that lacks a class.
func (e *editor) plant(dir, class string) {
	e.t.Helper()
	registers, err := os.ReadFile("../../../examples/bpf/" + registerFile)
	must(e.t, errors.Join(err, os.MkdirAll(dir, 0o700)))
	must(e.t, os.WriteFile(filepath.Join(dir, registerFile), fmt.Appendf(registers, "def X : %s;", class), 0o600))
}

func TestAFolderIsReplacedAndALinkRetargeted(t *testing.T) {
	e := start(t, utf8Capabilities)
	first, second, third, link := e.dir, copyExample(t), copyExample(t), filepath.Join(t.TempDir(), "link")
	e.plant(second, "Second")
	e.plant(third, "Third")
	must(t, os.Symlink(first, link))
	e.dir = link
	e.open(instructionFile)

	must(t, errors.Join(os.Rename(filepath.Dir(first), filepath.Dir(first)+".old"), os.Rename(filepath.Dir(second), filepath.Dir(first))))
	e.awaitFault("Second")
	must(t, errors.Join(os.Symlink(third, link+".new"), os.Rename(link+".new", link)))
	e.awaitFault("Third")
	must(t, os.CopyFS(filepath.Join(third, "clean"), os.DirFS("../../../examples/bpf")))
	must(t, os.Rename(filepath.Join(third, "clean", registerFile), filepath.Join(third, registerFile)))
	e.awaitFault("")
	if list := e.write(instructionFile, e.text(instructionFile)+badPattern); len(list) != 1 || list[0].Severity != protocol.DiagnosticSeverityError {
		t.Errorf("the buffer no longer stands for its file: %v", list)
	}
}

func TestAFileAppearsEarlierOnTheSearchPath(t *testing.T) {
	early := filepath.Join(t.TempDir(), "not", "yet")
	e := connect(t, Options{IncludeDirs: []string{early}})
	_, err := e.Initialize(e.ctx, "{}")
	must(t, err)
	e.open(instructionFile)
	e.plant(early, "Early")
	e.awaitFault("Early")
	must(t, os.Remove(filepath.Join(early, registerFile)))
	e.awaitFault("")
}

func TestTheDatabaseComesChangesAndGoes(t *testing.T) {
	e := start(t, utf8Capabilities)
	must(t, os.Remove(e.path(registerFile)))
	e.plant(e.path("one"), "One")
	e.plant(e.path("two"), "Two")
	e.write(rootFile, e.text(rootFile))
	database := filepath.Join(filepath.Dir(e.dir), "build", "tablegen_compile_commands.yml")
	for dir, class := range map[string]string{"one": "One", "two": "Two"} {
		must(t, os.MkdirAll(filepath.Dir(database), 0o700))
		must(t, os.WriteFile(database, fmt.Appendf(nil, "--- !FileInfo:\n  filepath: %q\n  includes: %q\n", e.path(rootFile), e.path(dir)), 0o600))
		e.awaitFault(class)
	}
	must(t, os.Remove(database))
	must(t, e.Await(e.ctx, func() bool {
		return slices.ContainsFunc(e.published(rootFile), func(d protocol.Diagnostic) bool { return strings.Contains(faultOf(d).headline, registerFile) })
	}))
}
