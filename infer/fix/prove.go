package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/locate"
	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A prover tries the edits of one backend on all else that reads the edited files.
type prover struct {
	Choices
	ctx  context.Context
	opts check.Options
	// porting says that the edits follow a release. They need the whole build's verdict, may change typed patterns,
	// and cannot wait for other configurations that fail for the same reason.
	porting      bool
	seed         maphash.Seed
	own          *configuration
	headers      string   // the real path of LLVM's headers, or ""
	fallbackDirs []string // for the includes of other roots

	// Changed texts are read apart, so that a text keeps its tree from one check to the next, and bases can serve.
	changedFiles *source.Store
	changedTrees tdparse.Cache
	bases        []*records.Set // of own, as it was and as it was last checked

	summarized *check.Backend
	summary    *summary

	realPaths  map[string]string
	neighbours map[string][]string // by folder
	roots      map[string]*root    // by the real path of the root
	readers    map[string]*readers // by the real path of an edited file
}

// readers are the whole configurations that read a file, other than the prover's own, or why they are not all known.
type readers struct {
	configurations []*configuration
	obstacle       string
}

func newProver(ctx context.Context, b *check.Backend, opts check.Options, choices Choices) *prover {
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	p := &prover{
		ctx: ctx, opts: opts, Choices: choices, seed: maphash.MakeSeed(),
		own:          &configuration{root: b.Root, defines: slices.Compact(slices.Sorted(slices.Values(opts.Defines)))},
		changedFiles: opts.Files.Clone(), bases: []*records.Set{b.Records},
		realPaths: map[string]string{}, neighbours: map[string][]string{}, roots: map[string]*root{}, readers: map[string]*readers{},
	}
	if t := b.PartialTypes.Target(); t != nil && t.HeaderFolder != "" {
		p.headers = source.RealPath(t.HeaderFolder)
	}
	p.describe(p.own, b.Program)

	// The build may give another root an -I that nothing here tells of. It likely leads to this root's files.
	p.fallbackDirs = slices.DeleteFunc(slices.Clone(b.IncludeDirs), func(dir string) bool { return dir == target.PreludeDir })
	for _, file := range slices.DeleteFunc(b.Program.Files(), p.isHeader) {
		p.fallbackDirs = append(p.fallbackDirs, filepath.Dir(file.Path), source.Join(filepath.Dir(file.Path), ".."))
	}
	return p
}

func (p *prover) realPath(path string) string {
	if p.realPaths[path] == "" {
		p.realPaths[path] = source.RealPath(path)
	}
	return p.realPaths[path]
}

func (p *prover) isHeader(file *source.File) bool {
	return prelude.Has(file) || p.headers != "" && strings.HasPrefix(p.realPath(file.Path), p.headers+string(filepath.Separator))
}

// obstacle objects to fixes of a file that may not be edited, or not all of whose configurations can be checked.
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
			found, err := p.readersOf(file.Path)
			if err != nil {
				return "", err
			}
			if found.obstacle != "" && !p.porting {
				return found.obstacle, nil
			}
		}
	}
	return "", nil
}

// regressionElsewhere objects to changes that alter a record of another configuration. One with a fault
// may become what that configuration's own repairs would make it.
func (p *prover) regressionElsewhere(all changes) (string, error) {
	done := map[*configuration]bool{}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		found, err := p.readersOf(path)
		if err != nil {
			return "", err
		}
		for _, c := range found.configurations {
			if done[c] {
				continue
			}
			done[c] = true
			after, err := p.summaryOf(c, all)
			if err != nil {
				return "", err
			}
			regression := c.original.regression(after, func(record string, now state) bool {
				if c.repaired[p.Type] == nil && err == nil {
					c.repaired[p.Type], err = p.repairAlone(c)
				}
				return err != nil || c.repaired[p.Type].records[record] == now
			})
			if err != nil {
				return "", err
			}
			if regression != "" {
				return regression + " in " + c.name, nil
			}
		}
	}
	return "", nil
}

