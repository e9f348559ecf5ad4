package query

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

var (
	// A call counts too: from LLVM 21 an intrinsic needs no declaration.
	intrinsicUse = regexp.MustCompile(`\b(declare|call|invoke|callbr)\s([^@]*)@"?(llvm\.[\w.$-]*)"?\s*\((.*)`)
	instruction  = regexp.MustCompile(`^\s*(?:%[^=]+=\s*)?([a-z]+) (.*)`)
)

// readIR returns the intrinsics and atomic instructions of some IR, and then its arithmetic and conversions,
// which are incidental if it has any of the first.
func (r *reader) readIR(lines []string, m *module, withIncidental bool) []selection.Query {
	var special, called []selection.Query
	declarations, calls := map[string]selection.Query{}, map[string][]selection.Query{}
	for line, subtarget := range r.distinctLines(lines, m, func(line string) bool { return mayBeIntrinsic(line) || mayBeAtomic(line) }) {
		q, isDeclaration, isIntrinsic := readIntrinsic(line)
		ok := isIntrinsic
		if !ok {
			q, ok = readAtomic(line)
		}
		switch q.Subtarget = subtarget; {
		case isDeclaration:
			q.Subtarget = m.whole
			special, declarations[q.Name] = append(special, q), q
		case isIntrinsic && len(calls[q.Name]) < MaxCalls:
			calls[q.Name] = distinct(append(calls[q.Name], q))
			called = append(called, q)
		case ok && !isIntrinsic:
			special = append(special, q)
		}
	}
	var all []selection.Query
	for _, q := range special {
		all = append(all, withCalls(q, calls[q.Name])...)
	}
	all = append(all, lists.Filter(called, func(q selection.Query) bool { return declarations[q.Name].Name == "" })...)
	incidental := len(all) > 0
	if incidental && !withIncidental {
		return distinct(all)
	}
	for line, subtarget := range r.distinctLines(lines, m, mayBeArithmetic) {
		if q, ok := readArithmetic(line); ok {
			q.Subtarget, q.Incidental = subtarget, incidental
			all = append(all, q)
		}
	}
	return distinct(all)
}

// withCalls returns a declaration once for each call, with the call's constants and subtarget.
func withCalls(declaration selection.Query, calls []selection.Query) []selection.Query {
	if len(calls) == 0 {
		return []selection.Query{declaration}
	}
	return lists.Map(calls, func(call selection.Query) selection.Query {
		q := declaration
		q.Subtarget, q.Operands = call.Subtarget, slices.Clone(q.Operands)
		for i := range min(len(q.Operands), len(call.Operands)) {
			q.Operands[i].Value, q.Operands[i].Variable = call.Operands[i].Value, call.Operands[i].Variable
		}
		return q
	})
}

var argumentValue = regexp.MustCompile(`\s(?:(-?\d+)|(true|false)|%\S+)$`)

// readArgument reads what follows the type of a call's argument.
func readArgument(t irtype.Type, rest string) selection.Operand {
	switch m := argumentValue.FindStringSubmatch(" " + rest); {
	case m == nil || !t.IsInteger():
		return selection.Operand{Type: t}
	case m[2] != "":
		return selection.Operand{Type: t, Value: map[string]string{"false": "0", "true": "-1"}[m[2]]}
	default:
		return selection.Operand{Type: t, Value: m[1], Variable: m[1] == ""}
	}
}

