package fix

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A prover tries the edits of one backend on all else that reads the edited files.
type prover struct {
	ctx      context.Context
	opts     check.Options
	typeName string
	seed     maphash.Seed
	own      *reading
	headers  string // the real path of LLVM's headers, or ""

	realPaths  map[string]string
	neighbours map[string][]string  // by folder
	families   map[string]*family   // by the real path of the root
	audiences  map[string]*audience // by the real path of an edited file
}

// An audience is the whole readings of a file other than the prover's own, or why they are not all known.
type audience struct {
	readings []*reading
	obstacle string
}

func newProver(ctx context.Context, b *check.Backend, opts check.Options, typeName string) *prover {
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	p := &prover{
		ctx: ctx, opts: opts, typeName: typeName, seed: maphash.MakeSeed(),
		own:       &reading{root: b.Root, defines: slices.Compact(slices.Sorted(slices.Values(opts.Defines)))},
		realPaths: map[string]string{}, neighbours: map[string][]string{}, families: map[string]*family{}, audiences: map[string]*audience{},
	}
	if folder := explain.HeaderFolder(b.Types.Target()); folder != "" {
		p.headers = check.RealPath(folder)
	}
	p.describe(p.own, b.Program)
	return p
}

func (p *prover) realPath(path string) string {
	if p.realPaths[path] == "" {
		p.realPaths[path] = check.RealPath(path)
	}
	return p.realPaths[path]
}

func (p *prover) isHeader(file *source.File) bool {
	return check.InPrelude(file) || p.headers != "" && strings.HasPrefix(p.realPath(file.Path), p.headers+string(filepath.Separator))
}

// obstacle objects to fixes of a file that may not be edited, or not all of whose readings can be checked.
func (p *prover) obstacle(fixes []diag.Fix) (string, error) {
	for _, fix := range fixes {
		for _, e := range fix.Edits {
			file := e.Span.File
			if p.isHeader(file) {
				return file.Path + " is one of LLVM's headers", nil
			}
			if len(p.own.files[p.realPath(file.Path)]) > 1 {
				return file.Path + " is included under two names", nil
			}
			a, err := p.audienceOf(file.Path)
			if err != nil {
				return "", err
			}
			if a.obstacle != "" {
				return a.obstacle, nil
			}
		}
	}
	return "", nil
}

// harm objects to changes that alter a record of another reading. One with a fault may become what that
// reading's own repairs would make it.
func (p *prover) harm(all changes) (string, error) {
	done := map[*reading]bool{}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		a, err := p.audienceOf(path)
		if err != nil {
			return "", err
		}
		for _, r := range a.readings {
			if done[r] {
				continue
			}
			done[r] = true
			after, err := p.check(r, all)
			if err != nil {
				return "", err
			}
			harm := r.original.harmedBy(p.digest(after), func(record string, now state) bool {
				if r.repaired[p.typeName] == nil && err == nil {
					r.repaired[p.typeName], err = p.repairAlone(r)
				}
				return err != nil || r.repaired[p.typeName].records[record] == now
			})
			if err != nil {
				return "", err
			}
			if harm != "" {
				return harm + " in " + r.name, nil
			}
		}
	}
	return "", nil
}

func (p *prover) audienceOf(path string) (*audience, error) {
	real := p.realPath(path)
	if a := p.audiences[real]; a != nil {
		return a, nil
	}
	families, err := p.familiesOf(path)
	if err != nil {
		return nil, err
	}
	a := new(audience)
	for _, f := range families {
		if err := p.admit(a, f, families, path); err != nil {
			return nil, err
		}
	}
	if err := p.reachBothSides(a, path); err != nil {
		return nil, err
	}
	p.audiences[real] = a
	return a, nil
}

// familiesOf returns the roots, near the file or near the prover's own root, that read it under some macros.
func (p *prover) familiesOf(path string) ([]*family, error) {
	roots := []string{p.own.root}
	for _, near := range []string{path, p.own.root} {
		folder := filepath.Dir(p.realPath(near))
		if _, known := p.neighbours[folder]; !known {
			found, err := check.Neighbours(near, p.opts)
			if err != nil {
				return nil, err
			}
			p.neighbours[folder] = found
		}
		roots = append(roots, p.neighbours[folder]...)
	}
	var families []*family
	for _, root := range roots {
		f, err := p.familyOf(root)
		if err != nil {
			return nil, err
		}
		if p.reads(f, path) && !slices.Contains(families, f) {
			families = append(families, f)
		}
	}
	return families, p.ctx.Err()
}

func (p *prover) reads(f *family, path string) bool {
	return slices.ContainsFunc(f.readings, func(r *reading) bool { return r.files[p.realPath(path)] != nil })
}

// admit adds the whole readings of a root to a file's audience. Some may be broken, as macros can exclude
// each other, but a root needs one, unless it is only a part of another.
func (p *prover) admit(a *audience, f *family, all []*family, path string) error {
	if f.tooMany {
		a.obstacle = fmt.Sprintf("the macros of %s allow more than %d readings", f.root, maxReadings)
		return nil
	}
	proven := false
	for i, r := range f.readings {
		if i == 0 && f.root == p.own.root {
			proven = true
		} else if r.files[p.realPath(path)] != nil {
			original, err := p.originalOf(r)
			if err != nil {
				return err
			}
			if original != nil {
				proven, a.readings = true, append(a.readings, r)
			}
		}
	}
	if !proven && !slices.ContainsFunc(all, func(other *family) bool { return other != f && p.reads(other, f.root) }) {
		a.obstacle = fmt.Sprintf("%s includes %s too, and has errors that keep its patterns from being compared", f.root, filepath.Base(path))
	}
	return nil
}

// reachBothSides makes sure that each #ifdef of a file is true in one whole reading, and false in another.
func (p *prover) reachBothSides(a *audience, path string) error {
	type side struct {
		line    int
		defined bool
	}
	testsOf := func(r *reading) []tdparse.Directive {
		return slices.DeleteFunc(p.tests(r), func(d tdparse.Directive) bool { return p.realPath(d.Keyword.Path()) != p.realPath(path) })
	}
	seen := map[side]bool{}
	var queue []*reading
	visit := func(r *reading) {
		for _, d := range testsOf(r) {
			seen[side{d.Keyword.Position().Line, d.Defined}] = true
		}
		queue = append(queue, r)
	}
	visit(p.own)
	for _, r := range a.readings {
		visit(r)
	}
	for i := 0; i < len(queue) && a.obstacle == ""; i++ {
		for _, d := range testsOf(queue[i]) {
			other := side{d.Keyword.Position().Line, !d.Defined}
			if !seen[other] && d.Defined {
				r, err := p.without(queue[i], d.Macro)
				if err == nil {
					_, err = p.originalOf(r)
				}
				if err != nil {
					return err
				}
				if r.original != nil {
					a.readings = append(a.readings, r)
					visit(r)
				}
			}
			if !seen[other] {
				a.obstacle = fmt.Sprintf("the other side of %s %s at %s has errors or cannot be reached", d.Keyword.Text(), d.Macro, d.Keyword.Brief())
			}
		}
	}
	return nil
}
