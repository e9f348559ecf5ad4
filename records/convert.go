package records

import "github.com/tdinfer/tdinfer/tdparse"

// convert returns v as a value of type t, or nil if that is impossible or has to wait.
func (x *evaluator) convert(v Value, t *valueType) Value {
	switch n := v.(type) {
	case Unset:
		return v
	case Bit:
		if t.kind == bitKind {
			return v
		}
		if t.kind == intKind {
			return boolToInt(bool(n))
		}
	case Int:
		switch {
		case t.kind == intKind:
			return v
		case t.kind == bitKind && (n == 0 || n == 1):
			return Bit(n == 1)
		case t.kind == bitsKind && (t.width >= 64 || n>>t.width == 0 || t.width > 0 && n>>(t.width-1) == -1):
			return x.knownBits(t.width, uint64(n))
		}
		return nil
	case *Bits:
		switch {
		case t.kind == bitsKind && t.width == n.width:
			return v
		case t.kind == bitKind && n.width == 1:
			return n.At(0)
		case t.kind == intKind && n.elems == nil:
			return Int(n.word)
		}
		return nil
	case *List:
		return x.convertList(n, t)
	}
	own := typeOf(v)
	if own.isA(t) {
		return v
	}
	if own.kind == bitKind && t.kind == bitsKind && t.width == 1 {
		return x.newBits([]Value{v})
	}
	return nil
}

func (x *evaluator) convertList(list *List, t *valueType) Value {
	if t.kind != listKind {
		return nil
	}
	if list.elem.isA(t.elem) {
		return list
	}
	items := make([]Value, len(list.Items))
	for i, item := range list.Items {
		items[i] = x.convert(item, t.elem)
		if items[i] == nil {
			return nil
		}
	}
	converted := x.newList(t.elem, items)
	converted.syntax = list.syntax
	return converted
}

// coerce is convert, except that a conversion which the types allow waits as an expression.
// A number that does not fit is thus no error until a finished record still holds it.
func (x *evaluator) coerce(v Value, t *valueType, node tdparse.Node) Value {
	if converted := x.convert(v, t); converted != nil {
		return converted
	}
	if !typeOf(v).convertsTo(t) {
		return nil
	}
	return x.newExpr(&form{op: opCast, typ: t, node: node}, []Value{v})
}
