package snapshot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A Change is an entry that appeared (no Old), vanished (no New) or differs. Old has the names that records have now.
type Change struct{ Old, New *Entry }

// Entry returns the entry as it last was.
func (c Change) Entry() *Entry { return cmp.Or(c.New, c.Old) }

// A FactChange is a fact whose value differs. One that is absent has the value "".
type FactChange struct {
	Key string `json:"key"`
	Old string `json:"old"`
	New string `json:"new"`
}

// Facts returns those that differ between the two entries, or none if there is only one.
func (c Change) Facts() (changes []FactChange) {
	if c.Old == nil || c.New == nil {
		return nil
	}
	for key, value := range c.New.Facts() {
		if old := c.Old.fact(key); old != value {
			changes = append(changes, FactChange{key, old, value})
		}
	}
	for key, value := range c.Old.Facts() {
		if c.New.fact(key) == "" {
			changes = append(changes, FactChange{key, value, ""})
		}
	}
	return changes
}

type comparison struct {
	old, current *Snapshot
	now          map[*Entry]*Entry // what became of each old pattern
	changes      []Change
	renamed      []Change // here Old has its old name
	swapped      []Change // here Old is the current entry of the rival that used to be first
}

// Compare returns the causes of the differences between two snapshots of one version, of which current was not stored.
func Compare(old, current *Snapshot) []*Cause {
	c := &comparison{old: old, current: current, now: map[*Entry]*Entry{}}
	vanished, appeared := c.dropEqual()
	if old.Version == 1 {
		c.changes = pair(&vanished, &appeared, untyped, classless)
	} else {
		vanished, appeared = c.pairAll(vanished, appeared)
		c.findSwaps()
	}
	for _, e := range vanished {
		c.changes = append(c.changes, Change{Old: e})
	}
	for _, e := range appeared {
		c.changes = append(c.changes, Change{New: e})
	}
	slices.SortStableFunc(c.changes, func(a, b Change) int { return byText(a.Entry(), b.Entry()) })
	return c.causes()
}

// dropEqual returns the entries whose text only one side has.
func (c *comparison) dropEqual() (vanished, appeared []*Entry) {
	old, current := c.old.Entries, c.current.Entries
	for len(old) > 0 && len(current) > 0 {
		switch order := byText(old[0], current[0]); {
		case order < 0:
			vanished, old = append(vanished, old[0]), old[1:]
		case order > 0:
			appeared, current = append(appeared, current[0]), current[1:]
		default:
			c.now[old[0]] = current[0]
			old, current = old[1:], current[1:]
		}
	}
	return append(vanished, old...), append(appeared, current...)
}

// pairAll finds what became of each entry that vanished, and returns those that are left on each side.
func (c *comparison) pairAll(vanished, appeared []*Entry) (_, _ []*Entry) {
	renames, original := c.findRenames(vanished, appeared), map[*Entry]*Entry{}
	for i, e := range vanished {
		if len(renames) > 0 {
			vanished[i] = e.withNames(renames)
		}
		original[vanished[i]] = e
	}
	// Each identity asks less than those before it.
	pairs := pair(&vanished, &appeared,
		func(e *Entry) string { return e.String() + "\n" + e.facts },
		ofPatterns((*Entry).behaviour),
		ofPatterns(func(e *Entry) string { return e.Head + "\n" + e.fact(predicatesKey) }),
		ofPatterns(func(e *Entry) string { return untyped(e) + "\n" + e.facts }),
		func(e *Entry) string { return e.Head },
		ofPatterns(func(e *Entry) string { return (&Entry{Head: e.Head}).behaviour() }),
		ofPatterns(func(e *Entry) string { return strings.Split(e.Head, " => ")[0] + "\n" + e.fact(predicatesKey) }),
		ofPatterns(untyped), ofPatterns(classless),
		ofPatterns(func(e *Entry) string { return fragmentList.ReplaceAllLiteralString(classless(e), "") }),
		ofPatterns(nameAndMode),
	)
	isRespelled := c.respelled()
	for _, change := range pairs {
		was := original[change.Old]
		c.now[was] = change.New
		if was.Kind != Pattern && was.Head != change.New.Head && !(isAnonymous(was.Head) && isAnonymous(change.New.Head)) {
			c.renamed = append(c.renamed, Change{was, change.New})
		}
		if byText(change.Old, change.New) != 0 && !c.isGuess(change) && !isRespelled(change) {
			c.changes = append(c.changes, change)
		}
	}
	return vanished, appeared
}

