package records

// A Dialect is the ways in which a release gives other values than the newest, whose Dialect is 0.
// What a release merely rejects is a [Construct] instead.
//
// Only the records tell which release a program is for. So when expansion first meets one of these
// rules, it goes by the records so far, which nearly always include LLVM's headers. If the finished
// records contradict such a guess, it starts again.
type Dialect uint16

// The rules that make up a Dialect.
const (
	OuterNamesFirst     Dialect = 1 << iota // a field hides a template argument, that a defvar, and that a loop variable
	LookupsInRecords                        // !cast and !exists find a record only from inside another
	SaturatedLiterals                       // a decimal or binary literal from 2^63 on is 2^63-1
	StrictLogic                             // !and and !or need the values of both operands
	EagerLogic                              // they evaluate the second operand even if the first decides
	StaticIsA                               // !isa is false of a class that does not derive from the declared type
	ConstantCondDefault                     // a !cond is a parameter's default only if its values are constants
	ForeachDropsName                        // !foreach drops the name of an operator when it changes a dag
	ConDropsName                            // so does !con
)

// guesses are the rules that a run has met, and those of them that it follows.
type guesses struct{ met, followed Dialect }

// follows reports whether a rule holds. Ask only where the outcome may depend on it.
func (x *evaluator) follows(rule Dialect) bool {
	if x.guesses.met&rule == 0 {
		overwrite(x.registry, &x.guesses, guesses{x.guesses.met | rule, x.guesses.followed | x.guessDialect()&rule})
	}
	return x.guesses.followed&rule != 0
}

func (e *Expander) guessDialect() Dialect {
	switch {
	case e.DialectOf == nil:
		return 0
	case e.corrected != nil:
		return *e.corrected
	}
	return e.DialectOf(&Set{registry: e.evaluator.registry, rereader: new(rereader)})
}

// guessedWrong reports whether set was made by a rule that its dialect lacks, or the reverse.
// If so, the next run starts from nothing and follows that dialect.
func (e *Expander) guessedWrong(set *Set) bool {
	if e.DialectOf == nil {
		return false
	}
	actual, made := e.DialectOf(set), set.registry.guesses
	if actual&made.met == made.followed {
		return false
	}
	e.corrected, e.visits, e.keeps, e.backup = &actual, nil, false, nil
	if !set.registry.resumable {
		e.evaluator = &evaluator{registry: newRegistry(false)}
	}
	return true
}
