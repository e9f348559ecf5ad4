package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
)

const nodeID = `t\d+|0x[[:xdigit:]]+`

var (
	cannotSelect  = regexp.MustCompile(`Cannot (?:yet )?select:?`)
	intrinsicName = regexp.MustCompile(`^\s*(?:target )?intrinsic %?(\w(?:[\w.]*\w)?)`)
	// Builds with assertions print the node that the type legalizer gives up on.
	legalizerNode  = regexp.MustCompile(`(?:Result|Operand) (?:Op )?#\d+: `)
	legalizerError = regexp.MustCompile(`Do not know how to [a-z' -]+`)

	nodeLine    = regexp.MustCompile(`(?:^|[\s:>|` + "`" + `])(?:(` + nodeID + `): )?(\w+(?:, ?\w+)*) = (<<[^>]*>>|\w+(?:(?:::|\.)\w+)*)(.*)`)
	constant    = regexp.MustCompile(`<(-?\d+)>`)
	reference   = regexp.MustCompile(`(?:^| )(` + nodeID + `)(?::(\d+))?(?: |$)`)
	inlineLeaf  = regexp.MustCompile(`(?:^| )([A-Za-z][\w.]*(?:::\w+)?):([A-Za-z]\w*)(.*)`)
	leafDetails = regexp.MustCompile(`^(?:=(-?\d+)|:(\w+))`)
)

// A failure is an operation that a log names.
type failure struct {
	selection.Query
	command selection.Subtarget
}

// readLog returns the operations that a log says LLVM failed on, and a message that names none.
func (r *reader) readLog(lines []string, m *module) (failures []failure, unexplained string) {
	var starts []int
	for i, line := range lines {
		if mayBeFailure(line) && r.mayParse(line) && (cannotSelect.MatchString(line) || legalizerNode.MatchString(line) || globalFailure.MatchString(line)) {
			starts = append(starts, i)
		} else if unexplained == "" && strings.Contains(line, "Do not know how") && !isData(line) && r.mayParse(line) {
			unexplained = strings.TrimSpace(legalizerError.FindString(line))
		}
	}
	for n, start := range starts {
		if r.err != nil {
			break
		}
		end := len(lines)
		if n+1 < len(starts) {
			end = starts[n+1]
		}
		if q, ok := r.readFailure(lines[start], lines[start+1:end]); ok {
			f := failure{Query: q, command: readCommand(lines[start:end])}
			f.Subtarget = m.failedIn(lines[start:end])
			failures = append(failures, f)
		} else if unexplained == "" && cannotSelect.MatchString(lines[start]) {
			unexplained = "Cannot select"
		}
	}
	return failures, unexplained
}

func mayBeFailure(line string) bool {
	marks := []string{"annot select", "Cannot yet select", "unable to legalize", "unable to map", "Result #", "Operand #", " Op #"}
	return !isData(line) && slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(line, mark) })
}

func stageOf(message string) selection.Stage {
	if cannotSelect.MatchString(message) {
		return selection.Selection
	}
	return selection.Legalization
}

// readFailure reads the line of an error and those after it, which hold the operands.
func (r *reader) readFailure(line string, below []string) (selection.Query, bool) {
	if q, ok := readInstruction(line); ok {
		return q, true
	}
	stage, marker := stageOf(line), cannotSelect
	if stage == selection.Legalization {
		marker = legalizerNode
	}
	line = line[marker.FindStringIndex(line)[1]:]
	if _, whole := r.parseNode(line); !whole && !intrinsicName.MatchString(line) && len(below) > 0 && r.mayParse(below[0]) { // a mailer broke the line
		line, below = line+" "+strings.TrimSpace(below[0]), below[1:]
	}
	if m := intrinsicName.FindStringSubmatch(line); m != nil {
		return selection.Query{Text: m[1], Name: m[1], Origin: selection.Logged, Failure: stage}, true
	}
	root, ok := r.parseNode(line)
	if !ok {
		return selection.Query{}, false
	}
	q := root.query(r.nodesIn(below), new(MaxNodes))
	q.Failure = stage
	return q, true
}

// readBareNode reads a dump that was pasted without its error message.
func (r *reader) readBareNode(lines []string) []selection.Query {
	for i, line := range lines {
		if root, ok := r.parseNode(line); ok {
			return []selection.Query{root.query(r.nodesIn(lines[i+1:]), new(MaxNodes))}
		}
	}
	return nil
}

// A node is one line of a dump: `t5: i32,ch = load<...> t0, t2, undef:i32`.
type node struct {
	id, name string
	types    []string
	rest     string
}

func (r *reader) parseNode(line string) (node, bool) {
	isIR := isData(line) || strings.HasPrefix(strings.TrimSpace(line), "%")
	if isIR || !strings.Contains(line, " = ") || !r.mayParse(line) {
		return node{}, false
	}
	m := nodeLine.FindStringSubmatch(line)
	if m == nil {
		return node{}, false
	}
	n := node{id: m[1], types: strings.Split(strings.ReplaceAll(m[2], " ", ""), ","), name: m[3], rest: m[4]}
	_, typed := irtype.Named(n.types[0])
	return n, n.id != "" || typed || isChainOrGlue(n.types[0])
}

