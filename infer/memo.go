package infer

import (
	"context"
	"hash/maphash"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A Memo lets successive checks of one backend skip the records that passed before and whose inputs
// are the same. It goes by content, because an edit gives every later record a new address and place.
// Failures point at places, so they are always solved again.
//
// The zero Memo is ready for use, by one check at a time. It keeps no record alive.
type Memo struct {
	seed    maphash.Seed
	release target.Release
	passed  map[records.Fingerprint]pass
}

// A pass is an outcome without a failure, with its instructions by name.
type pass struct {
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
		*m = Memo{maphash.MakeSeed(), r.t.Release, make(map[records.Fingerprint]pass, len(r.jobs))}
	}
	table := r.t.Records.Fingerprints(m.seed)
	var basis records.Fingerprint
	first := table.Reader()
	for _, record := range r.t.Basis() {
		basis = basis.With(first.Of(record))
	}

	fresh := make([]records.Fingerprint, len(r.jobs))
	r.inParallel(len(r.jobs), func(s *solver, i int) bool {
		if s.fingerprints == nil {
			s.fingerprints = table.Reader()
		}
		key := basis.With(r.jobs[i].fingerprint(s.fingerprints))
		if known, ok := m.passed[key]; ok {
			r.outcomes[i] = s.revive(known)
		} else {
			r.outcomes[i], fresh[i] = s.outcome(r.jobs[i]), key
		}
		return s.mayGoOn(ctx, i)
	})
	r.solved = 0
	for i, key := range fresh {
		if key == 0 {
			continue
		}
		if r.solved++; key != records.NoFingerprint && r.outcomes[i].failure == nil {
			m.passed[key] = keep(r.outcomes[i])
		}
	}
}

// fingerprint leaves out the number of an anonymous Pat, which each Pat added before it would change.
func (j job) fingerprint(reader *records.FingerprintReader) records.Fingerprint {
	if j.instruction {
		return reader.Of(j.record)
	}
	return reader.Content(j.record)
}

func keep(o outcome) pass {
	names := make([]string, len(o.instructions))
	for i, sym := range o.instructions {
		names[i] = strings.Clone(sym.Record.Name()) // it may be part of a whole file's text
	}
	o.instructions = nil
	return pass{o, names}
}

func (s *solver) revive(p pass) outcome {
	p.instructions = s.kept.take(len(p.names))
	for i, name := range p.names {
		p.instructions[i] = s.t.Symbol(s.t.Records.Def(name))
	}
	return p.outcome
}
