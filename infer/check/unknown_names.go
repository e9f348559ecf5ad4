package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A cause is why some names are unknown, where one edit would supply them all. One field is set.
type cause struct {
	noHeaders  bool            // LLVM's main header is not included before them
	unincluded *unincludedFile // a file defines them and is not included
	later      source.Span     // a file or a defm defines them too late
	prefix     string          // such as int_foo_, of which next to nothing is defined
}

// lacksIntrinsics reports whether the prefix is that of all of a target's intrinsics. Another target's
// may have nearly the same names, as in a port that began as its copy.
func (c cause) lacksIntrinsics() bool {
	return strings.HasPrefix(c.prefix, "int_") && strings.Count(c.prefix, "_") <= 2
}

// namesShown is how many names of a family are listed, and get a note.
const namesShown = 3

// explainUnknowns returns the errors of the records, with one for each cause of unknown names.
func (b *Backend) explainUnknowns(files *source.Store) []*diag.Diagnostic {
	list := slices.Clone(b.Records.Diagnostics())
	lacksFile := func(d *diag.Diagnostic) bool { return d.Code == diag.Syntax && d.Missing != "" }
	if len(b.Records.Unknowns()) == 0 && !slices.ContainsFunc(list, lacksFile) {
		return list
	}
	unincluded := b.unincludedFiles(files)
	for i, d := range list {
		if lacksFile(d) {
			list[i] = unincluded.suggest(d)
		}
	}
	replaced := map[*diag.Diagnostic]bool{}
	for c, members := range b.causes(unincluded) {
		isTypos := c.prefix != "" && !c.lacksIntrinsics() && !slices.ContainsFunc(members, func(u records.Unknown) bool { return u.Diagnostic.Help == "" })
		if isTypos || len(members) == 1 && c.unincluded == nil && !c.noHeaders {
			continue
		}
		for _, member := range members {
			replaced[member.Diagnostic] = true
		}
		list = append(list, c.diagnostic(members))
	}
	list = slices.DeleteFunc(list, func(d *diag.Diagnostic) bool { return replaced[d] })
	diag.Sort(list)
	return list
}

// causes groups the unknown names that have a cause, in the order of first use.
func (b *Backend) causes(unincluded unincludedFiles) map[cause][]records.Unknown {
	prefixes, byPrefix := undefinedPrefixes(b.Records), map[string][]string{}
	for name, prefix := range prefixes {
		byPrefix[prefix] = append(byPrefix[prefix], name)
	}
	suppliers := map[string]*unincludedFile{}
	for prefix, names := range byPrefix {
		suppliers[prefix] = unincluded.supplier(names, prefix)
	}
	noHeaders := slices.ContainsFunc(b.Records.Unknowns(), func(u records.Unknown) bool {
		return b.precedesHeaders(u) && slices.Contains([]string{"Target", "InstrInfo", "Register", "RegisterClass", "Instruction", "SDNode", "Pat"}, u.Name)
	})

	members := map[cause][]records.Unknown{}
	for _, u := range b.Records.Unknowns() {
		var c cause
		switch prefix := prefixes[u.Name]; {
		case noHeaders && b.precedesHeaders(u):
			c.noHeaders = true
		case !u.Later.IsValid() && b.guide.Knows(u.Name):
		case u.Later.IsValid() && u.Later.File != u.Diagnostic.Span.File:
			c.later.File = u.Later.File
		case u.Later.IsValid():
			c.later = u.Later
		case prefix == "":
			c.unincluded = unincluded.supplier([]string{u.Name}, "")
		case suppliers[prefix] != nil:
			c.unincluded = suppliers[prefix]
		default:
			c.prefix = prefix
		}
		members[c] = append(members[c], u)
	}
	delete(members, cause{})
	return members
}

// precedesHeaders reports whether LLVM's headers define a name too late, or are not read at all.
func (b *Backend) precedesHeaders(u records.Unknown) bool {
	return b.IsHeader(u.Later) || !u.Later.IsValid() && !b.Prelude && b.Headers == ""
}

// undefinedPrefixes maps unknown names to their shortest prefix, up to an underscore, that several of
// them share and that far fewer defined names have. Typos fail the second test.
func undefinedPrefixes(set *records.Set) map[string]string {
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
	names = lists.Distinct(names)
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
	prefixOf := map[string]string{}
	for _, name := range names {
		for _, prefix := range slices.Backward(prefixesOf(name)) {
			if unknown[prefix] > max(1, rarity*defined[prefix]) {
				prefixOf[name] = prefix
			}
		}
	}
	return prefixOf
}

func (c cause) diagnostic(members []records.Unknown) *diag.Diagnostic {
	d := *members[0].Diagnostic
	names := lists.Distinct(lists.Map(members, func(u records.Unknown) string { return u.Name }))
	if len(names) > 1 {
		d.Notes, d.Records, d.Guesses, d.Help = nil, nil, nil, ""
		d.Notef(members[0].Later, "%s is defined here", names[0])
		for i, member := range members {
			d.Records = append(d.Records, member.Diagnostic.Records...)
			if i > 0 && i < namesShown {
				d.Notef(member.Diagnostic.Span, "%s is used here", member.Name)
			}
		}
	}
	listed := prose.Series(names, len(names), namesShown, "and")
	switch {
	case c.noHeaders:
		d.Message = fmt.Sprintf("%s before LLVM's headers are included: %s", prose.Count(len(names), "unknown name"), listed)
		d.Help = fmt.Sprintf("write include %q at the top of the root", searchpath.MainHeader)
	case c.later.IsValid():
		d.Message = fmt.Sprintf("%d unknown names are used before their definitions: %s", len(names), listed)
		d.Help = "move the definitions above their first use"
		if c.later.File != d.Span.File {
			d.Help = fmt.Sprintf("%s defines them, but is read too late", filepath.Base(c.later.Path()))
		}
	case c.unincluded != nil && len(names) == 1:
		d.Help = strings.TrimPrefix(fmt.Sprintf("%s\n%q defines it, but is not included", d.Help, c.unincluded.name), "\n")
	case c.unincluded != nil:
		d.Message = fmt.Sprintf("%d unknown names: %s", len(names), listed)
		d.Help = fmt.Sprintf("%q seems to define them, but is not included", c.unincluded.name)
	default:
		d.Message = fmt.Sprintf("%d unknown names start with %s: %s", len(names), c.prefix, listed)
		d.Help = "their definitions are missing or renamed, or the include that brings them is missing"
		if c.lacksIntrinsics() {
			d.Help = "a file of intrinsics is probably missing; llvm/IR/Intrinsics.td includes one for each target"
		}
	}
	return &d
}
