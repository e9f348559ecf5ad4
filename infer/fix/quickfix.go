package fix

import (
	"context"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// QuickFixes proves single fixes of one backend, which its diagnostics offer, on the other roots and choices
// of macros that read the edited files. It holds until a file changes.
type QuickFixes struct {
	prover     *prover
	objections map[quickFixKey]string
}

type quickFixKey struct {
	title string
	first diag.Edit
}

// NewQuickFixes leaves the files and the cache of opts as they are.
func NewQuickFixes(b *check.Backend, opts check.Options) *QuickFixes {
	opts.Files, opts.Cache = opts.Files.Clone(), nil
	return &QuickFixes{newProver(context.Background(), b, opts, Choices{}), map[quickFixKey]string{}}
}

// Objection returns why [Backend] would refuse a fix for the sake of another configuration, or "".
func (o *QuickFixes) Objection(ctx context.Context, fix diag.Fix) (string, error) {
	key := quickFixKey{fix.Title, fix.Edits[0]}
	if objection, known := o.objections[key]; known {
		return objection, nil
	}
	p, fixes := o.prover, []diag.Fix{fix}
	p.ctx, p.Type = ctx, fix.Type
	objection, err := p.obstacle(fixes)
	if objection == "" && err == nil {
		objection, err = p.regressionElsewhere(changes{}.with(fixes))
	}
	if err == nil {
		o.objections[key] = objection
	}
	return objection, err
}
