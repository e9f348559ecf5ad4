package infer

import (
	"cmp"

	"github.com/tdinfer/tdinfer/infer/target"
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
// It calls failed while the solver still holds a fragment's fault. Past MaxWork it stops, and returns
// the fragment that it had reached.
//
// All are read before any is typed, and they are typed in name order. So a fragment gets the typed
// body of one with an earlier name, but the written body of one with a later name.
func (s *solver) buildLibrary(indices []int, failed func()) (last *records.Record) {
	work := 0
	first := s.library.all == nil
	if first {
		s.library.all = make([]*fragment, len(s.t.Fragments))
	} else {
		s.library.retyped = make(map[int]*fragment, len(indices))
	}
	fragments := make([]fragment, len(indices))
	for i, index := range indices {
		r := s.t.Fragments[index]
		fragments[i] = fragment{record: r, predicate: s.t.Symbol(r).Predicate, results: uncounted}
		if first {
			s.library.all[index] = &fragments[i]
		} else {
			s.library.retyped[index] = &fragments[i]
		}
	}
	for _, out := range []bool{false, true} {
		for _, stage := range []func(*fragment){s.readFragment, s.typeFragment} {
			for i := range fragments {
				f := &fragments[i]
				if f.broken || s.t.Traits(f.record).Any(target.IsOutFragment) != out {
					continue
				}
				s.begin(f.record)
				stage(f)
				if !s.ok() {
					f.broken = true
					failed()
				}
				work += int(s.work(true))
				if work > MaxWork {
					return f.record
				}
			}
		}
	}
	return nil
}

const uncounted = -1

// fragmentResults returns the number of results of a use: the most that any alternative has.
func (s *solver) fragmentResults(sym *target.Symbol) int {
	f := s.library.at(sym.Index)
	if f.broken {
		s.blockOn(f.record)
	}
	if f.results != uncounted {
		return f.results
	}
	f.results = 1 // should it use itself, which inlining reports
	most := 0
	bodies, _ := target.Alternatives(f.record)
	for _, body := range bodies {
		most = max(most, s.writtenResults(f, body))
	}
	f.results = most
	return most
}

func (s *solver) writtenResults(f *fragment, body records.Value) int {
	dag, ok := body.(*records.Dag)
	if !ok {
		return 1
	}
	switch operator := dag.Operator.(type) {
	case *records.List:
		f.uncountable = true
		return len(operator.Items)
	case *records.Record:
		sym := s.t.Symbol(operator)
		if kind, _ := operatorKind(sym); kind == FragmentUse {
			results, inner := s.fragmentResults(sym), s.library.at(sym.Index)
			f.uncountable = f.uncountable || inner.uncountable && inner.trees == nil
			return results
		}
		return sym.Results
	}
	return 1
}

func (s *solver) readFragment(f *fragment) {
	r := f.record
	where := inInstruction
	if s.t.Traits(r).Any(target.IsOutFragment) {
		where = inResult
	}
	s.fragmentResults(s.t.Symbol(r))
	bodies, field := target.Alternatives(r)
	s.requireFields(field, "PredicateCode", "ImmediateCode", "OperandTransform", "IsAPInt")
	if s.t.Release.ReadsGISelCode {
		s.requireFields("GISelPredicateCode")
	}
	f.trees = s.readTrees(nil, bodies, field, where)
	if !s.ok() {
		return
	}
	s.readFormals(f)
	if xform := r.Def("OperandTransform"); xform != nil && xform.Text("XFormFunction") != "" {
		for _, tree := range f.trees {
			tree.transform = s.t.Symbol(xform)
		}
	}
	f.unusable = f.predicate.Problem
}

// readFormals checks that the Operands name exactly the formals that the alternatives use.
func (s *solver) readFormals(f *fragment) {
	list := f.record.Dag("Operands")
	if list == nil || !isOperandList(list.Operator) {
		s.fail(Malformed, nil, "the operands of a fragment must be a dag that starts with ops").span = target.FieldPlace(f.record, "Operands")
		return
	}
	var declared, used target.Names
	for i, arg := range list.Args {
		name := list.ArgName(i)
		if def, _ := arg.(*records.Record); def == nil || s.t.Symbol(def).Role != target.Formal || name == "" {
			s.malformed(site{list, i}, "an operand of a fragment must be written node:$name")
		} else if _, fresh := declared.Add(name); !fresh {
			s.malformed(site{list, i}, "the fragment lists $%s twice", name)
		}
		f.formals = append(f.formals, name)
	}
	for _, tree := range f.trees {
		tree.walk(func(n *node) {
			if n.isFormal() && n.name != "" {
				used.Add(n.name)
				if declared.Find(n.name) < 0 {
					s.fail(Malformed, n, "$%s is not among the operands of %s", n.name, f.record.Name()).otherSpan = list.Span()
				}
			}
		})
	}
	for i, name := range f.formals {
		if used.Find(name) < 0 {
			s.malformed(site{list, i}, "the body of %s does not use its operand $%s", f.record.Name(), name)
		}
	}
}

func isOperandList(operator records.Value) bool {
	def, ok := operator.(*records.Record)
	return ok && (def.Name() == "ops" || def.Name() == "ins" || def.Name() == "outs")
}

// typeFragment infers a fragment on its own. Its nodes keep what that finds, seeds included.
func (s *solver) typeFragment(f *fragment) {
	s.source.trees = s.inlineAll(s.source.trees, f.trees, false)
	s.strict = false
	s.collect(&s.source, tieWithin)
	s.propagate(&s.source)
	f.trees, f.results = s.arena.operands.Take(len(s.source.trees)), 0
	for i, tree := range s.source.trees {
		f.trees[i], f.results = tree, max(f.results, len(tree.types))
	}
	checkRootClasses(f)
}

// requireFields fails if the record has one of the fields but leaves it unset.
func (s *solver) requireFields(fields ...string) {
	for _, field := range fields {
		if _, unset := s.record.Get(field).(records.Unset); unset {
			s.fail(Malformed, nil, "%s must have a value", field).span = target.FieldPlace(s.record, field)
		}
	}
}
