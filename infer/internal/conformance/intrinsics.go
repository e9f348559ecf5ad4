package conformance

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
)

var (
	intrinsicsHeader = regexp.MustCompile(`/llvm/IR/Intrinsics[\w.]*\.td$`)
	intrinsicName    = regexp.MustCompile(`(int_[a-zA-Z0-9]+)\w*`)
	targetPrefix     = regexp.MustCompile(`TargetPrefix *= *"(\w+)"`)
)

// WithoutUnusedIntrinsics drops the generic intrinsics, and the headers of target intrinsics, that the
// input never names. They are nine tenths of the time that either program spends on a small backend.
// A backend that builds such names by pasting may not pass without them.
func (in Input) WithoutUnusedIntrinsics() (Input, error) {
	b, err := check.Load(in.Root, in.Options())
	if err != nil {
		return in, err
	}
	named, headers := map[string]bool{}, map[string]string{}
	var index *tdparse.Unit
	for unit := range b.Program.Root.Units() {
		switch path := filepath.ToSlash(unit.File.Path); {
		case strings.HasSuffix(path, "/llvm/IR/Intrinsics.td"):
			index = cmp.Or(index, unit)
		case intrinsicsHeader.MatchString(path):
			headers[filepath.Base(path)] = unit.File.Text
		default:
			for _, name := range intrinsicName.FindAllStringSubmatch(unit.File.Text, -1) {
				named[name[0]], named[name[1]] = true, true
			}
		}
	}
	if index == nil {
		return in, nil
	}
	unused := func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Include:
			text, ok := headers[filepath.Base(n.Path)]
			return ok && !slices.ContainsFunc(targetPrefix.FindAllStringSubmatch(text, -1), func(m []string) bool { return named["int_"+m[1]] })
		case *tdparse.Def:
			name, plain := n.Name.(*tdparse.Ident)
			return plain && strings.HasPrefix(name.Text(), "int_") && !named[name.Text()]
		}
		return false
	}
	var text strings.Builder
	var copied uint32
	index.Tree().Inspect(func(node tdparse.Node) bool {
		if unused(node) {
			at := node.Where()
			// A statement must remain for a `let ... in`, and each line keeps its number.
			text.WriteString(index.File.Text[copied:at.Start] + `assert 1, "";` + strings.Repeat("\n", strings.Count(at.Text(), "\n")))
			copied = at.End
		}
		return true
	})
	return in.With(index.File.Path, text.String()+index.File.Text[copied:]), nil
}
