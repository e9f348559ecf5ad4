package schedule

import (
	"math"
	"regexp/syntax"
	"slices"
	"sort"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// MaxRegexSteps bounds the work of matching all the instregexes of a backend.
const MaxRegexSteps = 50_000_000

// A nameIndex finds the instructions whose names start with a match of an expression. Large backends have
// thousands of both, so it runs each expression once over the sorted names, as over a trie.
type nameIndex struct {
	sorted []*records.Record
	names  []string
	steps  int
}

func newNameIndex(instructions []*records.Record) *nameIndex {
	sorted := slices.SortedFunc(slices.Values(instructions), records.CompareNamesBytewise)
	return &nameIndex{sorted: sorted, names: lists.Map(sorted, (*records.Record).Name)}
}

// A branch is the names from low up to high, which share their first depth bytes, at one state of a program.
type branch struct{ state, low, high, depth int }

// hasEmptyPart finds what Go accepts and POSIX does not: an empty alternative, or a repeat of a repeat or of ^.
func hasEmptyPart(expression string) bool {
	repeats := func(c rune) bool { return c == '*' || c == '+' || c == '?' }
	last, anchored := '(', false
	for _, c := range expression + ")" {
		if c == '|' && (last == '(' || last == '|') || last == '|' && c == ')' || repeats(last) && repeats(c) || anchored && (repeats(c) || c == '{') {
			return true
		}
		last, anchored = c, c == '^' && last != '[' && last != '\\'
	}
	return false
}

// match returns the instructions that an expression matches, each once, and whether it is well formed.
func (x *nameIndex) match(expression string) (found []*records.Record, valid bool) {
	parsed, err := records.ParseRegexp(expression)
	if err != nil || hasEmptyPart(expression) {
		return nil, false
	}
	if parsed.Op == syntax.OpAlternate && expression[0] == '^' {
		// With an anchor of the writer's, none is added, so the other alternatives match anywhere.
		for i, sub := range parsed.Sub {
			if sub.Op != syntax.OpConcat || sub.Sub[0].Op != syntax.OpBeginText {
				anything := &syntax.Regexp{Op: syntax.OpStar, Sub: []*syntax.Regexp{{Op: syntax.OpAnyChar}}}
				parsed.Sub[i] = &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{anything, sub}}
			}
		}
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, false
	}
	x.steps += len(program.Inst)
	end := 0
	for _, b := range x.walk(program) {
		found, end = append(found, x.sorted[min(max(end, b.low), b.high):b.high]...), max(end, b.high)
	}
	return found, true
}

// walk returns the branches at which a program has matched, in order.
func (x *nameIndex) walk(program *syntax.Prog) (matched []branch) {
	seen := map[branch]bool{}
	for open := append(make([]branch, 0, 64), branch{program.Start, 0, len(x.names), 0}); len(open) > 0 && x.steps <= MaxRegexSteps; x.steps++ {
		b := open[len(open)-1]
		open = open[:len(open)-1]
		inst := &program.Inst[b.state]
		next := branch{int(inst.Out), b.low, b.high, b.depth}
		switch inst.Op {
		case syntax.InstMatch:
			matched = append(matched, b)
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			if !seen[b] {
				seen[b] = true
				open = append(open, next, branch{int(inst.Arg), b.low, b.high, b.depth})
			}
		case syntax.InstCapture, syntax.InstNop:
			open = append(open, next)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg) == syntax.EmptyEndText {
				next.high = x.from(b, 0)
			} else if b.depth > 0 {
				continue
			}
			if next.low < next.high {
				open = append(open, next)
			}
		default:
			first, last := 0, math.MaxUint8
			if len(inst.Rune) > 0 && syntax.Flags(inst.Arg)&syntax.FoldCase == 0 { // [Rr] is compiled as R in either case
				first, last = int(inst.Rune[0]), int(inst.Rune[len(inst.Rune)-1])
			}
			for low := x.from(b, first); low < b.high && int(x.names[low][b.depth]) <= last; {
				c := x.names[low][b.depth]
				high := x.from(branch{0, low, b.high, b.depth}, int(c)+1)
				if inst.MatchRune(rune(c)) {
					open = append(open, branch{next.state, low, high, b.depth + 1})
				}
				low = high
			}
		}
	}
	slices.SortFunc(matched, func(a, b branch) int { return a.low - b.low })
	return matched
}

// from returns the first name of a branch that goes on with the byte c or a greater one.
func (x *nameIndex) from(b branch, c int) int {
	return b.low + sort.Search(b.high-b.low, func(i int) bool {
		name := x.names[b.low+i]
		return len(name) > b.depth && int(name[b.depth]) >= c
	})
}
