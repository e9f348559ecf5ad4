package source

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAChangeThatKeepsSizeAndTimeIsRead(t *testing.T) {
	path, then := filepath.Join(t.TempDir(), "a.td"), time.Now().Add(-time.Hour)
	write := func(path, text string) error {
		return errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, then, then))
	}
	var files Store
	want := func(err error, text string) {
		t.Helper()
		if file, unread := files.Read(path); err != nil || unread != nil || file.Text != text {
			t.Errorf("got %v, %v, %v; want %s", file, err, unread, text)
		}
	}
	want(write(path, "def A;"), "def A;")
	want(errors.Join(write(path+".new", "def B;"), os.Rename(path+".new", path)), "def B;")
	want(errors.Join(os.Remove(path), write(path, "def C;")), "def C;")
	want(write(path, "def D;"), "def D;")
}
