package lint

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// swappedAtomicStore finds an atomic store whose operands stand as they did before LLVM 18. It still types,
// and then stores the address at the value.
func swappedAtomicStore() Check {
	return Check{Codes: []diag.Code{diag.OperandMismatch}, Sieve: siftAccesses, Run: findSwappedAtomicStores}
}

func siftAccesses(pass *Pass) sieve {
	atomicStore := pass.Target.Records.Def("atomic_store")
	return func(_ int, patterns []*infer.Pattern) (c concern) {
		for _, p := range patterns {
			if p.Source.Address() != nil {
				c = witness
			} else if p.Source.Record == atomicStore {
				return suspect
			}
		}
		return c
	}
}

// An instructionOperand is an entry of an instruction's operand list.
type instructionOperand struct {
	instruction *records.Record
	name        string
}

func findSwappedAtomicStores(pass *Pass) {
	if pass.Target.Release.GISel.AddressFirst {
		return
	}
	atomicStore := pass.Target.Records.Def("atomic_store")
	var stores []*infer.Pattern
	matchers, slots := map[*records.Record]bool{}, map[instructionOperand]bool{} // that plain loads and stores have for an address
	widths := map[int]bool{}
	for p := range pass.Patterns() {
		if address := p.Source.Address(); address != nil {
			widths[address.Bits()] = true
			matchers[address.Record] = pass.Target.Traits(address.Record).Any(target.IsComplex)
			for _, slot := range p.SlotsFrom(address) {
				slots[instructionOperand{p.Result.Record, slot.Name()}] = true
			}
		} else if p.Source.Record == atomicStore && len(p.Source.Operands) == 2 {
			stores = append(stores, p)
		}
	}
	// What one instance of a class shows holds for all, unless another shows the opposite.
	swapped, swappedText, rightText := map[*infer.Pattern]bool{}, map[source.Span]bool{}, map[source.Span]bool{}
	for _, p := range stores {
		isAddress := func(n *infer.Node) bool {
			return matchers[n.Record] || slices.ContainsFunc(p.SlotsFrom(n), func(s target.Slot) bool { return slots[instructionOperand{p.Result.Record, s.Name()}] })
		}
		value, address := p.Source.Operands[0], p.Source.Operands[1]
		text, stored := writtenStore(p.Source).Span(), storedBits(pass.Target, p.Source)
		switch {
		case isAddress(address), address.Bits() > 0 && address.Bits() < stored: // too narrow for the value
			rightText[text] = rightText[text] || !isAddress(value)
		case isAddress(value), namesAddress(value) && namesValue(address):
			swapped[p], swappedText[text] = true, true
		case namesAddress(address) || namesValue(value):
		case stored > 0 && address.Bits() == stored && value.Bits() > stored && widths[value.Bits()] && !widths[stored]:
			swappedText[text] = true
		}
	}
	for _, p := range stores {
		if text := writtenStore(p.Source).Span(); swapped[p] || swappedText[text] && !rightText[text] {
			pass.Report(p.Record, swapOperands(p.Source, !rightText[text]))
		}
	}
}

func namesAddress(n *infer.Node) bool {
	return slices.Contains([]string{"ptr", "addr", "address"}, n.Name)
}

func namesValue(n *infer.Node) bool { return slices.Contains([]string{"val", "value", "data"}, n.Name) }

// storedBits returns the width that a store has in memory, or 0 if it may have any.
func storedBits(t *target.Target, store *infer.Node) (bits int) {
	for _, fragment := range store.Predicates {
		bits = max(bits, t.Symbol(fragment).Predicate.ApparentMemory().Type.Bits())
	}
	return bits
}

// writtenStore returns the dag of a store in the pattern's own text.
func writtenStore(store *infer.Node) infer.Site {
	if i := slices.IndexFunc(store.Uses, func(use infer.Use) bool { return use.Span == store.OwnSpan() }); i >= 0 {
		return store.Uses[i].Site
	}
	return store.Site()
}

func swapOperands(store *infer.Node, suitsAll bool) *diag.Diagnostic {
	d := diag.New(diag.OperandMismatch, store.OwnSpan(), "this atomic store has its address where its value belongs")
	d.ChangedIn(18, "put the value of atomic_store before its address, as in store")
	if dag, ok := writtenStore(store).Value().(*records.Dag); ok && suitsAll && len(dag.Args) == 2 && dag.Span().Contains(dag.ArgSpan(0)) && dag.Span().Contains(dag.ArgSpan(1)) {
		first, second := dag.ArgSpan(0), dag.ArgSpan(1)
		edits := []diag.Edit{{Span: first, Text: second.Text()}, {Span: second, Text: first.Text()}}
		d.Fixes = []diag.Fix{{Title: "swap the operands of the atomic store, as in LLVM 18", Edits: edits, Certain: true}}
	}
	return d
}
