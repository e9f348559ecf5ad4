package records

import (
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// A check is an assert, or a dump if it has no condition.
type check struct {
	node               tdparse.Node
	condition, message Value
}

func (x *evaluator) runCheck(c *check) {
	if c.condition != nil {
		condition := x.eval(c.condition)
		holds, known := AsInt(condition)
		if !known {
			x.failOnLookup(c.node, condition)
			x.fail(c.node, "the condition of this assert is %s, not a number", brief(condition))
		}
		if holds != 0 {
			if traitsOf(c.message).flags&canFail != 0 {
				x.eval(c.message)
			}
			return
		}
	}
	message := x.eval(c.message)
	if !x.inRecord() && traitsOf(message).flags&hasLookup != 0 {
		message = x.evalFinal(message)
		if c.condition == nil {
			x.noteConstruct(DumpOfMissingRecord, c.node)
		}
	}
	text, ok := message.(*String)
	if !ok {
		text = &String{Text: Format(message)}
	}
	if c.condition != nil {
		x.fail(c.node, "assertion failed: %s", text.Text)
	}
	if !ok {
		x.fail(c.node, "cannot evaluate %s", brief(message))
	}
	x.spend(32 + len(text.Text)/4)
	x.dumps = append(x.dumps, diag.Note{Span: c.node.Where(), Message: text.Text})
}
