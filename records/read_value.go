package records

import (
	"math"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
)

// read turns syntax into a value, reduced as far as it is constant.
// want, which may be nil, gives list literals their element type.
func (r *reader) read(e tdparse.Expr, want *valueType) Value { return r.readIn(e, want, false) }

func (r *reader) readIn(e tdparse.Expr, want *valueType, inName bool) Value {
	switch e := e.(type) {
	case *tdparse.Ident:
		return r.resolve(e, inName)
	case *tdparse.Int:
		if e.Value < 0 && e.Text()[0] != '-' && !strings.HasPrefix(e.Text(), "0x") && r.follows(SaturatedLiterals) {
			return Int(math.MaxInt64)
		}
		return Int(e.Value)
	case *tdparse.Binary:
		r.checkWidth(int64(e.Width))
		if e.Value > math.MaxInt64 && r.follows(SaturatedLiterals) {
			return r.knownBits(e.Width, math.MaxInt64)
		}
		return r.knownBits(e.Width, e.Value)
	case *tdparse.String:
		return r.newString(e.Value, e.Code)
	case *tdparse.Unset:
		return Unset{}
	case *tdparse.Bits:
		return r.readBits(e)
	case *tdparse.List:
		return r.readList(e, want)
	case *tdparse.Dag:
		return r.readDag(e)
	case *tdparse.ClassRef:
		call := r.readClassCall(e)
		return r.operate(&form{op: opInstantiate, typ: call.class.typ, node: e, class: call.class, params: call.params}, call.args...)
	case *tdparse.Bang:
		return r.readBang(e, want)
	case *tdparse.Paste:
		return r.readPaste(e, want, inName)
	case *tdparse.Select:
		return r.readSelect(e, r.readIn(e.Value, want, inName))
	case *tdparse.BitSlice:
		return r.readBitSlice(e, r.readIn(e.Value, want, inName))
	case *tdparse.ListSlice:
		return r.readListSlice(e, r.readIn(e.Value, want, inName))
	}
	r.fail(e, "a named argument cannot stand here")
	return nil
}

func (r *reader) readBits(e *tdparse.Bits) Value {
	var elems []Value
	for _, written := range slices.Backward(e.Elems) {
		v := r.read(written, nil)
		switch v.(type) {
		case *Bits, *variable, *fieldRef:
			if t := typeOf(v); t.kind == bitsKind {
				elems = appendBits(elems, v, t.width)
				r.checkWidth(int64(len(elems)))
				continue
			}
		}
		bit := r.coerce(v, bitType, written)
		if bit == nil {
			r.fail(written, "%s is of type %s, not a bit", brief(v), typeOf(v))
		}
		elems = append(elems, bit)
	}
	r.checkWidth(int64(len(elems)))
	return r.newBits(elems)
}

func (r *reader) readList(e *tdparse.List, want *valueType) Value {
	var wantElem *valueType
	if want != nil {
		if want.kind != listKind {
			r.fail(e, "expected %s, not a list", want)
		}
		wantElem = want.elem
	}
	items, elem := r.newValues(len(e.Elems)), unsetType
	for i, written := range e.Elems {
		items[i] = r.read(written, wantElem)
		elem = r.widen(elem, items[i], written)
	}
	if e.Elem != nil {
		stated := r.readType(e.Elem)
		if elem != unsetType && !elem.convertsTo(stated) {
			r.fail(e, "the elements are of type %s, not %s", elem, stated)
		}
		elem = stated
	}
	switch {
	case elem == unsetType && wantElem == nil:
		r.fail(e, "the type of this list is unknown; write it after the list, as in []<int>")
	case elem == unsetType:
		elem = wantElem
	case wantElem != nil && !elem.convertsTo(wantElem):
		r.fail(firstMismatch(e, items, wantElem), "expected a list of %s, but this holds %s", wantElem, elem)
	}
	list := r.newList(elem, items)
	list.syntax = e
	return list
}

// firstMismatch returns the first element that does not suit the type, or else the list.
func firstMismatch(e *tdparse.List, items []Value, want *valueType) tdparse.Node {
	for i, item := range items {
		if !isUnset(item) && !typeOf(item).convertsTo(want) {
			return e.Elems[i]
		}
	}
	return e
}

// widen returns the type that holds both v and the values before it.
func (r *reader) widen(before *valueType, v Value, written tdparse.Node) *valueType {
	common := commonType(before, typeOf(v))
	if common == nil {
		r.fail(written, "%s is of type %s, which does not go with %s", brief(v), typeOf(v), before)
	}
	return common
}

