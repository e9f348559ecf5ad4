package target

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

func (t *Target) readModes(found *faults.List) bool {
	modes := t.Instances("HwMode")
	slices.SortFunc(modes, t.Release.CompareNames)
	t.Modes = []*records.Record{nil}
	t.modeNumbers = map[*records.Record]types.Mode{}
	for _, r := range modes {
		if r.Name() == "DefaultMode" {
			continue
		}
		if len(t.Modes) == types.MaxModes {
			found.Add(r, r.Head(), "a target may have at most %d hardware modes", types.MaxModes).Code = diag.Limit
			return false
		}
		t.modeNumbers[r] = types.Mode(len(t.Modes))
		t.Modes = append(t.Modes, r)
	}
	return true
}

// A choice is what a HwModeSelect gives for one mode.
type choice struct {
	mode   types.Mode
	object *records.Record
}

// choices returns the objects of a HwModeSelect in rising order of mode. Each must have the trait.
func (t *Target) choices(r *records.Record, trait Traits, what string, found *faults.List) []choice {
	before := len(*found)
	modes, objects := readSelection(r, found)
	if len(modes) == 0 && len(*found) == before {
		found.Add(r, r.Head(), "%s gives no %s for any mode", r.Name(), what)
	}
	t.RequireUniqueModes(r, found)
	var list []choice
	for i, object := range objects {
		mode := t.modeNumbers[modes[i]]
		switch {
		case !t.Traits(object).Any(trait) || t.Traits(object).Any(IsModeSelect):
			found.Add(r, r.Head(), "%s gives %s for %s, which is no plain %s", r.Name(), object.Name(), modes[i].Name(), what)
		case !slices.ContainsFunc(list, func(c choice) bool { return c.mode == mode }):
			list = append(list, choice{mode, object})
		}
	}
	slices.SortFunc(list, func(a, b choice) int { return cmp.Compare(a.mode, b.mode) })
	return list
}

// readSelection returns the two lists of a HwModeSelect, or nothing if they do not pair up.
func readSelection(r *records.Record, found *faults.List) (modes, objects []*records.Record) {
	before := len(*found)
	modes, objects = found.Defs(r, "Modes"), found.Defs(r, "Objects")
	switch {
	case len(*found) > before:
	case r.Get("Objects") == nil:
		found.Add(r, r.Head(), "%s derives from HwModeSelect, so it needs a list named Objects", r.Name())
	case len(modes) != len(objects):
		found.Add(r, r.Head(), "%s needs one object for each of its modes, but has %d for %d", r.Name(), len(objects), len(modes))
	default:
		return modes, objects
	}
	return nil, nil
}

// checkModes checks the records that depend on the mode, whether or not typing reads them.
func (t *Target) checkModes(found *faults.List) {
	for _, mode := range t.Instances("HwMode") {
		for _, predicate := range mode.Defs("Predicates") {
			found.Require(predicate, "CondString")
		}
	}
	for _, r := range t.Instances("HwModeSelect") {
		readSelection(r, found)
	}
	for _, use := range [][2]string{{"RegisterClass", "RegInfos"}, {"SubRegIndex", "SubRegRanges"}} {
		for _, user := range t.Instances(use[0]) {
			if r := user.Def(use[1]); r != nil {
				t.RequireUniqueModes(r, found)
			}
		}
	}
}

// RequireUniqueModes reports a mode that a HwModeSelect lists twice, where the release refuses that.
func (t *Target) RequireUniqueModes(r *records.Record, found *faults.List) {
	modes := r.Defs("Modes")
	for i, mode := range modes {
		if t.Release.UniqueModes && slices.Contains(modes[:i], mode) {
			found.Add(r, faults.ValuePlace(t.Records, r, "Modes", i), "this selection lists the mode %s twice", mode.Name())
			return
		}
	}
}
