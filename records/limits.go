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
	if x.work > MaxWork {
		x.exceed("expanding the records takes more than %d steps", MaxWork)
	}
}

func (x *evaluator) checkLength(n int) {
	if n > MaxListLength {
		x.exceed("a list, dag or range has more than %d elements", MaxListLength)
	}
}

func (x *evaluator) checkStringLength(n int) {
	if n > MaxStringLength {
		x.exceed("a string is longer than %d bytes", MaxStringLength)
	}
}

func (x *evaluator) checkWidth(n int64) {
	if n > MaxBitsWidth {
		x.exceed("a bits value is wider than %d", MaxBitsWidth)
	}
}

func (x *evaluator) checkFieldCount(n int) {
	if n > MaxFields {
		x.exceed("a record has more than %d fields", MaxFields)
	}
}
