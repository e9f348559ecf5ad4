// Package atomicfile replaces files so that a reader, or a crash, never meets half of one.
// A file keeps its permissions, and a symbolic link keeps pointing at it.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Change is new text for a file that should still hold the old.
type Change struct {
	Path     string
	Old, New string
}

// Write makes text the content of path, which need not exist yet.
func Write(path, text string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(path, nil, 0o666); err != nil { // so that the umask decides its permissions
			return err
		}
	}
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
	if s.final, err = filepath.EvalSymlinks(path); err != nil {
		return s, err
	}
	info, err := os.Stat(s.final)
	if err != nil {
		return s, err
	}
	if info.Mode().Perm()&0o222 == 0 { // a rename would not ask
		return s, fmt.Errorf("%s is read-only", path)
	}
	file, err := os.CreateTemp(filepath.Dir(s.final), ".tdinfer-*")
	if err != nil {
		return s, err
	}
	s.temporary = file.Name()
	_, err = file.WriteString(text)
	return s, errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close())
}
