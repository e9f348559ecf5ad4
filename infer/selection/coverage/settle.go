package coverage

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/selection/query"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// An Outcome is what llc made of a cell.
type Outcome string

// The outcomes.
const (
	Compiles     Outcome = "compiles"
	CannotSelect Outcome = "cannot-select"
	Fails        Outcome = "fails"
)

// Refused is why a cell is unsettled if llc ends with a diagnostic that the backend gives on purpose.
const Refused = "the backend says that it does not support it"

// A Trial is what is known of a cell once llc has run.
type Trial struct {
	// LLC is empty if the cell was not compiled.
	LLC Outcome
	// Unsettled says why it was not, or why its failure is not shown to be the backend's.
	Unsettled string
	// Message is that of llc, in one line.
	Message string
	// Answer is that of select, for a cell that failed, and File is for the caller to say where it kept the test.
	Answer *selection.Answer
	File   string

	log string
}

// Stopped reports whether llc could not compile the cell, whoever is at fault.
func (t *Trial) Stopped() bool { return t.LLC == CannotSelect || t.LLC == Fails }

// Failed reports whether the backend is at fault.
func (t *Trial) Failed() bool { return t.Stopped() && t.Unsettled == "" }

// Open returns the cells that the files leave in doubt. An intrinsic is not among them if it lacks a feature.
func (t *Table) Open() []*Cell {
	const widestSplit = 16 // elements; LLVM takes long to split more
	return lists.Filter(t.Cells, func(c *Cell) bool {
		switch {
		case c.Group == Intrinsics:
			return c.Status == InCxx || c.Status == Hole
		case c.lacksType:
			return !slices.ContainsFunc(c.Types, func(t irtype.Type) bool { return t.IsScalable() || t.Count() > widestSplit })
		}
		return c.Status != Pattern || c.Conditional
	})
}

// ErrSubtarget says that llc can compile nothing for the table's subtarget.
var ErrSubtarget = errors.New("cannot compile an empty function")

// A settling is the runs of llc for one table.
type settling struct {
	*LLC
	table *Table
	flags []string

	mutex       sync.Mutex
	done, total int
}

// Settle compiles some cells of a table and fills in their trials. It fails if llc cannot compile an empty function.
func (l *LLC) Settle(ctx context.Context, t *Table, cells []*Cell) error {
	s := &settling{LLC: l, table: t, flags: t.Subtarget.Flags()}
	empty := module(t.Subtarget.Triple, func(*function) {})
	var out boundedLog
	failed, err := l.runLogged(ctx, s.flags, empty, &out, new(boundedLog))
	if failed != nil && strings.Contains(failed.log, "-opaque-pointers") { // LLVM 14
		s.flags = append(s.flags, "-opaque-pointers")
		failed, err = l.runLogged(ctx, s.flags, empty, &out, new(boundedLog))
	}
	if err != nil {
		return err
	} else if failed != nil {
		return fmt.Errorf("%s %w with %s: %s", l.Path, ErrSubtarget, strings.Join(s.flags, " "), failed.message())
	} else if !isAssembly(out.String()) {
		return fmt.Errorf("%s writes no assembly for an empty function; give --llc a build of llc", l.Path)
	}
	err = s.checkBackend(ctx)
	if err != nil {
		return err
	}
	t.Settled, t.Flags = true, s.flags

	// Every function loads and stores, so a type that cannot be copied is reported once, in its own cell.
	copies := lists.Filter(t.Cells, func(c *Cell) bool {
		return c.Operation == "load" && slices.ContainsFunc(cells, func(other *Cell) bool { return other.family != nil && slices.Contains(other.Types, c.Types[0]) })
	})
	s.total = len(lists.Distinct(slices.Concat(copies, cells)))
	err = s.compileAll(ctx, copies)
	if err != nil {
		return err
	}
	broken := lists.Filter(copies, func(c *Cell) bool { return c.LLC != Compiles })
	var rest []*Cell
	for _, c := range cells {
		at := slices.IndexFunc(broken, func(b *Cell) bool { return c.family != nil && slices.Contains(c.Types, b.Types[0]) })
		switch {
		case slices.Contains(copies, c):
			continue
		case at >= 0:
			c.Unsettled = fmt.Sprintf("llc cannot load and store %s", broken[at].Types[0])
		case c.writer() == nil:
			c.Unsettled = "the records do not say how to call it"
		default:
			rest = append(rest, c)
			continue
		}
		s.advance(1)
	}
	err = s.compileAll(ctx, rest)
	if err != nil {
		return err
	}
	for _, c := range lists.Filter(t.Cells, (*Cell).Stopped) {
		c.Answer = t.answer(c)
	}
	return nil
}

