package ide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Refusal says why a name cannot be changed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// A renaming is a change of one name.
type renaming struct {
	kind     nameKind
	declared source.Span // without any $
	old, new string
}

type nameKind uint8

const (
	localName  nameKind = iota // a parameter, or a variable of a loop or an operator
	globalName                 // a class, a multiclass, a defvar, or a part of the name of some records
	fieldName
	dagName
)

// Renamable returns the name at a place, without any $, or a [Refusal] that needs no new name to tell.
func Renamable(b *check.Backend, at source.Span) (source.Span, error) {
	name, _, err := renamingAt(b, NewNames(b.Program, b.Records), at)
	return name, err
}

// Rename returns the edits that change the name at a place, or a [Refusal]. It checks the edited text of
// each backend that reads an edited file: all records must be as before, up to the name.
func Rename(ctx context.Context, b *check.Backend, opts check.Options, at source.Span, to string) ([]diag.Edit, error) {
	_, r, err := renamingAt(b, NewNames(b.Program, b.Records), at)
	if err != nil {
		return nil, err
	}
	r.new = to
	valid := tdparse.IsName(to) && to != "NAME"
	if r.kind == dagName {
		r.new = strings.TrimPrefix(to, "$")
		valid = validDagName.MatchString(r.new)
	}
	switch {
	case !valid:
		return nil, refuse("%q is not a valid name", to)
	case r.new == r.old:
		return nil, nil
	}
	opts.Files, opts.Cache = b.Program.Store, new(tdparse.Cache)
	readers := &readers{opts: opts, backends: []*check.Backend{b}, files: map[string]*source.File{}, same: map[*source.File]*source.File{}}
	if _, err := readers.add(ctx, r.declared.File); err != nil {
		return nil, err
	}
	rename := r.renameDeclared
	if r.kind == dagName {
		rename = r.renameDagName
	}
	edits, err := rename(ctx, readers)
	if err = cmp.Or(readers.unchanged(), err); err != nil {
		return nil, err
	}
	return edits, nil
}

func (r renaming) renameDeclared(ctx context.Context, readers *readers) (edits []diag.Edit, err error) {
	var planned []int
	for i := 0; i < len(readers.backends); i++ { // each edited file may bring more
		more, err := r.plan(readers.backends[i])
		if err != nil {
			return nil, err
		}
		for _, e := range more {
			if e.Span.File, err = readers.add(ctx, e.Span.File); err != nil {
				return nil, err
			}
			edits = append(edits, e)
		}
		planned = append(planned, len(more))
	}
	edits = distinctEdits(edits)
	for i, each := range readers.backends {
		after, err := r.prove(ctx, each, readers.opts, edits)
		if err != nil {
			err = cmp.Or(ctx.Err(), r.findClash(each), err)
			if refusal, refused := errors.AsType[Refusal](err); refused && i > 0 {
				return nil, refuse("in %s, %s", filepath.Base(each.Root), refusal)
			}
			return nil, err
		}
		// The records do not show a name that is captured in text which makes none.
		back, err := renaming{r.kind, moved(r.declared, edits), r.new, r.old}.plan(after)
		if err == nil && len(back) != planned[i] {
			return nil, refuse("%s already means something else where %s is in scope", r.new, r.old)
		}
	}
	return edits, nil
}

var validDagName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func renamingAt(b *check.Backend, x *Names, at source.Span) (source.Span, renaming, error) {
	if name := dagNameAt(at); name.IsValid() {
		name.Start++
		if b.IsHeader(name) {
			return name, renaming{}, refuse("$%s is in LLVM's headers", name.Text())
		}
		return name, renaming{kind: dagName, declared: name, old: name.Text()}, nil
	}
	name := x.NameAt(at)
	if !name.IsValid() {
		return name.Span, renaming{}, refuse("there is no name here")
	}
	r, declared := renaming{old: name.Text()}, x.Declarations(name)
	inBackend := slices.DeleteFunc(slices.Clone(declared), b.IsHeader)
	var err error
	switch {
	case len(declared) == 0 || r.old == "NAME":
		err = refuse("%s has no declaration", r.old)
	case len(inBackend) == 0:
		err = refuse("%s is defined in LLVM's headers, at %s", r.old, declared[0].Brief())
	case len(declared) > 1 && name.Role == resolve.FieldName:
		err = refuse("several classes have a field %s; rename it at its declaration", r.old)
	case len(declared) > 1 || declared[0].Text() != r.old:
		err = refuse("the name %s is put together at %s; rename a part of it there", r.old, inBackend[0].Brief())
	default:
		r.declared, r.kind = declared[0], kindOfDeclaration(b.Program, declared[0])
		if b.Types == nil && r.kind != localName {
			err = refuse("the records have errors, so a use of %s could be missed", r.old)
		}
	}
	return name.Span, r, err
}

// pathTo returns the syntax around a place, outermost first.
func pathTo(program *tdparse.Program, at source.Span) []tdparse.Node {
	for unit := range program.Root.Units() {
		if path := pathIn(unit.Tree(), at); path != nil {
			return path
		}
	}
	return nil
}

func pathIn(tree *tdparse.Tree, at source.Span) (path []tdparse.Node) {
	tree.Inspect(func(node tdparse.Node) bool {
		around := node.Where().Contains(at)
		if around {
			path = append(path, node)
		}
		return around
	})
	return path
}

