package expect

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Flags are what a case asks for in comments such as `// tdinfer: -DVECTOR -I "../my headers"`.
type Flags struct {
	Defines     []string
	IncludeDirs []string // relative ones start at the case's folder
}

var (
	flagsComment = regexp.MustCompile(`^//+\s*tdinfer:`)
	flag         = regexp.MustCompile(`^\s*(?:-D\s*([A-Za-z_]\w*)|-I\s*(?:"([^"]+)"|([^\s"]+)))(?:\s+|$)`)
)

// ReadFlags returns a file's flags, and a problem for each comment that it cannot read.
func ReadFlags(file *source.File) (flags Flags, problems []Problem) {
	for comment := range tdparse.Comments(file) {
		start := flagsComment.FindString(comment.Text())
		if start == "" {
			continue
		}
		for rest := strings.TrimSpace(comment.Text()[len(start):]); rest != ""; {
			parts := flag.FindStringSubmatch(rest)
			if parts == nil {
				problems = append(problems, Problem{comment, "a case can give only -DNAME and -I DIR, not " + rest})
				break
			}
			switch dir := cmp.Or(parts[2], parts[3]); {
			case dir == "":
				flags.Defines = append(flags.Defines, parts[1])
			case filepath.IsAbs(dir):
				flags.IncludeDirs = append(flags.IncludeDirs, dir)
			default:
				flags.IncludeDirs = append(flags.IncludeDirs, source.Join(filepath.Dir(file.Path), dir))
			}
			rest = rest[len(parts[0]):]
		}
	}
	return flags, problems
}
