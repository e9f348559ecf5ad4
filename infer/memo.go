package infer

import (
	"context"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A Memo lets checks of the successive Sets of one Expander skip the records that passed before and
// whose inputs are the same. It goes by content, because an edit gives every later record a new
// address and place. Failures point at places, so they are always solved again.
//
// The zero Memo is ready for use, by one check at a time. It keeps no record alive.
type Memo struct {
	release target.Release
	passed  map[records.Fingerprint]remembered
}

// A remembered is an outcome without a failure, with its instructions by name.
type remembered struct {
	outcome
	names []string
}

// Check is like the function [Check], and gives the same result.
func (m *Memo) Check(ctx context.Context, set *records.Set) (*Result, error) {
	return check(ctx, set, m)
}

// Solved returns how many of the instructions and Pats were solved, and not taken from a Memo.
func (r *Result) Solved() int { return r.solved }

// solveChanged fills in the outcomes, from the memo where it can, and leaves the new ones in it.
func (m *Memo) solveChanged(ctx context.Context, r *Result) {
	// Outcomes of earlier texts serve an undo, but only until they outnumber the present ones.
	if m.passed == nil || m.release != r.t.Release || len(m.passed) > 2*len(r.jobs) {
		*m = Memo{r.t.Release, make(map[records.Fingerprint]remembered, len(r.jobs))}
	}
	table := r.t.Records.Fingerprints()
	var basis records.Fingerprint
	first := table.Reader()
	for _, record := range r.t.Basis() {
		basis = basis.With(first.Of(record))
	}

	fresh := make([]records.Fingerprint, len(r.jobs))
	r.inParallel(len(r.jobs), func(w *worker, i int) bool {
		if w.fingerprints == nil {
			w.fingerprints = table.Reader()
		}
		key := r.jobs[i].key(basis, w.fingerprints)
		if known, ok := m.passed[key]; ok {
			r.outcomes[i] = w.revive(known)
		} else {
			r.outcomes[i], fresh[i] = w.outcome(r.jobs[i]), key
		}
		return r.mayGoOn(ctx, w, i)
	})
	r.solved = 0
	for i, key := range fresh {
		if key != 0 {
			r.solved++
			m.keep(key, r.outcomes[i])
		}
	}
}

// key tells apart the two jobs of a record that is both an instruction and a Pat.
func (j job) key(basis records.Fingerprint, reader *records.FingerprintReader) records.Fingerprint {
	if j.instruction {
		return basis.With(reader.Of(j.record))
	}
	return reader.Of(j.record).With(basis)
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

func (w *worker) revive(p remembered) outcome {
	o := p.outcome
	o.instructions = append(w.kept.Take(len(p.names))[:0], p.instructions...)
	for i, name := range p.names {
		o.instructions[i].Record = w.t.Records.Def(name)
	}
	return o
}
