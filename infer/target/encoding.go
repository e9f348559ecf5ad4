package target

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Encoding is the bits of an instruction, as its field Inst gives them.
type Encoding struct {
	// Record has the field Inst: the instruction, or the InstructionEncoding of one of its modes.
	Record *records.Record
	// ByMode says that the encoding comes from EncodingInfos, and holds in Mode only.
	ByMode bool
	Mode   types.Mode
	// Variable says that Inst is a dag, whose length does not depend on Size.
	Variable bool
	// Bits holds '0', '1' or Open for each bit, least significant first. It is empty without an Inst.
	Bits string
	// Fields holds the runs of open bits that a name fills, least significant first.
	Fields []EncodingField
	// SoftFail lists the bits whose value a decoder does not insist on.
	SoftFail []int
	// Faults lists what is wrong with a dag.
	Faults []*diag.Diagnostic
}

// Open stands for a bit of an Encoding that has no fixed value.
const Open = '?'

// An EncodingField puts Width bits of a value, from its bit From on, into an encoding at bit At.
type EncodingField struct {
	// Name is that of a field of the record, which stands for the operand of that name. In a dag it is
	// the text that names the operand, such as "$mem.base".
	Name            string
	At, From, Width int
	Span            source.Span // in a dag only
	Rising          bool        // a slice gives its low bit first
}

// Encodings returns an instruction's encoding for each mode of its EncodingInfos, or else its own.
// It leaves out those that have no bits.
func (t *Target) Encodings(instruction *records.Record) []*Encoding {
	var list []*Encoding
	if byMode := instruction.Def("EncodingInfos"); byMode == nil {
		list = append(list, ReadEncoding(instruction))
	} else {
		var reported faults.List // by Validate
		modes, objects := readSelection(byMode, &reported)
		for i, object := range objects {
			e := ReadEncoding(object)
			e.ByMode, e.Mode = true, t.modeNumbers[modes[i]]
			list = append(list, e)
		}
	}
	return slices.DeleteFunc(list, func(e *Encoding) bool { return e.Bits == "" && len(e.Faults) == 0 })
}

// ReadEncoding returns the encoding that a record's own Inst gives.
func ReadEncoding(r *records.Record) *Encoding {
	e := &Encoding{Record: r}
	switch inst := r.Get("Inst").(type) {
	case *records.Bits:
		e.readBits(inst)
	case *records.Dag:
		reader := segmentReader{Encoding: e}
		reader.read(inst)
		e.Variable, e.Bits, e.Faults = true, string(reader.bits), reader.found
	}
	return e
}

func (e *Encoding) readBits(inst *records.Bits) {
	bits, fields := make([]byte, 0, 128), make([]EncodingField, 0, 16) // these stay on the stack
	for i := range inst.Width() {
		bit := inst.At(i)
		bits = append(bits, digit(bit))
		name, from, named := records.FieldBit(bit)
		if !named {
			continue
		}
		if n := len(fields); n > 0 {
			last := &fields[n-1]
			if last.At+last.Width == i && last.From+last.Width == from && last.Name == name {
				last.Width++
				continue
			}
		}
		fields = append(fields, EncodingField{Name: name, At: i, From: from, Width: 1})
	}
	e.Bits, e.Fields = string(bits), append(e.Fields, fields...)
	soft, _ := e.Record.Get("SoftFail").(*records.Bits)
	if soft == nil {
		return
	}
	if n, known := records.AsInt(soft); known && n == 0 {
		return
	}
	for i := range soft.Width() {
		if soft.At(i) == records.Bit(true) {
			e.SoftFail = append(e.SoftFail, i)
		}
	}
}

func digit(bit records.Value) byte {
	switch b, known := bit.(records.Bit); {
	case !known:
		return Open
	case bool(b):
		return '1'
	}
	return '0'
}

// String prints the bits, most significant first, as in `0110 rd{4-0} imm{11-5} ?? 01`.
// The bits of SoftFail follow in brackets.
func (e *Encoding) String() string {
	var words []string
	end := len(e.Bits)
	addBits := func(from int) {
		if from < end {
			words = append(words, Reversed(e.Bits[from:end]))
		}
	}
	for _, f := range slices.Backward(e.Fields) {
		addBits(f.At + f.Width)
		words = append(words, strings.TrimPrefix(f.Name, "$")+BitRange(f.From, f.Width))
		end = f.At
	}
	addBits(0)
	if len(e.SoftFail) > 0 {
		words = append(words, fmt.Sprintf("[SoftFail %s]", strings.Trim(fmt.Sprint(e.SoftFail), "[]")))
	}
	return strings.Join(words, " ")
}

