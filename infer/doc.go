// Package infer types a backend's selection patterns as llvm-tblgen -gen-dag-isel does.
//
// Each result of each node is a variable whose domain is a set of value types for each hardware mode.
// A worker takes a record through these steps (solve.go), which share a workspace:
//
//   - the builder makes trees of its dags (build.go), and casts narrow the nodes that they wrap (cast.go);
//   - the binder finds its named inputs (bindings.go), and makes an instruction's result tree of them (instruction.go);
//   - the inliner replaces each use of a fragment by a copy of its body (inline.go), which was typed before (fragment.go);
//   - the solver applies every node's rules (rules.go, rules_instruction.go) and ties equal names, in sweeps
//     until nothing changes (propagate.go); source and result then exchange the types of their roots, and are swept again;
//   - the validator (validate.go) drops the alternatives that can never match. The others must be fit for a matcher
//     (matchable.go, emittable.go) and pass a second inference (reinfer.go, variants.go);
//   - what a caller asks for is copied out of the workspace (export.go).
//
// Narrowing ends because a rule only removes types, apart from seeding an unknown domain once and
// trading integers for iPTR; a limit on steps bounds the rest. The outcome is no order-free fixed
// point: a domain is limited to the legal types only if a seeding rule reaches it first. So the
// sweeps keep LLVM's order, and variables are never merged.
//
// A record's outcome depends only on its own dags, the target and the fragments. Records are
// therefore solved in parallel (check.go), and only their flags are compared afterwards (flags.go).
// A [Result] keeps no trees: it solves a record again when asked for its patterns (pattern.go),
// a trace of the steps (query.go) or the effect of some casts (cast_effect.go).
package infer
