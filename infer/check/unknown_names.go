package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A family is unknown names that one edit would supply. They have one of these in common:
//
//   - a file that defines them and is not included;
//   - a file or a defm that defines them too late;
//   - a prefix such as int_foo_, of which next to nothing is defined.
type family struct {
	members []records.Unknown
	prefix  string
	absent  *absentFile
	later   source.Span
}

// namesShown is how many names of a family are listed, and get a note.
const namesShown = 3

// groupUnknowns returns the errors of the records with one for each family of unknown names.
func (b *Backend) groupUnknowns(files *source.Store) []*diag.Diagnostic {
	list := b.Records.Diagnostics()
	if len(b.Records.Unknowns()) == 0 {
		return list
	}
	replaced := map[*diag.Diagnostic]bool{}
	var grouped []*diag.Diagnostic
	for _, f := range b.families(files) {
		if len(f.members) > 1 || f.absent != nil {
			for _, member := range f.members {
				replaced[member.Diagnostic] = true
			}
			grouped = append(grouped, f.diagnostic())
		}
	}
	return append(slices.DeleteFunc(slices.Clone(list), func(d *diag.Diagnostic) bool { return replaced[d] }), grouped...)
}

func (b *Backend) families(files *source.Store) []*family {
	type key struct {
		prefix string
		absent *absentFile
		later  source.Span
		alone  string
	}
	prefixes, absent := vacantPrefixes(b.Records), b.absentFiles(files)
	byPrefix := map[string][]string{}
	for name, prefix := range prefixes {
		byPrefix[prefix] = append(byPrefix[prefix], name)
	}
	suppliers := map[string]*absentFile{}
	for prefix, names := range byPrefix {
		suppliers[prefix] = absent.supplier(names, prefix)
	}

	var all []*family
	byKey := map[key]*family{}
	for _, u := range b.Records.Unknowns() {
		var k key
		switch prefix := prefixes[u.Name]; {
		case u.Later.IsValid() && u.Later.File != u.Diagnostic.Span.File:
			k.later.File = u.Later.File
		case u.Later.IsValid():
			k.later = u.Later
		case prefix == "":
			k.absent = absent.supplier([]string{u.Name}, "")
		case suppliers[prefix] != nil:
			k.absent = suppliers[prefix]
		default:
			k.prefix = prefix
		}
		if k == (key{}) {
			k.alone = u.Diagnostic.Message
		}
		if byKey[k] == nil {
			byKey[k] = &family{prefix: k.prefix, absent: k.absent, later: u.Later}
			all = append(all, byKey[k])
		}
		byKey[k].members = append(byKey[k].members, u)
	}
	return all
}

// vacantPrefixes maps unknown names to their shortest prefix, up to an underscore, that several of
// them share and that far fewer defined names have. Typos fail the second test.
func vacantPrefixes(set *records.Set) map[string]string {
	const rarity = 4
	prefixesOf := func(name string) (prefixes []string) {
		for i := 1; i < min(len(name), 64); i++ {
			if name[i] == '_' {
				prefixes = append(prefixes, name[:i+1])
			}
		}
		return prefixes
	}
	unknown, defined := map[string]int{}, map[string]int{}
	var names []string
	for _, u := range set.Unknowns() {
		if !u.Later.IsValid() {
			names = append(names, u.Name)
		}
	}
	names = prose.Distinct(names)
	if len(names) < 2 {
		return nil
	}
	for _, name := range names {
		for _, prefix := range prefixesOf(name) {
			unknown[prefix]++
		}
	}
	countDefined := func(name string) {
		for _, prefix := range prefixesOf(name) {
			if unknown[prefix] > 1 {
				defined[prefix]++
			}
		}
	}
	for _, r := range set.Records() {
		countDefined(r.Name())
	}
	for _, class := range set.Classes() {
		countDefined(class.Name())
	}
	vacant := map[string]string{}
	for _, name := range names {
		for _, prefix := range slices.Backward(prefixesOf(name)) {
			if unknown[prefix] > max(1, rarity*defined[prefix]) {
				vacant[name] = prefix
			}
		}
	}
	return vacant
}

func (f *family) diagnostic() *diag.Diagnostic {
	d := *f.members[0].Diagnostic
	var names []string
	for _, member := range f.members {
		names = append(names, member.Name)
	}
	names = prose.Distinct(names)
	if len(names) > 1 {
		d.Notes, d.Records, d.Help = nil, nil, ""
		d.Notef(f.later, "%s is defined here", names[0])
		for i, member := range f.members {
			d.Records = append(d.Records, member.Diagnostic.Records...)
			if i > 0 && i < namesShown {
				d.Notef(member.Diagnostic.Span, "%s is used here", member.Name)
			}
		}
	}
	listed := prose.Series(names, len(names), namesShown, "and")
	switch {
	case f.later.IsValid():
		d.Message = fmt.Sprintf("%d unknown names are used before their definitions: %s", len(names), listed)
		d.Help = "move the definitions above their first use"
		if f.later.File != d.Span.File {
			d.Help = fmt.Sprintf("%s defines them, but is read too late", filepath.Base(f.later.Path()))
		}
	case f.absent != nil && len(names) == 1:
		d.Help = strings.TrimPrefix(fmt.Sprintf("%s\n%q defines it, but is not included", d.Help, f.absent.name), "\n")
	case f.absent != nil:
		d.Message = fmt.Sprintf("%d unknown names: %s", len(names), listed)
		d.Help = fmt.Sprintf("%q seems to define them, but is not included", f.absent.name)
	default:
		d.Message = fmt.Sprintf("%d unknown names start with %s: %s", len(names), f.prefix, listed)
		d.Help = "their definitions are missing or renamed, or the include that brings them is missing"
		if strings.HasPrefix(f.prefix, "int_") {
			d.Help = "a file of intrinsics is probably missing; llvm/IR/Intrinsics.td includes one for each target"
		}
	}
	return &d
}

// An absentFile is on the search path, and is not included.
type absentFile struct {
	name    string // as an include would spell it
	text    string
	defines map[string]bool
	defms   []string
}

type absentFiles []*absentFile

// absentFiles returns the other .td files in the search path's folders and in those that were read from.
// Roots are left out, because no backend includes one.
func (b *Backend) absentFiles(files *source.Store) absentFiles {
	read := map[string]bool{}
	folders := slices.Clone(b.IncludeDirs)
	for _, file := range b.Program.Files() {
		read[b.includeName(file.Path)] = true
		folders = append(folders, filepath.Dir(file.Path))
	}
	var absent absentFiles
	for _, folder := range prose.Distinct(folders) {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed gives no advice
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			name := b.includeName(path)
			if filepath.Ext(path) != ".td" || read[name] {
				continue
			}
			read[name] = true
			if file, err := files.Read(path); err == nil {
				absent = append(absent, b.outlineAbsent(name, file)...)
			}
		}
	}
	return absent
}

func (b *Backend) outlineAbsent(name string, file *source.File) absentFiles {
	f := &absentFile{name: name, text: file.Text, defines: map[string]bool{}}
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
	return absentFiles{f}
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

// supplier returns the file that is likeliest to define names, or nil. They may share a prefix.
func (all absentFiles) supplier(names []string, prefix string) (best *absentFile) {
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
func (f *absentFile) mayMake(name string) bool {
	return slices.ContainsFunc(f.defms, func(start string) bool { return 2*len(start) >= len(name) && strings.HasPrefix(name, start) })
}
