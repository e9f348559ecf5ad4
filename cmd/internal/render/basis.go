package render

import "github.com/tdinfer/tdinfer/infer/check"

// A Basis is the headers and the release by which a backend was checked.
type Basis struct {
	Headers string `json:"headers,omitempty"` // a folder, or "prelude"
	Release int    `json:"release,omitempty"`
	// Outside is "older" or "newer" for headers of no known release, which are read by the rules of Release.
	Outside string `json:"release_outside,omitempty"`
}

// A RootBasis is the basis of one of several backends.
type RootBasis struct {
	Root string `json:"root"`
	Basis
}

// BasisOf returns what is known of a backend's headers.
func BasisOf(b *check.Backend) RootBasis {
	basis := Basis{Headers: b.Headers}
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

// SetBackends lists the backends, of which there must be one, and gives the summary what they all have in common.
func (s *Summary) SetBackends(backends []RootBasis) {
	s.Backends, s.Basis = backends, backends[0].Basis
	for _, b := range backends {
		if b.Headers != s.Headers {
			s.Headers = ""
		}
		if b.Release != s.Release || b.Outside != s.Outside {
			s.Release, s.Outside = 0, ""
		}
	}
}
