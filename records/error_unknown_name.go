package records

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Unknown is a value, class or multiclass that was not defined where it was used.
type Unknown struct {
	Name       string
	Diagnostic *diag.Diagnostic // one of the set's
	// Later is the statement that defines the name after its use, or no place.
	Later source.Span

	mayBeOperand bool
}

// Unknowns returns each name that has an error for being unknown, in the order of first use.
func (s *Set) Unknowns() []Unknown { return s.unknown }

// LacksOperand reports whether an operand is unknown and unlike any name, as when its def was deleted.
func (s *Set) LacksOperand() bool {
	return slices.ContainsFunc(s.unknown, func(u Unknown) bool { return u.mayBeOperand })
}

// IsUnknownOperator reports whether a place starts with a bang operator that no known release has.
func IsUnknownOperator(at source.Span) bool {
	rest, isOperator := strings.CutPrefix(at.Text(), "!")
	name := strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, unicode.IsLetter))
	_, known := opcodesByName[name]
	return isOperator && !known
}

// addFailures adds the errors of a finished run, and tells of each unknown name whether it came too late.
func (s *Set) addFailures(x *evaluator) {
	merged, first := mergeFailures(x.failuresAtUses(s.root))
	for i, d := range merged {
		if first[i].space == "" {
			continue
		}
		u := Unknown{Name: d.Missing, Diagnostic: d, Later: x.definition(first[i].space, d.Missing)}
		if u.Later.Contains(d.Span) {
			u.Later = source.Span{}
		}
		if u.Later.IsValid() {
			d.Message += ": it is used before its definition"
			d.Notes = slices.Insert(d.Notes, 0, diag.Note{Span: u.Later, Message: u.Name + " is defined here"})
			d.Missing, d.Guesses, d.Help = "", nil, "move the definition above its first use"
		}
		hasDagName := strings.HasPrefix(strings.TrimLeft(d.Span.File.Text[d.Span.End:], " \t"), ":")
		u.mayBeOperand = first[i].space == valueNames && d.Help == "" && hasDagName
		s.unknown = append(s.unknown, u)
	}
	s.diagnostics = append(s.diagnostics, merged...)
}

// definition returns the place that defines a name by now, or would have but for an error.
func (x *evaluator) definition(space nameSpace, text string) source.Span {
	name := x.symbol(text)
	switch meanings := name.meanings(); {
	case space == classNames && meanings.class != nil:
		return meanings.class.origin.node.(*tdparse.Class).Name.Span
	case space == valueNames && name != nil && name.def != nil:
		if defms := name.def.Expansions(); defms != nil {
			return defms[len(defms)-1].Span
		}
		return name.def.Head()
	}
	if at := x.declaredLate[poisonedName{space: space, text: text}]; at.IsValid() {
		return at
	}
	return x.poisoned[poisonedName{space: space, text: text}]
}

// noteDeclaration keeps the place of a name that an earlier failure asked for, where no record does.
// A local name serves only the uses in its own scope.
func (r *reader) noteDeclaration(space nameSpace, id *tdparse.Ident, local bool) {
	if len(r.failures) == 0 {
		return
	}
	key := poisonedName{space: space, text: id.Text()}
	if local {
		inScope := r.failures[r.scopeFailures:]
		r.spend(len(inScope) / 8)
		if !slices.ContainsFunc(inScope, func(f *failure) bool { return f.diagnostic.Missing == key.text }) {
			return
		}
	}
	if !r.declaredLate[key].IsValid() {
		overwriteEntry(r.registry, r.declaredLate, key, id.Span)
	}
}
