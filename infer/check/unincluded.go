package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An unincludedFile is on the search path, but no include reads it.
type unincludedFile struct {
	name    string // as an include would spell it
	text    string
	defines map[string]bool
	defms   []string
}

type unincludedFiles []*unincludedFile

// unincludedFiles returns the other .td files in the search path's folders and in those that were read from.
// Roots are left out, because no backend includes one.
func (b *Backend) unincludedFiles(files *source.Store) unincludedFiles {
	read := map[string]bool{}
	folders := slices.Clone(b.IncludeDirs)
	for _, file := range b.Program.Files() {
		read[b.includeName(file.Path)] = true
		folders = append(folders, filepath.Dir(file.Path))
	}
	var unincluded unincludedFiles
	for _, folder := range lists.Distinct(folders) {
		if strings.HasPrefix(folder, target.PreludeDir) {
			continue
		}
		for _, path := range files.List(folder, ".td") {
			name := b.includeName(path)
			if read[name] {
				continue
			}
			read[name] = true
			if file, err := files.Read(path); err == nil {
				unincluded = append(unincluded, b.outlineUnincluded(name, file)...)
			}
		}
	}
	return unincluded
}

func (b *Backend) outlineUnincluded(name string, file *source.File) unincludedFiles {
	f := &unincludedFile{name: name, text: file.Text, defines: map[string]bool{}}
	for _, h := range tdparse.Outline(source.Span{File: file, End: uint32(len(file.Text))}) {
		switch {
		case h.Name == nil || h.InMulticlass || h.Kind == tdparse.LoopHeading:
		case h.Kind == tdparse.IncludeHeading:
			if h.Name[0] == searchpath.MainHeader || filepath.Base(h.Name[0]) == filepath.Base(b.Root) {
				return nil
			}
		case h.Kind == tdparse.DefmHeading || len(h.Name) > 1:
			if len(h.Name[0]) > 0 {
				f.defms = append(f.defms, h.Name[0])
			}
		default:
			f.defines[h.Name[0]] = true
		}
	}
	// The start of a name proves little, unless the file also defines a missing name outright.
	if !slices.ContainsFunc(b.Records.Unknowns(), func(u records.Unknown) bool { return f.defines[u.Name] }) {
		f.defms = nil
	}
	return unincludedFiles{f}
}

// includeName returns the shortest name by which the search path reaches a file.
func (b *Backend) includeName(path string) string {
	name := path
	for _, dir := range b.IncludeDirs {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) && len(rel) < len(name) {
			name = rel
		}
	}
	return filepath.ToSlash(name)
}

// suggest adds the files of nearly that name to the error for an include that was not found.
func (all unincludedFiles) suggest(d *diag.Diagnostic) *diag.Diagnostic {
	var names []string
	for _, f := range all {
		// The targets' intrinsics have similar names, and one is no stand-in for another.
		if !strings.HasPrefix(f.name, "llvm/IR/Intrinsics") || f.name == "llvm/IR/Intrinsics.td" {
			names = append(names, f.name)
		}
	}
	near := diag.Similar(d.Missing, slices.Values(names))
	if len(near) == 0 {
		return d
	}
	suggested := *d
	suggested.Help = `did you mean "` + strings.Join(near, `" or "`) + `"?`
	suggested.Guess(d.Span, d.Missing, near...)
	return &suggested
}

// supplier returns the file that is likeliest to define names, or nil. They may share a prefix.
func (all unincludedFiles) supplier(names []string, prefix string) (best *unincludedFile) {
	most := 0
	for _, f := range all {
		score := 0
		for _, name := range names {
			if f.defines[name] {
				score += 2
			} else if f.mayMake(name) {
				score++
			}
		}
		if prefix != "" && strings.Contains(f.text, `"`+prefix+`"`) { // it pastes the names together
			score += len(names)
		}
		if score > most {
			best, most = f, score
		}
	}
	return best
}

// mayMake reports whether a defm or a loop of the file has a name that is most of this one.
func (f *unincludedFile) mayMake(name string) bool {
	return slices.ContainsFunc(f.defms, func(start string) bool { return 2*len(start) >= len(name) && strings.HasPrefix(name, start) })
}