// isChainOrGlue reports whether a type is that of a chain or of glue, which only order nodes.
func isChainOrGlue(name string) bool { return name == "ch" || name == "glue" || name == "flag" }

// query reads a node with those below it, as long as there is room for more.
func (n node) query(defined map[string]node, room *int) selection.Query {
	q := selection.Query{Name: n.name, Origin: selection.Logged, Results: []irtype.Type{}, Access: readAccess(n.rest)}
	for _, name := range n.types {
		if !isChainOrGlue(name) {
			q.Results = append(q.Results, irtype.Type(name))
		}
	}
	q.Operands = n.operands(defined, room)
	if slices.Contains(n.types, "ch") && len(q.Operands) > 0 {
		q.Operands = q.Operands[1:]
	}
	if strings.HasPrefix(n.name, "llvm.") && len(q.Operands) > 0 {
		q.Operands = q.Operands[1:] // the intrinsic's ID
	}
	if isPlainAccess(n.name) && q.Access.Conversion == "" && strings.Contains(n.rest, ">") {
		q.Access.Conversion = target.Unchanged
	}
	if (n.name == "load" || n.name == "store") && !q.Access.Indexed && len(q.Operands) > 0 && q.Operands[len(q.Operands)-1].Node == "undef" {
		q.Operands = q.Operands[:len(q.Operands)-1] // the offset that only indexed accesses use
	}
	q.Text = strings.Join(n.types, ",") + " = " + n.name + operandList(q.Operands) + q.Access.String()
	return q
}

// isPlainAccess reports whether a log would have said so, had the node extended or truncated.
func isPlainAccess(name string) bool {
	return slices.Contains([]string{"load", "store", "masked_load", "masked_store", "masked_gather", "masked_scatter"}, name)
}

func operandList(operands []selection.Operand) string {
	const most = 8
	var list []irtype.Type
	for _, operand := range operands[:min(most, len(operands))] {
		list = append(list, operand.Type)
	}
	if !slices.ContainsFunc(list, func(t irtype.Type) bool { return t != irtype.Unknown }) {
		return ""
	}
	if len(operands) > most {
		list = append(list, "...")
	}
	return " (" + irtype.Join(list) + ")"
}

// nodesIn returns the nodes of the lines below a failure, by their IDs.
func (r *reader) nodesIn(below []string) map[string]node {
	defined := map[string]node{}
	for _, line := range below {
		if strings.Contains(line, "In function:") {
			break
		}
		if child, ok := r.parseNode(line); ok && defined[child.id].name == "" {
			defined[child.id] = child
		}
	}
	return defined
}

// operands reads the operands, each of which is written in place or defined on a line below.
func (n node) operands(defined map[string]node, room *int) []selection.Operand {
	var operands []selection.Operand
	for item := range strings.SplitSeq(withoutDetails(n.rest), ",") {
		if m := inlineLeaf.FindStringSubmatch(item); m != nil {
			operands = append(operands, operand(m[1], m[2], m[3]))
		} else if m := reference.FindStringSubmatch(item); m != nil {
			child := defined[m[1]]
			if result, _ := strconv.Atoi(m[2]); result < len(child.types) { // without a number, it is result 0
				const longestDetail, longestInner = 32, 1000
				details := constant.ReplaceAllString(child.rest[:min(longestDetail, len(child.rest))], "=$1")
				o := operand(child.name, child.types[result], details)
				if *room > 0 && o.Value == "" && o.Node != selection.VariableNode && !isChainOrGlue(child.types[result]) && len(child.rest) < longestInner {
					*room--
					o.Tree = new(child.query(defined, room))
				}
				operands = append(operands, o)
			} else {
				operands = append(operands, selection.Operand{})
			}
		}
	}
	return operands
}

func operand(name, valueType, details string) selection.Operand {
	o := selection.Operand{Node: name, Type: irtype.Type(valueType)}
	var named string
	if m := leafDetails.FindStringSubmatch(details); m != nil {
		o.Value, named = m[1], m[2]
	}
	switch {
	case name == "ValueType":
		o.Type = irtype.Type(named)
	case conditionCode.MatchString(name):
		o.Type, o.Node = irtype.Type(strings.ToUpper(name)), ""
	case isChainOrGlue(valueType):
		o.Type = irtype.Unknown
	}
	return o
}

// withoutDetails removes what stands in brackets and quotes, but keeps a constant <5> as =5.
func withoutDetails(text string) string {
	var kept strings.Builder
	depth, quoted := 0, false
	for _, c := range []byte(strings.ReplaceAll(constant.ReplaceAllString(text, "=$1"), "->", "")) {
		switch {
		case c == '\'' && depth == 0:
			quoted = !quoted
		case quoted:
		case c == '<' || c == '[' || c == '(':
			depth++
		case c == '>' || c == ']' || c == ')':
			depth = max(0, depth-1)
		case depth == 0:
			kept.WriteByte(c)
		}
	}
	return kept.String()
}
