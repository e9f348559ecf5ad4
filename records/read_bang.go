package records

import (
	"cmp"
	"math"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func (r *reader) readBang(e *tdparse.Bang, want *valueType) Value {
	op, known := opcodesByName[e.Name]
	if !known {
		r.fail(e, "unknown operator !%s", e.Name)
	}
	keyword := source.Span{File: e.File, Start: e.Start, End: e.Start + 1 + uint32(len(e.Name))}
	if !r.seen[keyword.Text()] {
		r.noteConstruct("!"+e.Name, keyword)
	}
	sig := &signatures[op]
	f := &form{op: op, typ: sig.result, node: e}
	r.checkShape(e, sig)
	if e.Type != nil {
		f.tested = r.readType(e.Type)
		if f.typ == nil {
			f.typ = f.tested
		}
	}
	switch op {
	case opForeach, opFilter, opSort, opFoldl:
		return r.readLoopOperator(e, f, want)
	case opSwitch:
		return r.readSwitch(e, want)
	}

	args := make([]Value, len(e.Args))
	joined := unsetType // the common type of the operands that need one
	if want != nil && (op == opListConcat || op == opListRemove) {
		joined = want
	}
	for i, written := range e.Args {
		var wanted *valueType
		mustJoin := false
		switch op {
		case opIf, opSubst, opCond:
			if isArm := i > 0 && (op != opCond || i%2 == 1); isArm {
				wanted, mustJoin = want, op != opSubst
			}
		case opListConcat, opListRemove, opEq, opNe, opLt, opLe, opGt, opGe:
			mustJoin = true
			if joined != unsetType {
				wanted = joined
			}
		}
		args[i] = r.readOperand(e, sig, i, wanted)
		if mustJoin {
			joined = r.widen(joined, args[i], written)
		}
		if i > 0 && op.dropsOperands() {
			markDroppableHeads(written, args[i])
		}
	}
	return r.completeBang(e, f, args, joined)
}

func (r *reader) checkShape(e *tdparse.Bang, sig *signature) {
	most := len(sig.operands)
	switch least := most - sig.optional; {
	case len(e.Args) < least:
		r.fail(e, "too few operands: !%s needs %d, but has %d", e.Name, least, len(e.Args))
	case len(e.Args) > most && !sig.variadic:
		r.fail(e.Args[most], "too many operands: !%s takes %d, but has %d", e.Name, most, len(e.Args))
	case e.Type == nil && sig.typeArg == needsTypeArg:
		r.fail(e, "!%s needs a type, as in !%[1]s<T>(...)", e.Name)
	case e.Type != nil && sig.typeArg == noTypeArg:
		r.fail(e.Type, "!%s takes no type", e.Name)
	case e.Type != nil && e.Type.Text() == "code":
		r.fail(e.Type, "an operator cannot take the type code; write string")
	}
}

func (r *reader) readOperand(e *tdparse.Bang, sig *signature, i int, want *valueType) Value {
	v := r.read(e.Args[i], want)
	if accepted, t := sig.operands[min(i, len(sig.operands)-1)], typeOf(v); accepted&t.kind == 0 {
		if t == unsetType {
			r.fail(e.Args[i], "!%s cannot take ? here", e.Name)
		}
		r.fail(e.Args[i], "!%s needs %s here, but %s is of type %s", e.Name, accepted&^unsetKind, brief(v), t)
	}
	return v
}

// completeBang finds the result type, supplies the operands left out, and applies the operator.
func (r *reader) completeBang(e *tdparse.Bang, f *form, args []Value, joined *valueType) Value {
	switch f.op {
	case opIf, opCond, opListConcat, opListRemove:
		f.typ = joined
		if joined == unsetType {
			r.fail(e, "the type of this !%s is unknown, since each of its values is ?", e.Name)
		}
	case opSubst:
		f.typ = typeOf(args[2])
	case opHead, opTail, opListFlatten:
		f.typ = r.partType(e, f.op, args[0])
	case opListSplat:
		f.typ = listOf(typeOf(args[0]))
	case opInterleave:
		if first := typeOf(args[0]); first.elem.kind&(number|stringKind) == 0 {
			r.fail(e.Args[0], "!interleave needs a list of strings or numbers, not %s", first)
		}
	case opSubstr:
		args = append(args, Int(math.MaxInt64))[:3]
	case opFind:
		args = append(args, Int(0))[:3]
	case opRange:
		args = r.rangeOperands(e, args)
	case opDag:
		if names := typeOf(args[2]); names == unsetType && isUnset(args[1]) || names != unsetType && !names.equals(stringListType) {
			r.fail(e.Args[2], "!dag needs a list<string> of names here, not %s", names)
		}
	case opGetDagOp, opInstances:
		if f.typ == nil {
			f.typ = anyRecordType
		} else if f.typ.kind != recordKind {
			r.fail(e.Type, "!%s needs a class, not %s", e.Name, f.typ)
		}
		if f.op == opInstances {
			f.typ, args = listOf(f.typ), append(args, &String{Text: ".*"})[:1]
		}
	}
	if !signatures[f.op].variadic || f.op == opCond || f.op == opStrConcat {
		return r.operate(f, args...)
	}
	result := args[len(args)-1]
	for i := len(args) - 2; i >= 0; i-- {
		result = r.operate(f, args[i], result)
	}
	return result
}

// markDroppableHeads marks each !head that is all of an arm, or an item of it. llvm-tblgen takes the head of
// an empty list to be whatever lies in memory, which does no harm while no operator looks at it.
func markDroppableHeads(written tdparse.Expr, arm Value) {
	switch written := written.(type) {
	case *tdparse.Bang:
		if e, ok := arm.(*expr); ok && e.op == opHead && e.node == tdparse.Node(written) {
			e.droppable = true
		}
	case *tdparse.List:
		for i, item := range written.Elems {
			markDroppableHeads(item, arm.(*List).Items[i])
		}
	case *tdparse.Dag:
		for i, arg := range written.Args {
			markDroppableHeads(arg.Value, arm.(*Dag).Args[i])
		}
	}
}

// readSwitch reads !switch as a !cond that compares the key with each case.
func (r *reader) readSwitch(e *tdparse.Bang, want *valueType) Value {
	key, last := r.read(e.Args[0], nil), len(e.Args)-1
	share(key)
	keyType, joined := typeOf(key), unsetType
	var arms []Value
	for i := 1; i < last; i += 2 {
		label := r.read(e.Args[i], nil)
		keyType = r.widen(keyType, label, e.Args[i])
		value := r.read(e.Args[i+1], want)
		joined = r.widen(joined, value, e.Args[i+1])
		markDroppableHeads(e.Args[i+1], value)
		arms = append(arms, r.operate(&form{op: opEq, typ: bitType, node: e.Args[i]}, key, label), value)
	}
	// llvm-tblgen cannot tell the default from a case until it has read it, so it gets no type to aim for.
	defaultValue := r.read(e.Args[last], nil)
	markDroppableHeads(e.Args[last], defaultValue)
	if want != nil {
		defaultValue = cmp.Or(r.convert(defaultValue, want), defaultValue)
	}
	joined = r.widen(joined, defaultValue, e.Args[last])
	return r.completeBang(e, &form{op: opCond, node: e}, append(arms, Int(1), defaultValue), joined)
}

// partType returns the result type of !head, !tail or !listflatten. A literal list is typed by its first item.
func (r *reader) partType(e *tdparse.Bang, op opcode, operand Value) *valueType {
	elem := typeOf(operand).elem
	if list, ok := operand.(*List); ok {
		if len(list.Items) == 0 || isUnset(list.Items[0]) {
			r.fail(e.Args[0], "!%s needs a list that starts with a value", e.Name)
		}
		elem = typeOf(list.Items[0])
	}
	if op == opHead || op == opListFlatten && elem.kind == listKind {
		return elem
	}
	return listOf(elem)
}

func (r *reader) rangeOperands(e *tdparse.Bang, args []Value) []Value {
	if typeOf(args[0]).kind == listKind {
		if len(args) > 1 {
			r.fail(e.Args[1], "!range of a list takes no other operand")
		}
		args[0] = r.operate(&form{op: opSize, typ: intType, node: e}, args[0])
	}
	switch len(args) {
	case 1:
		return []Value{Int(0), args[0], Int(1)}
	case 2:
		return append(args, Int(1))
	}
	r.noteConstruct(RangeStep, e.Args[2])
	return args
}

// readLoopOperator reads !foreach(item, over, body), !filter(item, over, body),
// !sort(item, over, key) and !foldl(start, over, total, item, body).
func (r *reader) readLoopOperator(e *tdparse.Bang, f *form, want *valueType) Value {
	sig := &signatures[f.op]
	var start Value
	if f.op == opFoldl {
		start = r.readOperand(e, sig, 0, nil)
	}
	over := r.readOperand(e, sig, 1, nil)
	f.typ, f.closed = typeOf(over), r.loopOps == 0
	item := f.typ.elem
	var wantBody *valueType
	if f.typ.kind == dagKind {
		item = dagType
	} else if f.op == opForeach && want != nil {
		wantBody = want.elem
	}

	scope := r.openScope()
	if f.op == opFoldl {
		f.typ = typeOf(start)
		f.locals = []*variable{r.loopLocal(e, 3, item), r.loopLocal(e, 2, f.typ)}
	} else {
		f.locals = []*variable{r.loopLocal(e, 0, item)}
	}
	r.loopOps++
	last := len(e.Args) - 1
	body := r.readOperand(e, sig, last, wantBody)
	r.loopOps--
	r.closeScope(scope)

	switch t := typeOf(body); {
	case f.op == opFoldl:
		if !t.equals(f.typ) {
			r.fail(e.Args[last], "!foldl starts with %s, but this is of type %s", f.typ, t)
		}
		return r.operate(f, over, body, start)
	case f.op == opForeach && f.typ.kind == listKind:
		if t == unsetType {
			r.fail(e.Args[last], "!foreach cannot take ? here")
		}
		f.typ = listOf(t)
	}
	return r.operate(f, over, body)
}

func (r *reader) loopLocal(e *tdparse.Bang, operand int, t *valueType) *variable {
	id, ok := e.Args[operand].(*tdparse.Ident)
	if !ok {
		r.fail(e.Args[operand], "!%s needs the name of a variable here", e.Name)
	}
	name := r.intern(id.Text())
	enclosing := false
	if name.local != 0 {
		outer, isVariable := r.locals[name.local-1].value.(*variable)
		enclosing = isVariable && outer.flags&hasLocal != 0
	}
	if enclosing || r.fieldNamed(name) != nil {
		r.fail(id, "%s is already a field or the variable of an enclosing operator", name.text)
	}
	v := &variable{name: name.text, typ: t, flags: stuck | hasLocal}
	r.addLocal(name, v, operatorLocal)
	return v
}