// distinctLines yields the code of the lines that are wanted, but for those that differ from an earlier
// one only in the names of values. That leaves little of even a large module to parse.
func (r *reader) distinctLines(lines []string, m *module, wanted func(string) bool) iter.Seq2[string, selection.Subtarget] {
	return func(yield func(string, selection.Subtarget) bool) {
		subtarget, seen := m.whole, map[string]bool{}
		seenOn := map[selection.Subtarget]map[string]bool{subtarget: seen}
		var shape []byte
		for _, line := range lines {
			line, _, _ = strings.Cut(line, ";")
			if isDefinition(line) {
				subtarget = m.subtargetOf(line)
				if seenOn[subtarget] == nil {
					seenOn[subtarget] = map[string]bool{}
				}
				seen = seenOn[subtarget]
			}
			if isData(line) || !wanted(line) {
				continue
			}
			shape = appendShape(shape[:0], line)
			if seen[string(shape)] {
				continue
			}
			seen[string(shape)] = true
			if !r.mayParse(line) || !yield(line, subtarget) {
				return
			}
		}
	}
}

// isData reports whether a line of IR defines a global or metadata, which may be of any length.
func isData(line string) bool {
	name, rest, _ := strings.Cut(line, " ")
	return name != "" && (name[0] == '@' || name[0] == '!') && strings.HasPrefix(rest, "= ")
}

// appendShape appends a line without the names that follow % and !.
func appendShape(shape []byte, line string) []byte {
	inName := false
	for _, c := range []byte(line) {
		if inName && (c == '.' || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z') {
			continue
		}
		shape, inName = append(shape, c), c == '%' || c == '!'
	}
	return shape
}

func mayBeIntrinsic(line string) bool {
	return strings.Contains(line, "@llvm.") || strings.Contains(line, `@"llvm.`)
}

func mayBeAtomic(line string) bool {
	return strings.Contains(line, "atomicrmw ") || strings.Contains(line, " atomic ") ||
		strings.Contains(line, "cmpxchg ") || strings.Contains(line, "fence ")
}

func mayBeArithmetic(line string) bool {
	_, computed, _ := strings.Cut(line, "=")
	opcode, _, _ := strings.Cut(strings.TrimSpace(computed), " ")
	return strings.HasPrefix(strings.TrimSpace(line), "%") && nodeNames[opcode] != ""
}

func readIntrinsic(line string) (q selection.Query, isDeclaration, ok bool) {
	if !mayBeIntrinsic(line) {
		return q, false, false
	}
	m := intrinsicUse.FindStringSubmatch(line)
	if m == nil {
		return q, false, false
	}
	result, _ := firstType(m[2])
	q = selection.Query{Text: m[3], Name: m[3], Origin: selection.Declared, Results: result.Values()}
	if items, closed := splitList(m[4]); closed {
		q.Operands = []selection.Operand{}
		for _, item := range items {
			t, rest, _ := irtype.Parse(item)
			if strings.HasPrefix(strings.TrimSpace(rest), "(") {
				t = "p0" // to a function, as written while pointers had types
			}
			if m[1] == "declare" {
				rest = ""
			}
			if item != "..." {
				q.Operands = append(q.Operands, readArgument(t, rest))
			}
		}
	}
	return q, m[1] == "declare", true
}

// An attributedType is a type after any flags and attributes, such as `noundef range(i8 0, 9) i8`.
type attributedType struct {
	Type irtype.Syntax `parser:"( (?! 'target') (Word | Number | '!' | '#' | '.' | '-') ('(' (~')')* ')')? )* @@"`
}

var parseAttributedType = irtype.NewParser[attributedType]()

// firstType returns the first type after any flags and attributes, and the text after it.
func firstType(text string) (irtype.Type, string) {
	syntax := parseAttributedType(text)
	if syntax == nil {
		return irtype.Unknown, ""
	}
	t, _ := syntax.Type.Type() // Unknown if there is none such
	return t, text[syntax.Type.EndPos.Offset:]
}

// splitList splits text at the commas outside brackets, up to a bracket that closes the list.
func splitList(text string) (items []string, closed bool) {
	depth, start := 0, 0
	add := func(end int) {
		if item := strings.TrimSpace(text[start:end]); item != "" {
			items = append(items, item)
		}
		start = end + 1
	}
	for i := range len(text) {
		switch text[i] {
		case '(', '<', '[', '{':
			depth++
		case ')', '>', ']', '}':
			depth--
			if depth < 0 {
				add(i)
				return items, true
			}
		case ',':
			if depth == 0 {
				add(i)
			}
		}
	}
	add(len(text))
	return items, false
}

