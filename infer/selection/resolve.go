package selection

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A resolvedQuery is a query whose name has been found in the backend.
type resolvedQuery struct {
	Query
	label      string // the name for messages
	operations []string

	intrinsic *records.Record
	suffix    string
	// fragment is set if only the patterns that use this fragment can be said to match it.
	fragment *records.Record

	// asked holds the types that a register must hold.
	asked []irtype.Type
	// on is the subtarget or, if that is unknown, one without features.
	on *features.Subtarget
}

// longestName bounds the search for where a suffix starts, which takes time with the square of the length.
const longestName = 4096

// resolve returns nil if the backend knows no such name.
func (x *Index) resolve(q Query) *resolvedQuery {
	if len(q.Name) > longestName {
		return nil
	}
	s := &resolvedQuery{Query: q}
	def := x.t.Records.Def(q.Name)
	s.intrinsic, s.suffix = x.findIntrinsic(q.Name)
	if s.intrinsic != nil {
		s.label, s.operations = target.IntrinsicName(s.intrinsic), x.namedBy(s.intrinsic)
		return s
	}
	if strings.HasPrefix(q.Name, "llvm.") {
		return nil
	}
	opcode := cmp.Or(x.opcode(q.Name), x.globalOpcode(q.Name))
	if x.t.Traits(def).Any(target.IsNode) && (opcode == "" || q.Origin == Written) {
		opcode = def.Text("Opcode")
	}
	if opcode == "" {
		if !x.t.Traits(def).Any(target.IsFragment) {
			def = x.t.Records.Def(strings.ToLower(strings.TrimPrefix(q.Name, genericScope))) // ISD::SETLT is setlt
		}
		if x.t.Traits(def).Any(target.IsFragment) && x.readFragment(s, def) {
			return s
		}
		opcode = x.unscopedOpcode(q.Name)
		if opcode == "" {
			opcode = x.opcodeWithoutRecord(q.Name)
		}
	}
	if opcode == "" && q.Failure >= GlobalSelection {
		opcode = q.Name // no node stands for it
	}
	if opcode == "" {
		// A node in the manner of an overloaded intrinsic, as in ctpop.i32.
		return x.resolveTyped(q)
	}
	s.label, s.operations = opcode, []string{opcode}
	if (opcode == "ISD::LOAD" || opcode == "ISD::STORE") && s.isTyped() && s.Access.Conversion == "" && q.Failure < GlobalSelection {
		s.Access.Conversion = target.Unchanged
	}
	return s
}

func (x *Index) resolveTyped(q Query) *resolvedQuery {
	name, suffix, dotted := strings.Cut(q.Name, ".")
	list, unparsed := irtype.ParseSuffix(suffix)
	if !dotted || unparsed != "" {
		return nil
	}
	q.Name, q.Types = name, slices.Concat(list, q.Types)
	return x.resolve(q)
}

// readFragment makes the query ask for what a fragment matches, and reports whether that is an operation.
func (x *Index) readFragment(s *resolvedQuery, fragment *records.Record) bool {
	roots := x.backend.Types.Solve(fragment, infer.Query{}).Sources
	for _, root := range roots {
		if root.Record != nil {
			s.operations = append(s.operations, x.namedBy(root.Record)...)
		}
		demand := readAccess(x.t, append(slices.Clone(root.Predicates), fragment))
		plain := len(demand.tests) == 0 && !demand.perElement && !slices.ContainsFunc(root.Operands, x.restricts)
		if len(roots) == 1 && s.isTree() && s.spellOut(fragment, root) {
			break
		}
		if !plain || len(roots) > 1 && demand.Access != (Access{}) {
			s.fragment = fragment
		} else if len(roots) == 1 {
			s.Access.fillFrom(demand.Access)
			if condition := x.conditionOf(root); condition != "" {
				s.Condition = condition
			}
		}
	}
	slices.Sort(s.operations)
	s.operations = slices.Compact(s.operations)
	s.label = fragment.Name() + " (" + list(s.operations, "or") + ")"
	return len(s.operations) > 0
}

