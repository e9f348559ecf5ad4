package conformance

import (
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// TestSilentMutants makes edits that llvm-tblgen accepts, keeps those that its matcher table shows to be faults, and
// counts those that get a new warning under -Wall. For each backend and kind, -inputs says how many faults to look for.
func TestSilentMutants(t *testing.T) {
	var lock sync.Mutex
	faults, found := map[Kind]int{}, map[Kind]int{}
	eachBackend(t, func(t *testing.T, in Input) {
		if short := must(in.WithoutUnusedIntrinsics()); must(short.Check(t.Context())).Err() == nil {
			in = short
		}
		original := tabulate(t, in, checkAll(t, in))
		mutator, salt := NewSilentMutator(original.Backend, original.isGeneral), fnv.New32()
		salt.Write([]byte(filepath.Base(in.Root)))
		var tried sync.Map
		for _, kind := range mutator.Kinds() {
			if *kindsFlag != "" && !strings.Contains(*kindsFlag, string(kind)) {
				continue
			}
			before := original.suspects(kind, original.Backend, func() *tabulated { return original })
			eachSeed(2, func(seed uint64) {
				for attempt := range uint64(5) {
					m, _ := mutator.Mutant(seed<<40|attempt<<32|uint64(salt.Sum32()), kind)
					if _, repeats := tried.LoadOrStore(m.Span, true); repeats || m.Kind == "" {
						continue
					}
					fault, warned := original.judge(t, kind, m.Apply(in), before)
					if fault == "" {
						continue
					}
					lock.Lock()
					faults[kind]++
					if warned {
						found[kind]++
					}
					lock.Unlock()
					if !warned || *showFlag {
						t.Logf("warned: %v: %.300v\n%.400s", warned, m, fault)
					}
					return
				}
			})
		}
	})
	var allFaults, allFound int
	for _, kind := range slices.Sorted(maps.Keys(faults)) {
		t.Logf("%s: %d of %d", kind, found[kind], faults[kind])
		allFaults, allFound = allFaults+faults[kind], allFound+found[kind]
	}
	t.Logf("%d of %d faults get a new warning", allFound, allFaults)
	if allFound*10 < allFaults*9 {
		t.Error("want nine in ten")
	}
}

func checkAll(t *testing.T, in Input) *check.Backend {
	opts := in.Options()
	opts.TypesOnly, opts.Warnings = false, lint.Flags{"all"}
	return must(check.File(t.Context(), in.Root, opts))
}

// judge returns a fault that an edit brings, if any, and whether some warning then covers more records.
func (x *tabulated) judge(t *testing.T, kind Kind, in Input, before []suspect) (fault string, warned bool) {
	b := checkAll(t, in)
	if b.Err() != nil {
		return "", false
	}
	table := sync.OnceValue(func() *tabulated { return tabulate(t, in, b) }) // llvm-tblgen takes most of the time
	suspects := x.suspects(kind, b, table)
	i := slices.IndexFunc(suspects, func(s suspect) bool {
		return !slices.ContainsFunc(before, func(old suspect) bool { return old.fault == s.fault }) && s.shownBy(table())
	})
	if i < 0 {
		return "", false
	}
	counts := map[diag.Code]int{}
	for _, d := range x.Diagnostics() {
		counts[d.Code] -= len(d.Records)
	}
	for _, d := range b.Diagnostics() {
		counts[d.Code] += len(d.Records)
	}
	return suspects[i].fault, len(counts) > 0 && slices.Max(slices.Collect(maps.Values(counts))) > 0
}

// A suspect is a fault if the matcher table bears it out.
type suspect struct {
	fault   string
	shownBy func(*tabulated) bool
}

// suspects lists what a kind of edit may have done to b, of which x is the original. It asks nothing of the checks.
func (x *tabulated) suspects(kind Kind, b *check.Backend, table func() *tabulated) (list []suspect) {
	if kind == PasteSource || kind == RaisePriority {
		return lists.Map(table().lostResults(), func(result string) suspect {
			return suspect{"nothing selects " + result, func(*tabulated) bool { return true }}
		})
	}
	model := b.Types.Target().Features()
	for p := range b.Types.Patterns() {
		add := func(fault string, shows func(matcherPath) bool) {
			list = append(list, suspect{fault + ", in " + plain(p.Source.String()), func(table *tabulated) bool { return slices.ContainsFunc(table.pathsOf(p), shows) }})
		}
		switch kind {
		case DropRequires:
			for _, instruction := range p.Instructions() {
				for _, r := range instruction.Defs("Predicates") {
					if wanted := model.Of(r); !p.Condition().Provides(wanted) && len(wanted.Features()) > 0 && !strings.Contains(r.Text("CondString"), "!") {
						add(instruction.Name()+" is selected without "+r.Name(), func(path matcherPath) bool { return x.isUnguarded(p, path, r.Text("CondString")) })
					}
				}
			}
		case PlainConstant:
			for n := range p.Source.All() {
				if n.Kind == infer.Intrinsic && slices.ContainsFunc(n.Operands, func(operand *infer.Node) bool { return operand.Opcode() == "ISD::Constant" }) {
					add("no call matches", func(path matcherPath) bool { return wantsImmAtImmArg(p, path) })
				}
			}
		case WidenLeaf:
			for _, fault := range truncations(p) {
				add(fault, func(path matcherPath) bool { return true })
			}
		}
	}
	return list
}

// covers reports whether a path makes no test that another does not.
func (p matcherPath) covers(other matcherPath) bool {
	return !slices.ContainsFunc(p.checks, func(c string) bool { return !slices.Contains(other.checks, c) }) &&
		!slices.ContainsFunc(strings.Split(p.needs, " && "), func(need string) bool { return !strings.Contains(other.needs, need) })
}

// isGeneral reports whether a pattern would hide one with another result, if it came first.
func (x *tabulated) isGeneral(p *infer.Pattern) bool {
	return slices.ContainsFunc(x.numbers()[rankOf(p)], func(i int) bool {
		return slices.ContainsFunc(x.byRoot[x.paths[i].root()], func(j int) bool {
			return j < i && x.paths[j].result != x.paths[i].result && x.paths[i].covers(x.paths[j])
		})
	})
}

// lostResults lists the results to which every path lies behind one that covers it.
func (x *tabulated) lostResults() []string {
	reached := map[string]bool{}
	for i, path := range x.paths {
		reached[path.result] = reached[path.result] ||
			!slices.ContainsFunc(x.byRoot[path.root()], func(j int) bool { return j < i && x.paths[j].covers(path) })
	}
	return lists.Filter(slices.Sorted(maps.Keys(reached)), func(result string) bool { return !reached[result] })
}

// isUnguarded reports whether a path lacks a test of the subtarget. Only C++ knows which types and nodes a
// subtarget has, so each of the pattern's must also lead to an instruction without that test in x.
func (x *tabulated) isUnguarded(p *infer.Pattern, path matcherPath, code string) bool {
	model := x.Types.Target().Features()
	lacks := func(path matcherPath) bool {
		return !strings.Contains(path.needs, code) && !model.OfCode(path.needs).Provides(model.OfCode(code))
	}
	return lacks(path) && !slices.ContainsFunc(ingredientsOf(p), func(word string) bool {
		return !slices.ContainsFunc(x.paths, func(other matcherPath) bool {
			return strings.HasPrefix(other.result, "(") && !strings.HasPrefix(other.result, "(COPY") && strings.Contains(other.source, word) && lacks(other)
		})
	})
}

// ingredientsOf returns the types of a source and the target's own nodes in it, as the table's comments spell them.
func ingredientsOf(p *infer.Pattern) (words []string) {
	for n := range p.Source.All() {
		for _, name := range n.Types {
			words = append(words, "["+name+"]")
		}
		if opcode := n.Opcode(); opcode != "" && !strings.HasPrefix(opcode, "ISD::") {
			words = append(words, "("+n.Label())
		}
	}
	return words
}

// wantsImmAtImmArg reports whether a path tests for a plain constant where an intrinsic's declaration has an ImmArg.
func wantsImmAtImmArg(p *infer.Pattern, path matcherPath) bool {
	var visit func(n *infer.Node, place string) bool
	visit = func(n *infer.Node, place string) bool {
		// The table counts a chain and an intrinsic's number among the operands.
		first := 0
		for _, prefix := range []string{" Opcode ISD::INTRINSIC_", " Opcode ISD::INTRINSIC_W_CHAIN", " Opcode ISD::INTRINSIC_VOID"} {
			if slices.ContainsFunc(path.checks, func(c string) bool { return strings.HasPrefix(c, place+prefix) }) {
				first++
			}
		}
		for i, operand := range n.Operands {
			at := fmt.Sprint(place, "/", first+i)
			if n.IsImmArg(i) && slices.Contains(path.checks, at+" Opcode ISD::Constant") || visit(operand, at) {
				return true
			}
		}
		return false
	}
	return visit(p.Source, "")
}

// truncations lists the constants that a program can supply, and that go as they are into a field of Inst with too few bits.
func truncations(p *infer.Pattern) (faults []string) {
	constants := map[string]*infer.Node{}
	for n := range p.Source.All() {
		_, name, _ := strings.Cut(n.Opcode(), "ISD::")
		if n.Kind == infer.Intrinsic || slices.Contains(strings.Fields("ADD SUB MUL AND OR XOR SETCC STORE"), name) {
			for _, operand := range n.Operands {
				if operand.IsImmediate() && len(operand.Predicates) > 0 && operand.Name != "" {
					constants[operand.Name] = operand
				}
			}
		}
	}
	for n := range p.Result.All() {
		if n.Kind != infer.Instruction {
			continue
		}
		n.EachFill(func(slot target.Slot, _ *target.Operand, value *infer.Node) {
			field, isField := n.Record.Get(slot.Name()).(*records.Bits)
			if constant := constants[value.Name]; constant != nil && isField && value.IsImmediate() && slot.Record.Text("EncoderMethod") == "" {
				if width := field.Width(); width < constant.Bits() && constant.Values().Sure.Extent() >= 1<<width && !ranges.Unsigned(width).Covers(constant.Values().Sure) {
					faults = append(faults, fmt.Sprintf("$%s of %s has %d bits for %v", slot.Name(), n.Label(), width, constant.Values().Sure))
				}
			}
		})
	}
	return faults
}
