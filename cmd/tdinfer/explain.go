package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/rivals"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

type explainCommand struct {
	File   string `arg:"" help:"A .td file of the backend, or FILE.td:LINE for the patterns written or made there."`
	Record string `arg:"" optional:"" help:"The instruction, Pat or fragment to explain."`
}

func (c *explainCommand) Run(s *session) error {
	file, line := c.File, 0
	if place := regexp.MustCompile(`^(.+?):(\d{1,9})(:\d+)?:?$`).FindStringSubmatch(c.File); c.Record == "" && place != nil {
		file = place[1]
		line, _ = strconv.Atoi(place[2])
	} else if c.Record == "" {
		return errors.New("explain needs a record or a line: FILE.td RECORD, or FILE.td:LINE")
	}
	backend, err := s.checkOne(file)
	if err != nil {
		return err
	}
	if !backend.Typed() {
		return s.reportDiagnostics(backend)
	}
	var chosen []*records.Record
	if c.Record != "" {
		chosen, err = patternNamed(backend, c.Record)
	} else {
		chosen, err = patternsAt(backend, file, line)
	}
	if err != nil {
		return err
	}
	return explainAll(s, backend, chosen)
}

func patternNamed(b *check.Backend, name string) ([]*records.Record, error) {
	if r := b.Records.Def(name); r != nil && explain.HasPattern(b.Types, r) {
		return []*records.Record{r}, nil
	} else if r != nil {
		return nil, fmt.Errorf("%s has no pattern of its own; tdinfer patterns --inst lists those that select an instruction", name)
	}
	var names []string
	for _, r := range b.Records.Records() {
		if explain.HasPattern(b.Types, r) {
			names = append(names, r.Name())
		}
	}
	similar := diag.Similar(name, slices.Values(names))
	if len(similar) == 0 { // the name of a defm, perhaps
		similar = slices.DeleteFunc(names, func(other string) bool { return !strings.HasPrefix(other, name) })
	}
	if len(similar) == 0 {
		return nil, fmt.Errorf("%s has no record named %q", b.Root, name)
	}
	return nil, fmt.Errorf("%s has no record named %q; did you mean %s?", b.Root, name, strings.Join(similar[:min(3, len(similar))], " or "))
}

// patternsAt returns the patterns whose def or defm is on a line, or else those of the class there.
func patternsAt(b *check.Backend, path string, line int) ([]*records.Record, error) {
	files := b.Program.Files()
	i := slices.IndexFunc(files, func(file *source.File) bool { return source.SameFile(file.Path, path) })
	covers := func(span source.Span) bool {
		return i >= 0 && span.File == files[i] && span.Position().Line <= line && line <= span.EndPosition().Line
	}
	var own, inherited []*records.Record
	for _, r := range b.Records.Records() {
		switch {
		case !explain.HasPattern(b.Types, r):
		case covers(r.Span()) || covers(explain.Statement(r)) || slices.ContainsFunc(r.Expansions(), func(e *records.Expansion) bool { return covers(e.Span) }):
			own = append(own, r)
		case slices.ContainsFunc(r.Classes(), func(class *records.Class) bool { return covers(class.Span()) }):
			inherited = append(inherited, r)
		}
	}
	if len(own) > 0 {
		return own, nil
	}
	if len(inherited) == 0 {
		return nil, fmt.Errorf("no pattern is written or made at %s:%d", path, line)
	}
	return inherited, nil
}

// explainAll shows the records that fail first, since there may be no room for all.
func explainAll(s *session, b *check.Backend, chosen []*records.Record) error {
	faults := map[string][]*diag.Diagnostic{}
	for _, d := range b.Diagnostics() {
		for _, name := range d.Records {
			faults[name] = append(faults[name], d)
		}
	}
	slices.SortStableFunc(chosen, func(x, y *records.Record) int { return min(1, len(faults[y.Name()])) - min(1, len(faults[x.Name()])) })
	var verdict error
	style, standings := s.text(os.Stdout), rivals.Standings(b.Types, chosen...)
	for i, r := range chosen {
		if i > 0 {
			fmt.Fprintln(s.out)
		}
		if i > 0 && i == style.Limit {
			fmt.Fprintf(s.out, "%d of %d shown; --max-errors 0 shows all\n", i, len(chosen))
			break
		}
		derivation, own := explain.Derive(b.Types, r), faults[r.Name()]
		if derivation.Blocker != nil && len(own) == 0 {
			own = faults[derivation.Blocker.Name()]
		}
		fmt.Fprint(s.out, style.Derivation(derivation), style.Standings(standings[r]), style.Diagnostics(own))
		verdict = cmp.Or(verdict, faultsIf(render.Count(own).Errors > 0))
	}
	return verdict
}
