package records

import (
	"bufio"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

type namedRecord struct {
	name   string
	record *Record
}

func sortedByName(records []*Record) []namedRecord {
	named := make([]namedRecord, len(records))
	for i, r := range records {
		named[i] = namedRecord{r.Name(), r}
	}
	slices.SortFunc(named, func(a, b namedRecord) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(named)
}

// WriteJSON prints records in the form of llvm-tblgen --dump-json: those in only, or if that is nil, all.
func (s *Set) WriteJSON(w io.Writer, only []*Record) error {
	if only == nil {
		only = s.Records()
	}
	named := sortedByName(only)
	buffered := bufio.NewWriterSize(w, writeBufferSize)
	out := appendText(s.appendInstanceOf([]byte(`{"!instanceof":`), named), `,"!tablegen_json_version":1`)
	encoder := jsonEncoder{orders: map[*layout][]int{}}
	for _, each := range named {
		if _, err := buffered.Write(out); err != nil {
			return err
		}
		out = encoder.appendRecord(append(appendQuoted(append(out[:0], ','), each.name), ':'), each)
	}
	if _, err := buffered.Write(append(out, "}\n"...)); err != nil {
		return err
	}
	return buffered.Flush()
}

// appendQuoted writes a JSON string. Its only error is invalid UTF-8, which it replaces as llvm-tblgen does.
func appendQuoted[Text string | []byte](out []byte, text Text) []byte {
	out, _ = jsontext.AppendQuote(out, text)
	return out
}

// separate adds a comma unless an array or object has just been opened.
func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

func (s *Set) appendInstanceOf(out []byte, named []namedRecord) []byte {
	members := make([][]int32, len(s.Classes()))
	for i, each := range named {
		for _, class := range each.record.Classes() {
			members[class.id] = append(members[class.id], int32(i))
		}
	}
	out = append(out, '{')
	for _, class := range slices.SortedFunc(slices.Values(s.Classes()), func(a, b *Class) int { return strings.Compare(a.name, b.name) }) {
		out = append(appendQuoted(separate(out), class.name), ":["...)
		for _, i := range members[class.id] {
			out = appendQuoted(separate(out), named[i].name)
		}
		out = append(out, ']')
	}
	return append(out, '}')
}

type jsonEncoder struct {
	orders    map[*layout][]int // the slots of each layout, by name
	printable []byte
}

func (e *jsonEncoder) appendRecord(out []byte, named namedRecord) []byte {
	r := named.record
	out = append(strconv.AppendBool(append(out, `{"!anonymous":`...), r.Anonymous()), `,"!fields":[`...)
	for _, f := range r.layout.fields {
		if f.keyword {
			out = appendQuoted(separate(out), f.name.text)
		}
	}
	out = appendLocation(append(out, `],"!locs":[`...), r.Head())
	for _, call := range r.expansion.defms {
		out = appendLocation(out, call.node.Span)
	}
	out = append(appendQuoted(append(out, `],"!name":`...), named.name), `,"!superclasses":[`...)
	for _, class := range r.Classes() {
		out = appendQuoted(separate(out), class.name)
	}
	out = append(out, ']')
	for _, slot := range e.order(r.layout) {
		out = e.appendValue(appendText(out, `,"`, r.layout.fields[slot].name.text, `":`), r.at(slot))
	}
	return append(out, '}')
}

func appendLocation(out []byte, at source.Span) []byte {
	return appendQuoted(separate(out), filepath.Base(at.Path())+":"+strconv.Itoa(at.Position().Line))
}

func (e *jsonEncoder) order(l *layout) []int {
	slots, known := e.orders[l]
	if !known {
		for slot := range l.fields {
			slots = append(slots, slot)
		}
		slices.SortFunc(slots, func(a, b int) int { return strings.Compare(l.fields[a].name.text, l.fields[b].name.text) })
		e.orders[l] = slots
	}
	return slots
}

func (e *jsonEncoder) appendValue(out []byte, v Value) []byte {
	switch n := v.(type) {
	case Unset:
		return append(out, "null"...)
	case Bit, Int:
		return appendValue(out, v)
	case *String:
		return appendQuoted(out, n.Text)
	case *Bits:
		out = append(out, '[')
		for i := range n.width {
			out = e.appendValue(separate(out), n.At(i))
		}
		return append(out, ']')
	case *List:
		out = append(out, '[')
		for _, item := range n.Items {
			out = e.appendValue(separate(out), item)
		}
		return append(out, ']')
	case *Dag:
		return append(e.appendPrintable(e.appendDag(out, n), v), '}')
	case *Record:
		out = appendQuoted(append(out, `{"def":`...), n.Name())
		return append(e.appendPrintable(append(out, `,"kind":"def"`...), v), '}')
	case *variable, *fieldRef:
		return appendVariable(e.appendPrintable(append(out, `{"kind":"var"`...), v), v)
	case *bitOf:
		if variableName(n.of) != "" {
			out = appendText(out, `{"index":`, strconv.Itoa(n.index), `,"kind":"varbit"`)
			return appendVariable(e.appendPrintable(out, v), n.of)
		}
	}
	return append(e.appendPrintable(append(out, `{"kind":"complex"`...), v), '}')
}

func appendVariable(out []byte, v Value) []byte {
	return append(appendQuoted(append(out, `,"var":`...), variableName(v)), '}')
}

func (e *jsonEncoder) appendPrintable(out []byte, v Value) []byte {
	e.printable = appendValue(e.printable[:0], v)
	return appendQuoted(append(out, `,"printable":`...), e.printable)
}

func (e *jsonEncoder) appendDag(out []byte, d *Dag) []byte {
	out = append(out, `{"args":[`...)
	for i, arg := range d.Args {
		out = append(e.appendValue(append(separate(out), '['), arg), ',')
		if name, named := d.argName(i); named {
			out = append(appendQuoted(out, name), ']')
		} else {
			out = append(out, "null]"...)
		}
	}
	out = append(out, `],"kind":"dag"`...)
	if d.Name() != "" {
		out = appendQuoted(append(out, `,"name":`...), d.Name())
	}
	return e.appendValue(append(out, `,"operator":`...), d.Operator)
}
