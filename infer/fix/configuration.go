package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

// maxConfigurations bounds the choices of macros for one root. Eight independent ones reach it.
const maxConfigurations = 256

// A configuration is a root under one choice of macros.
type configuration struct {
	root    string
	defines []string // sorted
	// undefined is a macro whose #defines are ignored, to reach the side of an #ifdef that no root reads.
	undefined string
	name      string

	files      map[string][]*source.File // by real path
	directives []tdparse.Directive

	original *summary            // before any change; nil if it is not whole
	repaired map[string]*summary // after its own repairs, by the type that decides a choice; nil until original is known
}

// A root is a root file with its configurations, the first under the macros that were given.
type root struct {
	path           string
	configurations []*configuration
	tooMany        bool
}

// rootAt turns each macro that a root tests on and off, and so too those that this brings to light.
func (p *prover) rootAt(path string) (*root, error) {
	if r := p.roots[p.realPath(path)]; r != nil {
		return r, nil
	}
	r := &root{path: path}
	p.roots[p.realPath(path)] = r
	queue := [][]string{p.own.defines}
	seen := map[string]bool{strings.Join(queue[0], " "): true}
	for i := 0; i < len(queue) && i < maxConfigurations; i++ {
		c := &configuration{root: path, defines: queue[i]}
		if err := p.preprocess(c); err != nil {
			return nil, err
		}
		r.configurations = append(r.configurations, c)
		for _, test := range p.conditionals(c) {
			next := slices.DeleteFunc(slices.Clone(c.defines), func(macro string) bool { return macro == test.Macro })
			if !test.Defined {
				next = slices.Sorted(slices.Values(append(next, test.Macro)))
			}
			if key := strings.Join(next, " "); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	r.tooMany = len(queue) > maxConfigurations
	return r, nil
}

// conditionals returns a configuration's #ifdefs and #ifndefs, but for include guards and those of LLVM's headers.
func (p *prover) conditionals(c *configuration) []tdparse.Directive {
	guards := map[source.Span]bool{}
	for i := 1; i < len(c.directives); i++ {
		before, d := c.directives[i-1], c.directives[i]
		if before.Keyword.Text() == "#ifndef" && d.Keyword.Text() == "#define" && before.Macro == d.Macro {
			guards[before.Keyword] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.directives), func(d tdparse.Directive) bool {
		return d.Keyword.Text() == "#define" || guards[d.Keyword] || p.isHeader(d.Keyword.File)
	})
}

// without returns a configuration like c in which nothing defines a macro.
func (p *prover) without(c *configuration, macro string) (*configuration, error) {
	other := &configuration{root: c.root, undefined: macro, directives: c.directives}
	other.defines = slices.DeleteFunc(slices.Clone(c.defines), func(each string) bool { return each == macro })
	return other, p.preprocess(other)
}

// preprocess finds the files and directives of a configuration, and names it.
func (p *prover) preprocess(c *configuration) error {
	defer p.overlay(p.opts.Files, c, nil)()
	program, err := check.Preprocess(c.root, p.optionsOf(c))
	if err != nil {
		return err
	}
	p.describe(c, program)
	return nil
}

func (p *prover) describe(c *configuration, program *tdparse.Program) {
	c.files = map[string][]*source.File{}
	for _, file := range program.Files() {
		c.files[p.realPath(file.Path)] = append(c.files[p.realPath(file.Path)], file)
	}
	ignored := slices.DeleteFunc(slices.Clone(c.directives), func(d tdparse.Directive) bool { return !c.ignores(d) })
	c.directives, c.name = slices.Concat(ignored, program.Directives), c.root
	for _, macro := range c.defines {
		if !slices.Contains(p.own.defines, macro) {
			c.name += " with -D" + macro
		}
	}
	for _, macro := range p.own.defines {
		if !slices.Contains(c.defines, macro) && macro != c.undefined {
			c.name += " without -D" + macro
		}
	}
	if c.undefined != "" {
		c.name += fmt.Sprintf(" if %s is not defined", c.undefined)
	}
}

func (c *configuration) ignores(d tdparse.Directive) bool {
	return d.Macro == c.undefined && d.Keyword.Text() == "#define"
}

func (p *prover) optionsOf(c *configuration) check.Options {
	opts := p.opts
	opts.Defines, opts.Undefine = c.defines, c.undefined
	opts.Build = p.porting && c == p.own
	if c.root != p.own.root {
		opts.FallbackDirs = p.fallbackDirs
	}
	return opts
}

// check checks a configuration as it would be after some changes.
func (p *prover) check(c *configuration, all changes) (*check.Backend, error) {
	return p.checkWith(c, all, p.optionsOf(c))
}

// checkWith may extend the records of the prover's own root for another root, until [prover.retract].
func (p *prover) checkWith(c *configuration, all changes, opts check.Options) (*check.Backend, error) {
	if len(all) > 0 {
		opts.Files, opts.Cache = p.changedFiles, &p.changedTrees
	}
	if c != p.own {
		opts.Bases = p.bases
	}
	defer p.overlay(opts.Files, c, all)()
	b, err := check.File(p.ctx, c.root, opts)
	if err == nil && c == p.own {
		p.bases = append(p.bases[:1], b.Records)
	}
	return b, err
}

func (p *prover) retract() {
	p.summarized = nil // so that it can be freed
	for _, base := range p.bases {
		base.Retract()
	}
}

// summaryOf is like check, for a configuration whose warnings are of no interest.
func (p *prover) summaryOf(c *configuration, all changes) (*summary, error) {
	defer p.retract()
	opts := p.optionsOf(c)
	opts.TypesOnly = true
	b, err := p.checkWith(c, all, opts)
	if err != nil {
		return nil, err
	}
	return p.summarize(b), nil
}

// pastOf returns a configuration as it was at the chosen revision, or nil if none is chosen.
func (p *prover) pastOf(c *configuration) (*explain.Past, error) {
	if p.Like == "" {
		return nil, nil
	}
	opts := p.optionsOf(c)
	opts.Files, opts.Cache, opts.TypesOnly = nil, nil, true // the overlays hold today's text
	b, err := check.AtRevision(p.ctx, p.Like, c.root, opts)
	if err != nil {
		return nil, err
	}
	if !isWhole(b) {
		return nil, fmt.Errorf("at the revision %s, the records of %s have errors", p.Like, c.root)
	}
	return explain.NewPast(b.Types), nil
}

// overlay shows a configuration the changes, under whichever names it knows the files by.
func (p *prover) overlay(files *source.Store, c *configuration, all changes) (restore func()) {
	shown := changes{}
	for _, change := range all {
		for _, file := range c.files[p.realPath(change.Path)] {
			shown[file.Path] = atomicfile.Change{Old: file.Text, New: change.New}
		}
	}
	for _, d := range c.directives {
		if c.ignores(d) {
			file := d.Keyword.File
			change, known := shown[file.Path]
			if !known {
				change = atomicfile.Change{Old: file.Text, New: file.Text}
			}
			line := source.NewFile(file.Path, change.New).Line(d.Keyword.Position().Line)
			change.New = diag.Apply(change.New, []diag.Edit{{Span: line, Text: strings.Replace(line.Text(), "#define", "//", 1)}})
			shown[file.Path] = change
		}
	}
	old := map[string]string{}
	for path, change := range shown {
		old[path] = change.Old
		if file, err := p.opts.Files.Read(path); err == nil { // a read of files would drop the changed text
			old[path] = file.Text
		}
		files.SetOverlay(path, change.New)
	}
	return func() {
		for path := range old {
			files.SetOverlay(path, old[path])
		}
	}
}

// originalOf returns the summary of a configuration before any change.
func (p *prover) originalOf(c *configuration) (*summary, error) {
	if c.repaired == nil {
		original, err := p.summaryOf(c, nil)
		if err != nil {
			return nil, err
		}
		c.original, c.repaired = original, map[string]*summary{}
	}
	return c.original, nil
}

// repairAlone returns the summary of a whole configuration after the repairs that it would choose for itself.
func (p *prover) repairAlone(c *configuration) (*summary, error) {
	defer p.retract()
	b, err := p.check(c, nil)
	if err != nil || !isWhole(b) {
		return c.original, err
	}
	p.summarized, p.summary = b, c.original
	r := p.newRepairer(c, b)
	if err := r.repair(); err != nil {
		return nil, err
	}
	return p.summarize(r.Backend), nil
}
