package records

// An Operator says how a bang operator is written.
type Operator struct {
	Name     string   // without `!`
	Typed    bool     // it needs a <type>
	Operands []string // what each accepts; in brackets if it may be left out, and "..." if the last repeats
}

// Operators returns the bang operators of the newest release.
func Operators() []Operator {
	var list []Operator
	for _, s := range signatures[:opSelect] {
		op := Operator{Name: s.name, Typed: s.typeArg == needsTypeArg}
		for i, accepted := range s.operands {
			word := (accepted &^ unsetKind).String()
			switch accepted {
			case anything, anyTyped:
				word = "value"
			case number:
				word = "number"
			}
			if i >= len(s.operands)-s.optional {
				word = "[" + word + "]"
			}
			op.Operands = append(op.Operands, word)
		}
		if s.variadic {
			op.Operands = append(op.Operands, "...")
		}
		list = append(list, op)
	}
	return list
}
