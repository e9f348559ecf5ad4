//go:build unix

package watch

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

const tree = `mkdir -p a/b/c other/c && touch a/b/c/x.td other/c/x.td && ln a/b/c/x.td other/hard &&
	ln -s a/b hop && ln -s hop link && ln -s ../link/c/x.td other/file.td && ln -s gone/deep dangling && ln -s loop loop`

// watching returns a Watcher of one path in a new tree, and a way to run commands there.
func watching(t *testing.T, path string) (w *Watcher, dir string, run func(script string)) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		w, err = New()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	run = func(script string) {
		command := exec.Command("sh", "-c", script)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
	}
	run(tree)
	w.Add(dir + "/" + path)
	return w, dir, run
}

func TestChangesThatAreNoticed(t *testing.T) {
	for name, c := range map[string]struct{ path, change string }{
		"a write":                     {"a/b/c/x.td", "echo >a/b/c/x.td"},
		"a write to a hard link":      {"a/b/c/x.td", "echo >other/hard"},
		"a folder far above":          {"a/b/c/x.td", "mv a old"},
		"a link to a file":            {"other/file.td", "ln -sf c/x.td other/file.td"},
		"a link that a link leads to": {"other/file.td", "rm hop; ln -s other hop"},
		"above a link's target":       {"link/c/x.td", "mv a old"},
		"the parent of a target":      {"link/../y.td", "touch a/y.td"},
		"below missing folders":       {"new/deep/x.td", "mkdir -p new/deep"},
		"a dangling link":             {"dangling/x.td", "mkdir gone"},
		"a cycle of links":            {"loop/x.td", "rm loop"},
		"an entry of a list":          {"link/*.td", "touch a/b/new.td"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, _, run := watching(t, c.path)
			run(c.change)
			defer time.AfterFunc(time.Minute, func() { w.Close() }).Stop()
			noticed := false
			w.Run(func() { noticed = w.Close() == nil })
			if !noticed {
				t.Error("the change went unnoticed")
			}
		})
	}
}

func TestOtherNamesDoNotMatter(t *testing.T) {
	w, dir, _ := watching(t, "a/*.td")
	matters := func(name string) bool {
		return w.matters(fsnotify.Event{Name: filepath.Join(dir, name), Op: fsnotify.Create})
	}
	for name, want := range map[string]bool{"a/new.td": true, "a/report.txt": false, "a/.#new.td": false, "new.td": false} {
		if matters(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
	w.Reset()
	if matters("a/new.td") {
		t.Error("a path outlasts Reset")
	}
}
