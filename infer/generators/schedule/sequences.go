package schedule

import (
	"slices"

	"github.com/tdinfer/tdinfer/records"
)

func (c *checker) readSequences() {
	for _, r := range c.Instances("WriteSequence") {
		c.Reading.Require(r, "Writes", "Repeat")
		c.anyEmpty = c.anyEmpty || isEmpty(r)
	}
}

func isEmpty(sequence *records.Record) bool {
	repeat, _ := sequence.Int("Repeat")
	return repeat <= 0 || len(sequence.List("Writes")) == 0
}

// writesOf returns the writes that a sequence performs.
func writesOf(sequence *records.Record) []mention {
	if isEmpty(sequence) {
		return nil
	}
	return mentionsIn(sequence, "Writes")
}

// checkEmptySequences reports a write that comes to nothing, on which llvm-tblgen crashes unless a variant stands beside it.
func (f *follower) checkEmptySequences(list []mention) {
	if !f.anyEmpty || !f.model.perOperand {
		return
	}
	var searched []mention // for variants
	for _, m := range list {
		if f.emptyBehind(m.operand) == nil {
			searched = append(searched, m)
		} else {
			searched = append(searched, writesOf(m.operand)...)
		}
	}
	varies := f.leadsToVariant(searched)
	for _, m := range list {
		if r := f.emptyBehind(m.operand); r != nil && (!varies || reappears(m.operand) && !f.leadsToVariant(writesOf(m.operand))) {
			field := map[bool]string{true: "Writes", false: "Repeat"}[len(r.List("Writes")) == 0]
			f.Tables.Add(r, f.place(r, field), "a sequence that is used needs at least one write, and a Repeat of 1 or more").
				Help = "for a write that costs nothing, use a SchedWriteRes<[]> with Latency and NumMicroOps of 0"
		}
	}
}

// checkAliasedSequences reports an alias from a sequence to a variant. llvm-tblgen looks for variants only among the
// writes of the sequence. It seeks a cost for the variant itself if the list has no other, or if the sequence reappears.
func (f *follower) checkAliasedSequences(list []mention) {
	for i, m := range list {
		if !f.model.perOperand || len(f.aliases[m.operand]) == 0 || !f.is(m.operand, "WriteSequence") {
			continue
		}
		searched := writesOf(m.operand)
		if !reappears(m.operand) {
			searched = slices.Concat(list[:i], list[i+1:], searched)
		}
		for _, alias := range f.aliasesOf(m.operand) {
			if alias.Def("SchedModel") == f.model.Record && f.leadsToVariant([]mention{{operand: alias}}) && !f.leadsToVariant(searched) {
				f.Tables.Add(alias, f.place(alias, "MatchRW"), "%s is a sequence, so its alias cannot lead to a variant", m.operand.Name()).
					Help = "give the variant to the instructions with an InstRW, and remove this alias"
			}
		}
	}
}

// reappears reports whether llvm-tblgen, having taken a sequence apart beside a variant, knows it again by its writes.
func reappears(sequence *records.Record) bool {
	repeat, _ := sequence.Int("Repeat")
	writes := sequence.Defs("Writes")
	return repeat == 1 && len(writes) > 1 && !slices.ContainsFunc(writes, func(w *records.Record) bool { return w.Get("Writes") != nil })
}

// emptyBehind returns the sequence by which r comes to no write in this model, or nil.
func (f *follower) emptyBehind(r *records.Record) *records.Record {
	if found, known := f.empty[r]; known || r == nil {
		return found
	}
	f.empty[r] = nil // an alias may lead back here
	writes := r.Defs("Writes")
	switch aliases := f.aliasesOf(r); {
	case len(aliases) > 0:
		f.empty[r] = f.emptyBehind(aliases[0].Def("AliasRW"))
	case !f.is(r, "WriteSequence"):
	case isEmpty(r):
		f.empty[r] = r
	case len(writes) > 0 && !slices.ContainsFunc(writes, func(w *records.Record) bool { return f.emptyBehind(w) == nil }):
		f.empty[r] = f.empty[writes[0]]
	}
	return f.empty[r]
}
