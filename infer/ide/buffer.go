package ide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Word is a name in a file, with what it stands for.
type Word struct {
	source.Span
	Kind     Kind
	Declares bool
	Assigns  bool // a let sets it

	variable source.Span // its declaration, if it is a parameter or a variable of this file
}

// Words returns the names of a file that mean something, in order. In a statement with a syntax error,
// and for all that other files declare, it goes by the catalog.
func (c *Catalog) Words(file *source.File) []Word { return c.words(file, c.syntax.Alone(file)) }

func (c *Catalog) words(file *source.File, tree *tdparse.Tree) (words []Word) {
	declared, resolved := declaredKinds(tree), map[uint32]Word{}
	resolve.NamesIn(tree.Stmts, func(name resolve.Name) {
		w, text := Word{Span: name.Span}, name.Text()
		v, bound := name.Scope.Lookup(text)
		switch {
		case name.Role == resolve.Declaration:
			w.Kind, w.Declares = declared(name.Span), true
			if w.Kind == ParameterKind || w.Kind == VariableKind {
				w.variable = name.Span
			} else if e := c.byName[text]; e != nil && w.Kind == RecordKind {
				w.Kind = kindOf(e.traits)
			}
		case name.Role == resolve.FieldName:
			w.Kind, w.Assigns = FieldKind, name.Of == nil
		case name.Role == resolve.ParameterName:
			w.Kind = ParameterKind
		case name.Role == resolve.MulticlassOrClassName && (c.index.Multiclasses[text] != nil || c.index.Classes[text] == nil):
			w.Kind = MulticlassKind
		case name.Role != resolve.ValueName:
			w.Kind = ClassKind
		case bound:
			w.Kind, w.variable = declared(v.Name), v.Name
		case c.byName[text] == nil && c.index.Field(name.Scope.Owner, text) != nil:
			w.Kind = FieldKind
		default:
			return
		}
		resolved[name.Start] = w
	})
	for token := range tdparse.Tokens(source.Span{File: file, End: uint32(len(file.Text))}) {
		w, known := resolved[token.Start]
		switch {
		case token.Kind == tdparse.DagNameToken:
			w.Kind, known = DagNameKind, true
		case token.Kind == tdparse.NameToken && !known:
			w.Kind, known = c.globalKind(token.Text())
		}
		if known {
			w.Span = token.Span
			words = append(words, w)
		}
	}
	return words
}

func (c *Catalog) globalKind(name string) (kind Kind, known bool) {
	switch {
	case c.byName[name] != nil:
		return kindOf(c.byName[name].traits), true
	case c.index.Classes[name] != nil:
		return ClassKind, true
	case c.index.Multiclasses[name] != nil:
		return MulticlassKind, true
	}
	return VariableKind, c.index.Globals[name].IsValid() || name == "NAME"
}

// declaredKinds returns a function that tells what each declared name of a tree declares.
func declaredKinds(tree *tdparse.Tree) func(source.Span) Kind {
	kinds := map[source.Span]Kind{}
	tree.Inspect(func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Class:
			kinds[n.Name.Span] = ClassKind
		case *tdparse.Deftype:
			kinds[n.Name.Span] = ClassKind
		case *tdparse.Multiclass:
			kinds[n.Name.Span] = MulticlassKind
		case *tdparse.Field:
			kinds[n.Name.Span] = FieldKind
		case *tdparse.Defvar:
			kinds[n.Name.Span] = VariableKind
		case *tdparse.Defset:
			kinds[n.Name.Span] = VariableKind
		case *tdparse.Foreach:
			kinds[n.Var.Span] = VariableKind
		case *tdparse.Bang:
			for _, arg := range n.Args {
				kinds[arg.Where()] = VariableKind
			}
		}
		if stmt, ok := node.(tdparse.Stmt); ok {
			for _, p := range resolve.Parameters(stmt) {
				kinds[p.Name.Span] = ParameterKind
			}
		}
		return true
	})
	return func(name source.Span) Kind { return cmp.Or(kinds[name], RecordKind) }
}

// Highlights returns the words of a file that mean what the one at a place does. Those of a $name are
// in its statement, with those in strings. Fields go by their spelling.
func (c *Catalog) Highlights(at source.Span) (found []Word) {
	tree := c.syntax.Alone(at.File)
	words := c.words(at.File, tree)
	i := slices.IndexFunc(words, func(w Word) bool { return w.Contains(at) })
	if i < 0 {
		return nil
	}
	chosen := words[i]
	if chosen.Kind != DagNameKind {
		return slices.DeleteFunc(words, func(w Word) bool {
			return w.Text() != chosen.Text() || w.Kind != chosen.Kind || w.variable != chosen.variable
		})
	}
	scope := append(dagScopes(pathIn(tree, at)), chosen.Span)[0]
	for _, span := range dagNamesIn(scope, chosen.Text()[1:]) {
		if span.File.Text[span.Start-1] == '$' {
			span.Start--
		}
		found = append(found, Word{Span: span, Kind: DagNameKind})
	}
	return found
}

// A Fold is some lines that an editor can hide but for the first. They count from 1.
type Fold struct {
	First, Last int
	Comment     bool
}

// Folds returns the brackets, code blocks and comments of a file that span lines, with at most one from each line.
func Folds(file *source.File) (folds []Fold) {
	var open []tdparse.Token
	for token := range tdparse.Tokens(source.Span{File: file, End: uint32(len(file.Text))}) {
		switch token.Kind {
		case tdparse.OpenToken:
			open = append(open, token)
		case tdparse.CloseToken:
			// Half-typed text leaves brackets open, but only a `}` passes over a `{`.
			opener := "([{<"[strings.Index(")]}>", token.Text())]
			for len(open) > 0 && (opener == '{' || open[len(open)-1].Text() != "{") {
				last := open[len(open)-1]
				open = open[:len(open)-1]
				if last.Text()[0] == opener {
					folds = append(folds, foldOf(last.To(token.Span)))
					break
				}
			}
		case tdparse.StringToken:
			folds = append(folds, foldOf(token.Span))
		}
	}
	for comment := range tdparse.Comments(file) {
		first, last := comment.Position().Line, comment.EndPosition().Line
		switch previous := len(folds) - 1; {
		case !startsLine(comment):
		case previous >= 0 && folds[previous].Comment && folds[previous].Last == first-1:
			folds[previous].Last = last
		default:
			folds = append(folds, Fold{first, last, true})
		}
	}
	folds = slices.DeleteFunc(folds, func(f Fold) bool { return f.Last <= f.First })
	slices.SortFunc(folds, func(a, b Fold) int { return cmp.Or(a.First-b.First, b.Last-a.Last) })
	return slices.CompactFunc(folds, func(a, b Fold) bool { return a.First == b.First })
}

// foldOf leaves in sight a last line that starts by closing the span.
func foldOf(span source.Span) Fold {
	fold := Fold{First: span.Position().Line, Last: span.EndPosition().Line}
	if fold.Last > fold.First && strings.Trim(span.File.Text[span.File.Line(fold.Last).Start:span.End], " \t)]}>") == "" {
		fold.Last--
	}
	return fold
}

func startsLine(span source.Span) bool {
	before := strings.TrimRight(span.File.Text[:span.Start], " \t")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}
