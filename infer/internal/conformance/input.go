package conformance

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Input is what both programs are given to read. Its paths are absolute.
type Input struct {
	Root        string
	IncludeDirs []string
	Defines     []string
	Flags       []string          // more for llvm-tblgen alone
	Overlay     map[string]string // texts that stand in for files, by path
	Timeout     time.Duration     // after which llvm-tblgen, which loops on some faults, is stopped; 0 is minutes
}

// InTree returns a root in an LLVM tree, with the include directories that LLVM's build gives it.
func InTree(tree, root string) Input {
	return Input{Root: root, IncludeDirs: []string{filepath.Dir(root), filepath.Join(tree, "include"), filepath.Join(tree, "lib", "Target")}}
}

// With returns a copy of the input in which path reads as text.
func (in Input) With(path, text string) Input {
	overlay := map[string]string{}
	maps.Copy(overlay, in.Overlay)
	overlay[path] = text
	in.Overlay = overlay
	return in
}

// Options returns the options that make a check read this input.
func (in Input) Options() check.Options {
	files := new(source.Store)
	for path, text := range in.Overlay {
		files.SetOverlay(path, text)
	}
	return check.Options{IncludeDirs: in.IncludeDirs, Defines: in.Defines, Files: files, TypesOnly: true}
}

// Check runs tdinfer on the input.
func (in Input) Check(ctx context.Context) (*check.Backend, error) {
	return check.File(ctx, in.Root, in.Options())
}
