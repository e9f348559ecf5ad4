package records

import "iter"

// maxWalkedInFull is the size of the largest value that Inspect walks as a tree.
const maxWalkedInFull = 1 << 12

// Inspect visits a value and then, if visit returns true, its parts in the order written: the
// operator and arguments of a dag, or the items of a list. It does not enter records.
//
// Dags share their parts, so a few lines can stand for a huge tree. In a value of more than a few
// thousand elements, a shared dag or list is visited at its first place only: nothing is missed,
// and the time is in proportion to the memory that the value takes.
func Inspect(v Value, visit func(Value) bool) {
	var seen map[Value]bool
	if traitsOf(v).size > maxWalkedInFull {
		seen = map[Value]bool{}
	}
	inspect(v, visit, seen)
}

func inspect(v Value, visit func(Value) bool, seen map[Value]bool) {
	if v == nil {
		return
	}
	if seen != nil && traitsOf(v).depth > 0 {
		if seen[v] {
			return
		}
		seen[v] = true
	}
	if !visit(v) {
		return
	}
	if dag, ok := v.(*Dag); ok {
		inspect(dag.Operator, visit, seen)
	}
	items, _ := itemsOf(v)
	for _, item := range items {
		inspect(item, visit, seen)
	}
}

// itemsOf returns the items of a list or the arguments of a dag, if v is one of those.
func itemsOf(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case *List:
		return v.Items, true
	case *Dag:
		return v.Args, true
	}
	return nil, false
}

// Within yields each T that [Inspect] finds in some values, such as their dags or the records that they name.
func Within[T Value](values ...Value) iter.Seq[T] {
	return func(yield func(T) bool) {
		more := true
		for _, value := range values {
			Inspect(value, func(v Value) bool {
				if found, ok := v.(T); ok && more {
					more = yield(found)
				}
				return more
			})
		}
	}
}
