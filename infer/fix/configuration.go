package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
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

	checked  bool
	original *summary
	repaired map[string]*summary // after its own repairs, by the type that decides a choice
}

// A root is a root file with its configurations, the first under the macros that were given.
type root struct {
	path           string
	configurations []*configuration
	tooMany        bool
}

// rootAt turns each macro that a root tests on and off, and so too those that this brings to light.
func (p *prover) rootAt(path string) (*root, error) {
	if f := p.roots[p.realPath(path)]; f != nil {
		return f, nil
	}
	f := &root{path: path}
	p.roots[p.realPath(path)] = f
	queue := [][]string{p.own.defines}
	seen := map[string]bool{strings.Join(queue[0], " "): true}
	for i := 0; i < len(queue) && i < maxConfigurations; i++ {
		r := &configuration{root: path, defines: queue[i]}
		if err := p.preprocess(r); err != nil {
			return nil, err
		}
		f.configurations = append(f.configurations, r)
		for _, test := range p.tests(r) {
			next := slices.DeleteFunc(slices.Clone(r.defines), func(macro string) bool { return macro == test.Macro })
			if !test.Defined {
				next = slices.Sorted(slices.Values(append(next, test.Macro)))
			}
			if key := strings.Join(next, " "); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	f.tooMany = len(queue) > maxConfigurations
	return f, nil
}

// tests returns a configuration's #ifdefs and #ifndefs, but for include guards and those of LLVM's headers.
func (p *prover) tests(r *configuration) []tdparse.Directive {
	guards := map[source.Span]bool{}
	for i := 1; i < len(r.directives); i++ {
		before, d := r.directives[i-1], r.directives[i]
		if before.Keyword.Text() == "#ifndef" && d.Keyword.Text() == "#define" && before.Macro == d.Macro {
			guards[before.Keyword] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.directives), func(d tdparse.Directive) bool {
		return d.Keyword.Text() == "#define" || guards[d.Keyword] || p.isHeader(d.Keyword.File)
	})
}

// without returns a configuration like r in which nothing defines a macro.
func (p *prover) without(r *configuration, macro string) (*configuration, error) {
	other := &configuration{root: r.root, undefined: macro, directives: r.directives}
	other.defines = slices.DeleteFunc(slices.Clone(r.defines), func(each string) bool { return each == macro })
	return other, p.preprocess(other)
}

// preprocess finds the files and directives of a configuration, and names it.
func (p *prover) preprocess(r *configuration) error {
	defer p.overlay(r, nil)()
	program, err := check.Preprocess(r.root, p.optionsOf(r))
	if err != nil {
		return err
	}
	p.describe(r, program)
	return nil
}

func (p *prover) describe(r *configuration, program *tdparse.Program) {
	r.files = map[string][]*source.File{}
	for _, file := range program.Files() {
		r.files[p.realPath(file.Path)] = append(r.files[p.realPath(file.Path)], file)
	}
	ignored := slices.DeleteFunc(slices.Clone(r.directives), func(d tdparse.Directive) bool { return !r.ignores(d) })
	r.directives, r.name = slices.Concat(ignored, program.Directives), r.root
	for _, macro := range r.defines {
		if !slices.Contains(p.own.defines, macro) {
			r.name += " with -D" + macro
		}
	}
	for _, macro := range p.own.defines {
		if !slices.Contains(r.defines, macro) && macro != r.undefined {
			r.name += " without -D" + macro
		}
	}
	if r.undefined != "" {
		r.name += fmt.Sprintf(" if %s is not defined", r.undefined)
	}
}

func (r *configuration) ignores(d tdparse.Directive) bool {
	return d.Macro == r.undefined && d.Keyword.Text() == "#define"
}

func (p *prover) optionsOf(r *configuration) check.Options {
	opts := p.opts
	opts.Defines, opts.Undefine = r.defines, r.undefined
	if r.root != p.own.root {
		opts.FallbackDirs = p.fallbackDirs
	}
	return opts
}

// check checks a configuration as it would be after some changes.
func (p *prover) check(r *configuration, all changes) (*check.Backend, error) {
	defer p.overlay(r, all)()
	return check.File(p.ctx, r.root, p.optionsOf(r))
}

// overlay shows a configuration the changes, under whichever names it knows the files by.
func (p *prover) overlay(r *configuration, all changes) (restore func()) {
	shown := changes{}
	for _, change := range all {
		for _, file := range r.files[p.realPath(change.Path)] {
			shown[file.Path] = atomicfile.Change{Old: file.Text, New: change.New}
		}
	}
	for _, d := range r.directives {
		if file := d.Keyword.File; r.ignores(d) {
			change, known := shown[file.Path]
			if !known {
				change = atomicfile.Change{Old: file.Text, New: file.Text}
			}
			line := source.NewFile(file.Path, change.New).Line(d.Keyword.Position().Line)
			change.New = edited(change.New, []diag.Edit{{Span: line, Text: strings.Replace(line.Text(), "#define", "//", 1)}})
			shown[file.Path] = change
		}
	}
	old := map[string]string{}
	for path, change := range shown {
		old[path] = change.Old
		if file, err := p.opts.Files.Read(path); err == nil {
			old[path] = file.Text
		}
		p.opts.Files.SetOverlay(path, change.New)
	}
	return func() {
		for path := range old {
			p.opts.Files.SetOverlay(path, old[path])
		}
	}
}

// originalOf returns the summary of a configuration before any change.
func (p *prover) originalOf(r *configuration) (*summary, error) {
	if !r.checked {
		b, err := p.check(r, nil)
		if err != nil {
			return nil, err
		}
		r.checked, r.original, r.repaired = true, p.summarize(b), map[string]*summary{}
	}
	return r.original, nil
}

// repairAlone returns the summary of a whole configuration after the repairs that it would choose for itself.
func (p *prover) repairAlone(r *configuration) (*summary, error) {
	b, err := p.check(r, nil)
	if err != nil || !isWhole(b) {
		return r.original, err
	}
	outcome, err := p.repair(r, b)
	if err != nil {
		return nil, err
	}
	return p.summarize(outcome.Backend), nil
}
