package check

import (
	"embed"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

//go:embed prelude
var prelude embed.FS

// preludeDir is the include directory under which the prelude appears. It is on no disk.
const preludeDir = "<prelude>"

// InPrelude reports whether file belongs to the built-in prelude, and so cannot be opened or edited.
func InPrelude(file *source.File) bool {
	return file != nil && strings.HasPrefix(file.Path, preludeDir)
}

func mountPrelude(files *source.Store) error {
	return fs.WalkDir(prelude, "prelude", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := prelude.ReadFile(path)
		files.SetOverlay(filepath.Join(preludeDir, strings.TrimPrefix(path, "prelude/")), string(text))
		return err
	})
}

// adviseHeaders returns list with advice on each name or file that LLVM's headers might supply.
func adviseHeaders(list []*diag.Diagnostic) []*diag.Diagnostic {
	const advice = "the built-in prelude has only the common part of LLVM's headers; name LLVM's include directory with -I"
	list = slices.Clone(list)
	for i, d := range list {
		isFile := d.Code == diag.Syntax
		if d.Missing == "" || isFile && !strings.HasPrefix(d.Missing, "llvm/") {
			continue
		}
		advised := *d
		if advised.Help = advice; d.Help != "" && !isFile {
			advised.Help = d.Help + "\n" + advice
		}
		list[i] = &advised
	}
	return list
}
