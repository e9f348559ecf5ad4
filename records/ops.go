package records

type opcode uint8

const (
	opAdd opcode = iota
	opSub
	opMul
	opDiv
	opAnd
	opOr
	opXor
	opShl
	opSra
	opSrl
	opNot
	opLogTwo
	opEq
	opNe
	opLt
	opLe
	opGt
	opGe
	opIf
	opCond
	opSwitch // read as an opCond
	opStrConcat
	opSubst
	opSubstr
	opFind
	opInterleave
	opToLower
	opToUpper
	opMatch
	opRepr
	opSize
	opEmpty
	opHead
	opTail
	opListConcat
	opListSplat
	opListRemove
	opListFlatten
	opRange
	opForeach
	opFilter
	opSort
	opFoldl
	opCon
	opDag
	opGetDagOp
	opSetDagOp
	opGetDagOpName
	opSetDagOpName
	opGetDagArg
	opSetDagArg
	opGetDagName
	opSetDagName
	opCast
	opIsA
	opExists
	opInstances
	opInitialized

	// The rest are not written with `!`.
	opSelect      // v.field
	opElement     // list[i]
	opSlice       // list[indices]
	opClosedRange // a...b
	opInstantiate // C<args>
	opOwnName     // the name of an anonymous record, known only when it is finished
	opFailed      // an argument whose evaluation failed, which is an error only if it is used
	opCount
)

// A signature says how a bang operator is written.
type signature struct {
	name     string
	operands []kind // the kinds that each accepts
	optional int    // how many of the last operands may be left out
	variadic bool   // the last operand repeats
	typeArg  typeArgument
	result   *valueType // nil if it depends on the operands
	flags    flags
}

type typeArgument uint8

const (
	noTypeArg typeArgument = iota
	needsTypeArg
	mayHaveTypeArg
)

const (
	number   = bitKind | bitsKind | intKind
	anyTyped = ^unsetKind
	anything = ^kind(0)
	dagKey   = intKind | stringKind
)

var (
	twoNumbers = []kind{number, number}
	equatable  = []kind{number | stringKind | recordKind, number | stringKind | recordKind}
	ordered    = []kind{number | stringKind, number | stringKind}
	sized      = []kind{listKind | stringKind | dagKind}
)

var signatures = [opCount]signature{
	opAdd:    {name: "add", operands: twoNumbers, variadic: true, result: intType},
	opSub:    {name: "sub", operands: twoNumbers, result: intType},
	opMul:    {name: "mul", operands: twoNumbers, variadic: true, result: intType},
	opDiv:    {name: "div", operands: twoNumbers, result: intType, flags: canFail},
	opAnd:    {name: "and", operands: twoNumbers, variadic: true, result: intType},
	opOr:     {name: "or", operands: twoNumbers, variadic: true, result: intType},
	opXor:    {name: "xor", operands: twoNumbers, variadic: true, result: intType},
	opShl:    {name: "shl", operands: twoNumbers, result: intType, flags: canFail},
	opSra:    {name: "sra", operands: twoNumbers, result: intType, flags: canFail},
	opSrl:    {name: "srl", operands: twoNumbers, result: intType, flags: canFail},
	opNot:    {name: "not", operands: []kind{anything}, result: intType},
	opLogTwo: {name: "logtwo", operands: []kind{anything}, result: intType, flags: canFail},
	opEq:     {name: "eq", operands: equatable, result: bitType},
	opNe:     {name: "ne", operands: equatable, result: bitType},
	opLt:     {name: "lt", operands: ordered, result: bitType},
	opLe:     {name: "le", operands: ordered, result: bitType},
	opGt:     {name: "gt", operands: ordered, result: bitType},
	opGe:     {name: "ge", operands: ordered, result: bitType},
	opIf:     {name: "if", operands: []kind{anything, anything, anything}},
	opCond:   {name: "cond", operands: []kind{anything, anything}, variadic: true, flags: canFail},
	opSwitch: {name: "switch", operands: []kind{anything, anything, anything, anything}, variadic: true},

	opStrConcat:  {name: "strconcat", operands: []kind{stringKind, stringKind}, variadic: true, result: stringType},
	opSubst:      {name: "subst", operands: []kind{anything, anything, anyTyped}},
	opSubstr:     {name: "substr", operands: []kind{stringKind | unsetKind, intKind | unsetKind, intKind | unsetKind}, optional: 1, result: stringType, flags: canFail},
	opFind:       {name: "find", operands: []kind{stringKind | unsetKind, stringKind | unsetKind, intKind | unsetKind}, optional: 1, result: intType, flags: canFail},
	opInterleave: {name: "interleave", operands: []kind{listKind, stringKind}, result: stringType},
	opToLower:    {name: "tolower", operands: []kind{anything}, result: stringType},
	opToUpper:    {name: "toupper", operands: []kind{anything}, result: stringType},
	opMatch:      {name: "match", operands: []kind{stringKind, stringKind}, result: bitType, flags: canFail},
	opRepr:       {name: "repr", operands: []kind{anything}, result: stringType},

	opSize:        {name: "size", operands: sized, result: intType},
	opEmpty:       {name: "empty", operands: sized, result: intType},
	opHead:        {name: "head", operands: []kind{listKind}, flags: canFail},
	opTail:        {name: "tail", operands: []kind{listKind}, flags: canFail},
	opListConcat:  {name: "listconcat", operands: []kind{listKind, listKind}, variadic: true},
	opListSplat:   {name: "listsplat", operands: []kind{anyTyped, intKind}, flags: canFail},
	opListRemove:  {name: "listremove", operands: []kind{listKind, listKind}},
	opListFlatten: {name: "listflatten", operands: []kind{listKind}},
	opRange:       {name: "range", operands: []kind{listKind | intKind, intKind, intKind}, optional: 2, result: intListType, flags: canFail},
	opForeach:     {name: "foreach", operands: []kind{anything, listKind | dagKind, anything}},
	opFilter:      {name: "filter", operands: []kind{anything, listKind, anything}},
	opSort:        {name: "sort", operands: []kind{anything, listKind, anything}},
	opFoldl:       {name: "foldl", operands: []kind{anyTyped, listKind, anything, anything, anyTyped}},

	opCon:          {name: "con", operands: []kind{dagKind, dagKind}, variadic: true, result: dagType, flags: canFail},
	opDag:          {name: "dag", operands: []kind{anything, listKind | unsetKind, listKind | unsetKind}, result: dagType},
	opGetDagOp:     {name: "getdagop", operands: []kind{anything}, typeArg: mayHaveTypeArg, flags: canFail},
	opSetDagOp:     {name: "setdagop", operands: []kind{dagKind, recordKind}, result: dagType},
	opGetDagOpName: {name: "getdagopname", operands: []kind{anything}, result: stringType},
	opSetDagOpName: {name: "setdagopname", operands: []kind{dagKind, stringKind}, result: dagType},
	opGetDagArg:    {name: "getdagarg", operands: []kind{dagKind, number | stringKind}, typeArg: needsTypeArg, flags: canFail},
	opSetDagArg:    {name: "setdagarg", operands: []kind{anything, dagKey, anything}, result: dagType, flags: canFail},
	opGetDagName:   {name: "getdagname", operands: []kind{dagKind, number}, result: stringType, flags: canFail},
	opSetDagName:   {name: "setdagname", operands: []kind{anything, dagKey, stringKind | unsetKind}, result: dagType, flags: canFail},

	opCast:        {name: "cast", operands: []kind{anything}, typeArg: needsTypeArg},
	opIsA:         {name: "isa", operands: []kind{anything}, typeArg: needsTypeArg, result: intType},
	opExists:      {name: "exists", operands: []kind{stringKind}, typeArg: needsTypeArg, result: intType, flags: hasLookup},
	opInstances:   {name: "instances", operands: []kind{stringKind}, optional: 1, typeArg: needsTypeArg, flags: hasLookup},
	opInitialized: {name: "initialized", operands: []kind{anything}, result: intType},

	opInstantiate: {flags: canFail},
	opOwnName:     {flags: hasField},
	opFailed:      {flags: hasLookup | canFail},
}

