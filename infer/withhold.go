package infer

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// When some statements failed, every record that is left is as it was meant. But the verdict on a
// pattern also rests on records that it does not name: the register classes, which make types legal,
// and the other patterns, which imply flags. A fault that a lost record could explain is withheld.

// withhold takes out the faults that may follow from the errors in the records.
// registersFaulty says whether reading the target found faults.
func (r *Result) withhold(ctx context.Context, registersFaulty bool) {
	set := r.t.Records
	lacksRegisters := set.MayLack("Register") || set.MayLack("RegisterTuples")
	// A class that was deleted leaves only the uses of its name.
	lacksClass := set.MayLack("RegisterClass") || set.LacksOperand()
	if len(r.failures) > 0 && (lacksClass || lacksRegisters && registersFaulty) {
		lasting := r.failuresWithAllLegal(ctx)
		r.failures = slices.DeleteFunc(r.failures, func(f *Failure) bool {
			switch f.Kind {
			case UnboundName, OverLimit:
				return false
			case OperandCount:
				return r.countIsInDoubt(f)
			}
			other := lasting[f.Record]
			return other == nil || other.Kind != f.Kind || r.namesRegister(f)
		})
	}

	registersInDoubt := lacksClass || lacksRegisters || set.MayLack("SubRegIndex")
	r.setup = slices.DeleteFunc(r.setup, func(d *diag.Diagnostic) bool {
		if len(d.Records) == 0 {
			return false
		}
		owner := set.Def(d.Records[0])
		return owner == r.t.Record || registersInDoubt && !r.t.Traits(owner).Any(target.IsInstruction|target.IsNode|target.IsIntrinsic|target.IsComplex)
	})
}

// failuresWithAllLegal returns the failures that no further register class would mend by its types.
func (r *Result) failuresWithAllLegal(ctx context.Context) map[*records.Record]*Failure {
	widest := &Result{t: r.t.WithAllLegal()}
	if widest.typeDeclarations() != nil {
		return nil
	}
	widest.solveAll(ctx, nil, nil)
	widest.gatherFailures()
	failures := map[*records.Record]*Failure{}
	for _, f := range widest.failures {
		failures[f.Record] = f
	}
	return failures
}

// countIsInDoubt reports whether a register class could mend a wrong count. Only the results of an
// instruction depend on one: it has one more if the first register that it defines has a single type.
func (r *Result) countIsInDoubt(f *Failure) bool {
	return f.countsResults && f.Declaration != nil && slices.ContainsFunc(append(r.Mentions(f.Declaration), f.Declaration), r.definesRegister)
}

func (r *Result) definesRegister(record *records.Record) bool {
	return r.t.Traits(record).Any(target.IsInstruction) && len(record.List("Defs")) > 0
}

// namesRegister reports whether a failed pattern has a register, or an instruction that defines one.
func (r *Result) namesRegister(f *Failure) bool {
	for n := range f.Nodes() {
		if r.t.Traits(n.Record).Any(target.IsRegister) || r.definesRegister(n.Record) {
			return true
		}
	}
	return false
}
