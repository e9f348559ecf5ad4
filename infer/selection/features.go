package selection

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/records"
)

// A featureTable finds a SubtargetFeature by the folded name of the method that tests it.
type featureTable map[string]*records.Record

func (x *Index) readFeatures() featureTable {
	table := featureTable{}
	spellings := []func(*records.Record) string{
		func(r *records.Record) string {
			if r.Text("Value") != "true" {
				return ""
			}
			return r.Text("FieldName") + r.Text("Attribute")
		},
		func(r *records.Record) string { return "has" + strings.TrimPrefix(r.Name(), "Feature") },
		func(r *records.Record) string { return "has" + r.Text("Name") },
		func(r *records.Record) string { return "has" + r.Text("Value") },
	}
	for _, spell := range spellings {
		for _, feature := range x.t.Instances("SubtargetFeature") {
			if key := fold(spell(feature)); key != "" && table[key] == nil {
				table[key] = feature
			}
		}
	}
	return table
}

// A need is one way to make a condition hold: features to turn on.
type need struct {
	features []*records.Record
	// unread counts the parts of the condition that test something other than a feature.
	unread int
}

func (n need) and(other need) need {
	return need{slices.Concat(n.features, other.features), n.unread + other.unread}
}

// cost ranks needs: those that are understood first, then those that turn on the least.
func (n need) cost() int {
	const unreadCost = 1000
	return n.unread*unreadCost + len(implied(n.features))
}

// implied returns the features with all that they imply.
func implied(features []*records.Record) map[*records.Record]bool {
	all := map[*records.Record]bool{}
	for pending := slices.Clone(features); len(pending) > 0; pending = pending[1:] {
		if !all[pending[0]] {
			all[pending[0]] = true
			pending = append(pending, pending[0].Defs("Implies")...)
		}
	}
	return all
}

// wordSize matches the features that follow from the triple.
var wordSize = regexp.MustCompile(`^\d+bit(-mode)?$`)

// names returns the features as -mattr takes them, without those that another implies.
func (n need) names() []string {
	var names []string
	var consequences []*records.Record
	for _, feature := range n.features {
		consequences = append(consequences, feature.Defs("Implies")...)
	}
	redundant := implied(consequences)
	for _, feature := range n.features {
		if name := feature.Text("Name"); !redundant[feature] && !wordSize.MatchString(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func combine(parts []need, all bool) need {
	if len(parts) == 0 {
		return need{}
	}
	if !all {
		return slices.MinFunc(parts, func(a, b need) int { return a.cost() - b.cost() })
	}
	var sum need
	for _, part := range parts {
		sum = sum.and(part)
	}
	return sum
}

// needOfPredicates reads each predicate's C++, and its assembler condition where that says more.
func (t featureTable) needOfPredicates(predicates []*records.Record) need {
	var sum need
	for _, p := range predicates {
		own := t.needOfCode(p.Text("CondString"), true)
		if dag := p.Dag("AssemblerCondDag"); own.unread > 0 && dag != nil && len(dag.Args) > 0 {
			own = needOfDag(dag, true)
		}
		sum = sum.and(own)
	}
	return sum
}

func needOfDag(value records.Value, holds bool) need {
	dag, isDag := value.(*records.Dag)
	if !isDag {
		if feature, isRecord := value.(*records.Record); isRecord && holds {
			return need{features: []*records.Record{feature}}
		}
		return need{}
	}
	operator := records.Format(dag.Operator)
	var parts []need
	for _, arg := range dag.Args {
		// AArch64 and others add a feature "all" as an alternative, for the disassembler only.
		if r, isRecord := arg.(*records.Record); !isRecord || r.Text("Name") != "all" {
			parts = append(parts, needOfDag(arg, holds != (operator == "not")))
		}
	}
	return combine(parts, (operator == "any_of") != holds)
}

var methodCall = regexp.MustCompile(`^[\w:<>().-]*?(\w+)\(\)$`)

// needOfCode reads a C++ condition made of calls, !, && and ||.
func (t featureTable) needOfCode(code string, holds bool) need {
	const longestCondition = 2000
	code = strings.TrimSpace(code)
	if len(code) > longestCondition {
		return need{unread: 1}
	}
	for _, operator := range []string{"||", "&&"} {
		if terms := splitOutside(code, operator); len(terms) > 1 {
			parts := make([]need, len(terms))
			for i, term := range terms {
				parts[i] = t.needOfCode(term, holds)
			}
			return combine(parts, (operator == "&&") == holds)
		}
	}
	if negated, found := strings.CutPrefix(code, "!"); found {
		return t.needOfCode(negated, !holds)
	}
	if strings.HasPrefix(code, "(") && strings.HasSuffix(code, ")") {
		return t.needOfCode(code[1:len(code)-1], holds)
	}
	if !holds || code == "" || code == "true" {
		return need{}
	}
	if m := methodCall.FindStringSubmatch(code); m != nil {
		// isNeonAvailable() asks for the feature that hasNeon() does, and isAorBAvailable() is met by A.
		bare := strings.TrimSuffix(strings.TrimPrefix(m[1], "is"), "Available")
		first, _, _ := strings.Cut(bare, "or")
		if !strings.HasSuffix(m[1], "Available") {
			first = bare
		}
		for _, method := range []string{m[1], "has" + bare, "has" + first} {
			if feature := t[fold(method)]; feature != nil {
				return need{features: []*records.Record{feature}}
			}
		}
	}
	return need{unread: 1}
}

// splitOutside splits code at an operator, except within parentheses.
func splitOutside(code, operator string) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(code) {
		switch {
		case code[i] == '(':
			depth++
		case code[i] == ')':
			depth--
		case depth == 0 && i >= start && strings.HasPrefix(code[i:], operator):
			parts, start = append(parts, code[start:i]), i+len(operator)
		}
	}
	return append(parts, code[start:])
}
