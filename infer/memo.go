package infer

import (
	"context"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// A Memo lets checks of the successive Sets of one Expander skip the records that passed before and
// whose inputs are the same. It goes by content, because an edit gives every later record a new
// address and place. Failures point at places, so they are always solved again.
//
// A record's inputs are the records that it leads to, and whatever typing looks up by name or class.
// Those lookups record themselves. If one of them finds something else, every record is solved again.
//
// The zero Memo is ready for use, by one check at a time. It keeps no record alive.
type Memo struct {
	lookups records.Lookups
	passed  map[records.Fingerprint]remembered
	sound   intrinsicInputs // of the last intrinsics that had no fault
}

// intrinsicInputs is what the faults of intrinsics depend on.
type intrinsicInputs struct {
	release target.Release
	records records.Fingerprint
}

// auditOf returns what validates a target, on any goroutine. It passes over the intrinsics, which are most
// of the work, if they were sound and have not changed. The memo may be nil.
func (m *Memo) auditOf(t *target.Target) func() []*diag.Diagnostic {
	if m == nil {
		return func() []*diag.Diagnostic { return append(t.Validate(), t.ValidateIntrinsics()...) }
	}
	inputs, reader := intrinsicInputs{release: t.Release}, t.Records.Fingerprints().Reader()
	for _, r := range t.IntrinsicInputs() {
		inputs.records = inputs.records.With(reader.Of(r))
	}
	if inputs == m.sound && inputs.records != records.NoFingerprint {
		return t.Validate
	}
	return func() []*diag.Diagnostic {
		found := t.ValidateIntrinsics()
		if len(found) == 0 {
			m.sound = inputs
		}
		return append(t.Validate(), found...)
	}
}

// Serves reports whether the outcomes in the memo still hold for the unchanged records of a set.
func (m *Memo) Serves(set *records.Set) bool { return m.passed != nil && m.lookups.Hold(set) }

// A remembered is an outcome without a failure, with its instructions by name.
type remembered struct {
	outcome
	names []string
}

// Check is like the function [Check], and gives the same result.
func (m *Memo) Check(ctx context.Context, set *records.Set) (*Result, error) {
	return check(ctx, set.Recording(), m, nil)
}

// Solved returns how many of the instructions and Pats were solved, and not taken from a Memo.
func (r *Result) Solved() int { return r.solved }

// solveChanged fills in the outcomes, from the memo where it can, and leaves the new ones in it.
func (m *Memo) solveChanged(ctx context.Context, r *Result) {
	// Outcomes of earlier texts serve an undo, but only until they outnumber the present ones.
	if len(m.passed) > 2*len(r.jobs) || !m.Serves(r.t.Records) {
		m.lookups, m.passed = records.Lookups{}, make(map[records.Fingerprint]remembered, len(r.jobs))
	}
	table := r.t.Records.Fingerprints()
	order, unrecorded := fragmentOrder(r.t, table.Reader()), r.t.Records.Unrecorded()

	fresh := make([]records.Fingerprint, len(r.jobs))
	r.inParallel(len(r.jobs), nil, func(w *worker, i int) bool {
		if w.fingerprints == nil {
			w.fingerprints = table.Reader()
		}
		key := r.jobs[i].key(order, w.fingerprints)
		if known, ok := m.passed[key]; ok {
			r.outcomes[i] = w.restoreOutcome(known, unrecorded)
		} else {
			r.outcomes[i], fresh[i] = w.outcome(r.jobs[i]), key
		}
		return r.mayGoOn(ctx, w, i)
	})
	m.lookups.Add(r.t.Records)
	r.solved = 0
	for i, key := range fresh {
		if key != 0 {
			r.solved++
			m.keep(key, r.outcomes[i])
		}
	}
}

// fragmentOrder stands for the order in which fragments are typed. That goes by their names, and an edit
// elsewhere can renumber some.
func fragmentOrder(t *target.Target, reader *records.FingerprintReader) (order records.Fingerprint) {
	for _, fragment := range t.Fragments {
		if fragment.Numbered() {
			order = order.With(reader.Of(fragment))
		}
	}
	return order
}

// key tells apart the two jobs of a record that is both an instruction and a Pat.
func (j job) key(order records.Fingerprint, reader *records.FingerprintReader) records.Fingerprint {
	if j.instruction {
		return order.With(reader.Of(j.record))
	}
	return reader.Of(j.record).With(order)
}

// keep remembers an outcome, unless it has places or names that an edit elsewhere can change.
func (m *Memo) keep(key records.Fingerprint, o outcome) {
	if key == records.NoFingerprint || o.failure != nil {
		return
	}
	p := remembered{outcome: o}
	p.instructions = append([]flagged(nil), o.instructions...) // an empty clone would hold on to the solver's slab
	for i, inst := range o.instructions {
		if inst.Record.Anonymous() {
			return
		}
		p.instructions[i].Record = nil
		p.names = append(p.names, strings.Clone(inst.Record.Name())) // it may be part of a whole file's text
	}
	m.passed[key] = p
}

func (w *worker) restoreOutcome(p remembered, set *records.Set) outcome {
	o := p.outcome
	o.instructions = append(w.kept.Take(len(p.names))[:0], p.instructions...)
	for i, name := range p.names {
		o.instructions[i].Record = set.Def(name)
	}
	return o
}
