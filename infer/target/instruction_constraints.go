package target

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A MachineOperand is one part of one entry of an operand list.
type MachineOperand struct{ Slot, Part int }

// A Tie is a constraint that gives an input the register of an output.
type Tie struct{ Out, In MachineOperand }

// ties reads the Constraints of one instruction. They say nothing about types.
type ties struct {
	inst        *Instruction
	constrained []MachineOperand
}

const blanks = " \t"

func (t *Target) checkTies(r *records.Record, inst *Instruction, found *faults.List) {
	ts := ties{inst: inst}
	for text := range strings.SplitSeq(r.Text("Constraints"), ",") {
		if text == "" {
			continue
		}
		err := ts.add(text)
		if name, ok := errors.AsType[unknownOperand](err); ok {
			if list := t.tiedLists()[constrainedName{r.FieldSpan("Constraints"), string(name)}]; list != "" {
				found.Add(r, faults.ValuePlace(t.Records.Unrecorded(), r, list), "the instruction needs an operand named $%s", string(name)).
					Notef(r.FieldSpan("Constraints"), "its Constraints name it, and other instructions under them have one")
				continue
			}
		}
		if err != nil {
			found.InField(r, "Constraints", "bad constraint %q: %v", strings.TrimSpace(text), err)
		}
	}
	if t.Release.DisableEncoding {
		for name := range strings.FieldsFuncSeq(r.Text("DisableEncoding"), func(c rune) bool { return strings.ContainsRune(blanks+",", c) }) {
			operand, err := ts.find(name)
			if err != nil {
				found.InField(r, "DisableEncoding", "bad DisableEncoding: %v", err)
			}
			inst.Unencoded = append(inst.Unencoded, operand)
		}
	}
}

// A constrainedName is the name of an operand of some instruction whose Constraints are set at a place.
type constrainedName struct {
	at   source.Span
	name string
}

// listConstrained returns the operand list that holds each such name. Constraints that serve one instruction are not at fault in another.
func (t *Target) listConstrained() map[constrainedName]string {
	lists := map[constrainedName]string{}
	for _, r := range t.Unrecorded().Instances("Instruction") {
		if r.Text("Constraints") == "" {
			continue
		}
		at := r.FieldSpan("Constraints")
		for _, field := range []string{"OutOperandList", "InOperandList"} {
			for i := 0; r.Dag(field) != nil && i < len(r.Dag(field).Args); i++ {
				lists[constrainedName{at, r.Dag(field).ArgName(i)}] = field
			}
		}
	}
	return lists
}

// An unknownOperand is the error for a name, without its $, that no operand has.
type unknownOperand string

func (name unknownOperand) Error() string {
	return fmt.Sprintf("there is no operand named %q", "$"+string(name))
}

func (ts *ties) add(text string) error {
	if rest, ok := strings.CutPrefix(text, "@earlyclobber"); ok && strings.IndexAny(rest, blanks) == 0 {
		name := strings.TrimLeft(rest, blanks)
		operand, err := ts.find(name)
		if err != nil {
			return err
		}
		return ts.constrain(operand, name)
	}
	text = strings.TrimLeft(text, blanks)
	if strings.HasPrefix(text, "@earlyclobber ") {
		return errors.New("no space may come before @earlyclobber")
	}
	left, right, _ := strings.Cut(text, "=")
	if left == strings.TrimRight(left, blanks) || right == strings.TrimLeft(right, blanks) {
		return fmt.Errorf("write %q or %q, spaces included", "$out = $in", "@earlyclobber $out")
	}
	outName, inName := left[:strings.IndexAny(left, blanks)], strings.TrimLeft(right, blanks)
	out, err := ts.find(outName)
	if err != nil {
		return err
	}
	in, err := ts.find(inName)
	if err != nil {
		return err
	}
	if in.Slot < out.Slot {
		out, in, outName, inName = in, out, inName, outName
	}
	switch {
	case out.Slot >= ts.inst.Outs:
		return fmt.Errorf("%s and %s are both inputs", outName, inName)
	case in.Slot < ts.inst.Outs:
		return fmt.Errorf("%s and %s are both outputs", outName, inName)
	case slices.ContainsFunc(ts.inst.Ties, func(tie Tie) bool { return tie.Out == out }):
		return fmt.Errorf("another operand is already tied to %s", outName)
	}
	ts.inst.Ties = append(ts.inst.Ties, Tie{out, in})
	return ts.constrain(in, inName)
}

func (ts *ties) constrain(operand MachineOperand, name string) error {
	if slices.Contains(ts.constrained, operand) {
		return fmt.Errorf("%s already has a constraint", name)
	}
	ts.constrained = append(ts.constrained, operand)
	return nil
}

func (ts *ties) find(text string) (MachineOperand, error) { return ts.inst.Find(text, false) }

// Find resolves $name or $name.part. With whole, the name of an operand of several parts stands for the first.
func (inst *Instruction) Find(text string, whole bool) (MachineOperand, error) {
	path, ok := strings.CutPrefix(text, "$")
	if !ok {
		return MachineOperand{}, fmt.Errorf("the operand name %q must start with $", text)
	}
	name, part, dotted := strings.Cut(path, ".")
	for i, slot := range inst.Operands {
		if j := argNamed(slot.partNames(), name); j >= 0 && !dotted {
			return MachineOperand{i, j}, nil
		}
		if slot.Name() != name {
			continue
		}
		if !dotted {
			if len(slot.Parts) > 1 && !whole {
				return MachineOperand{}, fmt.Errorf("%s has several parts, so one of them must be named", text)
			}
			return MachineOperand{i, 0}, nil
		}
		if j := argNamed(slot.Record.Dag("MIOperandInfo"), part); j >= 0 && part != "" {
			return MachineOperand{i, j}, nil
		}
		return MachineOperand{}, fmt.Errorf("$%s has no part named %q", name, part)
	}
	return MachineOperand{}, unknownOperand(name)
}

// argNamed returns the position of the argument with a name, or -1. The dag may be nil.
func argNamed(dag *records.Dag, name string) int {
	for i := 0; dag != nil && i < len(dag.Args); i++ {
		if dag.ArgName(i) == name {
			return i
		}
	}
	return -1
}
