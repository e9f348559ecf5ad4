package snapshot

import (
	"cmp"
	"regexp"
	"slices"
)

// A Change is a pattern that appeared (no Old), vanished (no New) or changed its types.
type Change struct{ Old, New *Entry }

// Kind returns "appeared", "vanished" or "changed".
func (c Change) Kind() string {
	switch {
	case c.Old == nil:
		return "appeared"
	case c.New == nil:
		return "vanished"
	}
	return "changed"
}

// Entry returns the pattern as it last was.
func (c Change) Entry() *Entry { return cmp.Or(c.New, c.Old) }

var (
	typeList  = regexp.MustCompile(`:\w+(,\w+)*`)
	namedLeaf = regexp.MustCompile(`[\w?]+(<[^>]*>)?:\$`)
)

// Compare returns the differences between two sorted lists, in order.
func Compare(old, current []Entry) []Change {
	var vanished, appeared []*Entry
	for len(old)+len(current) > 0 {
		switch {
		case len(current) == 0 || len(old) > 0 && old[0].Text < current[0].Text:
			vanished, old = append(vanished, &old[0]), old[1:]
		case len(old) == 0 || old[0].Text > current[0].Text:
			appeared, current = append(appeared, &current[0]), current[1:]
		default:
			old, current = old[1:], current[1:]
		}
	}

	// Two entries are one pattern if they differ only in types, or failing that, also in the classes
	// of their named leaves: `i32:$a` cannot change its type without changing its text.
	untyped := func(text string) string { return typeList.ReplaceAllLiteralString(text, "") }
	classless := func(text string) string { return namedLeaf.ReplaceAllLiteralString(untyped(text), "$") }
	var changes []Change
	for _, identity := range [...]func(string) string{untyped, classless} {
		changes = append(changes, pair(&vanished, &appeared, identity)...)
	}
	for _, entry := range vanished {
		changes = append(changes, Change{Old: entry})
	}
	for _, entry := range appeared {
		changes = append(changes, Change{New: entry})
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return byText(*a.Entry(), *b.Entry()) })
	return changes
}

// pair takes the entries with the same identity out of both lists.
func pair(vanished, appeared *[]*Entry, identity func(string) string) (changes []Change) {
	if len(*vanished) == 0 || len(*appeared) == 0 {
		return nil
	}
	waiting, paired := map[string][]*Entry{}, map[*Entry]bool{}
	for _, entry := range *vanished {
		key := identity(entry.Text)
		waiting[key] = append(waiting[key], entry)
	}
	for _, entry := range *appeared {
		if key := identity(entry.Text); len(waiting[key]) > 0 {
			old := waiting[key][0]
			waiting[key], paired[old], paired[entry] = waiting[key][1:], true, true
			changes = append(changes, Change{old, entry})
		}
	}
	isPaired := func(entry *Entry) bool { return paired[entry] }
	*vanished, *appeared = slices.DeleteFunc(*vanished, isPaired), slices.DeleteFunc(*appeared, isPaired)
	return changes
}
