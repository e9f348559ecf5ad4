package records

import (
	"cmp"
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
)

// A preview gives the records of an edited program at the cost of the statements that the edit can affect.
//
// It takes back all definitions from the first such statement on, and goes through the statements again.
// One is read anew if it was edited, had failed, or looked up something that another of these defines.
// Any other only has its definitions put back. Afterwards the registry is as it was.
//
// So the set differs from a real one in three ways. [Set.Records] and [Set.Classes] still hold the replaced
// versions, new anonymous records have other numbers, and unaffected statements point into the file's old text.

// A statement is one that nothing encloses. Each number is where its part of one of the registry's lists starts.
type statement struct {
	node   tdparse.Stmt // nil for the dry runs at the end
	visit  int32
	failed bool

	visits, undo, records, defms, constructs, used, defined int32
}

// A statement that asks for all instances of a class uses these two hashes. The first changes when any record may be lost.
const anyInstances = 0

func instancesHash(class *Class) uint32 { return uint32(mix(1, uint64(class.id)) >> 32) }

// use notes the hash of a name or a C<args> that the running statement looks up, found or not.
func (g *registry) use(hash uint32) {
	if g.noting {
		g.used = push(g.used, hash)
	}
}

// noteDefined notes the hash of a name or a C<args> to which the running statement gives a meaning.
func (g *registry) noteDefined(hash uint32) {
	if g.noting {
		g.defined = push(g.defined, hash)
	}
}

func (r *reader) beginStatement(node tdparse.Stmt) {
	if r.noting {
		r.statements = push(r.statements, statement{
			node: node, visit: int32(r.files.current), visits: int32(len(r.files.visits)), undo: int32(len(r.undo)), records: int32(len(r.records)),
			defms: int32(len(r.defms)), constructs: int32(len(r.constructs)), used: int32(len(r.used)), defined: int32(len(r.defined)),
		})
	}
}

// readOutermost reads a statement that nothing encloses.
func (r *reader) readOutermost(node tdparse.Stmt) {
	r.beginStatement(node)
	at, failed := len(r.statements), r.failedCount+len(r.failures)
	r.readStatement(node)
	if r.noting && len(r.statements) == at { // or it is an include, whose statements answer for themselves
		r.statements[at-1].failed = r.failedCount+len(r.failures) > failed
	}
}

// A hashSet is asked a million times and nearly always in vain, so a filter stands before its map.
type hashSet struct {
	filter  [1 << 16]bool
	members map[uint32]bool
}

func (s *hashSet) add(hashes ...uint32) {
	for _, hash := range hashes {
		s.filter[uint16(hash)], s.members[hash] = true, true
	}
}

func (s *hashSet) has(hash uint32) bool { return s.filter[uint16(hash)] && s.members[hash] }

// Preview calls use with the records of program, which must differ from the one that was kept (see [Expander.Keep])
// in the statements of one file. It does not if includes have changed, or if too many records depend on the edit.
// The set is valid only during the call. Moves leads from the file's old text to its new one.
func (e *Expander) Preview(ctx context.Context, program *tdparse.Program, use func(*Set, *Moves)) {
	if !e.revert() || !e.finished || len(e.evaluator.skippedVisits) > 0 || e.evaluator.isPoisoned(classNames, "") || program.Garbled() {
		return
	}
	change := e.findEdit(program)
	if change == nil {
		return
	}
	x := e.evaluator
	old, start := *x.registry, x.mark()
	first := change.from
	if failed := slices.IndexFunc(old.statements[:first], func(s statement) bool { return s.failed || change.doubts(s) }); failed >= 0 {
		first = failed
	}
	if len(old.failures) > 0 && !slices.ContainsFunc(old.statements, func(s statement) bool { return s.failed }) {
		return // a dry run has failed; see replay.run
	}
	horizon := old.statements[first]
	dialect := e.guessDialect()

	takeBack(old.undo[horizon.undo:])
	x.ancestryIDs = slices.Clone(old.ancestryIDs)
	clear(x.ancestryIDs[horizon.records:])
	x.work = 0 // or what is read anew would count twice
	x.failures, x.defms, x.constructs = nil, slices.Clip(old.defms[:horizon.defms]), slices.Clip(old.constructs[:horizon.constructs])
	defer func() {
		x.failures, x.defms, x.constructs, x.ancestryIDs, x.order = old.failures, old.defms, old.constructs, old.ancestryIDs, nil
		x.ancestryIDs = append(x.ancestryIDs, make([]int32, len(x.records)-start.records)...)
		x.rollBack(start)
		x.startSlabs()
		putBack(old.undo[horizon.undo:])
	}()

	r := e.newReader(ctx, program, &fileWalk{visits: slices.Clone(e.visits), units: change.units})
	r.files.visits[change.visit].tree = change.tree
	x.guessDialect = func() Dialect { return dialect }
	x.startSlabs()
	p := replay{reader: r, old: &old, order: []idRange{{0, horizon.records}}, budget: max(minPreview, len(old.records)/previewShare)}
	finished := false
	if r.untilStopped(func() { finished = p.run(first, change) }) != nil || !finished {
		return
	}
	x.order = p.order
	use(e.newSet(program, append(r.files.visits, e.visits[change.visit]), nil), &change.moves)
}

