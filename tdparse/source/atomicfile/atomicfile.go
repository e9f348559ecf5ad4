// Package atomicfile replaces files so that a reader, or a crash, never meets half of one.
// A file keeps its owner and permissions, and a symbolic link keeps pointing at it. One that would lose
// its owner or a hard link is refused.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// A Change is new text for a file that should still hold the old.
type Change struct {
	Path     string
	Old, New string
}

// Write makes text the content of path, which need not exist yet.
func Write(path, text string) error {
	s, err := stage(path, text)
	defer s.discard()
	if err != nil {
		return err
	}
	return os.Rename(s.temporary, s.final)
}

// Replace makes all changes, or none if a file cannot be written or no longer holds its old text.
func Replace(changes []Change) error {
	var all []staged
	for _, c := range changes {
		s, err := stage(c.Path, c.New)
		defer s.discard()
		if err != nil {
			return err
		}
		all = append(all, s)
	}
	for i, c := range changes {
		now, err := os.ReadFile(all[i].final)
		if err != nil {
			return err
		}
		if string(now) != c.Old {
			return fmt.Errorf("%s has changed since it was read", c.Path)
		}
	}
	for _, s := range all {
		if err := os.Rename(s.temporary, s.final); err != nil {
			return err
		}
	}
	return nil
}

// staged is new text that lies beside the file that it will replace.
type staged struct{ temporary, final string }

// discard removes the new text, unless it has been moved into place.
func (s staged) discard() { _ = os.Remove(s.temporary) }

func stage(path, text string) (s staged, err error) {
	var old fs.FileInfo
	mode := fs.FileMode(0o666) // so that the umask decides for a new file
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		s.final = path
	} else {
		s.final, err = filepath.EvalSymlinks(path)
		if err != nil {
			return s, err
		}
		old, err = os.Stat(s.final)
		if err != nil {
			return s, err
		}
		mode = old.Mode().Perm()
		if mode&0o222 == 0 { // a rename would not ask
			return s, fmt.Errorf("%s is read-only", path)
		}
	}
	file, err := createBeside(s.final, mode)
	if err != nil {
		return s, err
	}
	s.temporary = file.Name()
	_, err = file.WriteString(text)
	if err == nil && old != nil {
		err = errors.Join(inherit(file, path, old), file.Chmod(old.Mode())) // a new owner clears some bits
	}
	return s, errors.Join(err, file.Sync(), file.Close())
}

// abandoned is an age that no temporary file reaches while its process lives.
const abandoned = 10 * time.Minute

var temporaryName = regexp.MustCompile(`^\.tdinfer-[0-9a-f]{8}-[A-Z2-7]+$`)

// createBeside creates a temporary file for path. It first removes what killed processes have left in
// the folder: those for the same path, and old ones for any other, which a live process may be writing.
func createBeside(path string, mode fs.FileMode) (*os.File, error) {
	dir, name := filepath.Split(path)
	own := fmt.Sprintf(".tdinfer-%08x-", crc32.ChecksumIEEE([]byte(name)))
	entries, _ := os.ReadDir(dir + ".") // tidying is no reason to fail
	for _, entry := range entries {
		if !temporaryName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); strings.HasPrefix(entry.Name(), own) || err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.Remove(dir + entry.Name())
		}
	}
	return os.OpenFile(dir+own+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}
