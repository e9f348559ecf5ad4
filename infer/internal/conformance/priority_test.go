package conformance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/rivals"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// TestTreePriority holds the order of patterns to the matcher table.
func TestTreePriority(t *testing.T) {
	eachBackend(t, func(t *testing.T, in Input) {
		x := tabulate(t, in, must(in.Check(t.Context())))
		checkOrder(t, x.paths, infer.Order(slices.Collect(x.Types.Patterns())))
	})
}

// A ranked is a pattern with its complexity. It leaves out the names that llvm-tblgen loses when it merges twins.
type ranked struct {
	pattern
	complexity int
}

var (
	anyTypes  = regexp.MustCompile(`:\{[^}]*\}`)
	namedLeaf = regexp.MustCompile(`(^| )[\w?]+((?::\{[^}]*\})*):\$\w+`)
)

func rank(source, result string, complexity int) ranked {
	bare := func(tree string) string {
		return operandName.ReplaceAllString(namedLeaf.ReplaceAllString(tree, "${1}_$2"), "")
	}
	return ranked{pattern{bare(source), anyTypes.ReplaceAllString(bare(result), "")}, complexity}
}

func (p matcherPath) ranked() ranked { return rank(p.source, p.result, p.complexity) }

func rankOf(p *infer.Pattern) ranked {
	return rank(plain(p.Source.String()), plain(p.Result.String()), p.Complexity())
}

// checkOrder compares the patterns and variants of each shape of source. The table keeps the order only of those that compete.
func checkOrder(t *testing.T, paths []matcherPath, ordered []*infer.Pattern) {
	theirs, ours := map[string][]ranked{}, map[string][]ranked{}
	add := func(to map[string][]ranked, r ranked) {
		if !slices.Contains(to[r.source], r) {
			to[r.source] = append(to[r.source], r)
		}
	}
	for _, path := range paths {
		add(theirs, path.ranked())
	}
	for _, p := range ordered {
		add(ours, rankOf(p))
	}
	for source, want := range theirs {
		if !slices.Equal(ours[source], want) {
			results := func(r ranked) string { return fmt.Sprint(r.complexity, r.result) }
			t.Errorf("the order for %s is\n%v, want\n%v", source, lists.Map(ours[source], results), lists.Map(want, results))
		}
		delete(ours, source)
	}
	for source := range ours {
		t.Errorf("the table lacks %s", source)
	}
}

// proveShadow looks for the loser's path behind one of the winner's that tests no more. It says what that took.
func proveShadow(s rivals.Shadow, t *target.Target, paths []matcherPath, table map[ranked][]int) string {
	proof := "none: the table lacks one of the two, or has them the other way round"
	for _, late := range table[rankOf(s.Loser)] {
		for _, early := range table[rankOf(s.Winner)] {
			if early == late && s.Duplicate && strings.HasPrefix(proof, "none") {
				proof = "merged by llvm-tblgen"
			}
			if early >= late || !testsPredicatesOf(paths[late], s.Loser) {
				continue
			}
			found := provePath(t, paths[early], paths[late])
			if strings.HasPrefix(found, "by ") {
				return found
			} else if strings.HasPrefix(proof, "none") {
				proof = found
			}
		}
	}
	return proof
}

func testsPredicatesOf(path matcherPath, p *infer.Pattern) bool {
	for _, predicate := range p.Predicates() {
		if first, _, _ := strings.Cut(predicate.Text("CondString"), "\n"); !strings.Contains(path.needs, first) {
			return false
		}
	}
	return true
}

func provePath(t *target.Target, early, late matcherPath) string {
	proof := "by the table alone"
	for _, check := range early.checks {
		place, test, _ := strings.Cut(check, " ")
		isLiteral := slices.ContainsFunc(late.checks, func(c string) bool { return strings.HasPrefix(c, place+" Integer") })
		isConstant := isLiteral || slices.Contains(late.checks, place+" Opcode ISD::Constant") || slices.Contains(late.checks, place+" Opcode ISD::TargetConstant")
		switch {
		case slices.Contains(late.checks, check):
		case isLiteral && strings.HasSuffix(test, "Constant"):
		case strings.HasPrefix(test, "Type") && !slices.ContainsFunc(late.checks, func(c string) bool { return strings.HasPrefix(c, place+" Type ") }):
			// The table leaves out the types that follow from others.
		case isConstant && strings.HasPrefix(test, "Predicate"):
			proof = "by the ranges of leaves"
		default:
			return fmt.Sprintf("none: only the winner tests %q; the loser has %q", check, late.checks)
		}
	}
	for need := range strings.SplitSeq(early.needs, " && ") {
		if slices.Contains(strings.Split(late.needs, " && "), need) || need == "" {
			continue
		}
		if !t.Features().OfCode(late.needs).Implies(t.Features().OfCode(early.needs)) {
			// Only AssemblerCondDag links the two, and the table lacks that. The log lists these for a reader to judge.
			return fmt.Sprintf("\nif %s implies %s", late.needs, early.needs)
		}
		return "by the model of features"
	}
	return proof
}
