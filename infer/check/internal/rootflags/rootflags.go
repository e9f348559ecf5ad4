// Package rootflags reads the flags that a root gives in `// tdinfer:` comments.
package rootflags

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Flags are what a root asks for in comments such as `// tdinfer: -DVECTOR -I "../my headers"`.
type Flags struct {
	Defines     []string
	IncludeDirs []string      // relative ones start at the root's folder
	Places      []source.Span // of each of IncludeDirs
	Warnings    lint.Flags
	Generators  []string
	Faults      []*diag.Diagnostic
}

const flagsMarker = "tdinfer:"

var (
	flagsComment = regexp.MustCompile(`^//+\s*` + flagsMarker + `\s*`)
	oneFlag      = regexp.MustCompile(`^(?:-D\s*([A-Za-z_]\w*)|-I\s*(?:"([^"]+)"|([^\s"]+))|-W\s*(?P<warning>\w[\w-]*)|--gen(?:=|\s+)(?P<gen>\S+))(?:\s+|$)`)
)

// Read returns the flags of a file. They count where it is the root.
func Read(file *source.File) (flags Flags) {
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

func (f *Flags) read(rest source.Span) {
	for rest.Start < rest.End {
		parts := oneFlag.FindStringSubmatch(rest.Text())
		if parts == nil {
			f.Faults = append(f.Faults, diag.New(diag.Syntax, rest,
				"a tdinfer: comment can give only -DNAME, -I DIR, -W CODE and --gen NAME, not %s", strings.TrimSpace(rest.Text())))
			return
		}
		place := source.Span{File: rest.File, Start: rest.Start, End: rest.Start + uint32(len(strings.TrimSpace(parts[0])))}
		if warning := parts[oneFlag.SubexpIndex("warning")]; warning != "" {
			f.addWarning(warning, place)
		} else if names := parts[oneFlag.SubexpIndex("gen")]; names != "" {
			f.addGenerators(strings.Split(names, ","), place)
		} else if dir := cmp.Or(parts[2], parts[3]); dir == "" {
			f.Defines = append(f.Defines, parts[1])
		} else {
			if !filepath.IsAbs(dir) {
				dir = source.Join(filepath.Dir(rest.File.Path), dir)
			}
			f.IncludeDirs, f.Places = append(f.IncludeDirs, dir), append(f.Places, place)
		}
		rest.Start += uint32(len(parts[0]))
	}
}

func (f *Flags) addGenerators(names []string, place source.Span) {
	if err := generators.Validate(names); err != nil {
		f.Faults = append(f.Faults, diag.New(diag.Syntax, place, "%v", err))
		return
	}
	f.Generators = append(f.Generators, names...)
}

func (f *Flags) addWarning(flag string, place source.Span) {
	if err := (lint.Flags{flag}).Validate(); err != nil {
		f.Faults = append(f.Faults, diag.New(diag.Syntax, place, "%v", err))
		return
	}
	f.Warnings = append(f.Warnings, flag)
}
