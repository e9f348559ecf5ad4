package check

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// GlobalISel is like [File], but reads the backend as -gen-global-isel does: where the CMakeLists.txt
// gives that generator this root, or one that includes it, from there and with its flags.
func GlobalISel(ctx context.Context, root string, opts Options) (*Backend, error) {
	opts.lazy = true
	b, err := Load(root, opts)
	if err != nil {
		return nil, err
	}
	opts.lazy, opts.imports = false, true
	for _, run := range b.build.runs {
		if isGlobalISel(run) && (source.SameFile(run.Root, root) || b.isIncludedBy(run.Root, opts)) {
			root, opts.run = run.Root, &run
			break
		}
	}
	return File(ctx, root, opts)
}

// GlobalISel returns the backend of the last check as -gen-global-isel reads it, or nil if that check did not.
func (s *Session) GlobalISel() *Backend {
	if s.last == nil || !s.last.build.hasOtherGlobalISel(s.last.build.own) {
		return s.last
	}
	runs := s.last.build.runs
	if other := s.others[readingOf(runs[slices.IndexFunc(runs, isGlobalISel)])]; other != nil && s.built != nil {
		return other.last
	}
	return nil
}

func isGlobalISel(r cmake.Run) bool { return r.Generator == generators.GlobalISel && !r.Unknown }

// hasOtherGlobalISel reports whether GlobalISel reads other records than run does, which would then lack its definitions.
func (b build) hasOtherGlobalISel(run cmake.Run) bool {
	i := slices.IndexFunc(b.runs, isGlobalISel)
	return i >= 0 && readingOf(b.runs[i]) != readingOf(run)
}
