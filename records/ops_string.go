package records

import (
	"slices"
	"strconv"
	"strings"
)

func (x *evaluator) concatStrings(parts []Value) Value {
	var only *String
	length, code := 0, false
	for _, part := range parts {
		s, ok := part.(*String)
		if !ok {
			return nil
		}
		if s.Text != "" {
			only = s
		}
		length, code = length+len(s.Text), code || s.Code
	}
	if only != nil && len(only.Text) == length && only.Code == code {
		return only
	}
	x.checkStringLength(length)
	var room [128]byte
	text := slices.Grow(room[:0], length)
	for _, part := range parts {
		text = append(text, part.(*String).Text...)
	}
	return x.computedString(text, code)
}

func (x *evaluator) subst(f *form, target, replacement, in Value) Value {
	switch subject := in.(type) {
	case *String:
		from, okFrom := target.(*String)
		to, okTo := replacement.(*String)
		if !okFrom || !okTo {
			return nil
		}
		if from.Text == "" {
			x.fail(f.node, "!subst cannot replace an empty string")
		}
		x.spend(len(subject.Text) / 4)
		count := strings.Count(subject.Text, from.Text)
		if count == 0 && !subject.Code {
			return subject
		}
		x.checkStringLength(len(subject.Text) + count*(len(to.Text)-len(from.Text)))
		return x.newString(strings.ReplaceAll(subject.Text, from.Text, to.Text), false)
	case *Record:
		_, okFrom := target.(*Record)
		_, okTo := replacement.(*Record)
		if !okFrom || !okTo {
			return nil
		}
	default:
		// llvm-tblgen compares three bare variables by name, without waiting for their values.
		if variableName(target) == "" || variableName(replacement) == "" || variableName(in) == "" {
			return nil
		}
		if variableName(target) == variableName(in) {
			return replacement
		}
	}
	if target == in {
		return replacement
	}
	return in
}

// variableName returns the printed name of a variable or field, or "" for any other value.
func variableName(v Value) string {
	switch v := v.(type) {
	case *variable:
		return v.name
	case *fieldRef:
		return v.name.text
	}
	return ""
}

// stringOperator applies the operators whose first operand is a string.
func (x *evaluator) stringOperator(f *form, args []Value) Value {
	s, ok := args[0].(*String)
	if !ok {
		return nil
	}
	x.spend(len(s.Text) / 16)
	switch f.op {
	case opToLower:
		return x.newString(shiftLetters(s.Text, 'A', 'a'), false)
	case opToUpper:
		return x.newString(shiftLetters(s.Text, 'a', 'A'), false)
	case opMatch:
		if pattern, ok := args[1].(*String); ok {
			return Bit(x.matches(x.regexp(f, pattern.Text), s.Text))
		}
	case opSubstr:
		start, okStart := args[1].(Int)
		length, okLength := args[2].(Int)
		if !okStart || !okLength {
			return nil
		}
		if length < 0 {
			x.fail(f.node, "!substr cannot take %d characters", length)
		}
		rest := x.textFrom(f, s, start)
		return x.newString(rest[:min(Int(len(rest)), length)], s.Code)
	case opFind:
		target, okTarget := args[1].(*String)
		start, okStart := args[2].(Int)
		if !okTarget || !okStart {
			return nil
		}
		if at := strings.Index(x.textFrom(f, s, start), target.Text); at >= 0 {
			return start + Int(at)
		}
		return Int(-1)
	}
	return nil
}

func (x *evaluator) textFrom(f *form, s *String, start Int) string {
	if start < 0 || start > Int(len(s.Text)) {
		x.fail(f.node, "!%s starts at %d, outside a string of length %d", signatures[f.op].name, start, len(s.Text))
	}
	return s.Text[start:]
}

// shiftLetters changes the case of ASCII letters only, leaving every other byte alone.
func shiftLetters(text string, from, to byte) string {
	shifted := []byte(text)
	for i, c := range shifted {
		if c-from < 26 {
			shifted[i] = c - from + to
		}
	}
	return string(shifted)
}

func (x *evaluator) interleave(items, separator Value) Value {
	list, okList := items.(*List)
	between, okBetween := separator.(*String)
	if !okList || !okBetween {
		return nil
	}
	var text []byte
	code := false
	for i, item := range list.Items {
		if i > 0 {
			text = append(text, between.Text...)
		}
		if s, ok := item.(*String); ok {
			text, code = append(text, s.Text...), code || s.Code && i > 0
		} else if n, ok := AsInt(item); ok {
			text = strconv.AppendInt(text, n, 10)
		} else {
			return nil
		}
		x.checkStringLength(len(text))
	}
	x.spend(len(list.Items))
	return x.newString(string(text), code)
}

func (x *evaluator) repr(v Value) Value {
	if !isConstant(v) {
		return nil
	}
	var text []byte
	if record, ok := v.(*Record); ok && record.layout != nil {
		text = appendRecord(nil, record)
	} else {
		text = appendValue(nil, v)
	}
	x.checkStringLength(len(text))
	x.spend(len(text))
	return x.newString(string(text), false)
}

// spendOnText counts the work of comparing v, if it is a string.
func (x *evaluator) spendOnText(v Value) {
	if s, ok := v.(*String); ok {
		x.spend(len(s.Text) / 256)
	}
}
