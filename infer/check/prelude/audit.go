package prelude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An audit finds where a backend that was read on the prelude could fare otherwise on LLVM 22.
// What the prelude defines equals LLVM's, so only what it leaves out or adds can tell them apart.
type audit struct {
	set  *records.Set
	llvm llvmNames
	written
}

// Audit returns a reason for which only LLVM's headers can judge a backend, or nil.
func Audit(program *tdparse.Program, set *records.Set) *diag.Diagnostic {
	a := audit{set, namesOfLLVM(), written{}}
	if !program.Garbled() {
		a.written = namesIn(program)
	}
	return cmp.Or(a.missingName(), a.takenName(), a.missingField(), a.namedArgument(), a.reflection())
}

func needsHeaders(span source.Span, format string, args ...any) *diag.Diagnostic {
	d := diag.New(diag.Record, span, "LLVM's headers are needed and were not found: "+format, args...)
	d.Help = "name LLVM's include directory with -I, or put its llvm-config on PATH"
	return d
}

// LacksGlobalISel returns the reason for which the prelude cannot tell what GlobalISel imports.
func LacksGlobalISel(program *tdparse.Program) *diag.Diagnostic {
	return needsHeaders(source.Span{File: program.Root.File}, "the built-in prelude does not say what GlobalISel matches")
}

// IsMissingHeader reports whether the fault is an include of one of LLVM's files.
func IsMissingHeader(d *diag.Diagnostic) bool {
	return d.Code == diag.Syntax && strings.HasPrefix(d.Missing, "llvm/")
}

func (a audit) missingName() *diag.Diagnostic {
	faults := a.set.Diagnostics()
	first := slices.IndexFunc(faults, IsMissingHeader)
	if first < 0 {
		first = slices.IndexFunc(faults, func(d *diag.Diagnostic) bool {
			return d.Code == diag.Record && (a.llvm.records.MatchString(d.Missing) || a.llvm.classes.MatchString(d.Missing))
		})
	}
	if first < 0 {
		return nil
	}
	cause := faults[first]
	d := needsHeaders(cause.Span, "the built-in prelude has no %s", cause.Missing)
	d.Code, d.Missing, d.Records = cause.Code, cause.Missing, cause.Records
	if cause.Code == diag.Record && cause.Help != "" { // it may be a typo after all
		d.Help += "\n" + cause.Help
	}
	return d
}

// takenName finds a definition of a name that LLVM's headers may define too.
func (a audit) takenName() *diag.Diagnostic {
	const format = "they may define %s too"
	intrinsic := a.set.Class("Intrinsic")
	for _, r := range a.set.Records() {
		switch {
		case Has(r.Span().File):
		case !r.Numbered() && a.llvm.records.MatchString(r.Name()):
			return needsHeaders(r.Head(), format, r.Name())
		case r.Is(intrinsic) && a.llvm.hasIntrinsic(target.IntrinsicName(r)):
			return needsHeaders(r.Head(), format, target.IntrinsicName(r))
		}
	}
	for _, name := range a.classes {
		if a.llvm.classes.MatchString(name.Text()) {
			return needsHeaders(name, format, name.Text())
		}
	}
	for _, name := range a.variables {
		if a.set.HasVariable(name.Text()) && a.llvm.records.MatchString(name.Text()) {
			return needsHeaders(name, format, name.Text())
		}
	}
	return nil
}

// missingField finds the name of a field that some of the backend's records or classes inherit only in
// LLVM. There the field has a type to agree with, and hides other meanings of its name.
func (a audit) missingField() *diag.Diagnostic {
	for _, each := range a.llvm.fields {
		class, field, _ := strings.Cut(each, ".")
		use := slices.IndexFunc(a.values, func(name source.Span) bool { return name.Text() == field })
		if use >= 0 && a.derivesFrom(a.set.Class(class)) {
			return needsHeaders(a.values[use], "the built-in prelude's %s has no field %s", class, field)
		}
	}
	return nil
}

// derivesFrom reports whether the backend may have a descendant of a class, even one that failed to expand.
func (a audit) derivesFrom(class *records.Class) bool {
	return slices.ContainsFunc(a.types, func(name source.Span) bool {
		c := a.set.Class(name.Text())
		return c != nil && (c == class || c.Is(class))
	})
}

func (a audit) isPreludeClass(name string) bool {
	c := a.set.Class(name)
	return c != nil && Has(c.Span().File)
}

func (a audit) namedArgument() *diag.Diagnostic {
	for _, used := range a.set.Constructs() {
		class, named := strings.CutPrefix(used.Name, records.NamedArgumentOf(""))
		if named && a.isPreludeClass(class) {
			return needsHeaders(used.Span, "the arguments of %s have other names in the built-in prelude", class)
		}
	}
	return nil
}

// reflection finds text that can see which records and helpers the headers hold.
func (a audit) reflection() *diag.Diagnostic {
	for _, class := range a.queried {
		if a.isPreludeClass(class.Text()) {
			return needsHeaders(class, "the built-in prelude may have fewer records of the class %s", class.Text())
		}
	}
	for _, name := range slices.Concat(a.classes, a.types, a.values) {
		if isOwnName(name.Text()) {
			return needsHeaders(name, "%s may mean something else in the built-in prelude", name.Text())
		}
	}
	return nil
}

// isOwnName reports whether a name may be a helper of the prelude, or has another value than in LLVM.
func isOwnName(name string) bool { return strings.HasPrefix(name, "Prelude") || name == "ValueTypes" }

// written holds the names in a program's syntax, outside the prelude.
type written struct {
	classes   []source.Span // declared by class, multiclass and deftype
	variables []source.Span // declared by defvar and defset
	types     []source.Span // uses of classes and multiclasses
	queried   []source.Span // the classes of !exists and !instances
	values    []source.Span // of records, fields, parameters and variables, declared or used
}

func namesIn(program *tdparse.Program) (w written) {
	for unit := range program.Root.Units() {
		unit.Tree().Inspect(w.add)
	}
	w.values = append(w.values, w.variables...)
	return w
}

func (w *written) add(node tdparse.Node) bool {
	if Has(node.Where().File) {
		return false
	}
	var params []tdparse.Param
	switch n := node.(type) {
	case *tdparse.Class:
		w.classes, params = append(w.classes, n.Name.Span), n.Params
	case *tdparse.Multiclass:
		w.classes, params = append(w.classes, n.Name.Span), n.Params
	case *tdparse.Deftype:
		w.classes = append(w.classes, n.Name.Span)
	case *tdparse.Defvar:
		w.variables = append(w.variables, n.Name.Span)
	case *tdparse.Defset:
		w.variables = append(w.variables, n.Name.Span)
	case *tdparse.ClassRef:
		w.types = append(w.types, n.Name.Span)
	case *tdparse.Type:
		w.types = append(w.types, n.Span)
	case *tdparse.Bang:
		if n.Type != nil && (n.Name == "exists" || n.Name == "instances") {
			w.queried = append(w.queried, n.Type.Span)
		}
	case *tdparse.Ident:
		w.values = append(w.values, n.Span)
	case *tdparse.Field:
		w.values = append(w.values, n.Name.Span)
	case *tdparse.LetItem:
		w.values = append(w.values, n.Name.Span)
	case *tdparse.Select:
		w.values = append(w.values, n.Field.Span)
	}
	for _, param := range params {
		w.values = append(w.values, param.Name.Span)
	}
	return true
}