func (r *reader) readDag(e *tdparse.Dag) Value {
	if _, ok := e.Operator.Value.(*tdparse.List); ok {
		r.noteConstruct(ListAsDagOperator, e.Operator.Value)
	}
	operator := r.read(e.Operator.Value, nil)
	args := r.newValues(len(e.Args))
	for i := range e.Args {
		args[i] = Unset{}
		if e.Args[i].Value != nil {
			args[i] = r.read(e.Args[i].Value, nil)
		}
	}
	return r.newDag(e, operator, args)
}

func (r *reader) readPaste(e *tdparse.Paste, want *valueType, inName bool) Value {
	left := r.readIn(e.Left, want, inName)
	if t := typeOf(left); t.kind == listKind {
		if e.Right == nil {
			return left
		}
		return r.operate(&form{op: opListConcat, typ: t, node: e}, left, r.read(e.Right, want))
	}
	parts := []Value{r.pasteOperand(left, e.Left)}
	for rest := e; rest != nil && rest.Right != nil; {
		if rest.Doubled {
			r.noteConstruct(DoubledPaste, rest)
		}
		next := rest.Right
		rest, _ = next.(*tdparse.Paste)
		if rest != nil {
			next = rest.Left
		}
		parts = append(parts, r.pasteOperand(r.readIn(next, nil, true), next))
	}
	return r.concat(e, parts...)
}

func (r *reader) pasteOperand(v Value, written tdparse.Expr) Value {
	switch typeOf(v).kind {
	case unsetKind:
		r.fail(written, "cannot paste ?")
	case stringKind:
		return v
	}
	return r.operate(&form{op: opCast, typ: stringType, node: written}, v)
}

func (r *reader) concat(node tdparse.Node, parts ...Value) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	return r.operate(&form{op: opStrConcat, typ: stringType, node: node}, parts...)
}

func (r *reader) readSelect(e *tdparse.Select, of Value) Value {
	name := r.intern(e.Field.Text())
	owner := typeOf(of)
	t, known := owner.fieldType(name), r.empty.layout
	if record, ok := of.(*Record); ok && record.layout != nil {
		known = record.layout
		if known.slot(name) >= 0 {
			t = known.fields[known.slot(name)].typ
		}
	} else if len(owner.classes) > 0 {
		known = owner.classes[0].current().layout
	}
	if t == nil {
		r.failNoField(&e.Field, name, known, e.Value.Where().Text()+", of type "+owner.String()+",")
	}
	return r.operate(&form{op: opSelect, typ: t, node: e, field: name}, of)
}

// readRanges returns the numbers of constant ranges, in the order written.
func (r *reader) readRanges(ranges []tdparse.Range) []Value {
	var numbers []Value
	for _, piece := range ranges {
		numbers = r.appendRange(numbers, piece, r.read(piece.Start, nil))
	}
	return numbers
}

func (r *reader) appendRange(numbers []Value, piece tdparse.Range, start Value) []Value {
	first := r.rangeBound(start, piece.Start)
	last := first
	if piece.End != nil {
		last = r.rangeBound(r.read(piece.End, nil), piece.End)
	}
	return r.appendClosedRange(numbers, first, last)
}

func (r *reader) rangeBound(v Value, written tdparse.Expr) Int {
	n, ok := v.(Int)
	if !ok || n < 0 {
		r.fail(written, "a range needs a constant int of 0 or more, not %s", brief(v))
	}
	return n
}

// readBitRanges returns bit positions, least significant first.
func (r *reader) readBitRanges(ranges []tdparse.Range) []int {
	numbers := r.readRanges(ranges)
	r.checkWidth(int64(len(numbers)))
	positions := make([]int, len(numbers))
	for i, n := range numbers {
		positions[len(numbers)-1-i] = int(n.(Int))
	}
	return positions
}

func (r *reader) readBitSlice(e *tdparse.BitSlice, of Value) Value {
	width := typeOf(of).width
	if _, ok := of.(Int); ok {
		width = 64
	} else if t := typeOf(of); t.kind != bitsKind {
		r.fail(e, "%s is of type %s; only bits and constant ints have bit ranges", brief(of), t)
	}
	var room [64]Value
	elems := room[:0]
	for _, bit := range r.readBitRanges(e.Ranges) {
		if bit >= width {
			r.fail(e, "%s has %d bits, so it has no bit %d", e.Value.Where().Text(), width, bit)
		}
		elems = append(elems, bitAt(of, bit))
	}
	return r.newBits(elems)
}