var opcodesByName = func() map[string]opcode {
	byName := map[string]opcode{"getop": opGetDagOp, "setop": opSetDagOp}
	for op := range opSelect {
		byName[signatures[op].name] = op
	}
	return byName
}()

// operate applies an operator now if its operands allow, and otherwise later.
func (x *evaluator) operate(f *form, args ...Value) Value {
	if result := x.apply(f, args); result != nil {
		return result
	}
	return x.newExpr(new(*f), args) // a copy, so that a form which is applied at once stays on the stack
}

// apply applies an operator to evaluated operands. It returns nil if they do not decide the result yet.
func (x *evaluator) apply(f *form, args []Value) Value {
	switch f.op {
	case opAdd, opSub, opMul, opDiv, opAnd, opOr, opXor, opShl, opSra, opSrl:
		return x.arithmetic(f, args[0], args[1])
	case opNot, opLogTwo:
		return x.unaryArithmetic(f, args[0])
	case opEq, opNe, opLt, opLe, opGt, opGe:
		x.spendOnText(args[0])
		return compare(f.op, args[0], args[1])
	case opIf, opCond:
		return x.choose(f, args)
	case opStrConcat:
		return x.concatStrings(args)
	case opSubst:
		return x.subst(f, args[0], args[1], args[2])
	case opSubstr, opFind, opToLower, opToUpper, opMatch:
		return x.stringOperator(f, args)
	case opInterleave:
		return x.interleave(args[0], args[1])
	case opRepr:
		return x.repr(args[0])
	case opSize, opEmpty:
		return size(f.op, args[0])
	case opHead, opTail, opListFlatten, opElement, opSlice, opListConcat, opListRemove:
		return x.listOperator(f, args)
	case opListSplat:
		return x.splat(f, args[0], args[1])
	case opRange, opClosedRange:
		return x.intRange(f, args)
	case opForeach, opFilter, opSort, opFoldl:
		return x.loop(f, args)
	case opDag:
		return x.makeDag(f, args[0], args[1], args[2])
	case opCon, opGetDagOp, opSetDagOp, opGetDagOpName, opSetDagOpName, opGetDagArg, opSetDagArg, opGetDagName, opSetDagName:
		return x.dagOperator(f, args)
	case opCast:
		return x.cast(f, args[0])
	case opIsA:
		return x.isA(args[0], f.tested)
	case opExists:
		return x.exists(f, args[0])
	case opInstances:
		return x.instancesNamed(f, args[0])
	case opInitialized:
		if isConstant(args[0]) {
			return boolToInt(!isUnset(args[0]))
		}
	case opSelect:
		return x.selectField(f, args[0])
	case opInstantiate:
		return x.instantiate(f, args)
	case opOwnName:
		if x.building != nil {
			x.late++
			return x.newString(x.building.record.Name(), false)
		}
	case opFailed:
		panic(f.failure)
	}
	return nil
}

// dropsOperands reports whether the first operand can decide that others are not needed.
func (op opcode) dropsOperands() bool { return op == opIf || op == opCond || op == opAnd || op == opOr }
