package snapshot

import (
	"fmt"
	"hash/maphash"
	"maps"
	"net/url"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// findRenames pairs definitions that are gone with new ones that say the same, or that are used in the same places. A wrong
// guess hides nothing: the old entries are compared under the new names, and whatever then differs is a change.
func (c *comparison) findRenames(vanished, appeared []*Entry) map[string]string {
	renames := map[string]string{}
	gone, added := c.current.lacks(vanished, appeared), c.old.lacks(appeared, vanished)
	if len(gone) == 0 || len(added) == 0 {
		return nil
	}
	seed := maphash.MakeSeed()
	profiles := profilesOf(seed, gone, vanished)
	maps.Copy(profiles, profilesOf(seed, added, appeared))
	both := func(e *Entry) string { return fmt.Sprint(profiles[e].uses, profiles[e].behaviour) }
	behaviour := func(e *Entry) string { return profiles[e].behaviour }
	uses := func(e *Entry) string {
		if profiles[e].uses == 0 {
			return ""
		}
		return fmt.Sprint(e.Kind, profiles[e].uses)
	}
	for _, change := range pair(&gone, &added, both, behaviour, uses) {
		renames[change.Old.Head] = change.New.Head
	}
	return renames
}

// lacks returns the definitions whose names the snapshot's backend does not have, as far as is known. To turn from
// one definition to another, while both exist, is no rename.
func (s *Snapshot) lacks(entries, own []*Entry) []*Entry {
	has := map[string]bool{}
	for _, e := range own {
		has[e.Head] = true
	}
	return lists.Filter(entries, func(e *Entry) bool {
		name, _ := url.PathUnescape(e.Head) // only a damaged file has a bad escape
		return e.Kind != Pattern && !has[e.Head] && (s.target == nil || s.target.Records.Def(name) == nil)
	})
}

// A profile is what can be told of a definition without the names that may have changed.
type profile struct {
	behaviour string
	uses      uint64 // a sum over the entries that mention it
}

func profilesOf(seed maphash.Seed, candidates, users []*Entry) map[*Entry]profile {
	names, uses := map[string]string{}, map[string]uint64{}
	for _, e := range candidates {
		names[e.Head] = "?"
	}
	for _, user := range users {
		mentioned := lists.Filter(slices.Collect(user.mentions), func(name string) bool { return names[name] == "?" })
		if len(mentioned) > 0 {
			sum := maphash.String(seed, user.withNames(names).behaviour())
			for _, name := range mentioned {
				uses[name] += sum
			}
		}
	}
	profiles := map[*Entry]profile{}
	for _, e := range candidates {
		profiles[e] = profile{e.withNames(names).behaviour(), uses[e.Head]}
	}
	return profiles
}
