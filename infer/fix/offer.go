package fix

import (
	"context"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// Offers proves single fixes of one backend, which its diagnostics offer, on the other roots and choices
// of macros that read the edited files. It holds until a file changes.
type Offers struct {
	prover     *prover
	objections map[offerKey]string
}

type offerKey struct {
	title string
	first diag.Edit
}

// NewOffers leaves the files and the cache of opts as they are.
func NewOffers(b *check.Backend, opts check.Options) *Offers {
	opts.Files, opts.Cache = opts.Files.Clone(), nil
	return &Offers{newProver(context.Background(), b, opts, ""), map[offerKey]string{}}
}

// Objection returns why [Backend] would refuse a fix for the sake of another reading, or "".
func (o *Offers) Objection(ctx context.Context, fix diag.Fix) (string, error) {
	key := offerKey{fix.Title, fix.Edits[0]}
	if objection, known := o.objections[key]; known {
		return objection, nil
	}
	p, fixes := o.prover, []diag.Fix{fix}
	p.ctx, p.typeName = ctx, fix.Type
	objection, err := p.obstacle(fixes)
	if objection == "" && err == nil {
		objection, err = p.harm(changes{}.with(fixes))
	}
	if err == nil {
		o.objections[key] = objection
	}
	return objection, err
}
