package atomicfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

func create(t *testing.T, dir, name, text string, mode os.FileMode) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), mode); err != nil {
		t.Fatal(err)
	}
	return path
}

func requireText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	dir := t.TempDir()
	path, link := create(t, dir, "a.td", "old", 0o750), filepath.Join(dir, "a link.td")
	if err := os.Symlink("a.td", link); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	if err := atomicfile.Replace([]atomicfile.Change{{Path: link, Old: "old", New: "new"}}); err != nil {
		t.Fatal(err)
	}
	requireText(t, path, "new")
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("the mode went from %v to %v", before.Mode(), after.Mode())
	}
	if target, err := os.Readlink(link); target != "a.td" {
		t.Errorf("the link is gone: %v", err)
	}
}

func TestRefusesAllForOne(t *testing.T) {
	for want, second := range map[string]struct {
		text string
		mode os.FileMode
	}{"has changed": {"saved meanwhile", 0o644}, "read-only": {"old", 0o444}} {
		dir := t.TempDir()
		a, b := create(t, dir, "a.td", "old", 0o644), create(t, dir, "b.td", second.text, second.mode)
		err := atomicfile.Replace([]atomicfile.Change{{Path: a, Old: "old", New: "new"}, {Path: b, Old: "old", New: "new"}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		requireText(t, a, "old")
		requireText(t, b, second.text)
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Errorf("temporary files are left: %v", entries)
		}
	}
}

func TestWriteCreates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new.txt")
	if err := atomicfile.Write(path, "text"); err != nil {
		t.Fatal(err)
	}
	requireText(t, path, "text")
}
