package records

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/tdinfer/tdinfer/tdparse"
)

// An evaluation is one reading of one expression.
type evaluation struct {
	expr tdparse.Expr
	env  environment
}

func (o Origin) evaluation() evaluation { return evaluation{o.expr, o.env} }

// Value returns what the text evaluates to, or for an [Origin.Item] that item. The bits of a field that stays
// unset are unset in it. It is nil if it depends on something that is not kept: the variable of a !foreach
// around the text, or what the names stood for where a C<...> record was first used.
func (o Origin) Value() Value {
	if o.expr == nil || o.constant != nil {
		return o.constant
	}
	v, known := o.env.values[o.evaluation()]
	if !known {
		v = o.env.set.rereader.read(o, o.locals())
		o.env.values[o.evaluation()] = v
	}
	for _, i := range slices.Backward(o.items) {
		items, _ := itemsOf(v)
		if uint(i) >= uint(len(items)) {
			return nil
		}
		v = items[i]
	}
	return v
}

// locals returns the value, or nil, of each name in the text that is not global.
func (o Origin) locals() map[string]Value {
	values := map[string]Value{}
	tdparse.Inspect(o.expr, func(node tdparse.Node) bool {
		if id, ok := node.(*tdparse.Ident); ok {
			from, v, local := o.resolve(id.Text())
			if v == nil || !isConstant(v) {
				v = from.Value()
			}
			if local {
				values[id.Text()] = v
			}
		}
		return true
	})
	return values
}

// A rereader evaluates text once more after expansion. It is the reader that expansion uses, on a copy of
// the registry, and it makes no records.
type rereader struct {
	mutex  sync.Mutex // a reader keeps its locals in the symbols, which the copy shares
	reader *reader
}

func (again *rereader) read(o Origin, locals map[string]Value) (v Value) {
	again.mutex.Lock()
	defer again.mutex.Unlock()
	if again.reader == nil {
		again.reader = newRereader(*o.env.set.registry)
	}
	r := again.reader
	r.statement, r.work, r.untilCheck, r.loopOps = o.expr, 0, workPerCheck, 0
	r.stage = stage{visibleEarly: allVisible, scope: r.newStamp()}
	r.enterEarly()
	defer r.closeScope(r.openScope())
	defer func() {
		if cause := recover(); cause != nil {
			if _, isLimit := cause.(*stop); !isLimit {
				panic(cause)
			}
		}
	}()
	for name, value := range locals {
		if name := r.symbol(name); name != nil {
			r.addLocal(name, value, parameter)
		}
	}
	r.try(func() {
		read := r.evalFinal(r.read(o.expr, o.want))
		if o.want != nil {
			read = r.convert(read, o.want)
		}
		if read != nil && isConstant(read) {
			v = read
		}
	})
	return v
}

func newRereader(g registry) *reader {
	g.resumable, g.rereading, g.seen, g.constructs = false, true, maps.Clone(g.seen), nil
	g.startSlabs()
	x := &evaluator{registry: &g, ctx: context.Background(), guessDialect: func() Dialect { return 0 }}
	return &reader{runner: &runner{evaluator: x}, scopeStart: -1}
}
