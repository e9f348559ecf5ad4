package selection

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/records"
)

// A featureTable finds a SubtargetFeature by the normalized name of the method that tests it.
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
			if key := normalize(spell(feature)); key != "" && table[key] == nil {
				table[key] = feature
			}
		}
	}
	return table
}

// A requirement is one way to make a condition hold: features to turn on.
type requirement struct {
	features []*records.Record
	// unparsed counts the parts of the condition that test something other than a feature.
	unparsed int
}

func (n requirement) and(other requirement) requirement {
	return requirement{slices.Concat(n.features, other.features), n.unparsed + other.unparsed}
}

// cost ranks requirements: those that are understood first, then those that turn on the least.
func (n requirement) cost() int {
	const unparsedCost = 1000
	return n.unparsed*unparsedCost + len(implied(n.features))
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
func (n requirement) names() []string {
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

func combine(parts []requirement, all bool) requirement {
	if len(parts) == 0 {
		return requirement{}
	}
	if !all {
		return slices.MinFunc(parts, func(a, b requirement) int { return a.cost() - b.cost() })
	}
	var sum requirement
	for _, part := range parts {
		sum = sum.and(part)
	}
	return sum
}

// ofPredicates reads each predicate's C++, and its assembler condition where that says more.
func (t featureTable) ofPredicates(predicates []*records.Record) requirement {
	var sum requirement
	for _, p := range predicates {
		own := t.ofCode(p.Text("CondString"), true)
		if dag := p.Dag("AssemblerCondDag"); own.unparsed > 0 && dag != nil && len(dag.Args) > 0 {
			own = requirementOfDag(dag, true)
		}
		sum = sum.and(own)
	}
	return sum
}

func requirementOfDag(value records.Value, holds bool) requirement {
	dag, isDag := value.(*records.Dag)
	if !isDag {
		if feature, isRecord := value.(*records.Record); isRecord && holds {
			return requirement{features: []*records.Record{feature}}
		}
		return requirement{}
	}
	operator := records.Format(dag.Operator)
	var parts []requirement
	for _, arg := range dag.Args {
		// AArch64 and others add a feature "all" as an alternative, for the disassembler only.
		if r, isRecord := arg.(*records.Record); !isRecord || r.Text("Name") != "all" {
			parts = append(parts, requirementOfDag(arg, holds != (operator == "not")))
		}
	}
	return combine(parts, (operator == "any_of") != holds)
}

var methodCall = regexp.MustCompile(`^[\w:<>().-]*?(\w+)\(\)$`)

// ofCode reads a C++ condition made of calls, !, && and ||.
func (t featureTable) ofCode(code string, holds bool) requirement {
	const longestCondition = 2000
	code = strings.TrimSpace(code)
	if len(code) > longestCondition {
		return requirement{unparsed: 1}
	}
	for _, operator := range []string{"||", "&&"} {
		if terms := splitOutside(code, operator); len(terms) > 1 {
			parts := make([]requirement, len(terms))
			for i, term := range terms {
				parts[i] = t.ofCode(term, holds)
			}
			return combine(parts, (operator == "&&") == holds)
		}
	}
	if negated, found := strings.CutPrefix(code, "!"); found {
		return t.ofCode(negated, !holds)
	}
	if strings.HasPrefix(code, "(") && strings.HasSuffix(code, ")") {
		return t.ofCode(code[1:len(code)-1], holds)
	}
	if !holds || code == "" || code == "true" {
		return requirement{}
	}
	if m := methodCall.FindStringSubmatch(code); m != nil {
		// isNeonAvailable() asks for the feature that hasNeon() does, and isAorBAvailable() is met by A.
		bare := strings.TrimSuffix(strings.TrimPrefix(m[1], "is"), "Available")
		first, _, _ := strings.Cut(bare, "or")
		if !strings.HasSuffix(m[1], "Available") {
			first = bare
		}
		for _, method := range []string{m[1], "has" + bare, "has" + first} {
			if feature := t[normalize(method)]; feature != nil {
				return requirement{features: []*records.Record{feature}}
			}
		}
	}
	return requirement{unparsed: 1}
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
