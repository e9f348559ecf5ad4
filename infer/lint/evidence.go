package lint

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// An ingredient is something that a source needs, and that lowering may make only on some subtargets:
// a type, or the opcode of one of the target's own nodes.
type ingredient struct {
	domain types.Domain
	opcode string
}

func appendIngredients(list []ingredient, source *infer.Node) []ingredient {
	add := func(each ingredient) {
		if !slices.Contains(list, each) {
			list = append(list, each)
		}
	}
	for n := range source.All() {
		for _, d := range n.Domains {
			add(ingredient{domain: d})
		}
		if opcode := n.Opcode(); opcode != "" && !strings.HasPrefix(opcode, "ISD::") {
			add(ingredient{opcode: opcode})
		}
	}
	return list
}

// evidence gathers signs that a pattern has a predicate without asking for it. What features imply is often
// known only to C++, and shows in the records only as habit. None of this is proof, so it serves only to stay quiet.
type evidence struct {
	t     *target.Target
	model *features.Model
	// usedUnder holds, for each pattern with an ingredient, what it and its instructions ask of the subtarget.
	usedUnder map[ingredient]map[*features.Condition]bool
	// askedWith holds, for each predicate, the conditions of the instructions that have it.
	askedWith  map[*records.Record]map[*features.Condition]bool
	processors []*features.Subtarget

	scratch  []ingredient
	confined map[confinement]bool
	usual    map[[2]*features.Condition]bool
}

type confinement struct {
	ingredient
	wanted *features.Condition
}

// newEvidence starts from what some others have observed.
func newEvidence(t *target.Target, others ...*evidence) *evidence {
	e := &evidence{
		t: t, model: t.Features(), usedUnder: map[ingredient]map[*features.Condition]bool{},
		confined: map[confinement]bool{}, usual: map[[2]*features.Condition]bool{},
	}
	for _, other := range others {
		for each, conditions := range other.usedUnder {
			for c := range conditions {
				addTo(e.usedUnder, each, c)
			}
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

// observe takes note of what a pattern and its instructions need. That is nil for a cast that costs nothing, which shows nothing.
// All patterns must have been seen before any question is asked.
func (e *evidence) observe(p *infer.Pattern, needed *features.Condition) {
	if needed == nil {
		return
	}
	e.scratch = appendIngredients(e.scratch[:0], p.Source)
	for _, each := range e.scratch {
		addTo(e.usedUnder, each, needed)
	}
}

// suggests reports whether a predicate seems to hold wherever a pattern applies.
func (e *evidence) suggests(predicate *records.Record, p *infer.Pattern) bool {
	if e.askedWith == nil {
		e.readDeclarations()
	}
	wanted, asked := e.model.Of(predicate), p.Predicates()
	return slices.ContainsFunc(appendIngredients(nil, p.Source), func(each ingredient) bool { return e.isConfined(each, wanted) }) ||
		slices.ContainsFunc(asked, func(r *records.Record) bool {
			return e.askedWith[r] != nil && allProvide(e.askedWith[r], wanted) || e.mayStandFor(r, predicate)
		}) ||
		e.isUsual(wanted, e.model.Of(asked...))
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
	for _, instruction := range e.t.Instances("Instruction") {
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
	key := confinement{each, wanted}
	confined, known := e.confined[key]
	if known {
		return confined
	}
	confined = e.usedUnder[each] != nil && allProvide(e.usedUnder[each], wanted)
	if confined && each.opcode == "" {
		confined = false
		for other, conditions := range e.usedUnder {
			confined = confined || other.opcode == "" && !allProvide(conditions, wanted)
		}
	}
	e.confined[key] = confined
	return confined
}

// isUsual reports whether several processors may meet a pattern's condition, and none of them lacks the wanted features.
func (e *evidence) isUsual(wanted, asked *features.Condition) bool {
	key := [2]*features.Condition{wanted, asked}
	usual, known := e.usual[key]
	if known {
		return usual
	}
	meeting := 0
	usual = len(wanted.Features()) > 0
	for _, processor := range e.processors {
		if usual && processor.Holds(asked) != features.False {
			meeting++
			usual = processor.Holds(wanted) != features.False
		}
	}
	e.usual[key] = usual && meeting > 1
	return e.usual[key]
}
