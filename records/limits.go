package records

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