func isSuffix(text string) bool {
	_, unparsed := irtype.ParseSuffix(text)
	return unparsed == "" && (text == "" || text[0] == '.')
}

// readAtomic reads an atomic instruction. Its query has only the type in memory, since that in the
// register depends on the target.
func readAtomic(line string) (selection.Query, bool) {
	m := instruction.FindStringSubmatch(line)
	if m == nil {
		return selection.Query{}, false
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(m[2], "volatile "), " ")
	q, value := selection.Query{Text: m[1] + " " + first, Origin: selection.Declared}, 1
	switch {
	case m[1] == "atomicrmw" && first == "xchg":
		q.Name = "ATOMIC_SWAP"
	case m[1] == "atomicrmw":
		q.Name = "ATOMIC_LOAD_" + strings.ToUpper(first)
	case m[1] == "cmpxchg":
		q.Text, q.Name = m[1], "ATOMIC_CMP_SWAP"
	case (m[1] == "load" || m[1] == "store") && first == "atomic":
		q.Name, value = "ATOMIC_"+strings.ToUpper(m[1]), 0
	case m[1] == "fence" && (ordering.MatchString(" "+first+" ") || strings.HasPrefix(first, "syncscope")):
		return selection.Query{Text: m[1], Name: "ATOMIC_FENCE", Origin: selection.Declared}, true
	}
	items, _ := splitList(m[2])
	if q.Name == "" || len(items) == 0 {
		return q, false
	}
	q.Access.Memory, _ = firstType(items[min(value, len(items)-1)])
	if q.Access.Memory == irtype.Unknown {
		return q, false
	}
	q.Text += " " + string(q.Access.Memory)
	return q, true
}

// nodeNames gives the node that each arithmetic instruction and conversion becomes.
var nodeNames = map[string]string{
	"add": "ADD", "sub": "SUB", "mul": "MUL", "sdiv": "SDIV", "udiv": "UDIV", "srem": "SREM", "urem": "UREM",
	"shl": "SHL", "lshr": "SRL", "ashr": "SRA", "and": "AND", "or": "OR", "xor": "XOR",
	"fneg": "FNEG", "fadd": "FADD", "fsub": "FSUB", "fmul": "FMUL", "fdiv": "FDIV", "frem": "FREM",
	"trunc": "TRUNCATE", "sext": "SIGN_EXTEND", "zext": "ZERO_EXTEND", "fptrunc": "FP_ROUND", "fpext": "FP_EXTEND",
	"fptosi": "FP_TO_SINT", "fptoui": "FP_TO_UINT", "sitofp": "SINT_TO_FP", "uitofp": "UINT_TO_FP",
	"addrspacecast": "ADDRSPACECAST", "fcmp": "SETCC",
}

func readArithmetic(line string) (selection.Query, bool) {
	m := instruction.FindStringSubmatch(line)
	if m == nil || nodeNames[m[1]] == "" {
		return selection.Query{}, false
	}
	operand, rest := firstType(m[2])
	q := selection.Query{Text: m[1] + " " + string(operand), Name: nodeNames[m[1]], Origin: selection.Declared}
	if m[1] == "fcmp" {
		// Backends lower the other comparisons in too many ways for the files to tell.
		q.Operands = []selection.Operand{{Type: operand}}
		return q, operand.IsVector() && !operand.IsScalable() && operand.Element().Bits() == 16
	}
	result := operand
	if _, to, converts := strings.Cut(rest, " to "); converts {
		result, _ = firstType(to)
		q.Text += " to " + string(result)
	}
	q.Results, q.Operands = []irtype.Type{result}, []selection.Operand{{Type: operand}}
	return q, operand != irtype.Unknown
}
