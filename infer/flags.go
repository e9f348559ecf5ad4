package infer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
)

// An outcome is all that is kept of a solved record.
type outcome struct {
	hasPattern, accepted bool
	// firstEffects are those of the first accepted alternative. Bit e of effects is set if some
	// accepted alternative has exactly the effects e.
	firstEffects target.Properties
	effects      uint8
	unsetFlags   target.Properties // of the record itself, if it is an instruction
	work         int32
	instructions []flagged // in the result
	failure      *Failure
}

// flagged is an instruction with its flags, which spares a remembered outcome the reading of its Symbol.
type flagged struct {
	Record            *records.Record
	Flags, UnsetFlags target.Properties
}

// allEffects returns the distinct effects of the accepted alternatives.
func (o *outcome) allEffects(yield func(target.Properties) bool) {
	for e := range target.Effects + 1 {
		if o.effects&(1<<e) != 0 && !yield(e) {
			return
		}
	}
}

// flagCheck compares the flags of instructions with what their patterns do.
type flagCheck struct {
	t        *target.Target
	jobs     []job
	outcomes []outcome
	// decider holds, by the ID of an instruction with an unset flag, one more than the index of the
	// pattern that decides it.
	decider []int32
	// doubtful holds the instructions of failed patterns, about whose flags nothing can be said.
	doubtful map[*records.Record]bool
	failures []*Failure
}

func newFlagCheck(t *target.Target, jobs []job, outcomes []outcome) *flagCheck {
	c := &flagCheck{t: t, jobs: jobs, outcomes: outcomes, decider: make([]int32, len(t.Records.Records())), doubtful: map[*records.Record]bool{}}
	c.chooseDeciders()
	return c
}

func checkFlags(t *target.Target, jobs []job, outcomes []outcome) []*Failure {
	c := newFlagCheck(t, jobs, outcomes)
	for i := range outcomes {
		if o := &outcomes[i]; o.accepted && len(o.instructions) > 0 && !c.conflicts(i) {
			c.verify(jobs[i].record, o)
		}
	}
	if !t.GuessesFlags {
		c.requireDecided()
	}
	return c.failures
}

// chooseDeciders finds each instruction's first pattern: its own, or else the first Pat by name.
func (c *flagCheck) chooseDeciders() {
	partial := len(c.t.Records.Diagnostics()) > 0
	for i, j := range c.jobs {
		o := &c.outcomes[i]
		if partial && j.instruction && !o.accepted { // a lost Pat may have been the one to decide
			c.doubtful[j.record] = true
		}
		if o.failure != nil && !o.failure.Kind.IsDrop() {
			c.doubtful[j.record] = true
			for r := range records.Within[*records.Record](j.record.Get("ResultInstrs")) {
				c.doubtful[r] = true
			}
		}
		if !o.accepted || len(o.instructions) != 1 || o.instructions[0].UnsetFlags == 0 {
			continue
		}
		best := &c.decider[o.instructions[0].Record.ID()]
		if *best == 0 || !c.jobs[*best-1].instruction && c.t.Release.CompareNames(j.record, c.jobs[*best-1].record) < 0 {
			*best = int32(i + 1)
		}
	}
}

// conflicts reports a pattern for a single instruction that contradicts a flag which is set.
func (c *flagCheck) conflicts(i int) bool {
	o := &c.outcomes[i]
	if len(o.instructions) != 1 {
		return false
	}
	inst := o.instructions[0]
	if inst.UnsetFlags != 0 && (int(c.decider[inst.Record.ID()]) != i+1 || c.doubtful[inst.Record]) {
		return false
	}
	for effects := range o.allEffects {
		// A 1 may claim more than the pattern does, except for mayStore.
		wrong := (effects&^inst.Flags | inst.Flags&^effects&target.MayStore) &^ inst.UnsetFlags
		if wrong == 0 || inst.UnsetFlags != 0 && effects != o.firstEffects {
			continue
		}
		flag := firstFlag(wrong)
		if effects&flag.Effect != 0 {
			c.fail(c.jobs[i].record, inst.Record, flag, "the pattern %s, but %s sets %s = 0", behaviours[flag.Effect], inst.Record.Name(), flag.Field)
		} else {
			c.fail(c.jobs[i].record, inst.Record, flag, "the pattern does not store, but %s sets mayStore = 1", inst.Record.Name())
		}
		return true
	}
	return false
}

