package lint

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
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
	for p := range pass.Patterns() {
		if address := p.Source.Address(); address != nil {
			matchers[address.Record] = pass.Target.Traits(address.Record).Any(target.IsComplex)
			for _, slot := range p.SlotsFrom(address) {
				slots[instructionOperand{p.Result.Record, slot.Name()}] = true
			}
		} else if p.Source.Record == atomicStore && len(p.Source.Operands) == 2 {
			stores = append(stores, p)
		}
	}
	for _, p := range stores {
		isAddress := func(n *infer.Node) bool {
			return matchers[n.Record] || slices.ContainsFunc(p.SlotsFrom(n), func(s target.Slot) bool { return slots[instructionOperand{p.Result.Record, s.Name()}] })
		}
		value, address := p.Source.Operands[0], p.Source.Operands[1]
		byName := slices.Contains([]string{"ptr", "addr", "address"}, value.Name) && slices.Contains([]string{"val", "value", "data"}, address.Name)
		if (isAddress(value) || byName) && !isAddress(address) {
			pass.Report(p.Record, swapOperands(p.Source))
		}
	}
}

func swapOperands(store *infer.Node) *diag.Diagnostic {
	at, site := store.OwnSpan(), store.Site()
	if i := slices.IndexFunc(store.Uses, func(use infer.Use) bool { return use.Span == at }); i >= 0 {
		site = store.Uses[i].Site
	}
	d := diag.New(diag.OperandMismatch, at, "this atomic store has its address where its value belongs")
	d.ChangedIn(18, "put the value of atomic_store before its address, as in store")
	if dag, ok := site.Value().(*records.Dag); ok && len(dag.Args) == 2 && dag.Span().Contains(dag.ArgSpan(0)) && dag.Span().Contains(dag.ArgSpan(1)) {
		first, second := dag.ArgSpan(0), dag.ArgSpan(1)
		edits := []diag.Edit{{Span: first, Text: second.Text()}, {Span: second, Text: first.Text()}}
		d.Fixes = []diag.Fix{{Title: "swap the operands of the atomic store, as in LLVM 18", Edits: edits, Certain: true}}
	}
	return d
}
