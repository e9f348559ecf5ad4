package records

import "github.com/tdinfer/tdinfer/tdparse/diag"

// Input past one of these limits gets a `limit` error, and expansion stops.
const (
	MaxRecords      = 2_500_000
	MaxClasses      = 100_000
	MaxFields       = 4_096    // of one record
	MaxSuperclasses = 512      // of one record
	MaxListLength   = 1 << 20  // also of a dag's arguments and of a range
	MaxStringLength = 16 << 20 // in bytes
	MaxBitsWidth    = 1 << 16
	MaxValueDepth   = 4_000     // nesting of one value or expression
	MaxValueSize    = 4_000_000 // elements of one value, counting those of its parts
	MaxRecursion    = 2_000     // nesting of C<...> records and of defms
	MaxRepeat       = 255       // the count in `x{n}` of a regular expression, as in llvm-tblgen

	// MaxWork bounds a whole run. A unit is one operator applied or about 16 bytes built.
	MaxWork = 125_000_000

	// maxEvaluationDepth bounds the Go stack, where fields and C<...> records refer to one another.
	maxEvaluationDepth = 200_000
)

// requireAtMost stops the run if n is past a limit, which format names.
func (x *evaluator) requireAtMost(n, limit int, format string) {
	if n > limit {
		x.exceed(format, limit)
	}
}

// exceed is apart so that requireAtMost can be inlined.
func (x *evaluator) exceed(format string, limit int) {
	panic(&stop{limit: diag.New(diag.Limit, x.statement.Where(), format, limit)})
}

// spend counts work, and now and then checks the limit and the context.
func (x *evaluator) spend(units int) {
	x.untilCheck -= units
	if x.untilCheck < 0 {
		x.checkWork()
	}
}

const workPerCheck = 1 << 16

func (x *evaluator) checkWork() {
	x.work, x.untilCheck = x.work+workPerCheck-x.untilCheck, workPerCheck
	if err := x.ctx.Err(); err != nil {
		panic(&stop{canceled: err})
	}
	x.requireAtMost(x.work, MaxWork, "expanding the records takes more than %d steps")
}

func (x *evaluator) checkLength(n int) {
	x.requireAtMost(n, MaxListLength, "a list, dag or range has more than %d elements")
}

func (x *evaluator) checkStringLength(n int) {
	x.requireAtMost(n, MaxStringLength, "a string is longer than %d bytes")
}

func (x *evaluator) checkWidth(n int64) {
	x.requireAtMost(int(min(n, MaxBitsWidth+1)), MaxBitsWidth, "a bits value is wider than %d")
}

func (x *evaluator) checkFieldCount(n int) {
	x.requireAtMost(n, MaxFields, "a record has more than %d fields")
}
