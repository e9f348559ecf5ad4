package conformance

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
)

var (
	intrinsicsHeader = regexp.MustCompile(`/llvm/IR/Intrinsics\w*\.td$`)
	intrinsicName    = regexp.MustCompile(`\bint_\w+`)
)

// Lean returns the input without the generic intrinsics, and the headers of target intrinsics, that
// it never names. They are nine tenths of the time that either program spends on a small backend.
// A backend that builds such names by pasting may not pass without them.
func (in Input) Lean() (Input, error) {
	b, err := check.Expand(in.Root, in.Options())
	if err != nil {
		return in, err
	}
	named := map[string]bool{}
	var needed []string // the files that define those
	var index *tdparse.Unit
	eachUnit(b.Program.Root, func(unit *tdparse.Unit) {
		if path := filepath.ToSlash(unit.File.Path); strings.HasSuffix(path, "/llvm/IR/Intrinsics.td") && index == nil {
			index = unit
		} else if !intrinsicsHeader.MatchString(path) {
			for _, name := range intrinsicName.FindAllString(unit.File.Text, -1) {
				if r := b.Records.Def(name); r != nil && !named[name] {
					named[name], needed = true, append(needed, filepath.Base(r.Head().Path()))
				}
			}
		}
	})
	if index == nil {
		return in, nil
	}
	unused := func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Include: // IntrinsicsHexagon.td stays for IntrinsicsHexagonDep.td, which it includes
			stem := strings.TrimSuffix(filepath.Base(n.Path), ".td")
			return strings.HasPrefix(stem, "Intrinsics") && !slices.ContainsFunc(needed, func(file string) bool { return strings.HasPrefix(file, stem) })
		case *tdparse.Def:
			name, plain := n.Name.(*tdparse.Ident)
			return plain && strings.HasPrefix(name.Text(), "int_") && !named[name.Text()]
		}
		return false
	}
	var text strings.Builder
	var copied uint32
	walk(index.Tree().Stmts, func(node tdparse.Node) {
		if at := node.Where(); unused(node) {
			// A statement must remain for a `let ... in`, and each line keeps its number.
			text.WriteString(index.File.Text[copied:at.Start] + `assert 1, "";` + strings.Repeat("\n", strings.Count(at.Text(), "\n")))
			copied = at.End
		}
	})
	return in.With(index.File.Path, text.String()+index.File.Text[copied:]), nil
}
