package check

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// rootFlags are what a root asks for in comments such as `// tdinfer: -DVECTOR -I "../my headers"`.
type rootFlags struct {
	defines     []string
	includeDirs []string      // relative ones start at the root's folder
	places      []source.Span // of each of includeDirs
	faults      []*diag.Diagnostic
}

const flagsMarker = "tdinfer:"

var (
	flagsComment = regexp.MustCompile(`^//+\s*` + flagsMarker + `\s*`)
	oneFlag      = regexp.MustCompile(`^(?:-D\s*([A-Za-z_]\w*)|-I\s*(?:"([^"]+)"|([^\s"]+)))(?:\s+|$)`)
)

// GivesFlags reports whether a file has a `// tdinfer:` comment that says something. It counts where the file is the root.
func GivesFlags(file *source.File) bool {
	flags := readFlags(file)
	return len(flags.defines)+len(flags.includeDirs)+len(flags.faults) > 0
}

func readFlags(file *source.File) (flags rootFlags) {
	if !strings.Contains(file.Text, flagsMarker) {
		return flags
	}
	for comment := range tdparse.Comments(file) {
		if start := flagsComment.FindString(comment.Text()); start != "" {
			comment.Start += uint32(len(start))
			flags.read(comment)
		}
	}
	return flags
}

func (f *rootFlags) read(rest source.Span) {
	for rest.Start < rest.End {
		parts := oneFlag.FindStringSubmatch(rest.Text())
		if parts == nil {
			f.faults = append(f.faults, diag.New(diag.Syntax, rest,
				"a tdinfer: comment can give only -DNAME and -I DIR, not %s", strings.TrimSpace(rest.Text())))
			return
		}
		if dir := cmp.Or(parts[2], parts[3]); dir == "" {
			f.defines = append(f.defines, parts[1])
		} else {
			if !filepath.IsAbs(dir) {
				dir = source.Join(filepath.Dir(rest.File.Path), dir)
			}
			place := source.Span{File: rest.File, Start: rest.Start, End: rest.Start + uint32(len(strings.TrimSpace(parts[0])))}
			f.includeDirs, f.places = append(f.includeDirs, dir), append(f.places, place)
		}
		rest.Start += uint32(len(parts[0]))
	}
}
