package conformance

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/rivals"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// TestTreeWarnings holds each default warning, for each record that it names, to the matcher table.
func TestTreeWarnings(t *testing.T) {
	proofs := map[string]int{}
	eachBackend(t, func(t *testing.T, in Input) {
		opts := in.Options()
		opts.TypesOnly = false
		x := tabulate(t, in, must(check.File(t.Context(), in.Root, opts)))
		finder, patterns, shadows := new(rivals.Finder), map[string][]*infer.Pattern{}, map[string][]string{}
		x.Types.Show(t.Context(), finder.NewView)
		for p := range x.Types.Patterns() {
			patterns[p.Record.Name()] = append(patterns[p.Record.Name()], p)
		}
		for _, list := range finder.Shadows(x.Types) {
			for _, s := range list { // those of duplicate-pattern too
				proof := proveShadow(s, x.Types.Target(), x.paths, x.numbers())
				if strings.HasPrefix(proof, "none") {
					t.Errorf("%s, behind %s: %s", s.Loser.Record.Span().Location(), s.Winner.Record.Span().Location(), proof)
				}
				shadows[s.Loser.Record.Name()] = append(shadows[s.Loser.Record.Name()], proof)
			}
		}
		for _, d := range x.Diagnostics() {
			var all []string
			for _, name := range d.Records {
				if d.Code == diag.ShadowedPattern && shadows[name] != nil {
					all = append(all, shadows[name]...)
				} else {
					all = append(all, x.prove(d, patterns[name]))
				}
			}
			if i := slices.IndexFunc(all, func(proof string) bool { return strings.HasPrefix(proof, "none") }); i >= 0 {
				t.Errorf("%v: %s", d, all[i])
			}
			weakest := slices.MinFunc(all, func(a, b string) int { return strength(a) - strength(b) })
			if condition, isOpen := strings.CutPrefix(weakest, "\n"); isOpen {
				t.Logf("%s: %s", d.Span.Brief(), condition)
				weakest = "if the predicates imply what their AssemblerCondDag says"
			}
			proofs[string(d.Code)+", "+weakest]++
		}
	})
	for proof, count := range proofs {
		t.Log(count, proof)
	}
}

func strength(proof string) int {
	return slices.Index([]string{"by the model of features", "by the ranges of leaves", "merged by llvm-tblgen", "by the table alone"}, proof)
}

// prove looks in the table for what a warning says of a record's patterns, and tells what that took.
func (x *tabulated) prove(d *diag.Diagnostic, patterns []*infer.Pattern) string {
	if d.Code == diag.DroppedPattern && patterns == nil {
		return "by TestTreeTypes, which finds no pattern in the table that tdinfer lacks"
	}
	for _, p := range patterns {
		for _, path := range x.pathsOf(p) {
			switch {
			case d.Code == diag.NeverMatches && wantsImmAtImmArg(p, path):
				return "by the table and the intrinsic's ImmArg"
			case d.Code == diag.NeverMatches && p.Source.Misfit() != "" && strings.HasPrefix(path.source, "(intrinsic_"):
				return "by the table's types and the intrinsic's"
			case d.Code == diag.OperandMismatch && showsMismatch(d, p, path):
				return "by what the table emits"
			}
		}
	}
	return "none: no path shows it"
}

var (
	alsoMatches = regexp.MustCompile(`also matches (-?\d+)`)
	givenValue  = regexp.MustCompile(`is given (?:the constant )?(\$?[-\w]+)`)
)

// showsMismatch reports whether a path emits the value that a warning says is given to an operand.
func showsMismatch(d *diag.Diagnostic, p *infer.Pattern, path matcherPath) bool {
	if m := alsoMatches.FindStringSubmatch(d.Message); m != nil {
		// The constant is tested by its leaf alone, and is emitted as it is.
		return slices.ContainsFunc(slices.Collect(p.Source.All()), func(n *infer.Node) bool {
			emitted := slices.Contains(path.constants, "$"+n.Name) || n.Opcode() == "ISD::TargetConstant" && strings.Contains(path.result, ":$"+n.Name)
			return emitted && n.Values().Sure.Has(must(strconv.ParseInt(m[1], 10, 64)))
		})
	}
	value := givenValue.FindStringSubmatch(d.Message)[1]
	switch {
	case strings.Contains(d.Message, "takes a constant"):
		return strings.Contains(path.result, ":"+value) && !slices.Contains(path.constants, value)
	case strings.Contains(d.Message, "an ImmArg"): // it is passed on as the target constant that it is
		return strings.HasPrefix(path.source, "(intrinsic_") && strings.Contains(path.result, ":"+value)
	}
	return slices.Contains(path.constants, value) || strings.Contains(path.result, " "+value+":")
}
