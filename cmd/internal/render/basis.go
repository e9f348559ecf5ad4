package render

import (
	"path/filepath"
	"slices"

	"github.com/tdinfer/tdinfer/infer/check"
)

// A Basis is the headers and the release by which a backend was checked, and the scope of the check.
type Basis struct {
	Headers string `json:"headers,omitempty"` // a folder, or "prelude"
	Release int    `json:"release,omitempty"`
	// Outside is "older" or "newer" for headers of no known release, which are read by the rules of Release.
	Outside string `json:"release_outside,omitempty"`
	// Generators are those whose verdict was given, and Unchecked is what else the build runs.
	Generators []string `json:"generators,omitzero"`
	Unchecked  []string `json:"unchecked,omitzero"`
}

// A RootBasis is the basis of one of several backends.
type RootBasis struct {
	Root string `json:"root"`
	Basis
}

// BasisOf returns what is known of a backend's headers.
func BasisOf(b *check.Backend) RootBasis {
	covered, unchecked := b.Generators()
	basis := Basis{Headers: b.Headers, Generators: union(covered), Unchecked: union(unchecked)}
	if b.Prelude {
		basis.Headers = "prelude"
	}
	release, _ := b.Release() // the zero value is left out
	basis.Release = release.Major
	if release.Older {
		basis.Outside = "older"
	} else if release.Newer {
		basis.Outside = "newer"
	}
	return RootBasis{b.Root, basis}
}

// SetBackends lists the backends, of which there must be one, and gives the summary the headers and release that they
// have in common, and the generators of them all.
func (s *Summary) SetBackends(backends []RootBasis) {
	s.Backends, s.Basis = backends, backends[0].Basis
	for _, b := range backends {
		s.Generators, s.Unchecked = union(s.Generators, b.Generators), union(s.Unchecked, b.Unchecked)
		if b.Headers != s.Headers {
			s.Headers = ""
		}
		if b.Release != s.Release || b.Outside != s.Outside {
			s.Release, s.Outside = 0, ""
		}
	}
	// A root that one check leaves to another is no longer unchecked.
	for _, b := range backends {
		s.Unchecked = slices.DeleteFunc(s.Unchecked, func(name string) bool { return name == filepath.Base(b.Root) })
	}
}

// union returns the names of some lists in order, each once. It is never nil.
func union(lists ...[]string) []string {
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))...)
}