// spellOut gives a tree the operands of its fragment's node, as (not x) is (xor x, -1). It reports false,
// and changes nothing, unless the fragment only adds numbers.
func (s *resolvedQuery) spellOut(fragment *records.Record, root *infer.Node) bool {
	formals, asked := fragment.Dag("Operands"), map[string]Operand{}
	if formals == nil || len(formals.Args) != len(s.Operands) || len(root.Operands) <= len(s.Operands) || len(root.Predicates) > 0 {
		return false
	}
	for i, operand := range s.Operands {
		asked[formals.ArgName(i)] = operand
	}
	var operands []Operand
	for _, n := range root.Operands {
		operand, given := asked[n.Name]
		if n.Kind == infer.Literal {
			operand = Operand{Value: strconv.FormatInt(n.Value, 10)}
		} else if !given || !n.IsLeaf() {
			return false
		}
		operands = append(operands, operand)
	}
	s.Operands = operands
	return true
}

func (x *Index) readIntrinsics() map[string]*records.Record {
	all := x.t.Instances("Intrinsic")
	byName := make(map[string]*records.Record, len(all))
	for _, r := range all {
		byName[target.IntrinsicName(r)] = r
	}
	return byName
}

// typeLike matches a suffix that was meant as types, even if it is none.
var typeLike = regexp.MustCompile(`^\.(?:(?:nxv?|bf|[vifpa])\d|sl?_)`)

// findIntrinsic returns the intrinsic with the longest name that starts name, and the suffix after it.
func (x *Index) findIntrinsic(name string) (*records.Record, string) {
	record, _, _ := strings.Cut(name, ".")
	def := x.t.Records.Def(strings.Replace(record, intrinsicScope, "int_", 1))
	if x.t.Traits(def).Any(target.IsIntrinsic) {
		return def, name[len(record):]
	}
	if record == name || len(name) > longestName {
		return nil, ""
	}
	if record != "llvm" {
		if x.opcode(record) != "" {
			return nil, ""
		}
		name = "llvm." + name
	}
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '.') {
		if r := x.intrinsics()[name[:end]]; r != nil {
			if _, unparsed := irtype.ParseSuffix(name[end:]); unparsed == "" || typeLike.MatchString(name[end:]) {
				return r, name[end:]
			}
		}
	}
	return nil, ""
}

// Similar returns the names of operations that an unknown name may have been meant as.
func (x *Index) Similar(name string) []string {
	if renamed := renamedNodes[normalize(strings.TrimPrefix(name, genericScope))]; x.opcode(renamed) != "" {
		return []string{renamed}
	}
	var known []string
	switch {
	case strings.HasPrefix(name, "llvm."):
		name = withoutSuffix(name)
		known = slices.Collect(maps.Keys(x.intrinsics()))
		for _, moved := range []string{
			strings.Replace(name, "experimental.", "", 1), strings.Replace(name, "llvm.", "llvm.experimental.", 1),
			strings.Replace(name, "llvm.arm64.", "llvm.aarch64.", 1),
		} {
			if x.intrinsics()[moved] != nil {
				return []string{moved}
			}
		}
	case strings.HasPrefix(name, "int_"):
		known = recordNames(x.t.Instances("Intrinsic"))
	default:
		known = x.nodeNames(strings.Contains(name, "::"))
	}
	x.steps += len(known) / namesPerStep
	if near := diag.Similar(name, slices.Values(known)); len(near) > 0 {
		return near
	}
	const shortestPart, most = 4, 5
	known = slices.DeleteFunc(known, func(whole string) bool { return len(name) < shortestPart || !strings.Contains(whole, name) })
	slices.Sort(known)
	known = slices.Compact(known)
	return known[:min(most, len(known))]
}

// withoutSuffix cuts the overload suffix from the name of an intrinsic that is not known.
func withoutSuffix(name string) string {
	for i := range len(name) {
		if typeLike.MatchString(name[i:]) {
			return name[:i]
		}
	}
	return name
}

func (x *Index) nodeNames(scoped bool) []string {
	var names []string
	for _, opcode := range x.opcodes() {
		if scoped {
			names = append(names, opcode)
		} else if name, generic := strings.CutPrefix(opcode, genericScope); generic {
			names = append(names, strings.ToLower(name))
		}
	}
	if scoped {
		return names
	}
	return slices.Concat(names, recordNames(x.t.Instances("SDNode")), recordNames(x.t.Fragments))
}

func recordNames(list []*records.Record) []string { return lists.Map(list, (*records.Record).Name) }