func kindOfDeclaration(program *tdparse.Program, name source.Span) nameKind {
	for _, node := range slices.Backward(pathTo(program, name)) {
		switch n := node.(type) {
		case *tdparse.Field:
			return fieldName
		case *tdparse.Bang, *tdparse.Foreach:
			return localName
		case tdparse.Stmt:
			if slices.ContainsFunc(resolve.Parameters(n), func(p tdparse.Param) bool { return p.Name.Span == name }) {
				return localName
			}
			return globalName
		}
	}
	return globalName
}

// plan returns the edits for one backend, by what each name resolves to.
func (r renaming) plan(b *check.Backend) (edits []diag.Edit, err error) {
	files, declared := b.Program.Files(), r.declared
	i := slices.IndexFunc(files, func(file *source.File) bool { return source.SameFile(file.Path, declared.Path()) })
	if i < 0 {
		return nil, nil
	}
	declared.File = files[i]
	x := NewNames(b.Program, b.Records)
	spellings := map[string]bool{r.old: true}
	x.addRecordNames(declared, spellings)
	declarations := x.declarationsOf(x.NameAt(declared))
	overlaps := func(span source.Span) bool { return slices.ContainsFunc(declarations, span.Contains) }
	parsed := map[source.Span]bool{}
	x.Names(func(name resolve.Name) {
		if !spellings[name.Text()] {
			return
		}
		parsed[name.Span] = true
		switch meanings := x.declarationsOf(name); {
		case !slices.ContainsFunc(meanings, overlaps):
		case b.IsHeader(name.Span):
			err = refuse("LLVM's headers use %s, at %s", name.Text(), name.Brief())
		case len(meanings) > 1 && name.Role == resolve.FieldName:
			err = refuse("%s at %s may be the field of another class", r.old, name.Brief())
		default:
			edits = append(edits, diag.Edit{Span: name.Span, Text: r.respell(name.Text())})
		}
	})
	return distinctEdits(edits), cmp.Or(err, r.findHiddenUse(b, declared, spellings, parsed))
}

// declarationsOf is like Declarations, but takes a forward declaration for a use of its class.
func (x *Names) declarationsOf(name resolve.Name) []source.Span {
	if class, ok := name.Scope.Template.(*tdparse.Class); ok && class.Name.Span == name.Span {
		name.Role = resolve.TypeName
	}
	if !name.IsValid() {
		return nil
	}
	return x.Declarations(name)
}

// respell changes the part of a record's name that is renamed. The proof catches a wrong choice.
func (r renaming) respell(name string) string {
	if stem, isSuffix := strings.CutSuffix(name, r.old); isSuffix && !strings.HasPrefix(name, r.old) {
		return stem + r.new
	}
	return strings.Replace(name, r.old, r.new, 1)
}

// findClash refuses if a class, a multiclass or a record would take the name of another. It explains a failed
// proof, whose error may be at the renamed text or in a multiclass that both records come from.
func (r renaming) findClash(b *check.Backend) error {
	if r.kind != globalName {
		return nil
	}
	x, names := NewNames(b.Program, b.Records), map[string]bool{}
	if own, other := x.Classes[r.old], x.Classes[r.new]; own != nil && other != nil && own.Name.Span == r.declared {
		return refuse("there is already a class %s, at %s", r.new, other.Name.Brief())
	}
	if own, other := x.Multiclasses[r.old], x.Multiclasses[r.new]; own != nil && other != nil && own.Name.Span == r.declared {
		return refuse("there is already a multiclass %s, at %s", r.new, other.Name.Brief())
	}
	x.addRecordNames(r.declared, names)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if other := b.Records.Def(r.respell(name)); other != nil && !names[other.Name()] {
			at := madeAt(other)
			if at == madeAt(b.Records.Def(name)) { // two defs of one multiclass
				at = other.Head()
			}
			return refuse("%s would become %s, which is already defined at %s", name, other.Name(), at.Brief())
		}
	}
	return nil
}

// findHiddenUse refuses if the name stands where no check would miss it: in text that was not
// parsed or, for a field, where a generator looks it up.
func (r renaming) findHiddenUse(b *check.Backend, declared source.Span, spellings map[string]bool, parsed map[source.Span]bool) error {
	if r.kind == fieldName && (r.old == "Inst" || r.old == "SoftFail" || strings.HasPrefix(r.old, "TypeOf_")) {
		return refuse("llvm-tblgen reads the field %s by its name", r.old)
	}
	var texts []source.Span
	if path := pathTo(b.Program, declared); r.kind == localName && path != nil {
		texts = append(texts, path[0].Where())
	} else {
		for _, file := range b.Program.Files() {
			texts = append(texts, source.Span{File: file, End: uint32(len(file.Text))})
		}
	}
	for _, text := range slices.DeleteFunc(texts, func(text source.Span) bool { return b.IsHeader(text) || !strings.Contains(text.Text(), r.old) }) {
		for token := range tdparse.Tokens(text) {
			switch word := token.Text(); {
			case token.Kind == tdparse.NameToken && spellings[word] && !parsed[token.Span]:
				return refuse("%s at %s is in text that an #ifdef turns off, or that has a syntax error", word, token.Brief())
			case r.kind == fieldName && token.Kind != tdparse.NameToken && strings.Trim(word, `"$`) == r.old:
				return refuse("%s at %s may name the field for llvm-tblgen", word, token.Brief())
			}
		}
	}
	return nil
}
