package selection

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/gisel"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
)

// An Index answers questions about one backend. It is not safe for concurrent use.
type Index struct {
	backend *check.Backend
	t       *target.Target

	// users holds the instructions and Pats whose sources name each operation.
	users map[string][]*records.Record
	// named remembers what namedBy found, by the ID of the record.
	named       [][]string
	solved      map[string][]*infer.Pattern
	rooted      map[string][]Use
	subtargets  map[Subtarget]resolvedSubtarget
	byClass     map[irtype.Type][]cxx.Registration
	unmatchable func(*infer.Pattern) string
	steps       int // towards MaxSteps

	// Each of these costs time that many questions can do without.
	opcodes    func() map[string]string
	intrinsics func() map[string]*records.Record
	features   func() *features.Model
	typeModes  func() []*records.Record
	namesakes  func() map[string]*records.Record
	ownPrefix  func() string
	importer   func() *gisel.Importer
	sources    func() *cxx.Sources
}

// New returns the index of a checked backend, or nil if its records define no target.
func New(backend *check.Backend) *Index {
	if !backend.Typed() {
		return nil
	}
	x := &Index{
		backend: backend, t: backend.Types.Target(),
		users: map[string][]*records.Record{}, solved: map[string][]*infer.Pattern{},
		rooted: map[string][]Use{}, subtargets: map[Subtarget]resolvedSubtarget{}, byClass: map[irtype.Type][]cxx.Registration{},
		named: make([][]string, len(backend.Records.Records())),
	}
	x.unmatchable = lint.Unmatchable(x.t)
	x.opcodes = sync.OnceValue(x.readOpcodes)
	x.intrinsics = sync.OnceValue(x.readIntrinsics)
	x.features = sync.OnceValue(func() *features.Model { return features.NewWithGetters(backend.Records, x.sources().Getters()) })
	x.typeModes = sync.OnceValue(x.findTypeModes)
	x.namesakes = sync.OnceValue(x.findNamesakes)
	x.ownPrefix = sync.OnceValue(x.findOwnPrefix)
	x.importer = sync.OnceValue(func() *gisel.Importer { return gisel.New(x.t) })
	x.sources = sync.OnceValue(func() *cxx.Sources { return cxx.Read(filepath.Dir(backend.Root)) })

	for _, r := range slices.Concat(x.t.Instances("Instruction"), x.t.Instances("Pattern")) {
		for leaf := range records.Within[*records.Record](x.t.Trees(r, target.SourceTrees)...) {
			for _, operation := range x.namedBy(leaf) {
				if list := x.users[operation]; len(list) == 0 || list[len(list)-1] != r {
					x.users[operation] = append(list, r)
				}
			}
		}
	}
	return x
}

// namedBy returns the operations that a record stands for or, as a fragment, holds.
func (x *Index) namedBy(r *records.Record) []string {
	if known := x.named[r.ID()]; known != nil {
		return known
	}
	x.named[r.ID()] = []string{} // ends a cycle of fragments
	found := x.operationsOf(r)
	for inner := range records.Within[*records.Record](x.t.Trees(r, target.FragmentTrees)...) {
		found = append(found, x.namedBy(inner)...)
	}
	slices.Sort(found)
	x.named[r.ID()] = append([]string{}, slices.Compact(found)...)
	return x.named[r.ID()]
}

const intrinsicScope = "Intrinsic::"

// operationsOf returns the operations that a node of a pattern can match, given its record.
func (x *Index) operationsOf(r *records.Record) []string {
	switch traits := x.t.Traits(r); {
	case traits.Any(target.IsIntrinsic):
		return []string{intrinsicScope + strings.TrimPrefix(r.Name(), "int_")}
	case traits.Any(target.IsNode):
		return []string{r.Text("Opcode")}
	case traits.Any(target.IsComplex):
		var roots []string
		for _, root := range r.Defs("RootNodes") {
			roots = append(roots, root.Text("Opcode"))
		}
		return roots
	case traits == 0 && x.t.Symbol(r).Role == target.ConstantVector:
		return []string{"ISD::BUILD_VECTOR", "ISD::SPLAT_VECTOR"}
	}
	return nil
}

// is reports whether a node of a pattern matches one of the operations.
func (x *Index) is(n *infer.Node, operations []string) bool {
	if n.Record == nil {
		return false
	}
	return slices.ContainsFunc(x.namedBy(n.Record), func(own string) bool { return slices.Contains(operations, own) })
}

// usersOf returns a test for the records that name one of the operations.
func (x *Index) usersOf(operations []string) func(*records.Record) bool {
	chosen := make([]bool, len(x.named))
	for _, operation := range operations {
		for _, r := range x.users[operation] {
			chosen[r.ID()] = true
		}
	}
	return func(r *records.Record) bool { return chosen[r.ID()] }
}

// patternsNaming returns the patterns of the records that name one of the operations.
func (x *Index) patternsNaming(operations []string) []*infer.Pattern {
	key := strings.Join(operations, " ")
	list, known := x.solved[key]
	if !known {
		list = slices.Collect(x.backend.Types.PatternsWhere(x.usersOf(operations)))
		x.solved[key] = list
	}
	return list
}
