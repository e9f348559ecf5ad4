package conformance

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// CheckBuild runs tdinfer on the input for some generators, or for those of its CMakeLists.txt.
func (in Input) CheckBuild(ctx context.Context, generators ...string) (*check.Backend, error) {
	opts := in.Options()
	opts.Build, opts.Generators = true, generators
	return check.File(ctx, in.Root, opts)
}

// Runs returns the calls of some generators in the CMakeLists.txt beside the root.
func (in Input) Runs(generators []string) ([]cmake.Run, error) {
	script, err := in.Options().Files.Read(filepath.Join(filepath.Dir(in.Root), cmake.FileName))
	if err != nil {
		return nil, err
	}
	runs, fault := cmake.Read(script)
	if fault != nil {
		return nil, fault
	}
	return lists.Filter(runs, func(r cmake.Run) bool { return slices.Contains(generators, r.Generator) }), nil
}

// Build makes each run, until one fails. It returns that one's generator and its rejection, or "" and nil.
func (t Tblgen) Build(ctx context.Context, in Input, runs []cmake.Run) (generator string, _ *Rejection, _ error) {
	for _, run := range runs {
		one := in
		one.Root, one.Defines = run.Root, slices.Concat(in.Defines, run.Defines)
		one.Flags = lists.Map(run.Flags, func(flag string) string { return "-" + flag })
		err := t.Run(ctx, "-gen-"+run.Generator, one, io.Discard)
		if rejection, ok := errors.AsType[*Rejection](err); ok {
			return run.Generator, rejection, nil
		}
		if err != nil {
			return "", nil, err
		}
	}
	return "", nil, nil
}
