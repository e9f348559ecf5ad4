package lint

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// An ingredient is something that a source needs, and that lowering may make only on some subtargets:
// a type, or the opcode of one of the target's own nodes.
type ingredient struct {
	domain types.Domain
	opcode string
}

func appendIngredients(list []ingredient, n *infer.Node) []ingredient {
	for _, d := range n.Domains {
		if !slices.Contains(list, ingredient{domain: d}) {
			list = append(list, ingredient{domain: d})
		}
	}
	if opcode := n.Opcode(); opcode != "" && !strings.HasPrefix(opcode, "ISD::") {
		list = append(list, ingredient{opcode: opcode})
	}
	for _, operand := range n.Operands {
		list = appendIngredients(list, operand)
	}
	return list
}

// A usage is an ingredient of a pattern, with what the pattern and its instructions ask of the subtarget.
type usage struct {
	ingredient
	condition *features.Condition
}

// evidence gathers signs that a pattern has a predicate without asking for it. What features imply is often
// known only to C++, and shows in the records only as habit. None of this is proof, so it serves only to stay quiet.
type evidence struct {
	t     *target.Target
	model *features.Model
	// usedUnder holds the conditions of all usages.
	usedUnder map[ingredient]map[*features.Condition]bool
	// askedWith holds, for each predicate, the conditions of the instructions that have it.
	askedWith  map[*records.Record]map[*features.Condition]bool
	processors []*features.Subtarget

	confined  map[usage]bool
	customary map[[2]*features.Condition]bool
}

// newEvidence needs the surveys of all patterns.
func newEvidence(t *target.Target, surveys []*survey) *evidence {
	e := &evidence{
		t: t, model: t.Features(), usedUnder: map[ingredient]map[*features.Condition]bool{},
		confined: map[usage]bool{}, customary: map[[2]*features.Condition]bool{},
	}
	for _, s := range surveys {
		for u := range s.usages {
			addTo(e.usedUnder, u.ingredient, u.condition)
		}
	}
	return e
}

func addTo[K comparable](sets map[K]map[*features.Condition]bool, key K, c *features.Condition) {
	if sets[key] == nil {
		sets[key] = map[*features.Condition]bool{}
	}
	sets[key][c] = true
}

// unexplained returns those of some predicates that do not seem to hold wherever a pattern of r applies.
// It has the given ingredients; with none, only its predicates count.
func (e *evidence) unexplained(predicates []*records.Record, r *records.Record, ingredients []ingredient) []*records.Record {
	asked := r.Defs("Predicates")
	condition := e.model.Of(asked...)
	return lists.Filter(predicates, func(predicate *records.Record) bool {
		wanted := e.model.Of(predicate)
		customary := remember(e.customary, [2]*features.Condition{wanted, condition}, func() bool { return e.isCustomary(predicate, asked) })
		return !customary && !slices.ContainsFunc(ingredients, func(each ingredient) bool {
			return remember(e.confined, usage{each, wanted}, func() bool { return e.isConfined(each, wanted) })
		})
	})
}

// isCustomary reports whether the backend's instructions or processors have a predicate wherever they have some others.
func (e *evidence) isCustomary(predicate *records.Record, asked []*records.Record) bool {
	if e.askedWith == nil {
		e.readDeclarations()
	}
	wanted := e.model.Of(predicate)
	return slices.ContainsFunc(asked, func(r *records.Record) bool {
		return e.askedWith[r] != nil && allProvide(e.askedWith[r], wanted) || e.mayStandFor(r, predicate)
	}) || e.isUsual(wanted, e.model.Of(asked...))
}

// mayStandFor reports whether a predicate that only C++ can read may include another. It is named like that one, as
// HasVectorF64 is like HasVector, or it seems to sum up features for the sake of patterns, since no instruction has it.
func (e *evidence) mayStandFor(asked, wanted *records.Record) bool {
	const stem = len("HasVector")
	isUnread := func(r *records.Record) bool { return len(e.model.Of(r).Features()) == 0 }
	if !isUnread(asked) || asked.Anonymous() {
		return false
	}
	return len(asked.Name()) >= stem && strings.HasPrefix(wanted.Name(), asked.Name()[:stem]) ||
		e.askedWith[asked] == nil && isFeatureTest(asked) && !isUnread(wanted)
}

func (e *evidence) readDeclarations() {
	e.askedWith = map[*records.Record]map[*features.Condition]bool{}
	var last []records.Value
	for _, instruction := range e.t.Instances("Instruction") {
		list := instruction.List("Predicates")
		if slices.Equal(list, last) {
			continue
		}
		last = list
		predicates := instruction.Defs("Predicates")
		condition := e.model.Of(predicates...)
		for _, r := range predicates {
			addTo(e.askedWith, r, condition)
		}
	}
	for _, processor := range e.t.Instances("Processor") {
		subtarget, _ := e.model.Subtarget(processor.Text("Name"), "") // the name is known
		e.processors = append(e.processors, subtarget)
	}
}

func allProvide(conditions map[*features.Condition]bool, wanted *features.Condition) bool {
	for condition := range conditions {
		if !condition.Provides(wanted) {
			return false
		}
	}
	return true
}

// isConfined reports whether all patterns with an ingredient need a condition.
// Some type exists everywhere, so a type counts only if another is used without the condition.
func (e *evidence) isConfined(each ingredient, wanted *features.Condition) bool {
	if e.usedUnder[each] == nil || !allProvide(e.usedUnder[each], wanted) {
		return false
	}
	for other, conditions := range e.usedUnder {
		if each.opcode != "" || other.opcode == "" && !allProvide(conditions, wanted) {
			return true
		}
	}
	return false
}

// isUsual reports whether several processors may meet a pattern's condition, and none of them lacks the wanted features.
func (e *evidence) isUsual(wanted, asked *features.Condition) bool {
	meeting, usual := 0, len(wanted.Features()) > 0
	for _, processor := range e.processors {
		if usual && processor.Holds(asked) != features.False {
			meeting++
			usual = processor.Holds(wanted) != features.False
		}
	}
	return usual && meeting > 1
}
