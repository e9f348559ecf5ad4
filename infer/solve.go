package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
)

// solve types the pattern of an instruction or a Pat, and reports whether the record has one.
// The outcome is in the fault and the validator.
func (w *worker) solve(j job) bool {
	w.begin(j.record)
	w.own = j.instruction
	if !j.instruction {
		return w.solvePat()
	}
	sym := w.t.Symbol(j.record)
	if !w.usable(sym) || sym.Instruction == nil || sym.Instruction.Pattern == nil {
		return false
	}
	w.solveInstruction(sym)
	return true
}

// solveInstruction types an instruction's own pattern. Its source is the value of the first tree.
func (w *worker) solveInstruction(sym *target.Symbol) {
	trees := w.builder.buildTrees(sym.Instruction.Pattern, "Pattern", inInstruction)
	for _, tree := range trees {
		if len(tree.types) > 0 {
			w.fail(Malformed, tree, "%s has a result, so an instruction's pattern must assign it with set", tree.label())
		}
	}
	w.binder.bindTrees(trees)
	if !w.ok() {
		return
	}
	source := trees[0]
	result := w.binder.instructionResult(sym, source.site)
	if source.role() == target.Set {
		source = source.operands[len(source.operands)-1]
	}
	w.solvePair(source, result)
}

func (w *worker) solvePat() bool {
	matched := w.record.Get("PatternToMatch")
	if dag, ok := matched.(*records.Dag); ok && w.t.Disabled(dag) {
		return false
	}
	source := w.builder.buildTrees([]records.Value{matched}, "PatternToMatch", inSource)
	emitted := w.record.List("ResultInstrs")
	if len(emitted) == 0 {
		w.requireFields("ResultInstrs")
		return !w.ok()
	}
	result := w.builder.buildTrees(emitted, "ResultInstrs", inResult)
	if len(result) > 1 {
		w.fail(Malformed, result[1], "a pattern can have only one result tree")
	}
	w.binder.bindTrees(source)
	if w.ok() {
		w.solvePair(source[0], result[0])
	}
	return true
}

// solvePair types all alternatives of a source and the one result as a single problem.
func (w *worker) solvePair(source, result *node) {
	if !w.ok() {
		return
	}
	w.source.trees = w.inliner.inlineAll(w.source.trees, []*node{source}, true)
	w.result.trees = w.inliner.inlineAll(w.result.trees, []*node{result}, true)
	if len(w.result.trees) != 1 {
		w.fail(Malformed, result, "a result must stand for one tree, but its fragments give it %d", len(w.result.trees))
		return
	}
	w.solver.collect(&w.source, tieAsSource)
	w.solver.propagate(&w.source)
	w.solver.collect(&w.result, tieToSource)
	w.solver.propagate(&w.result)
	w.exchangeUntilStable()
	if !w.ok() {
		return
	}
	if w.result.trees[0].find(func(n *node) bool { return n.transform != nil }) != nil {
		w.result.trees[0] = w.promote(w.result.trees[0])
		// The new nodes are typed by their parents alone; the source is no longer consulted.
		for i := range w.result.named {
			w.result.named[i].origin = nil
		}
		w.solver.propagate(&w.result)
	}
	w.requireFields("Predicates", "AddedComplexity", "GISelShouldIgnore")
	w.validator.validate(w.source.trees, w.result.trees[0], w.solver.names.Len())
	if o := w.solver.badDefault; o != nil && len(w.validator.accepted) > 0 {
		f := w.fail(Malformed, nil, "a default value of %s is %s, and cannot be emitted", o.Record.Name(), o.BadDefault)
		f.Span, f.Missing = faults.FieldPlace(o.Record, "DefaultOps"), target.NoEmittableDefault
	}
}

// promote returns a tree in which every attached transform is a node of its own.
func (w *workspace) promote(n *node) *node {
	if n.transform != nil {
		wrapper := w.wrapInTransform(n)
		w.promote(n)
		return wrapper
	}
	for i, operand := range n.operands {
		n.operands[i] = w.promote(operand)
	}
	return n
}

func (w *workspace) wrapInTransform(n *node) *node {
	wrapper := w.newNode(Transform, n.transform, len(n.types), 1, n.site)
	wrapper.from, wrapper.operands[0], n.transform = n, n, nil
	return wrapper
}

// exchangeUntilStable passes types between the roots, the only way from the result to the source.
// A side that has not changed is not swept again.
func (w *worker) exchangeUntilStable() {
	for w.ok() {
		sourceChanged, resultChanged := w.exchange()
		if sourceChanged {
			w.solver.propagate(&w.source)
		} else if !resultChanged {
			if w.reportOpen(w.source.trees) {
				return
			}
			if !w.solver.force(w.result.trees[0]) {
				w.reportOpen(w.result.trees)
				return
			}
		}
		w.solver.propagate(&w.result)
	}
}

func (w *worker) exchange() (sourceChanged, resultChanged bool) {
	result := w.result.trees[0]
	for _, source := range w.source.trees {
		for i := range min(len(source.types), len(result.types)) {
			a, b := variable{source, i}, variable{result, i}
			oldA, oldB := a.domain(), b.domain()
			w.solver.unify(a, b, cause{reason: RootExchange, at: result})
			sourceChanged = sourceChanged || a.domain() != oldA
			resultChanged = resultChanged || b.domain() != oldB
		}
	}
	return sourceChanged, resultChanged
}

// solveDefaults checks that each value of an operand's DefaultOps has a type without any context.
func (w *worker) solveDefaults(operand *records.Record) {
	w.begin(operand)
	w.requireFields("DefaultOps")
	defaults := operand.Dag("DefaultOps")
	if defaults == nil {
		return
	}
	w.builder.buildTrees(nil, "", inDefault)
	for i := range defaults.Args {
		value := w.builder.build(Site{defaults, i}, inDefault)
		if !w.ok() {
			return
		}
		w.result.trees = append(w.result.trees[:0], value)
		w.result.named, w.result.bitconverts = nil, false
		w.solver.propagate(&w.result)
		w.reportOpen(w.result.trees)
	}
}

// A job is a record to solve. A record may be both an instruction and a Pat, and is then two jobs.
type job struct {
	record      *records.Record
	instruction bool
}

func jobsOf(t *target.Target, r *records.Record) []job {
	var jobs []job
	if t.Traits(r).Any(target.IsInstruction) {
		jobs = append(jobs, job{r, true})
	}
	if t.Traits(r).Any(target.IsPattern) {
		jobs = append(jobs, job{r, false})
	}
	return jobs
}
