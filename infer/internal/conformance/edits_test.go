package conformance

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The kinds of edit that a [Mutator] does not make, since they seldom touch a type.
const (
	changeNumber    Kind = "change-number"
	changeBit       Kind = "change-bit"
	changeFlag      Kind = "change-flag"
	changeString    Kind = "change-string"
	changeCode      Kind = "change-code"
	changePredicate Kind = "change-predicate"
	changePriority  Kind = "change-priority"
	changeName      Kind = "change-name" // to that of another record of its class
	deleteStatement Kind = "delete-statement"

	moveStatement Kind = "move"
	reformat      Kind = "reformat"
	reformatCode  Kind = "reformat-code"
	addComment    Kind = "comment"
)

// An editor edits the files beside a backend's root that hold instructions, their formats or patterns.
type editor struct {
	mutator *Mutator
	changes map[Kind][]site
	neutral map[Kind][]site
}

var (
	tdToken      = regexp.MustCompile(`//.*|(?m:^\s*#(?:if|else|endif|define).*\n)|(?s:/\*.*?\*/|\[\{.*?\}\])|"(?:[^"\\]|\\.)*"|\$?\w+|\s+`)
	flagBefore   = regexp.MustCompile(`\b(is|has|may|uses|can)[A-Z]\w* *= *$`)
	codeOperator = regexp.MustCompile(`\b\d+\b|==|&&|SExt|ZExt`)
	codeBlank    = regexp.MustCompile(`[;,] |return `)
)

func newEditor(b *check.Backend) *editor {
	e := &editor{NewMutator(b), map[Kind][]site{}, map[Kind][]site{}}
	for unit := range b.Program.Root.Units() {
		if path := unit.File.Path; filepath.Dir(path) == filepath.Dir(b.Root) && strings.Contains(filepath.Base(path), "Instr") {
			e.findTokens(b, unit.File)
			e.findStatements(unit)
		}
	}
	return e
}

func oneOf(texts ...string) func(*rand.Rand) string {
	return func(random *rand.Rand) string { return pick(random, texts...) }
}

func (e *editor) findTokens(b *check.Backend, file *source.File) {
	add := func(to map[Kind][]site, kind Kind, start, end int, rewrite func(*rand.Rand) string) {
		to[kind] = append(to[kind], site{span: source.Span{File: file, Start: uint32(start), End: uint32(end)}, rewrite: rewrite})
	}
	for _, at := range tdToken.FindAllStringIndex(file.Text, -1) {
		start, end, text := at[0], at[1], file.Text[at[0]:at[1]]
		number, notNumber := strconv.ParseInt(text, 0, 64)
		def := b.Records.Def(text)
		switch before := file.Text[max(start-40, 0):start]; {
		case strings.TrimSpace(text) == "":
			add(e.neutral, addComment, start, end, oneOf(" /* note */"+text, " // note\n"+text))
		case strings.HasPrefix(text, "[{"):
			for _, in := range codeOperator.FindAllStringIndex(text, -1) {
				other := map[string]string{"==": "!=", "&&": "||", "SExt": "ZExt", "ZExt": "SExt"}[text[in[0]:in[1]]]
				if other == "" {
					other = text[in[0]:in[1]] + "1"
				}
				add(e.changes, changeCode, start+in[0], start+in[1], oneOf(other))
			}
			for _, in := range codeBlank.FindAllStringIndex(text, -1) {
				if !strings.Contains(text, "//") && !strings.Contains(text, `"`) {
					add(e.neutral, reformatCode, start+in[1]-1, start+in[1], oneOf("\n\t", " /* note */ ", "   "))
				}
			}
		case text[0] == '"':
			add(e.changes, changeString, start, end, oneOf(`"x`+text[1:], `""`))
		case flagBefore.MatchString(before) && (notNumber == nil || text == "true" || text == "false"):
			add(e.changes, changeFlag, start, end, oneOf("0", "1"))
		case strings.HasPrefix(text, "0b"):
			add(e.changes, changeBit, end-1, end, oneOf("0", "1"))
		case notNumber == nil:
			add(e.changes, changeNumber, start, end, oneOf(strconv.FormatInt(number+1, 10), strconv.FormatInt(number/2, 10)))
		case def != nil && len(def.Classes()) > 0 && !strings.HasSuffix(before, "def "):
			kind, class := changeName, def.Classes()[len(def.Classes())-1]
			if class.Name() == "Predicate" {
				kind = changePredicate
			}
			add(e.changes, kind, start, end, func(random *rand.Rand) string {
				if kind == changePredicate && random.IntN(2) == 0 {
					return ""
				}
				return pick(random, b.Records.Instances(class)...).Name()
			})
		}
	}
	add(e.neutral, reformat, 0, len(file.Text), func(random *rand.Rand) string { return reformatted(file.Text, random) })
	add(e.neutral, reformat, 0, len(file.Text), oneOf(strings.ReplaceAll(file.Text, "\n", "\r\n")))
}

// reformatted changes the blanks between all the tokens of a file.
func reformatted(text string, random *rand.Rand) string {
	return tdToken.ReplaceAllStringFunc(text, func(token string) string {
		if strings.TrimSpace(token) != "" {
			return token
		} else if strings.Contains(token, "\n") {
			return pick(random, "\n", "\n\n\t")
		}
		return pick(random, " ", "\t", "\n  ")
	})
}

func (e *editor) findStatements(unit *tdparse.Unit) {
	statements := unit.Tree().Stmts
	for i, statement := range statements {
		span := statement.Where()
		text := span.Text()
		e.changes[deleteStatement] = append(e.changes[deleteStatement], site{span: span, rewrite: oneOf("")})
		if strings.HasPrefix(text, "def") && strings.Contains(text, "Pat<") {
			e.changes[changePriority] = append(e.changes[changePriority], site{span: span, rewrite: oneOf("let AddedComplexity = 1 in "+text, "let AddedComplexity = -2 in "+text)})
		}
		// A statement moves down past up to eight others.
		for _, last := range statements[i+1 : min(i+9, len(statements))] {
			both := source.Span{File: span.File, Start: span.Start, End: last.Where().End}
			e.neutral[moveStatement] = append(e.neutral[moveStatement], site{span: both, rewrite: func(*rand.Rand) string { return both.Text()[len(text):] + "\n" + text }})
		}
	}
}

// change returns an edit of the mutator's or, twice as often, one of the editor's own.
func (e *editor) change(random *rand.Rand) Mutant {
	if m, ok := e.mutator.Mutant(random.Uint64()); ok && random.IntN(3) == 0 {
		return m
	}
	return drawFrom(e.changes, random)
}

// rearrange returns an edit that only moves, reformats or comments.
func (e *editor) rearrange(random *rand.Rand) Mutant {
	if random.IntN(2) == 0 { // moves fail most often
		return drawFrom(map[Kind][]site{moveStatement: e.neutral[moveStatement]}, random)
	}
	return drawFrom(e.neutral, random)
}

func drawFrom(sites map[Kind][]site, random *rand.Rand) Mutant {
	kind := pick(random, slices.Sorted(maps.Keys(sites))...)
	at := pick(random, sites[kind]...)
	return Mutant{Kind: kind, Span: at.span, Replacement: at.rewrite(random)}
}
