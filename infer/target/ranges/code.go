package ranges

import (
	"math"
	"math/bits"
	"regexp"
	"strings"
	"sync"

	"github.com/tdinfer/tdinfer/infer/target/cond"
)

// Code is the body of a C++ function that tests a constant: as Imm, or as the node N.
type Code struct {
	variables []variable
	result    *cond.Expr
}

type variable struct {
	name  string
	value *cond.Expr
}

var (
	comment     = lazily(`//[^\n]*|/\*(?s:.*?)\*/`)
	definition  = lazily(`^\s*(?:const\s+)?(u?int(?:8|16|32|64)_t|unsigned|int|auto)\s+(\w+)\s*=([^;]*);`)
	earlyReturn = lazily(`^\s*if\s*(\([^;{}]*\))\s*return\b([^;]*);\s*(?:else\s+)?return\b([^;]*);\s*$`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Read reads definitions of integers and then a return, or an if that chooses between two. What it cannot read is unknown.
func Read(text string) *Code {
	c := &Code{result: new(cond.Expr)}
	if len(text) > cond.MaxLength {
		return c
	}
	text = comment().ReplaceAllString(text, " ")
	for {
		parts := definition().FindStringSubmatch(text)
		if parts == nil {
			break
		}
		value := cond.Parse(parts[3])
		if parts[1] != "auto" {
			value = &cond.Expr{Kind: cond.Call, Name: parts[1], Args: []*cond.Expr{value}}
		}
		c.variables, text = append(c.variables, variable{parts[2], value}), text[len(parts[0]):]
	}
	c.result = cond.Parse(earlyReturn().ReplaceAllString(text, "$1 ? ($2) : ($3)"))
	return c
}

// Accepts returns the constants of a type with some bits, at most 64, for which the code returns true.
func (c *Code) Accepts(width int) Range {
	subject := &term{integer: integer{64, false}, bits: width, inputs: func(s Set) (Set, bool) { return s, true }}
	e := evaluator{subject: subject, variables: map[string]*term{"Imm": subject}, work: new(int)}
	for _, v := range c.variables {
		e.variables[v.name] = e.term(v.value)
	}
	return e.test(c.result).And(Exactly(Signed(width)))
}

// maxWork bounds the operators of one evaluation, counting those of a variable once. Real leaves have a dozen.
const maxWork = 200

type evaluator struct {
	subject   *term
	variables map[string]*term
	work      *int
}

func (e evaluator) term(x *cond.Expr) *term {
	*e.work++
	switch {
	case *e.work > maxWork:
	case x.Kind == cond.Number && !x.Long && (x.Value <= math.MaxInt32 || x.Unsigned && x.Value <= math.MaxUint32):
		return &term{integer: integer{32, x.Unsigned}, constant: int64(x.Value)}
	case x.Kind == cond.Number && (x.Long || x.Value > math.MaxUint32):
		return &term{integer: integer{64, x.Unsigned || x.Value > math.MaxInt64}, constant: int64(x.Value)}
	case x.Kind == cond.Number: // unsigned if it was written in hexadecimal; only arithmetic of 32 bits can tell
		return &term{integer: integer{ambiguousWidth, false}, constant: int64(x.Value)}
	case x.Kind == cond.Name && x.Receiver == nil:
		return e.variables[x.Name]
	case x.Kind == cond.Call:
		return e.call(x)
	case x.Kind == cond.Unary && (x.Name == "-" || x.Name == "~"):
		t := e.term(x.Args[0])
		if t == nil || t.width == ambiguousWidth {
			return nil
		}
		t = t.as(common(t.integer, t.integer)).negated()
		if t != nil && x.Name == "~" {
			return t.plus(-1)
		}
		return t
	case x.Kind == cond.Binary:
		return arithmetic(x.Name, e.term(x.Args[0]), e.term(x.Args[1]))
	}
	return nil
}

// ambiguousWidth stands for the type of a literal from 2^31 to 2^32-1, which depends on its base.
const ambiguousWidth = 33

func (e evaluator) call(x *cond.Expr) *term {
	if to, isCast := integers[x.Name]; isCast && x.Receiver == nil && len(x.Args) == 1 {
		return e.term(x.Args[0]).as(to)
	}
	if x.Name == "static_cast" && len(x.Template) == 1 && len(x.Args) == 1 {
		return e.call(&cond.Expr{Name: x.Template[0].Name, Args: x.Args})
	}
	if x.Receiver == nil {
		return nil
	}
	switch x.Receiver.String() {
	case "N", "Imm", "cast<ConstantSDNode>(N)":
		if x.Name == "getSExtValue" {
			return e.subject
		}
		if x.Name == "getZExtValue" {
			return e.subject.as(integer{e.subject.bits, true}).as(integer{64, true})
		}
	}
	return nil
}

// test returns the values for which an expression is true.
func (e evaluator) test(x *cond.Expr) Range {
	switch {
	case x.Kind == cond.Unary && x.Name == "!":
		return e.test(x.Args[0]).Not()
	case x.Kind == cond.Call && x.Receiver == nil && strings.HasPrefix(strings.TrimPrefix(x.Name, "llvm::"), "is"):
		return e.fits(x)
	case x.Kind == cond.Call && x.Receiver != nil && x.Receiver.String() == "N" && x.Name == "isZero":
		return Exactly(Between(0, 0))
	case x.Kind == cond.Call && x.Receiver != nil && len(x.Args) == 1 && (x.Name == "isIntN" || x.Name == "isSignedIntN"):
		return e.fitsAPInt(x)
	case x.Kind != cond.Binary:
	case x.Name == "&&":
		return e.test(x.Args[0]).And(e.test(x.Args[1]))
	case x.Name == "||":
		return e.test(x.Args[0]).Or(e.test(x.Args[1]))
	case x.Name == "?" && x.Args[1].Name == ":":
		condition, yes, no := e.test(x.Args[0]), e.test(x.Args[1].Args[0]), e.test(x.Args[1].Args[1])
		return condition.And(yes).Or(condition.Not().And(no)).Or(yes.And(no))
	case x.Name == "==":
		return e.equal(x.Args[0], x.Args[1])
	case x.Name == "!=":
		return e.equal(x.Args[0], x.Args[1]).Not()
	case x.Name == "<":
		return less(e.term(x.Args[0]), e.term(x.Args[1]))
	case x.Name == ">":
		return less(e.term(x.Args[1]), e.term(x.Args[0]))
	case x.Name == "<=":
		return less(e.term(x.Args[1]), e.term(x.Args[0])).Not()
	case x.Name == ">=":
		return less(e.term(x.Args[0]), e.term(x.Args[1])).Not()
	}
	return e.equal(x, &cond.Expr{Kind: cond.Number}).Not()
}

// fitsAPInt reads the methods of an APInt that do as isUIntN and isIntN.
func (e evaluator) fitsAPInt(x *cond.Expr) Range {
	value := &cond.Expr{Kind: cond.Call, Name: "getSExtValue", Receiver: x.Receiver}
	if x.Receiver.Name == "getAPIntValue" {
		value.Receiver = x.Receiver.Receiver
	}
	test := &cond.Expr{Name: "isIntN", Args: []*cond.Expr{x.Args[0], value}}
	if x.Name == "isIntN" {
		test.Name, value.Name = "isUIntN", "getZExtValue"
	}
	return e.fits(test)
}

// fits reads isInt and its kin.
func (e evaluator) fits(x *cond.Expr) Range {
	args := append(x.Template[:len(x.Template):len(x.Template)], x.Args...)
	var sizes []int
	for i := range len(args) - 1 {
		size := e.term(args[i])
		if size == nil || size.inputs != nil || size.constant < 0 || size.constant > 64 {
			return Unknown()
		}
		sizes = append(sizes, int(size.constant))
	}
	var values Set
	switch name := strings.TrimPrefix(x.Name, "llvm::"); {
	case len(sizes) == 1 && (name == "isInt" || name == "isIntN"):
		values = Signed(sizes[0])
	case len(sizes) == 1 && (name == "isUInt" || name == "isUIntN"):
		values = Unsigned(sizes[0])
	case len(sizes) == 2 && name == "isShiftedInt":
		values = Signed(sizes[0] + sizes[1]).And(Aligned(sizes[1]))
	case len(sizes) == 2 && name == "isShiftedUInt":
		values = Unsigned(sizes[0] + sizes[1]).And(Aligned(sizes[1]))
	default:
		return Unknown()
	}
	return e.term(args[len(sizes)]).within(values)
}

func (e evaluator) equal(x, y *cond.Expr) Range {
	if y.Kind == cond.Binary && (y.Name == "&" || y.Name == "%") {
		x, y = y, x
	}
	if x.Kind == cond.Binary && (x.Name == "&" || x.Name == "%") {
		return e.masked(x, y)
	}
	a, b := converted(e.term(x), e.term(y))
	if a != nil && a.inputs == nil {
		a, b = b, a
	}
	if a == nil || b.inputs != nil {
		return Unknown()
	}
	return a.within(Between(b.constant, b.constant))
}

// masked reads the tests (v & 3) == 0, v % 4 == 0 and (v & 0xfc) == v.
func (e evaluator) masked(x, equals *cond.Expr) Range {
	v, operand := converted(e.term(x.Args[0]), e.term(x.Args[1]))
	if v == nil || operand.inputs != nil {
		return Unknown()
	}
	cleared := uint64(operand.constant) // the bits that the test wants to be 0
	switch isZero := equals.Kind == cond.Number && equals.Value == 0; {
	case x.Name == "%" && isZero && operand.constant > 0 && bits.OnesCount64(cleared) == 1:
		cleared--
	case x.Name == "&" && isZero:
	case x.Name == "&" && equals.String() == x.Args[0].String():
		cleared = ^cleared
	default:
		return Unknown()
	}
	low, high := bits.TrailingZeros64(^cleared), bits.LeadingZeros64(^cleared)
	if low+high != bits.OnesCount64(cleared) {
		return Unknown()
	}
	return v.within(Unsigned(64 - high).And(Aligned(low)))
}