// effectsOf returns an instruction's flags once its deciding pattern, or a guess, has completed them.
func (c *flagCheck) effectsOf(inst flagged) target.Properties {
	if i := c.decider[inst.Record.ID()]; i != 0 {
		return inst.Flags | c.outcomes[i-1].firstEffects
	}
	if c.t.GuessesFlags {
		return inst.Flags | inst.UnsetFlags&target.SideEffects
	}
	return inst.Flags | inst.UnsetFlags // which requireDecided reports
}

// verify checks that some instruction of a result has each effect of the source.
func (c *flagCheck) verify(r *records.Record, o *outcome) {
	var have target.Properties
	for _, inst := range o.instructions {
		have |= c.effectsOf(inst)
		if len(c.doubtful) > 0 && c.doubtful[inst.Record] {
			have |= inst.UnsetFlags
		}
	}
	for effects := range o.allEffects {
		needed := effects
		if effects&target.SideEffects != 0 {
			needed &^= target.MayStore
		}
		if effects&target.MayStore != 0 {
			needed &^= target.MayLoad
		}
		if missing := needed &^ have; missing != 0 {
			flag := firstFlag(missing)
			c.fail(r, o.instructions[0].Record, flag, "the pattern %s, but no instruction of its result has %s", behaviours[flag.Effect], flag.Field)
			return
		}
	}
}

func (c *flagCheck) requireDecided() {
	for i, j := range c.jobs {
		if !j.instruction {
			return
		}
		if unset := c.outcomes[i].unsetFlags; unset != 0 && c.decider[j.record.ID()] == 0 && !c.doubtful[j.record] {
			flag := firstFlag(unset)
			c.fail(j.record, j.record, flag, "%s is unset, no pattern implies it, and guessInstructionProperties is off", flag.Field)
		}
	}
}

func (c *flagCheck) fail(r, instruction *records.Record, flag target.Flag, format string, args ...any) {
	c.failures = append(c.failures, &Failure{
		Kind: Flags, Record: r, Span: r.Head(), Message: fmt.Sprintf(format, args...),
		Flag: flag, Declaration: instruction, OtherSpan: faults.FieldPlace(instruction, flag.Field),
	})
}

// firstFlag returns the first flag for one of some effects, of which there must be one.
func firstFlag(among target.Properties) target.Flag {
	flags := target.Flags()
	return flags[slices.IndexFunc(flags[:], func(flag target.Flag) bool { return among&flag.Effect != 0 })]
}

var behaviours = map[target.Properties]string{target.MayLoad: "may load", target.MayStore: "may store", target.SideEffects: "has side effects"}

// InstructionEffects returns a function that gives an instruction's mayLoad, mayStore and hasSideEffects as the build has
// them: as they are set, or else as its deciding pattern or a guess has them. Those that a failing pattern may decide are unsure.
func (r *Result) InstructionEffects() func(instruction *records.Record) (effects, unsure target.Properties) {
	c := newFlagCheck(r.t, r.jobs, r.outcomes)
	return func(instruction *records.Record) (effects, unsure target.Properties) {
		inst := cmp.Or(r.t.Symbol(instruction).Instruction, new(target.Instruction))
		if c.doubtful[instruction] {
			unsure = inst.UnsetFlags & target.Effects
		}
		return c.effectsOf(flagged{instruction, inst.Flags, inst.UnsetFlags}) & target.Effects, unsure
	}
}
