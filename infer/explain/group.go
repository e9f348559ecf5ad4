package explain

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A groupKey is equal for failures that one explanation will do for. It is known without a trace.
type groupKey struct {
	kind           infer.FailureKind
	span, other    source.Span
	declaration    *records.Record
	before, wanted types.Domain
	count          int
}

func (b *backend) keyOf(f *infer.Failure) groupKey {
	key := groupKey{kind: f.Kind, span: f.Span}
	switch declaration := b.countedBy(f); {
	case f.Kind == infer.Ambiguous || f.Kind == infer.Untyped:
	case f.Kind == infer.NeverMatches:
		key.span = b.primary(f)
	case f.Kind == infer.Flags:
		key.span, key.count = f.OtherSpan, int(f.Flag.Effect)
		if b.t.InHeader(f.OtherSpan) {
			key.span = f.Declaration.Head()
		}
	case declaration != nil:
		key.span, key.count = declaration.Head(), len(f.Node.Operands)
	case f.Step != nil:
		key.declaration, key.before, key.wanted = f.Step.Record, f.Step.Before, f.Wanted
	default:
		key.other = f.OtherSpan
		if f.Declaration != f.Record {
			key.declaration = f.Declaration
		}
	}
	return key
}

// countedBy returns the declaration whose number of operands a failure disagrees with. It is nil for one
// of LLVM's own nodes or fragments, since those are not what has changed.
func (b *backend) countedBy(f *infer.Failure) *records.Record {
	if f.Kind != infer.OperandCount || f.Node == nil || f.Declaration == nil || f.Node.Record != f.Declaration {
		return nil
	}
	declaration := f.Declaration
	if profile := b.t.Symbol(declaration).Profile; profile != nil && !b.t.InHeader(profile.Record.Head()) {
		return profile.Record
	}
	if b.t.InHeader(declaration.Head()) && f.Node.Kind != infer.Intrinsic {
		return nil
	}
	return declaration
}

// group makes a finding of each set of like failures. Failures that follow from another join its finding.
func (b *backend) group() []*finding {
	b.failed, b.groups = map[*records.Record]*infer.Failure{}, map[groupKey]*finding{}
	for _, f := range slices.Backward(b.result.Failures()) {
		b.failed[f.Record] = f
	}
	var found []*finding
	var consequences []*infer.Failure
	for _, f := range b.result.Failures() {
		if f.Kind == infer.Blocked || b.rootFailure(f) != f {
			consequences = append(consequences, f)
			continue
		}
		key := b.keyOf(f)
		if b.groups[key] == nil {
			b.groups[key] = &finding{}
			found = append(found, b.groups[key])
		}
		b.groups[key].failures = append(b.groups[key].failures, f)
	}
	for _, g := range found {
		slices.SortStableFunc(g.failures, func(x, y *infer.Failure) int { return cmp.Compare(x.Record.ID(), y.Record.ID()) })
	}
	for _, f := range consequences {
		switch root := b.rootFailure(f); {
		case root.Kind == infer.Blocked: // by a fault of the target
		case f.Kind == infer.Blocked:
			b.groups[b.keyOf(root)].blocked = append(b.groups[b.keyOf(root)].blocked, f)
		default:
			b.groups[b.keyOf(root)].failures = append(b.groups[b.keyOf(root)].failures, f)
		}
	}
	return found
}

// rootFailure returns the failure that f follows from: that of a fragment which it uses, or of an instruction
// whose operand list is in doubt. Most failures are their own.
func (b *backend) rootFailure(f *infer.Failure) *infer.Failure {
	for range infer.MaxDepth {
		own := b.failed[f.Declaration]
		switch {
		case own == nil || own == f:
			return f
		case f.Kind == infer.Blocked && len(b.t.Symbol(f.Declaration).Faults) == 0:
			f = own
		case f.Kind == infer.OperandCount && own.Kind == infer.OperandList:
			return own
		default:
			return f
		}
	}
	return f
}

