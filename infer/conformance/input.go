package conformance

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Input is what both programs are given to read. Its paths are absolute.
type Input struct {
	Root        string
	IncludeDirs []string
	Defines     []string
	Overlay     map[string]string // texts that stand in for files, by path
	Patience    time.Duration     // after which llvm-tblgen, which loops on some faults, is stopped; 0 is minutes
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
	return check.Options{IncludeDirs: in.IncludeDirs, Defines: in.Defines, Files: files}
}

// Check runs tdinfer on the input.
func (in Input) Check(ctx context.Context) (*check.Backend, error) {
	return check.File(ctx, in.Root, in.Options())
}

var (
	intrinsicsHeader  = regexp.MustCompile(`/llvm/IR/Intrinsics\w+\.td$`)
	intrinsicsInclude = regexp.MustCompile(`(?m)^include "llvm/IR/Intrinsics\w+\.td"`)
)

// Lean returns the input without the headers of target intrinsics that it never names. They are
// nine tenths of the time that either program spends on a small backend.
func (in Input) Lean() (Input, error) {
	b, err := check.Expand(in.Root, in.Options())
	if err != nil {
		return in, err
	}
	named := map[string]bool{}
	var index *source.File
	for _, file := range b.Program.Files() {
		switch path := filepath.ToSlash(file.Path); {
		case strings.HasSuffix(path, "/llvm/IR/Intrinsics.td"):
			index = file
		case !intrinsicsHeader.MatchString(path):
			for _, name := range intrinsicName.FindAllString(file.Text, -1) {
				named[name] = true
			}
		}
	}
	if index == nil {
		return in, nil
	}
	var needed []string
	for name := range named {
		if r := b.Records.Def(name); r != nil {
			needed = append(needed, filepath.Base(r.Head().Path()))
		}
	}
	return in.With(index.Path, intrinsicsInclude.ReplaceAllStringFunc(index.Text, func(include string) string {
		// IntrinsicsHexagon.td stays for IntrinsicsHexagonDep.td, which it includes.
		stem := strings.TrimSuffix(filepath.Base(include), `.td"`)
		if slices.ContainsFunc(needed, func(file string) bool { return strings.HasPrefix(file, stem) }) {
			return include
		}
		return ""
	})), nil
}

var intrinsicName = regexp.MustCompile(`\bint_\w+`)
