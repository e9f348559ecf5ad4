// Package infer types a backend's selection patterns as llvm-tblgen -gen-dag-isel does.
//
// Each result of each node is a variable whose domain is a set of value types for each hardware mode.
// A record is solved in these steps, each in a file of its own:
//
//   - read: its dags become trees, and casts narrow the nodes that they wrap;
//   - scan: its named inputs are found, and an instruction's result tree is made from them;
//   - inline: each use of a fragment becomes a copy of the fragment's body, which was typed before;
//   - settle: sweeps apply every node's rules and tie equal names, until nothing changes;
//   - solve: source and result exchange the types of their roots, and settle again;
//   - validate: the typed trees must be fit for a matcher, and must survive a second inference.
//
// Narrowing ends because a rule only removes types, apart from seeding an unknown domain once and
// trading integers for iPTR; a budget of steps bounds the rest. The outcome is no order-free fixed
// point: a domain is limited to the legal types only if a seeding rule reaches it first. So the
// sweeps keep LLVM's order, and variables are never merged.
//
// A record's outcome depends only on its own dags, the target and the fragments. Records are
// therefore solved in parallel, and a [Result] keeps no trees: it solves a record again when asked
// for its patterns, or for a trace of the steps.
package infer
