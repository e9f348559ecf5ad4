// Package conformance compares tdinfer with llvm-tblgen: on real backends, on one-place edits of
// them ([Mutator]) and on small random ones ([Generate]). Only tests and benchmarks import it.
package conformance
