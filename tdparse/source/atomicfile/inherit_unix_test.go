//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestRefusesHardLink(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.td")
	if err := errors.Join(Write(path, "old"), os.Link(path, path+".link")); err != nil {
		t.Fatal(err)
	}
	if err := Replace([]Change{{path, "old", "new"}}); err == nil || !strings.Contains(err.Error(), "2 hard links") {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("temporary files are left: %v", entries)
	}
}

func TestKeepsOwner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.td")
	if err := errors.Join(Write(path, "old"), os.Chown(path, 1234, 5678)); err != nil {
		t.Skip(err)
	}
	var stat syscall.Stat_t
	if err := errors.Join(Write(path, "new"), syscall.Stat(path, &stat)); err != nil || stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("the owner is %d:%d: %v", stat.Uid, stat.Gid, err)
	}
}

// A process that is killed has staged its text, and no more.
func TestClearsUpAfterAKill(t *testing.T) {
	t.Chdir(t.TempDir())
	own, _ := stage("a.types", "text")
	live, _ := stage("b.types", "text")
	old, _ := stage("c.types", "text")
	if _, err := os.Stat("a.types"); err == nil {
		t.Error("the file exists before its text is whole")
	}
	if err := errors.Join(os.Chtimes(old.temporary, time.Time{}, time.Now().Add(-time.Hour)), Write("a.types", "text")); err != nil {
		t.Fatal(err)
	}
	for s, want := range map[staged]bool{own: false, live: true, old: false} {
		if _, err := os.Stat(s.temporary); (err == nil) != want {
			t.Errorf("the temporary file of %s: %v", s.final, err)
		}
	}
}
