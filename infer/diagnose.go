package infer

import (
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// Code returns the code of the diagnostic for a failure of this kind.
func (k FailureKind) Code() diag.Code {
	switch {
	case k.IsDrop():
		return diag.DroppedPattern
	case k == Ambiguous:
		return diag.AmbiguousType
	case k == Contradiction || k == OutOfRange:
		return diag.TypeContradiction
	case k == OverLimit:
		return diag.Limit
	}
	return diag.MalformedPattern
}