func (p *prover) readersOf(path string) (*readers, error) {
	real := p.realPath(path)
	if found := p.readers[real]; found != nil {
		return found, nil
	}
	roots, err := p.rootsReading(path)
	if err != nil {
		return nil, err
	}
	found := new(readers)
	for _, r := range roots {
		if err := p.addReaders(found, r, roots, path); err != nil {
			return nil, err
		}
	}
	if err := p.reachBothSides(found, path); err != nil {
		return nil, err
	}
	p.readers[real] = found
	return found, nil
}

// rootsReading returns the roots, near the file or near the prover's own root, that read it under some macros.
func (p *prover) rootsReading(path string) ([]*root, error) {
	paths := []string{p.own.root}
	for _, near := range []string{path, p.own.root} {
		folder := filepath.Dir(p.realPath(near))
		if _, known := p.neighbours[folder]; !known {
			opts := p.opts
			opts.FallbackDirs = p.fallbackDirs
			found, err := locate.Neighbours(near, opts)
			if err != nil {
				return nil, err
			}
			p.neighbours[folder] = found
		}
		paths = append(paths, p.neighbours[folder]...)
	}
	var roots []*root
	for _, each := range paths {
		r, err := p.rootAt(each)
		if errors.Is(err, fs.ErrNotExist) {
			continue // a root that was deleted meanwhile reads nothing
		}
		if err != nil {
			return nil, err
		}
		if p.reads(r, path) && !slices.Contains(roots, r) {
			roots = append(roots, r)
		}
	}
	return roots, p.ctx.Err()
}

func (p *prover) reads(r *root, path string) bool {
	return slices.ContainsFunc(r.configurations, func(c *configuration) bool { return c.files[p.realPath(path)] != nil })
}

// addReaders adds the whole configurations of a root to the readers of a file. Some may be broken, as
// macros can exclude each other, but a root needs one, unless it is only a part of another.
func (p *prover) addReaders(found *readers, r *root, all []*root, path string) error {
	if r.tooMany {
		found.obstacle = fmt.Sprintf("the macros of %s allow more than %d configurations", r.path, maxConfigurations)
		return nil
	}
	proven := false
	for i, c := range r.configurations {
		if i == 0 && r.path == p.own.root {
			proven = true
		} else if c.files[p.realPath(path)] != nil {
			original, err := p.originalOf(c)
			if err != nil {
				return err
			}
			if original != nil {
				proven, found.configurations = true, append(found.configurations, c)
			}
		}
	}
	if !proven && !slices.ContainsFunc(all, func(other *root) bool { return other != r && p.reads(other, r.path) }) {
		found.obstacle = fmt.Sprintf("%s includes %s too, and has errors that keep its patterns from being compared", r.path, filepath.Base(path))
	}
	return nil
}

// reachBothSides makes sure that each #ifdef of a file is true in one whole configuration, and false in another.
func (p *prover) reachBothSides(found *readers, path string) error {
	type side struct {
		line    int
		defined bool
	}
	conditionalsOf := func(c *configuration) []tdparse.Directive {
		return slices.DeleteFunc(p.conditionals(c), func(d tdparse.Directive) bool { return p.realPath(d.Keyword.Path()) != p.realPath(path) })
	}
	seen := map[side]bool{}
	var queue []*configuration
	visit := func(c *configuration) {
		for _, d := range conditionalsOf(c) {
			seen[side{d.Keyword.Position().Line, d.Defined}] = true
		}
		queue = append(queue, c)
	}
	visit(p.own)
	for _, c := range found.configurations {
		visit(c)
	}
	for i := 0; i < len(queue) && found.obstacle == ""; i++ {
		for _, d := range conditionalsOf(queue[i]) {
			other := side{d.Keyword.Position().Line, !d.Defined}
			if !seen[other] && d.Defined {
				c, err := p.without(queue[i], d.Macro)
				if err == nil {
					_, err = p.originalOf(c)
				}
				if err != nil {
					return err
				}
				if c.original != nil {
					found.configurations = append(found.configurations, c)
					visit(c)
				}
			}
			if !seen[other] {
				found.obstacle = fmt.Sprintf("the other side of %s %s at %s has errors or cannot be reached", d.Keyword.Text(), d.Macro, d.Keyword.Brief())
			}
		}
	}
	return nil
}
