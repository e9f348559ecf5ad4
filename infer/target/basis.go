package target

import (
	"github.com/tdinfer/tdinfer/records"
)

// Basis returns the records that bear on how a pattern is typed even if it does not lead to them.
// With the release and the records that a pattern does lead to, they decide its outcome.
func (t *Target) Basis() []*records.Record {
	var basis []*records.Record
	for _, class := range []string{"ValueType", "HwMode", "Register", "RegisterClass", "RegisterTuples", "SubRegIndex"} {
		basis = append(basis, t.Instances(class)...)
	}
	for _, name := range carriers {
		if carrier := t.Records.Def(name); carrier != nil {
			basis = append(basis, carrier)
		}
	}
	// Fragments are typed in the order of their names, which for these an edit elsewhere can change.
	for _, fragment := range t.Fragments {
		if fragment.Numbered() {
			basis = append(basis, fragment)
		}
	}
	return basis
}
