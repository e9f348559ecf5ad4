package check

import (
	"embed"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

//go:embed prelude
var prelude embed.FS

// InPrelude reports whether file belongs to the built-in prelude, and so cannot be opened or edited.
func InPrelude(file *source.File) bool {
	return file != nil && strings.HasPrefix(file.Path, target.PreludeDir)
}

func mountPrelude(files *source.Store) error {
	return fs.WalkDir(prelude, "prelude", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := prelude.ReadFile(path)
		files.SetOverlay(filepath.Join(target.PreludeDir, strings.TrimPrefix(path, "prelude/")), string(text))
		return err
	})
}