// A preview gives up when it would replace more than one in previewShare of the records, and more than minPreview.
const previewShare, minPreview = 4, 1000

// A replay goes through the statements of the last run.
type replay struct {
	*reader
	old     *registry
	changed hashSet
	order   []idRange
	budget  int // of records to replace
}

// run reports whether it got from the statement first to the end, with errors that hold.
func (p *replay) run(first int, change *edit) bool {
	p.changed.members = map[uint32]bool{}
	statements := p.old.statements
	for i := first; ; i++ {
		if i == change.from {
			for _, node := range change.added {
				p.read(node, change.visit)
			}
		}
		s := statements[i]
		if s.node == nil {
			break
		}
		next := statements[i+1]
		removed := change.from <= i && i < change.to
		if !removed && !s.failed && !change.doubts(s) && !slices.ContainsFunc(p.old.used[s.used:next.used], p.changed.has) {
			p.keep(s, next)
			continue
		}
		p.budget -= int(next.records - s.records)
		if p.budget < 0 || next.visits > s.visits {
			return false
		}
		p.changed.add(p.old.defined[s.defined:next.defined]...)
		p.changeInstances(p.records[s.records:next.records])
		if !removed {
			p.read(cmp.Or(change.successors[s.node], s.node), s.visit)
		}
	}
	// A dry run tells earlier records from later ones by their IDs, which are out of order now. So its errors are in doubt.
	from, failures := len(p.records), len(p.failures)
	p.dryRunUnusedDefms()
	p.show(int32(from), int32(len(p.records)))
	return len(p.failures) == failures
}

// keep puts back what a statement did.
func (p *replay) keep(s, next statement) {
	changes := p.old.undo[s.undo:next.undo]
	putBack(changes)
	p.undo = append(p.undo, changes...)
	copy(p.ancestryIDs[s.records:], p.old.ancestryIDs[s.records:next.records])
	p.defms = append(p.defms, p.old.defms[s.defms:next.defms]...)
	p.constructs = append(p.constructs, p.old.constructs[s.constructs:next.constructs]...)
	p.show(s.records, next.records)
}

func (p *replay) read(node tdparse.Stmt, visit int32) {
	records, defined, failures, failed := len(p.records), len(p.defined), len(p.failures), p.failedCount
	p.files.current = int(visit)
	p.readStatement(node)
	p.changed.add(p.defined[defined:]...)
	for _, f := range p.failures[failures:] {
		p.changed.add(hashText(f.diagnostic.Missing)) // a later declaration has to tell that it comes too late
	}
	p.changeInstances(p.records[records:])
	if p.failedCount > failed {
		lost, bounded := p.poisonedClasses()
		for _, class := range lost {
			p.changed.add(instancesHash(class))
			p.changeClasses(class.ancestry)
		}
		if !bounded {
			p.changed.add(anyInstances)
		}
	}
	p.show(int32(records), int32(len(p.records)))
}

func (p *replay) changeInstances(records []*Record) {
	for i, r := range records {
		if i == 0 || r.ancestry != records[i-1].ancestry {
			p.changeClasses(r.ancestry)
		}
	}
}

func (p *replay) changeClasses(a *ancestry) {
	for _, class := range a.classes {
		p.changed.add(instancesHash(class))
	}
}

func (p *replay) show(from, to int32) {
	if last := &p.order[len(p.order)-1]; last.to == from {
		last.to = to
	} else if from < to {
		p.order = append(p.order, idRange{from, to})
	}
}
