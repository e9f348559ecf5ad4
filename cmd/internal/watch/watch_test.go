package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tdinfer/tdinfer/infer/check"
)

func TestAMissingFileIsAwaitedBelowMissingFolders(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.WriteFile(filepath.Join(dir, "root.td"), []byte(`include "sub/deep/part.td"`), 0o600))
	backend, err := check.Load(filepath.Join(dir, "root.td"), check.Options{})
	must(err)
	w, err := New()
	must(err)
	defer w.Close()
	_, err = w.Watch(Inputs(backend))
	must(err)

	must(os.MkdirAll(filepath.Join(dir, "sub", "deep"), 0o700))
	select {
	case <-w.Changed:
	case <-time.After(time.Minute):
		t.Error("the new folder went unnoticed")
	}
}
