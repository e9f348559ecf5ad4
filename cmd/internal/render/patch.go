package render

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

// Patch returns changes as a patch for `patch -p0` and `git apply`, and the folder to apply it in.
// Both programs refuse links, absolute paths and "..", so that is the working directory only if the
// files are really below it, and otherwise the nearest folder above it that holds them.
func Patch(changes []atomicfile.Change) (patch, folder string, err error) {
	top, folder := source.RealPath("."), "."
	names := make([]string, len(changes))
	for i := 0; i < len(changes); i++ {
		names[i], err = filepath.Rel(top, source.RealPath(changes[i].Path))
		if err != nil {
			return "", "", err
		}
		if !filepath.IsLocal(names[i]) {
			top, folder, i = filepath.Dir(top), filepath.Dir(top), -1 // start again
		}
	}
	var text strings.Builder
	for i, change := range changes {
		name := patchName(filepath.ToSlash(names[i]))
		text.WriteString(udiff.Unified(name, name, change.Old, change.New))
	}
	return text.String(), folder, nil
}

func patchName(name string) string {
	if strings.Contains(name, "/") {
		name = "./" + name // for git to strip
	}
	isOdd := func(r rune) bool { return r < ' ' || r == 0x7f || r == '"' || r == '\\' }
	switch {
	case strings.ContainsFunc(name, isOdd) || name != strings.TrimSpace(name):
		quoted := []byte{'"'}
		for _, c := range []byte(name) {
			if isOdd(rune(c)) {
				quoted = fmt.Appendf(quoted, `\%03o`, c)
			} else {
				quoted = append(quoted, c)
			}
		}
		return string(quoted) + `"`
	case strings.Contains(name, " "):
		return name + "\t" // which tells patch where the name ends
	}
	return name
}