func (r *reader) readListSlice(e *tdparse.ListSlice, of Value) Value {
	t := typeOf(of)
	if t.kind != listKind {
		r.fail(e.Value, "%s is of type %s, not a list", brief(of), t)
	}
	var indices Value
	for _, piece := range e.Ranges {
		part := r.readIndex(of, piece.Start, piece.End == nil)
		if e.Comma && len(e.Ranges) == 1 {
			r.noteConstruct(SliceOfOne, e)
		}
		if piece.End != nil {
			end := r.readIndex(of, piece.End, false)
			if len(e.Ranges) == 1 && end == part {
				r.noteConstruct(SliceOfOne, e)
			}
			part = r.operate(&form{op: opClosedRange, typ: intListType, node: e}, part, end)
		} else if typeOf(part).kind == intKind {
			if len(e.Ranges) == 1 && !e.Comma {
				return r.operate(&form{op: opElement, typ: t.elem, node: e}, of, part)
			}
			part = r.newList(intType, []Value{part})
		}
		if indices != nil {
			part = r.operate(&form{op: opListConcat, typ: intListType, node: e}, indices, part)
		}
		indices = part
	}
	return r.operate(&form{op: opSlice, typ: t, node: e}, of, indices)
}

func (r *reader) readIndex(of Value, written tdparse.Expr, listAllowed bool) Value {
	v := r.read(written, nil)
	if t := typeOf(v); t.kind != intKind && (!listAllowed || !t.equals(intListType)) {
		r.fail(written, "a list index must be an int, but %s is of type %s", brief(v), t)
	}
	if _, literal := v.(Int); !literal {
		r.noteConstruct(ComputedListIndex, written)
	} else if list, known := of.(*List); known && element(list, v) == nil {
		r.noteConstruct(IndexPastList, written)
	}
	return v
}

func (r *reader) readClassCall(ref *tdparse.ClassRef) classCall {
	call := classCall{node: ref, class: r.class(&ref.Name)}
	call.args, call.params = r.readArguments(ref, call.class.params, true)
	return call
}

// readArguments returns the arguments as written, and the parameter of each if any is named.
func (r *reader) readArguments(ref *tdparse.ClassRef, params []*param, convert bool) (args []Value, order []int) {
	if len(ref.Args) > len(params) {
		r.fail(ref.Args[len(params)], "too many arguments: %s takes %d, but has %d", ref.Name.Text(), len(params), len(ref.Args))
	}
	args = r.newValues(len(ref.Args))
	for i, written := range ref.Args {
		at := i
		named, isNamed := written.(*tdparse.NamedArg)
		if isNamed {
			for j := len(order); j < i; j++ {
				order = append(order, j)
			}
			at, written = r.namedParam(ref, named, params, order), named.Value
			order = append(order, at)
		} else if order != nil {
			r.fail(written, "a positional argument cannot follow a named one")
		}
		p := params[at]
		v := r.read(written, p.typ)
		if isNamed && isUnset(v) {
			r.fail(written, "a named argument cannot be '?'")
		}
		args[i] = v
		if convert {
			args[i] = r.coerce(v, p.typ, written)
			if args[i] == nil {
				r.failArgument(written, p, "argument %s of %s needs %s, but %s is of type %s", p.symbol.text, ref.Name.Text(), p.typ, brief(v), typeOf(v))
			}
		}
	}
	for i, p := range params {
		if given := order == nil && i < len(args) || slices.Contains(order, i); !given && p.defaultValue == nil {
			r.failArgument(ref, p, "%s needs a value for its argument %s", ref.Name.Text(), p.symbol.text)
		}
	}
	return args, order
}

func (r *reader) namedParam(ref *tdparse.ClassRef, named *tdparse.NamedArg, params []*param, taken []int) int {
	r.noteConstruct(NamedArgument, named)
	r.noteConstruct(NamedArgumentOf(ref.Name.Text()), named)
	at := slices.IndexFunc(params, func(p *param) bool { return p.symbol.text == named.Name.Text() })
	if at < 0 {
		r.fail(&named.Name, "%s has no argument %s", ref.Name.Text(), named.Name.Text())
	}
	if slices.Contains(taken, at) {
		r.fail(&named.Name, "argument %s is given twice", named.Name.Text())
	}
	return at
}
