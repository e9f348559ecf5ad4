// Package records expands TableGen syntax into records. It knows nothing of targets.
//
// Reading turns syntax into values. A value is a constant, or an expression over
// variables (template arguments, loop variables) and over the fields of the record
// being built. One evaluator reduces an expression as far as its bindings allow, so
// the same code folds constants while reading, substitutes a parent's arguments into
// a class, and finishes a record.
//
// A class, and a def inside a loop or multiclass, is read once into a template: a
// slot layout with a value for each slot. Building a record evaluates only the slots
// that are not constant, with every variable bound at once, and stores only the slots
// that differ from its template. Records never change once registered.
//
// The files follow that order. expander.go goes through the includes, and read_*.go turn each statement
// into a step, which run_*.go run. A def is put together in template.go, inherit.go and assign.go, and
// finished in resolve_fields.go. eval.go and ops*.go are the evaluator. error*.go keep each fault to
// one error. After an edit, rollback.go undoes records, and fingerprint.go and lookups.go tell what changed.
// origin*.go work out afterwards, from the syntax, where a value came from.
//
// llvm-tblgen rewrites a record at each level of inheritance. Where that is
// observable (errors in values that nothing uses, which siblings a defm can see, the
// expression that an unset bit keeps), the evaluator steps back to the early stage:
// variables bound, fields not.
package records
