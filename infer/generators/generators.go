// Package generators gives the verdicts of llvm-tblgen's generators from the records in memory. It generates nothing.
//
// A generator is a value in a file of its own, and a row of [All].
package generators

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A Generator finds what makes one of llvm-tblgen's generators fail.
type Generator struct {
	Name string    // as llvm-tblgen knows it, without -gen-
	Code diag.Code // of its findings
	// TypesPatterns says that it also fails where a pattern does.
	TypesPatterns bool
	// Spares lists the parts of a target without which it still passes, as a diagnostic's Missing names them.
	Spares []string
	// Run reports to the pass. Several run at once, so it changes nothing else.
	Run func(*Pass)
}

// Minds reports whether a diagnostic of the check of patterns bears on the generator.
func (g *Generator) Minds(d *diag.Diagnostic) bool {
	return (g.TypesPatterns || slices.Contains([]diag.Code{diag.Target, diag.Syntax, diag.Record, diag.Limit}, d.Code)) && !slices.Contains(g.Spares, d.Missing)
}

// DAGISel is the name of the generator whose verdict is that of the patterns alone.
const DAGISel = "dag-isel"

// GlobalISel is the name of the generator that imports patterns for GlobalISel.
const GlobalISel = "global-isel"

// Every stands for all covered generators in a list of names.
const Every = "all"

// All returns the generators that are covered.
func All() []*Generator {
	classes, instructionSet := []string{target.NoClass}, []string{target.NoInstructionSet}
	both := slices.Concat(classes, instructionSet)
	return []*Generator{
		{Name: DAGISel, TypesPatterns: true, Run: func(*Pass) {}}, // package infer has done its work
		{Name: "asm-matcher", Code: diag.Assembly, Run: checkAsmMatcher},
		{Name: "asm-writer", Code: diag.Assembly, Run: checkAsmWriter},
		{Name: "callingconv", Code: diag.Target, Spares: instructionSet, Run: checkCallingConventions},
		{Name: "disassembler", Code: diag.Encoding, Spares: classes, Run: checkDisassembler},
		{Name: "emitter", Code: diag.Encoding, Spares: classes, Run: checkEmitter},
		{Name: GlobalISel, Code: diag.Target, TypesPatterns: true, Spares: []string{target.NoEmittableDefault}, Run: checkGlobalISel},
		{Name: "instr-info", Code: diag.Target, TypesPatterns: true, Run: checkInstrInfo},
		{Name: "pseudo-lowering", Code: diag.Target, Spares: both, Run: checkPseudoLowering},
		{Name: "register-bank", Code: diag.Target, Spares: instructionSet, Run: checkRegisterBanks},
		{Name: "register-info", Code: diag.Target, Spares: instructionSet, Run: checkRegisterInfo},
		{Name: "sd-node-info", Code: diag.Target, Spares: both, Run: checkNodeInfo},
		{Name: "subtarget", Code: diag.Target, Spares: both, Run: checkSubtarget},
	}
}

// Lookup returns the covered generator of that name, or nil.
func Lookup(name string) *Generator {
	for _, g := range All() {
		if g.Name == name {
			return g
		}
	}
	return nil
}

// Names returns the names of the covered generators.
func Names() (names []string) {
	for _, g := range All() {
		names = append(names, g.Name)
	}
	return names
}

// Validate returns an error for the first name that is neither that of a covered generator nor [Every].
func Validate(names []string) error {
	known := append(Names(), Every)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("--gen takes %s, not %q", prose.Series(known, len(known), len(known), "or"), name)
		}
	}
	return nil
}