// checkBackend fails if the triple is another backend's, of which llc's results would say nothing. A backend that began as
// a copy may have kept the names of its passes, so a triple that starts with its own name is not doubted.
func (s *settling) checkBackend(ctx context.Context) error {
	t := s.table
	if t.index.HasName(t.Subtarget.Triple) || strings.HasPrefix(t.Subtarget.Triple, t.index.Triple()) {
		return nil
	}
	names, err := s.backendNames(ctx, s.flags, module(t.Subtarget.Triple, func(*function) {}))
	isOwn := func(name string) bool {
		return t.index.HasName(name) || strings.Contains(strings.ToLower(t.Backend), strings.ToLower(name))
	}
	if err != nil || len(names) == 0 || slices.ContainsFunc(names, isOwn) {
		return err
	}
	return fmt.Errorf("with -mtriple=%s, %s runs the %s backend and not %s; give a triple of that, such as %s",
		t.Subtarget.Triple, s.Path, names[0], t.Backend, t.index.Triple())
}

func (s *settling) advance(cells int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done += cells
	if s.Progress != nil {
		s.Progress(s.done, s.total)
	}
}

// batch is the number of functions in a module. Starting llc costs about as much as compiling twenty.
const batch = 48

func (s *settling) compileAll(ctx context.Context, cells []*Cell) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for some := range slices.Chunk(cells, batch) {
		group.Go(func() error { return s.compile(ctx, some) })
	}
	return group.Wait()
}

// compile compiles some cells as one module. A cell compiles if a module that holds it does, and fails only alone.
func (s *settling) compile(ctx context.Context, cells []*Cell) error {
	if len(cells) == 0 {
		return nil
	}
	failed, err := s.run(ctx, s.flags, s.table.IR(cells...))
	switch {
	case err != nil:
		return err
	case failed == nil:
		for _, c := range cells {
			c.LLC = Compiles
		}
		s.advance(len(cells))
		return nil
	case len(cells) == 1:
		defer s.advance(1)
		return s.judge(ctx, cells[0], failed)
	}
	// Failures come in runs, so the cells after one are tried alone until one compiles. Halving would wait for a hang again and again.
	named := failed.culprits(len(cells))
	var others []*Cell
	for i, c := range cells {
		if !named[i] && !failed.hung && (i == 0 || cells[i-1].Message == "") {
			others = append(others, c)
		} else if err := s.compile(ctx, cells[i:i+1]); err != nil {
			return err
		}
	}
	if len(others) < len(cells) {
		return s.compile(ctx, others)
	}
	if err := s.compile(ctx, cells[:len(cells)/2]); err != nil {
		return err
	}
	return s.compile(ctx, cells[len(cells)/2:])
}

// judge decides whether the failure of a cell is the backend's fault.
func (s *settling) judge(ctx context.Context, c *Cell, failed *failure) error {
	c.LLC, c.Message, c.log = Fails, failed.message(), failed.log
	if strings.Contains(strings.ToLower(c.Message), "cannot select") {
		c.LLC = CannotSelect
	}
	switch {
	case rejected.MatchString(failed.log):
		c.Unsettled = "this llc does not accept the IR"
	case failed.isRefusal():
		c.Unsettled = Refused
	case c.Group == Intrinsics && c.Status != Pattern:
		return s.judgeIntrinsic(ctx, c)
	case (c.Status != Pattern && c.Patterns != nil || c.Operation == "load") && slices.ContainsFunc(c.Types, irtype.Type.IsScalable):
		c.Unsettled = "LLVM cannot expand an operation on scalable vectors, so it needs its feature"
	}
	return nil
}

// judgeIntrinsic blames the backend only for an intrinsic that nothing names, that takes no constant, and that reaches selection as it is whatever the
// features are. C++ that handles an intrinsic may ask anything of the subtarget and of the operands.
func (s *settling) judgeIntrinsic(ctx context.Context, c *Cell) error {
	c.Unsettled = "C++ may handle it with other features or operands"
	if c.Status != Hole || s.table.IsNamed(c.intrinsic.record) || len(c.call().Constants) > 0 ||
		c.Message != "Cannot select: intrinsic %"+c.Operation {
		return nil
	}
	var all []string
	for _, other := range s.table.Cells {
		all = append(all, other.Features...)
	}
	flags := s.flags
	if len(all) > 0 {
		flags = append(slices.Clip(flags), "-mattr=+"+strings.Join(lists.Distinct(all), ",+"))
	}
	again, err := s.run(ctx, flags, s.table.IR(c))
	if again != nil && again.message() == c.Message {
		c.Unsettled = ""
	}
	return err
}

// answer asks about the node in a failure's log or, if that has none, about the cell's own.
func (t *Table) answer(c *Cell) *selection.Answer {
	found, _ := query.Read(c.log) // a log is too short to meet a limit
	if len(found.Queries) == 0 && c.family == nil {
		found, _ = query.Read(t.IR(c))
	}
	q := selection.Query{Name: c.Operation}
	if len(found.Queries) > 0 {
		q = found.Queries[0]
	} else if c.family != nil {
		q = c.queries()[0]
		q.Text, q.Origin = c.Operation+" "+irtype.Join(c.Types), selection.Written
	}
	q.Subtarget = t.Subtarget
	answer := t.index.Ask(q)
	if answer.Verdict == selection.IllegalType && q.Origin == selection.Written && c.family != nil {
		answer.Help = "" // it is for someone who can put another question
	}
	return answer
}
