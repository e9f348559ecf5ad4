//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// inherit has nothing to go by: Go reports owners and hard links only on Unix.
func inherit(*os.File, string, fs.FileInfo) error { return nil }
