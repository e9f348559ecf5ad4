package check

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/tdparse/source/git"
)

// AtRevision is like [File], but reads the files of root's git repository as they were at a revision, headers
// included. They keep the paths that they have in the work tree, which is not touched.
func AtRevision(ctx context.Context, revision, root string, opts Options) (*Backend, error) {
	past, err := git.Open(ctx, root, revision)
	if err != nil {
		return nil, err
	}
	if !past.Has(root) {
		return nil, cmp.Or(past.Close(), fmt.Errorf("the revision %s has no file %s", revision, root))
	}
	opts.Files = cmp.Or(opts.Files, new(source.Store)).Through(past)
	b, err := File(ctx, root, opts)
	if err := cmp.Or(past.Close(), err); err != nil {
		return nil, err
	}
	return b, nil
}
