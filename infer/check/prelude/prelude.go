// Package prelude holds the built-in stand-in for LLVM's headers, and tells when it cannot serve.
package prelude

import (
	"embed"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Release is the release of LLVM that the prelude follows.
const Release = 22

//go:embed llvm tdinfer
var sources embed.FS

// Has reports whether file belongs to the built-in prelude, and so cannot be opened or edited.
func Has(file *source.File) bool {
	return file != nil && strings.HasPrefix(file.Path, target.PreludeDir)
}

// Mount makes the prelude readable under [target.PreludeDir].
func Mount(files *source.Store) error {
	return fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := sources.ReadFile(path)
		files.SetOverlay(filepath.Join(target.PreludeDir, path), string(text))
		return err
	})
}

// CanOpen reports whether span is a place in a file that other programs can open.
func CanOpen(span source.Span) bool { return span.IsValid() && !Has(span.File) }
