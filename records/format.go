package records

import (
	"bufio"
	"io"
	"slices"
	"strconv"
)

// Format returns a value as TableGen prints it.
func Format(v Value) string { return string(appendValue(nil, v)) }

func appendValue(out []byte, v Value) []byte {
	if len(out) > MaxStringLength {
		return out // shared parts can make a small value print at any length
	}
	switch v := v.(type) {
	case Bit, Int:
		n, _ := AsInt(v)
		return strconv.AppendInt(out, n, 10)
	case *String:
		if v.Code {
			return appendText(out, "[{", v.Text, "}]")
		}
		return appendText(out, `"`, v.Text, `"`)
	case *Bits:
		out = append(out, "{ "...)
		for i := range v.width {
			out = appendValue(appendComma(out, i), v.At(v.width-1-i))
		}
		return append(out, " }"...)
	case *List:
		return append(appendValues(append(out, '['), v.Items), ']')
	case *Dag:
		return appendDag(out, v)
	case *Record:
		return append(out, v.Name()...)
	case *variable, *fieldRef:
		return append(out, variableName(v)...)
	case *bitOf:
		return appendText(appendValue(out, v.of), "{", strconv.Itoa(v.index), "}")
	case *expr:
		return appendExpr(out, v)
	}
	return append(out, '?')
}

func appendText(out []byte, parts ...string) []byte {
	for _, part := range parts {
		out = append(out, part...)
	}
	return out
}

// appendComma separates item i of a list from the one before.
func appendComma(out []byte, i int) []byte {
	if i == 0 {
		return out
	}
	return append(out, ", "...)
}

func appendValues(out []byte, values []Value) []byte {
	for i, v := range values {
		out = appendValue(appendComma(out, i), v)
	}
	return out
}

func appendDag(out []byte, d *Dag) []byte {
	out = appendValue(append(out, '('), d.Operator)
	if d.Name() != "" {
		out = appendText(out, ":$", d.Name())
	}
	for i, arg := range d.Args {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendValue(append(out, ' '), arg)
		if name, named := d.argName(i); named {
			out = appendText(out, ":$", name)
		}
	}
	return append(out, ')')
}

func appendExpr(out []byte, e *expr) []byte {
	switch e.op {
	case opSelect:
		return appendText(appendValue(out, e.args[0]), ".", e.field.text)
	case opElement, opSlice:
		return append(appendValue(append(appendValue(out, e.args[0]), '['), e.args[1]), ']')
	case opClosedRange:
		return appendValue(append(appendValue(out, e.args[0]), "..."...), e.args[1])
	case opInstantiate:
		return appendInstantiation(out, e)
	case opOwnName:
		return append(out, "NAME"...)
	case opFailed:
		return append(out, '?')
	case opStrConcat:
		last := len(e.args) - 1
		for _, part := range e.args[:last] {
			out = append(appendValue(append(out, "!strconcat("...), part), ", "...)
		}
		return append(appendValue(out, e.args[last]), slices.Repeat([]byte(")"), last)...)
	}

	out = appendText(out, "!", signatures[e.op].name)
	switch e.op {
	case opCast, opGetDagArg:
		out = appendText(out, "<", e.typ.String(), ">")
	case opIsA, opExists, opInstances:
		out = appendText(out, "<", e.tested.String(), ">")
	}
	out = append(out, '(')
	switch e.op {
	case opForeach, opFilter, opSort:
		out = appendValues(out, []Value{e.locals[0], e.args[0], e.args[1]})
	case opFoldl:
		out = appendValues(out, []Value{e.args[2], e.args[0], e.locals[1], e.locals[0], e.args[1]})
	case opCond:
		for i := 0; i < len(e.args); i += 2 {
			out = appendValue(append(appendValue(appendComma(out, i), e.args[i]), ": "...), e.args[i+1])
		}
	default:
		out = appendValues(out, e.args)
	}
	return append(out, ')')
}

func appendInstantiation(out []byte, e *expr) []byte {
	out = appendText(out, e.class.name, "<")
	for i, arg := range e.args {
		out = appendComma(out, i)
		if e.params != nil && e.params[i] != i {
			out = appendText(out, `"`, e.class.params[e.params[i]].name, `": `)
		} else {
			out = appendText(out, strconv.Itoa(i), ": ")
		}
		out = appendValue(out, arg)
	}
	return append(out, '>')
}

// appendRecord prints a record's name, superclasses and fields, those declared with `field` first.
func appendRecord(out []byte, r *Record) []byte {
	out = appendText(out, r.Name(), " {")
	for i, class := range r.Classes() {
		if i == 0 {
			out = append(out, "\t//"...)
		}
		out = appendText(out, " ", class.name)
	}
	out = append(out, '\n')
	for _, prefix := range [...]string{"field ", ""} {
		for slot, f := range r.layout.fields {
			if f.keyword != (prefix != "") {
				continue
			}
			v, typeName := r.at(slot), f.typ.String()
			if s, ok := v.(*String); ok && s.Code {
				typeName = "code"
			}
			out = append(appendValue(appendText(out, "  ", prefix, typeName, " ", f.name.text, " = "), v), ";\n"...)
		}
	}
	return append(out, "}\n"...)
}

// WriteText prints records as TableGen does: those in only, or if that is nil, all by name.
func (s *Set) WriteText(w io.Writer, only []*Record) error {
	if only == nil {
		for _, named := range sortedByName(s.Records()) {
			only = append(only, named.record)
		}
	}
	buffered := bufio.NewWriterSize(w, writeBufferSize)
	for _, r := range only {
		if _, err := buffered.Write(appendRecord(append(buffered.AvailableBuffer(), "def "...), r)); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

const writeBufferSize = 256 << 10
