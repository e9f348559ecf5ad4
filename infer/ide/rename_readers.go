package ide

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/locate"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// readers holds the files that a renaming edits, and a check of each root that reads one.
type readers struct {
	opts     check.Options
	backends []*check.Backend              // the first is the one that was asked about
	files    map[string]*source.File       // by real path
	same     map[*source.File]*source.File // which of those each reading is
}

// add returns the reading of a file that stands for all, as roots may reach it by different paths.
func (rs *readers) add(ctx context.Context, file *source.File) (*source.File, error) {
	if rs.same[file] != nil {
		return rs.same[file], nil
	}
	real := source.RealPath(file.Path)
	if first := rs.files[real]; first != nil {
		if first.Text != file.Text {
			return nil, refuse("%s has changed, or has unsaved changes", first.Path)
		}
		rs.same[file] = first
		return first, nil
	}
	rs.files[real], rs.same[file] = file, file
	roots, err := locate.Roots(file.Path, rs.opts)
	for _, root := range roots {
		if slices.ContainsFunc(rs.backends, func(b *check.Backend) bool { return source.SameFile(root, b.Root) }) {
			continue
		}
		other, err := check.File(ctx, root, rs.opts)
		if err != nil {
			return nil, err
		}
		if other.Types == nil && rs.backends[0].Types != nil {
			return nil, refuse("%s reads %s too, and its records have errors", root, file.Path)
		}
		rs.backends = append(rs.backends, other)
	}
	return file, err
}

// unchanged refuses if a file was written during the proof, since the edits would then land in the wrong places.
func (rs *readers) unchanged() error {
	for _, file := range rs.files {
		if now, err := rs.opts.Files.Read(file.Path); err != nil || now.Text != file.Text {
			return refuse("%s has changed meanwhile", file.Path)
		}
	}
	return nil
}
