//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// inherit gives a file the owner of the one at path that it will replace, or says what would be lost.
// Writing in place would keep both owner and links, but a kill could then leave half a file.
func inherit(file *os.File, path string, old fs.FileInfo) error {
	stat := old.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 {
		return fmt.Errorf("%s has %d hard links, which replacing it would not keep", path, stat.Nlink)
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if now := info.Sys().(*syscall.Stat_t); now.Uid == stat.Uid && now.Gid == stat.Gid {
		return nil // some file systems refuse every chown
	}
	if err := file.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		return fmt.Errorf("cannot keep the owner and group of %s: %w", path, errors.Unwrap(err))
	}
	return nil
}