// targetDiagnostics returns the faults of declarations, each with the patterns that it blocks.
func (b *backend) targetDiagnostics() []*diag.Diagnostic {
	blocked := map[diag.Key][]*infer.Failure{}
	for _, f := range b.result.Failures() {
		if root := b.rootFailure(f); root.Kind == infer.Blocked {
			declared := b.t.Symbol(root.Declaration)
			for _, d := range slices.Concat(declared.Faults, declared.UseFaults) {
				blocked[d.Key()] = append(blocked[d.Key()], f)
			}
		}
	}
	list := b.result.TargetDiagnostics()
	for i, d := range list {
		users := slices.DeleteFunc(blocked[d.Key()], func(f *infer.Failure) bool { return b.t.InHeader(f.Record.Head()) })
		if len(users) == 0 {
			continue
		}
		f := &finding{Diagnostic: *d, failures: users}
		for _, note := range d.Notes {
			f.note(rankCause, note.Span, note.Message)
		}
		b.finish(f)
		list[i] = &f.Diagnostic
	}
	return list
}

// A sharedCause is something that several findings may have in common. Once a quorum of them do, it is
// taken for their one cause.
type sharedCause struct {
	code   diag.Code
	span   source.Span
	detail string
	quorum int
}

// The quorums for a declaration: fewSites if the findings clash with it in the same way, else manySites.
const (
	fewSites  = 4
	manySites = maxLines + 1
)

func (f *finding) addSharedCause(span source.Span, detail string, quorum int) {
	if s := (sharedCause{f.Code, span, detail, quorum}); span.IsValid() && !slices.Contains(f.sharedCauses, s) {
		f.sharedCauses = append(f.sharedCauses, s)
	}
}

// merge joins the findings that share a cause, starting with the cause that most of them share.
func merge(found []*finding) []*finding {
	sharers := map[sharedCause][]*finding{}
	var sharedCauses []sharedCause
	for _, f := range found {
		for _, s := range f.sharedCauses {
			sharers[s] = append(sharers[s], f)
			if len(sharers[s]) == s.quorum {
				sharedCauses = append(sharedCauses, s)
			}
		}
	}
	slices.SortStableFunc(sharedCauses, func(x, y sharedCause) int { return cmp.Compare(len(sharers[y]), len(sharers[x])) })
	taken, absorbed := map[*finding]bool{}, map[*finding]bool{}
	for _, s := range sharedCauses {
		free := slices.DeleteFunc(sharers[s], func(f *finding) bool { return taken[f] })
		if len(free) < s.quorum {
			continue
		}
		taken[free[0]] = true
		for _, f := range free[1:] {
			free[0].failures, free[0].blocked = append(free[0].failures, f.failures...), append(free[0].blocked, f.blocked...)
			taken[f], absorbed[f] = true, true
		}
	}
	return slices.DeleteFunc(found, func(f *finding) bool { return absorbed[f] })
}

// collapseIntegerless makes one finding of all that a target without a legal integer type suffers,
// which is mostly in LLVM's own fragments.
func (b *backend) collapseIntegerless(found []*finding) []*finding {
	if !b.u.Legal().Where(func(vt types.Type) bool { return b.u.Info(vt).Integer }).Empty() {
		return found
	}
	whole := &finding{}
	var inHeaders []*infer.Failure
	found = slices.DeleteFunc(found, func(f *finding) bool {
		if f.Code != diag.TypeContradiction || !f.needsInteger && !b.t.InHeader(f.failures[0].Record.Head()) {
			return false
		}
		for _, each := range slices.Concat(f.failures, f.blocked) {
			if b.t.InHeader(each.Record.Head()) {
				inHeaders = append(inHeaders, each)
			} else {
				whole.failures = append(whole.failures, each)
			}
		}
		return true
	})
	if whole.failures == nil {
		whole.failures = inHeaders
	}
	if whole.failures == nil {
		return found
	}
	whole.Code, whole.Span, whole.unrepairable = diag.TypeContradiction, b.typePlace(b.t.Classes[0].Record, types.Set{}), true
	whole.Message = "no register class holds an integer type, so nodes such as add can have no type"
	whole.Help = "give some register class an integer type; LLVM's own fragments need one even if no pattern does"
	for _, class := range b.t.Classes {
		whole.minorNote(rankCause, class.Record.Head(), class.Record.Name()+" holds "+b.describeClass(class.Domain))
	}
	return append(found, whole)
}

func recordsOf(failures []*infer.Failure) []*records.Record {
	return lists.Distinct(lists.Map(failures, func(f *infer.Failure) *records.Record { return f.Record }))
}

func (b *backend) is(r *records.Record, traits target.Traits) bool { return b.t.Traits(r).Any(traits) }
