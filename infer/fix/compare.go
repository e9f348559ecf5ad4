package fix

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A summary is as much of a checked backend as a proof compares. It is nil for one that is not whole.
type summary struct {
	records      map[string]state // by name
	places       map[string]source.Span
	targetFaults int
}

// A state is what became of one record.
type state struct {
	verdict          verdict
	patterns, faults uint64 // sums of the hashes of their trees, with the types
	// The hash of a pattern takes a timm for an imm, so that one may become the other at an ImmArg. These count the imms of its sources.
	immsAtImmArg, otherImms int
}

type verdict int

const (
	passes verdict = iota
	isDropped
	fails
)

// isWhole reports whether every statement was expanded and the patterns typed. Short of that, the
// patterns and register classes that are missing may be just those that a fix is wrong for.
func isWhole(b *check.Backend) bool { return b.Typed() && b.Records.Err() == nil }

// summarize remembers its last answer, since the backend that one round ends with starts the next.
func (p *prover) summarize(b *check.Backend) *summary {
	if p.summarized != b {
		p.summarized, p.summary = b, p.summarizeWhere(b, func(*records.Record) bool { return !p.porting })
	}
	return p.summary
}

// summarizeWhere takes the typed patterns of some records, and the faults of all.
func (p *prover) summarizeWhere(b *check.Backend, wanted func(*records.Record) bool) *summary {
	if !isWhole(b) {
		return nil
	}
	d := &summary{map[string]state{}, map[string]source.Span{}, len(b.Types.TargetDiagnostics())}
	set := func(r *records.Record, s state) {
		d.records[r.Name()] = s
		if r.Anonymous() {
			d.places[r.Name()] = r.Head()
		}
	}
	var text []byte
	for pattern := range b.Types.StreamWhere(wanted) {
		s := d.records[pattern.Record.Name()]
		text = pattern.Result.Append(pattern.Source.Append(append(text[:0], pattern.Mode...)))
		s.patterns += maphash.Bytes(p.seed, bytes.ReplaceAll(text, []byte("(timm:"), []byte("(imm:")))
		s.countImms(pattern.Source, false)
		set(pattern.Record, s)
	}
	for _, f := range b.Types.Failures() {
		s := d.records[f.Record.Name()]
		if f.Kind.IsDrop() {
			s.verdict = max(s.verdict, isDropped)
		} else {
			s.verdict = fails
		}
		text = append(text[:0], byte(f.Kind))
		for _, tree := range slices.Concat(f.Sources, []*infer.Node{f.Result}) {
			if tree != nil {
				text = tree.Append(text)
			}
		}
		s.faults += maphash.Bytes(p.seed, text)
		set(f.Record, s)
	}
	return d
}

func (s *state) countImms(n *infer.Node, isImmArg bool) {
	switch {
	case n.Opcode() != "ISD::Constant":
		for i, operand := range n.Operands {
			s.countImms(operand, operand.IsImmediate() && n.IsImmArg(i))
		}
	case isImmArg:
		s.immsAtImmArg++
	default:
		s.otherImms++
	}
}

// regression words the worst that an edit did to a record, or returns "". A record with a fault may be left
// in another state only if that is excused.
func (d *summary) regression(after *summary, excused func(record string, now state) bool) string {
	if after == nil || after.targetFaults > d.targetFaults {
		return "it would break the records"
	}
	first, verb := "", ""
	for _, side := range []*summary{d, after} {
		for name := range side.records {
			was, now := d.records[name], after.records[name]
			was.immsAtImmArg = min(was.immsAtImmArg, now.immsAtImmArg) // fewer are better under any macros
			switch {
			case was == now || first != "" && name >= first:
			case now.verdict > was.verdict:
				first, verb = name, "break"
			case was.patterns != 0 && (now.patterns != was.patterns || now.otherImms != was.otherImms):
				first, verb = name, "retype"
			case !excused(name, now):
				first, verb = name, "also decide the types of"
			}
		}
	}
	if first == "" {
		return ""
	}
	if place := d.places[first]; place.IsValid() {
		first = "the pattern at " + place.Brief()
	}
	return "it would " + verb + " " + first
}

// objectionTo returns "" if some record fares better, none worse, and every typed pattern stays the same.
func (d *summary) objectionTo(after *summary) string {
	if regression := d.regression(after, func(string, state) bool { return true }); regression != "" {
		return regression
	}
	for name, was := range d.records {
		if now := after.records[name]; now.verdict < was.verdict || now.immsAtImmArg < was.immsAtImmArg {
			return ""
		}
	}
	return "its patterns have other faults too"
}