// isGuess reports whether an instruction differs only in flags that a failing pattern would have decided.
func (c *comparison) isGuess(change Change) bool {
	if change.New.Kind != Instruction {
		return false
	}
	_, unsure := c.current.effects(change.New.record)
	if c.old.effects != nil {
		_, was := c.old.effects(change.Old.record)
		unsure |= was
	}
	guessed := propertyWords(unsure)
	if unsure != 0 {
		guessed = append(guessed, "isBitcast")
	}
	sure := func(flags string) []string { return without(strings.Fields(flags), guessed) }
	facts := change.Facts()
	return len(facts) == 1 && facts[0].Key == "flags" && slices.Equal(sure(facts[0].Old), sure(facts[0].New))
}

var (
	typeList     = regexp.MustCompile(`:\w+(,\w+)*`)
	namedLeaf    = regexp.MustCompile(`[\w?%.]+(<[^>]*>)?:\$`)
	fragmentList = regexp.MustCompile(`<[^>]*>`)
)

func untyped(e *Entry) string { return typeList.ReplaceAllLiteralString(e.Head, "") }

// classless also leaves out the classes of named leaves: `i32:$a` cannot change its type without changing its text.
func classless(e *Entry) string { return namedLeaf.ReplaceAllLiteralString(untyped(e), "$") }

func nameAndMode(e *Entry) string {
	if e.name() == unnamed {
		return ""
	}
	return strings.Split(e.Head, ":")[0]
}

func ofPatterns(identity func(*Entry) string) func(*Entry) string {
	return func(e *Entry) string {
		if e.Kind != Pattern {
			return ""
		}
		return identity(e)
	}
}

// pair takes the entries with the same identity out of both lists, for one identity after another. "" matches nothing.
func pair(vanished, appeared *[]*Entry, identities ...func(*Entry) string) (changes []Change) {
	for _, identity := range identities {
		if len(*vanished) == 0 || len(*appeared) == 0 {
			break
		}
		waiting, paired := map[string][]*Entry{}, map[*Entry]bool{}
		for _, entry := range *vanished {
			key := identity(entry)
			waiting[key] = append(waiting[key], entry)
		}
		for _, entry := range *appeared {
			if key := identity(entry); key != "" && len(waiting[key]) > 0 {
				old := waiting[key][0]
				waiting[key], paired[old], paired[entry] = waiting[key][1:], true, true
				changes = append(changes, Change{old, entry})
			}
		}
		isPaired := func(entry *Entry) bool { return paired[entry] }
		*vanished, *appeared = slices.DeleteFunc(*vanished, isPaired), slices.DeleteFunc(*appeared, isPaired)
	}
	return changes
}

// findSwaps looks for the rivals that are now tried the other way round.
func (c *comparison) findSwaps() {
	var named map[[2]string][]*Entry // the old patterns, by complexity and reference
	for _, e := range c.old.Entries {
		first := c.now[e]
		if first == nil || len(e.rivals) == 0 || slices.Equal(e.rivals, first.rivals) {
			continue
		}
		if named == nil {
			named = map[[2]string][]*Entry{}
			for _, each := range c.old.Entries {
				key := [2]string{each.fact(complexityKey), each.reference()}
				named[key] = append(named[key], each)
			}
		}
		for _, reference := range e.rivals {
			if _, still := slices.BinarySearch(first.rivals, reference); still {
				continue
			}
			for _, rival := range named[[2]string{e.fact(complexityKey), reference}] {
				if second := c.now[rival]; second != nil && second.isBefore(first) {
					c.swapped = append(c.swapped, Change{first, second})
					break
				}
			}
		}
	}
}
