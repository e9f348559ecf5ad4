package infer

import (
	"cmp"
	"fmt"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
)

// A fragment is a PatFrags record, ready to be inlined.
type fragment struct {
	record  *records.Record
	formals []string
	// trees holds the alternatives: first as written, then inlined and typed.
	trees   []*node
	results int
	broken  bool
	// uncountable says that llvm-tblgen cannot count the results before it has read the fragment.
	uncountable bool
	predicate   *target.Predicate
	// unusable says why no matcher can call the predicate, which matters only if one would.
	unusable string
}

// A library holds fragments by the index of their symbols. Once built, it is only read.
type library struct {
	all     []*fragment
	retyped map[int]*fragment // stand in for some of all, at a cost that does not grow with the others
}

func (l library) at(index int) *fragment { return cmp.Or(l.retyped[index], l.all[index]) }

// buildLibrary types the fragments with the given indices, which must rise and be closed under use.
// It calls failed while the worker still holds a fragment's fault. Past MaxWork it stops, and returns
// the fragment that it had reached.
//
// All are read before any is typed, and they are typed in name order. So a fragment gets the typed
// body of one with an earlier name, but the written body of one with a later name.
func (w *worker) buildLibrary(indices []int, failed func()) (last *records.Record) {
	work := 0
	first := w.library.all == nil
	if first {
		w.library.all = make([]*fragment, len(w.t.Fragments))
	} else {
		w.library.retyped = make(map[int]*fragment, len(indices))
	}
	fragments := make([]fragment, len(indices))
	for i, index := range indices {
		r := w.t.Fragments[index]
		fragments[i] = fragment{record: r, predicate: w.t.Symbol(r).Predicate, results: uncounted}
		if first {
			w.library.all[index] = &fragments[i]
		} else {
			w.library.retyped[index] = &fragments[i]
		}
	}
	for _, out := range []bool{false, true} {
		for _, stage := range []func(*fragment){w.readFragment, w.typeFragment} {
			for i := range fragments {
				f := &fragments[i]
				if f.broken || w.t.Traits(f.record).Any(target.IsOutFragment) != out {
					continue
				}
				w.begin(f.record)
				stage(f)
				if !w.ok() {
					f.broken = true
					failed()
				}
				work += int(w.work(true))
				if work > MaxWork {
					return f.record
				}
			}
		}
	}
	return nil
}

func (w *worker) readFragment(f *fragment) {
	r := f.record
	where := inInstruction
	if w.t.Traits(r).Any(target.IsOutFragment) {
		where = inResult
	}
	w.builder.fragmentResults(w.t.Symbol(r))
	bodies, field := target.Alternatives(r)
	w.requireFields(field, "PredicateCode", "ImmediateCode", "OperandTransform", "IsAPInt")
	if w.t.Release.ReadsGISelCode {
		w.requireFields("GISelPredicateCode")
	}
	f.trees = w.builder.buildTrees(bodies, field, where)
	if !w.ok() {
		return
	}
	w.readFormals(f)
	f.unusable = f.predicate.Problem
	if xform := r.Def("OperandTransform"); xform != nil && xform.Text("XFormFunction") != "" {
		for _, tree := range f.trees {
			tree.transform = w.t.Symbol(xform)
		}
	}
}

// readFormals checks that the Operands name exactly the formals that the alternatives use.
func (w *worker) readFormals(f *fragment) {
	list := f.record.Dag("Operands")
	if !target.HasOperator(list, "ops", "ins", "outs") {
		w.fail(Malformed, nil, "the operands of a fragment must be a dag that starts with ops").Span = faults.FieldPlace(f.record, "Operands")
		return
	}
	var declared, used target.Names
	for i, arg := range list.Args {
		name := list.ArgName(i)
		if def, _ := arg.(*records.Record); def == nil || w.t.Symbol(def).Role != target.Formal || name == "" {
			w.malformed(Site{list, i}, "an operand of a fragment must be written node:$name")
		} else if _, fresh := declared.Add(name); !fresh {
			w.malformed(Site{list, i}, "the fragment lists $%s twice", name)
		}
		f.formals = append(f.formals, name)
	}
	for _, tree := range f.trees {
		tree.walk(func(n *node) {
			if n.isFormal() && n.name != "" {
				used.Add(n.name)
				if declared.Find(n.name) < 0 {
					w.fail(Malformed, n, "$%s is not among the operands of %s", n.name, f.record.Name()).OtherSpan = list.Span()
				}
			}
		})
	}
	for i, name := range f.formals {
		if used.Find(name) < 0 {
			at := Site{list, i}
			bodies, _ := target.Alternatives(f.record)
			for _, value := range bodies {
				body, _ := value.(*records.Dag)
				own := f.record.Span()
				if body != nil && !own.Contains(at.Span()) && own.Contains(body.Span()) { // the list is its class's
					at = Site{body, wholeDag}
				}
			}
			w.malformed(at, "the body of %s does not use its operand $%s", f.record.Name(), name)
		}
	}
}

// typeFragment infers a fragment on its own. Its nodes keep what that finds, seeds included.
func (w *worker) typeFragment(f *fragment) {
	w.source.trees = w.inliner.inlineAll(w.source.trees, f.trees, false)
	w.fragmentSolver.collect(&w.source, tieWithin)
	w.fragmentSolver.propagate(&w.source)
	f.trees, f.results = append(w.arena.operands.Take(len(w.source.trees))[:0], w.source.trees...), 0
	for _, tree := range f.trees {
		f.results = max(f.results, len(tree.types))
	}
	checkRootClasses(f)
}

// checkRootClasses notes a predicate whose code could not tell which class of node it runs on.
func checkRootClasses(f *fragment) {
	if !f.predicate.Tests() || f.unusable != "" || f.predicate.ImmediateCode != "" {
		return
	}
	for _, tree := range f.trees {
		if tree.kind == Complex {
			f.unusable = "its code needs an SDNode or a leaf at the root, not a ComplexPattern with operands"
		} else if a, b := rootClass(f.trees[0]), rootClass(tree); a != b {
			f.unusable = fmt.Sprintf("its alternatives must have roots of one SDClass, not %s and %s", a, b)
		}
	}
}

func rootClass(root *node) string {
	switch root.kind {
	case Operation:
		return root.sym.Record.Text("SDClass")
	case Intrinsic:
		return root.sym.Signature.Node.Text("SDClass")
	}
	return "SDNode"
}
