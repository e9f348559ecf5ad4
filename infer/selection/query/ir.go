package query

import (
	"iter"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
)

var (
	// A call counts too: from LLVM 21 an intrinsic needs no declaration.
	intrinsicUse = regexp.MustCompile(`\b(declare|call|invoke|callbr)\s([^@]*)@"?(llvm\.[\w.$-]*)"?\s*\((.*)`)
	instruction  = regexp.MustCompile(`^\s*(?:%[^=]+=\s*)?([a-z]+) (.*)`)
)

// readIR returns the intrinsics and atomic instructions of some IR. If it has neither, it returns the
// arithmetic and conversions.
func (r *reader) readIR(lines []string) []selection.Query {
	var calls, special, ordinary []selection.Query
	declared := map[string]bool{}
	for line := range r.distinctLines(lines, func(line string) bool { return mayBeIntrinsic(line) || mayBeAtomic(line) }) {
		if q, isDeclaration, ok := readIntrinsic(line); isDeclaration {
			special, declared[q.Name] = append(special, q), true
		} else if ok {
			calls = append(calls, q)
		} else if q, ok := readAtomic(line); ok {
			special = append(special, q)
		}
	}
	for _, q := range calls {
		if !declared[q.Name] {
			special = append(special, q)
		}
	}
	if len(special) > 0 {
		return distinct(special)
	}
	for line := range r.distinctLines(lines, mayBeArithmetic) {
		if q, ok := readArithmetic(line); ok {
			ordinary = append(ordinary, q)
		}
	}
	return distinct(ordinary)
}

// distinctLines yields the code of the lines that are wanted, but for those that differ from an earlier
// one only in the names of values. That leaves little of even a large module to parse.
func (r *reader) distinctLines(lines []string, wanted func(string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		var shape []byte
		for _, line := range lines {
			line, _, _ = strings.Cut(line, ";")
			if isData(line) || !wanted(line) {
				continue
			}
			shape = appendShape(shape[:0], line)
			if seen[string(shape)] {
				continue
			}
			seen[string(shape)] = true
			if !r.mayParse(line) || !yield(line) {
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
			if item != "..." {
				q.Operands = append(q.Operands, selection.Operand{Type: t})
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
	"addrspacecast": "ADDRSPACECAST",
}

func readArithmetic(line string) (selection.Query, bool) {
	m := instruction.FindStringSubmatch(line)
	if m == nil || nodeNames[m[1]] == "" {
		return selection.Query{}, false
	}
	operand, rest := firstType(m[2])
	q := selection.Query{Text: m[1] + " " + string(operand), Name: nodeNames[m[1]], Origin: selection.Declared}
	result := operand
	if _, to, converts := strings.Cut(rest, " to "); converts {
		result, _ = firstType(to)
		q.Text += " to " + string(result)
	}
	q.Results, q.Operands = []irtype.Type{result}, []selection.Operand{{Type: operand}}
	return q, operand != irtype.Unknown
}
