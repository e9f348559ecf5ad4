package conformance

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/gisel"
)

// A Comparison is how the two programs fared on one input.
type Comparison struct {
	Theirs *Rejection // nil if llvm-tblgen passed
	Ours   error      // nil if tdinfer passed
	// Total counts llvm-tblgen's distinct patterns or records, if both passed.
	Total int
	// Missing lists those that tdinfer lacks, and Extra those that only tdinfer has.
	Missing, Extra []string
}

// Agrees reports whether the verdicts are the same, and the outputs too where both passed.
func (c Comparison) Agrees() bool {
	return (c.Theirs == nil) == (c.Ours == nil) && len(c.Missing)+len(c.Extra) == 0
}

func (c Comparison) String() string {
	switch {
	case c.Theirs != nil && c.Ours != nil:
		return "both reject"
	case c.Theirs != nil:
		return fmt.Sprintf("only llvm-tblgen rejects: %.600s", c.Theirs.Error())
	case c.Ours != nil:
		return fmt.Sprintf("only tdinfer rejects: %.600s", strings.TrimSpace(c.Ours.Error()))
	}
	const shown = 3
	text := fmt.Sprintf("%d of %d agree, %d extra", c.Total-len(c.Missing), c.Total, len(c.Extra))
	for _, row := range c.Missing[:min(shown, len(c.Missing))] {
		text += "\nonly llvm-tblgen: " + row
	}
	for _, row := range c.Extra[:min(shown, len(c.Extra))] {
		text += "\nonly tdinfer: " + row
	}
	return text
}

// verdicts starts a comparison from the two outcomes. Its error is that of a run that gave none.
func verdicts(theirs, ours error) (Comparison, error) {
	rejection, rejected := errors.AsType[*Rejection](theirs)
	if theirs != nil && !rejected {
		return Comparison{}, theirs
	}
	return Comparison{Theirs: rejection, Ours: ours}, nil
}

// CompareTypes compares the verdict and the typed patterns with those of -gen-dag-isel.
func (t Tblgen) CompareTypes(ctx context.Context, in Input) (Comparison, error) {
	b, err := in.Check(ctx)
	if err != nil {
		return Comparison{}, err
	}
	out, err := t.Select(ctx, in)
	c, err := verdicts(err, b.Err())
	if err == nil && c.Theirs == nil && c.Ours == nil {
		c.comparePatterns(printedPatterns(out), computedPatterns(b))
	}
	return c, err
}

// CompareImports compares the verdict and the imported patterns with those of -gen-global-isel.
func (t Tblgen) CompareImports(ctx context.Context, in Input) (Comparison, error) {
	opts := in.Options()
	opts.Build, opts.Generators = true, []string{generators.GlobalISel}
	b, err := check.GlobalISel(ctx, in.Root, opts)
	if err != nil {
		return Comparison{}, err
	}
	var out strings.Builder
	c, err := verdicts(t.Run(ctx, "-gen-global-isel", in, &out), b.Err())
	if err != nil || c.Theirs != nil || c.Ours != nil {
		return c, err
	}
	printed, computed, importer := map[pattern]bool{}, map[pattern]bool{}, gisel.New(b.Types.Target())
	for line := range strings.Lines(out.String()) {
		_, comment, _ := strings.Cut(strings.TrimSpace(line), "// ")
		if source, result, ok := strings.Cut(comment, "  =>  "); ok {
			printed[pattern{source, result}] = true
		}
	}
	for p := range b.Types.Patterns() {
		if importer.Imports(p) {
			computed[pattern{p.Source.String(), p.Result.String()}] = true
		}
	}
	c.comparePatterns(printed, computed)
	return c, nil
}

// A pattern is the text of a typed source and result.
type pattern struct{ source, result string }

var (
	decoration  = regexp.MustCompile(`<<[PX]:[^>]*>>|:\$pred:\d+:\w+| - Complexity = -?\d+`)
	anonymous   = regexp.MustCompile(`anonymous_\d+`)
	operandName = regexp.MustCompile(`:\$\w+`)
	typedNode   = regexp.MustCompile(`[^\s(),:{}]+(?::\{[^}]*\})*`)
	leafRecord  = regexp.MustCompile(`(^| )[A-Za-z_?]\w*:\{`)
)

func plain(tree string) string {
	return anonymous.ReplaceAllString(decoration.ReplaceAllString(tree, ""), "anonymous")
}

func printedPatterns(output string) map[pattern]bool {
	found := map[pattern]bool{}
	var source string
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if tree, ok := strings.CutPrefix(line, "// Src: "); ok {
			source = tree
		} else if tree, ok := strings.CutPrefix(line, "// Dst: "); ok {
			found[pattern{source, tree}] = true
		}
	}
	return found
}

func computedPatterns(b *check.Backend) map[pattern]bool {
	found := map[pattern]bool{}
	for p := range b.Types.Patterns() {
		found[pattern{p.Source.String(), p.Result.String()}] = true
	}
	return found
}

// key keeps only the bag of a source's typed nodes, which its commuted and reassociated variants share.
func (p pattern) key() pattern {
	nodes := typedNode.FindAllString(operandName.ReplaceAllString(p.source, ""), -1)
	slices.Sort(nodes)
	return pattern{strings.Join(nodes, " "), p.result}
}

// shape also forgets operand names and the records of leaves, which a matcher does not test.
func (p pattern) shape() pattern {
	blank := func(tree string) string {
		return leafRecord.ReplaceAllString(operandName.ReplaceAllString(tree, ""), "${1}_:{")
	}
	return pattern{blank(p.source), blank(p.result)}.key()
}

func (p pattern) String() string { return p.source + "  ->  " + p.result }

func byKey(patterns map[pattern]bool) map[pattern]pattern {
	keyed := make(map[pattern]pattern, len(patterns))
	for p := range patterns {
		p = pattern{plain(p.source), plain(p.result)}
		keyed[p.key()] = p
	}
	return keyed
}

// comparePatterns excuses a pattern whose twin of the same shape is printed: llvm-tblgen merges those.
func (c *Comparison) comparePatterns(printed, computed map[pattern]bool) {
	theirs, ours := byKey(printed), byKey(computed)
	c.Total = len(theirs)
	var shapes map[pattern]bool
	for key, p := range ours {
		if _, ok := theirs[key]; ok {
			continue
		}
		if shapes == nil {
			shapes = map[pattern]bool{}
			for _, twin := range theirs {
				shapes[twin.shape()] = true
			}
		}
		if !shapes[p.shape()] {
			c.Extra = append(c.Extra, p.String())
		}
	}
	for key, p := range theirs {
		if _, ok := ours[key]; !ok {
			c.Missing = append(c.Missing, p.String())
		}
	}
	slices.Sort(c.Missing)
	slices.Sort(c.Extra)
}