// BitRange prints a run of bits as TableGen does, with its braces.
func BitRange(low, width int) string {
	if width == 1 {
		return fmt.Sprintf("{%d}", low)
	}
	return fmt.Sprintf("{%d-%d}", low+width-1, low)
}

// Reversed returns the bits of an encoding in the opposite order.
func Reversed(bits string) string {
	b := []byte(bits)
	slices.Reverse(b)
	return string(b)
}

// A segmentReader reads the dag of a variable-length encoding.
type segmentReader struct {
	*Encoding
	bits  []byte
	dags  int
	found faults.List
}

func (s *segmentReader) fault(at source.Span, format string, args ...any) *diag.Diagnostic {
	return s.found.Add(s.Record, at, format, args...)
}

// fits reports whether there is room for more bits. Dags count too, since they may share their parts.
func (s *segmentReader) fits(more int64, at source.Span) bool {
	if more <= int64(records.MaxBitsWidth-len(s.bits)) && s.dags <= records.MaxBitsWidth {
		return true
	}
	s.fault(at, "an encoding may have at most %d bits and as many parts", records.MaxBitsWidth).Code = diag.Limit
	return false
}

func (s *segmentReader) read(dag *records.Dag) {
	s.dags++
	if !s.fits(0, dag.Span()) {
		return
	}
	switch descend := HasOperator(dag, "descend"); {
	case descend || HasOperator(dag, "ascend"):
		for i := 0; i < len(dag.Args) && len(s.found) == 0; i++ {
			if descend {
				s.readArg(dag, len(dag.Args)-1-i)
			} else {
				s.readArg(dag, i)
			}
		}
	case HasOperator(dag, "operand"):
		s.readOperand(dag, 1, `(operand "$name", bits), with one bit or more`)
	case HasOperator(dag, "slice"):
		s.readOperand(dag, 2, `(slice "$name", high, low), with no negative number`)
	}
}

func (s *segmentReader) readArg(dag *records.Dag, i int) {
	switch arg := dag.Args[i].(type) {
	case *records.Dag:
		s.read(arg)
	case records.Bit:
		s.bits = append(s.bits, digit(arg))
	case *records.Bits:
		if !s.fits(int64(arg.Width()), dag.ArgSpan(i)) {
			return
		}
		for j := range arg.Width() {
			if arg.At(j) == (records.Unset{}) {
				s.fault(dag.ArgSpan(i), "each of these bits must have a value, but they are %s", records.Format(arg))
				return
			}
			s.bits = append(s.bits, digit(arg.At(j)))
		}
	default:
		s.fault(dag.ArgSpan(i), "a part of an encoding must be bits, such as 0b01, or a dag, but this is %s", records.Format(arg))
	}
}

// readOperand reads a dag of a name, some numbers and then the names of functions.
func (s *segmentReader) readOperand(dag *records.Dag, count int, form string) {
	var name *records.String
	var numbers []int64
	if len(dag.Args) > count {
		name, _ = dag.Args[0].(*records.String)
		for _, arg := range dag.Args[1 : 1+count] {
			if n, isInt := arg.(records.Int); isInt && n >= 0 {
				numbers = append(numbers, min(int64(n), 1<<32))
			}
		}
	}
	if name == nil || len(numbers) < count || count == 1 && numbers[0] == 0 {
		s.fault(dag.Span(), "this must have the form %s", form)
		return
	}
	from, width := int64(0), numbers[0]
	if count == 2 {
		from = slices.Min(numbers)
		width = slices.Max(numbers) - from + 1
	}
	for _, arg := range dag.Args[1+count:] {
		coder, _ := arg.(*records.Dag)
		if !HasOperator(coder, "encoder") && !HasOperator(coder, "decoder") {
			continue
		}
		if len(coder.Args) == 0 || !isString(coder.Args[0]) {
			s.fault(coder.Span(), "%s needs the name of a function, as a string", records.Format(coder.Operator))
		}
	}
	if s.fits(width, dag.Span()) {
		s.Fields = append(s.Fields, EncodingField{Name: name.Text, At: len(s.bits), From: int(from), Width: int(width), Span: dag.ArgSpan(0), Rising: count == 2 && numbers[0] < numbers[1]})
		s.bits = append(s.bits, bytes.Repeat([]byte{Open}, int(width))...)
	}
}

func isString(v records.Value) bool {
	_, ok := v.(*records.String)
	return ok
}
