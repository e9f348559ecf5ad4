package conformance

import (
	"context"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// IsolateFaults turns a generated root into inputs on which a verdict means something. The first lacks
// every line that tdinfer rejects, so that one run of llvm-tblgen tests dozens of passes. Each of the
// others has one rejected line back.
func IsolateFaults(ctx context.Context, in Input, text string) ([]Input, error) {
	all := strings.SplitAfter(text, "\n")
	kept := slices.Clone(all)
	var rejected []int
	opts := in.Options()
	opts.Cache = new(tdparse.Cache)
	for {
		opts.Files.SetOverlay(in.Root, strings.Join(kept, ""))
		b, err := checkWithoutExplaining(ctx, in.Root, opts)
		if err != nil {
			return nil, err
		}
		lines := slices.DeleteFunc(faultyLines(b), func(i int) bool { return i >= len(kept) || kept[i] == "\n" })
		if len(lines) == 0 {
			break
		}
		if b.Types != nil { // the others only name what is gone
			rejected = append(rejected, lines...)
		}
		for _, i := range lines {
			kept[i] = "\n"
		}
	}
	inputs := []Input{in.With(in.Root, strings.Join(kept, ""))}
	for _, i := range rejected {
		inputs = append(inputs, in.With(in.Root, strings.Join(kept[:i], "")+all[i]+strings.Join(kept[i+1:], "")))
	}
	return inputs, nil
}

func checkWithoutExplaining(ctx context.Context, root string, opts check.Options) (*check.Backend, error) {
	b, err := check.Expand(root, opts)
	if err == nil && b.Records.Err() == nil {
		b.Types, err = infer.Check(ctx, b.Records)
	}
	return b, err
}

// faultyLines returns the indices of the root's lines that define a failing record.
func faultyLines(b *check.Backend) []int {
	var lines []int
	blame := func(at source.Span) {
		if at.Path() == b.Root {
			lines = append(lines, at.Position().Line-1)
		}
	}
	if b.Types == nil {
		for _, d := range b.Records.Diagnostics() {
			blame(d.Span)
		}
	} else {
		for _, d := range b.Types.TargetDiagnostics() {
			if d.Severity() == diag.Error {
				blame(d.Span)
			}
		}
		for _, f := range b.Types.Failures() {
			if !f.Kind.IsDrop() {
				blame(f.Record.Head())
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Shrink deletes lines of a generated root for as long as the two programs disagree in the same way.
func (t Tblgen) Shrink(ctx context.Context, in Input, c Comparison) (Input, Comparison) {
	lines := slices.DeleteFunc(strings.SplitAfter(in.Overlay[in.Root], "\n"), func(line string) bool { return len(line) <= 1 })
	for size := len(lines) / 2; size > 0; size /= 2 {
		for end := len(lines); end > size; end -= size {
			rest := slices.Concat(lines[:end-size], lines[end:])
			smaller := in.With(in.Root, strings.Join(rest, ""))
			if b, err := smaller.Check(ctx); err != nil || b.Types == nil || (b.Err() == nil) != (c.Ours == nil) {
				continue
			}
			if again, err := t.CompareTypes(ctx, smaller); err == nil && !again.Agrees() && (again.Theirs == nil) == (c.Theirs == nil) {
				lines, in, c = rest, smaller, again
			}
		}
	}
	return in, c
}
