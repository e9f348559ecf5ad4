package diag

import "slices"

// A Key is equal for diagnostics that say the same of the same place, even if each read its file anew.
type Key struct {
	path       string
	start, end uint32
	message    string
}

// Key returns what tells d from other diagnostics.
func (d *Diagnostic) Key() Key { return Key{d.Span.Path(), d.Span.Start, d.Span.End, d.Message} }

// Merge returns, in the order of Sort, a copy of the first diagnostic with each Key. It names the
// records of them all, in the order of their names.
func Merge(list []*Diagnostic) []*Diagnostic {
	var merged []*Diagnostic
	byKey := map[Key]*Diagnostic{}
	for _, d := range list {
		key := d.Key()
		if byKey[key] == nil {
			byKey[key] = new(*d)
			byKey[key].Records = nil
			merged = append(merged, byKey[key])
		}
		if kept := byKey[key]; kept.Tolerated && !d.Tolerated { // one generator passes what another refuses
			kept.Tolerated, kept.Help = false, d.Help
		}
		byKey[key].Records = append(byKey[key].Records, d.Records...)
	}
	for _, d := range merged {
		slices.Sort(d.Records)
		d.Records = slices.Compact(d.Records)
	}
	Sort(merged)
	return merged
}
