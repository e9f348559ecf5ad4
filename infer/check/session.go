package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Session checks one root again and again as its files change. It parses only the changed files,
// resumes expansion from before the first of them, and solves only the patterns whose inputs changed.
//
// It is for one goroutine at a time, and a check that finds a change ends the use of earlier Backends.
type Session struct {
	root      string
	opts      Options
	expanders map[string]*records.Expander // by the installed headers, as a check may try several
	memo      infer.Memo

	loaded *Backend // what Load gave for last, which may then have moved to the installed headers
	last   *Backend // nil if the last check did not finish

	built  *Backend            // last with the verdict of its build, or nil
	others map[string]*Session // of the build's other roots and flags, by [readingOf]

	baseline *baseline // nil if there can be no preview
}

// NewSession returns a session for root. Put unsaved text in opts.Files.
func NewSession(root string, opts Options) *Session {
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	return &Session{root: root, opts: opts, expanders: map[string]*records.Expander{}}
}

// MoveTo makes the session check another root. The includes that both roots start with are not expanded again.
func (s *Session) MoveTo(root string) { s.root, s.last, s.baseline = root, nil, nil }

// Check gives the diagnostics that [File] would. It returns the same Backend until a file changes.
func (s *Session) Check(ctx context.Context) (*Backend, error) {
	b, err := s.checkAll(ctx)
	if err != nil {
		s.last = nil // a preview may take back its records
	} else if s.opts.Previews {
		s.baseline = newBaseline(b)
		s.expanders[""].Keep()
	}
	return b, err
}

func (s *Session) checkAll(ctx context.Context) (*Backend, error) {
	before := s.last
	b, err := s.checkRoot(ctx)
	if err != nil || !s.opts.Build {
		return b, err
	}
	if b == before && s.built != nil && s.othersUnchanged(ctx) {
		return s.built, nil
	}
	earlier := s.others
	s.others = map[string]*Session{}
	s.built, err = b.withBuild(ctx, s.opts, func(ctx context.Context, root string, opts Options) (*Backend, error) {
		reading := readingOf(*opts.run)
		other := earlier[reading]
		if other == nil || !slices.Equal(other.opts.Warnings, opts.Warnings) || !slices.Equal(other.opts.Generators, opts.Generators) {
			other = NewSession(root, opts) // the root's comment has a say in both
		}
		s.others[reading] = other
		return other.Check(ctx)
	})
	return s.built, err
}

func (s *Session) othersUnchanged(ctx context.Context) bool {
	for _, other := range s.others {
		before := other.last
		if now, _ := other.Check(ctx); now != before { // an error comes again when the build is checked
			return false
		}
	}
	return true
}

func (s *Session) checkRoot(ctx context.Context) (*Backend, error) {
	b, err := Load(s.root, s.opts)
	if err != nil {
		return nil, err
	}
	if s.last != nil && b.readsLike(s.loaded) && s.last.installedUnchanged(s.opts) {
		return s.last, nil
	}
	s.loaded, s.last, s.built, s.opts.earlier = b, nil, nil, b.build
	b, err = b.withRecords(s.opts, func(b *Backend) (*records.Set, error) { return s.expand(ctx, b) })
	if err != nil {
		return nil, err
	}
	if err := b.typeWith(ctx, s.checkChanged, explain.Diagnostics); err != nil {
		return nil, err
	}
	s.last = b
	return b, nil
}

// checkChanged shows no patterns, since the memo spares most. The checks solve for themselves.
func (s *Session) checkChanged(ctx context.Context, set *records.Set, _ infer.Viewer) (*infer.Result, error) {
	return s.memo.Check(ctx, set)
}

func (s *Session) expand(ctx context.Context, b *Backend) (*records.Set, error) {
	expander := s.expanders[b.installed]
	if expander == nil {
		expander = records.NewExpander()
		expander.DialectOf = target.DialectOf
		s.expanders[b.installed] = expander
	}
	return expander.Expand(ctx, b.Program)
}

// readsLike reports whether two loads found the same text in the same places.
func (b *Backend) readsLike(other *Backend) bool {
	sameFault := func(a, b *diag.Diagnostic) bool { return a.Span == b.Span && a.Message == b.Message }
	return slices.Equal(b.IncludeDirs, other.IncludeDirs) && (b.wrongDir == nil) == (other.wrongDir == nil) &&
		b.build.sameAs(other.build) && b.Program.SameText(other.Program) &&
		slices.EqualFunc(b.Program.Diagnostics(), other.Program.Diagnostics(), sameFault)
}
