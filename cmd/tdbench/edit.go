package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// The columns of the edit job, and then those of the typing and commands jobs.
const (
	reference = iota
	firstLoad
	patternEdit
	burstEdit
	registerEdit
	wholeCheck
	hover
	restingCompletion
	typedCompletion
	restingSignature
	typedSignature
	request
	columns
)

const (
	// thinking is the pause before an edit that is not part of a burst.
	thinking = 500 * time.Millisecond
	// burst is how many edits follow one another without a pause.
	burst = 4
)

// An editing is one language server with the buffers that the benchmark edits.
type editing struct {
	*lspclient.Client
	ctx     context.Context
	saved   map[string]string
	edits   int
	samples [columns][]cost
}

// editTable times a language server, from sending an edit to receiving its diagnostics.
func (o *options) editTable(inputs []input) (string, error) {
	table := "| Backend | `llvm-tblgen`, ms | First load, ms | Pattern edit, ms | Faster | In a burst, ms | Faster | Register edit, ms | Faster | Whole check, ms | Hover, ms | Peak, MiB |\n" +
		"| --- |" + strings.Repeat(" --: |", 11) + "\n"
	for _, in := range inputs {
		samples, memory, err := o.withServer(func(e *editing) error { return e.play(in, o.commands(in)[1], o.Runs) })
		if err != nil {
			return "", fmt.Errorf("%s: %w", in.name, err)
		}
		ms := lists.Map(samples[:hover+1], func(column []cost) float64 { return 1000 * medianCost(column).wall })
		table += fmt.Sprintf("| %s | %.0f | %.0f |", in.name, ms[reference], ms[firstLoad])
		for _, edit := range ms[patternEdit:wholeCheck] {
			table += fmt.Sprintf(" %.0f | %.1fx |", edit, ms[reference]/edit)
		}
		table += fmt.Sprintf(" %.0f | %.1f | %.0f |\n", ms[wholeCheck], ms[hover], memory)
	}
	return table, nil
}

// withServer runs a language server for the length of some work, and returns what that timed and the peak memory in MiB.
func (o *options) withServer(work func(*editing) error) (samples [columns][]cost, memory float64, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	server := exec.CommandContext(ctx, o.Tdinfer, "lsp")
	server.Stderr = os.Stderr
	to, inErr := server.StdinPipe()
	from, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return samples, 0, err
	}
	e := &editing{Client: lspclient.Connect(ctx, from, to), ctx: ctx, saved: map[string]string{}}
	if _, err := e.Initialize(ctx, `{"general":{"positionEncodings":["utf-8"]},"textDocument":{"hover":{"contentFormat":["markdown"]}}}`); err != nil {
		return samples, 0, err
	}
	if err := work(e); err != nil {
		return samples, 0, err
	}
	if err := errors.Join(e.Exit(ctx), server.Wait()); err != nil {
		return samples, 0, err
	}
	return e.samples, peakBytes(server.ProcessState) / (1 << 20), nil
}

func (e *editing) play(in input, tblgen command, runs int) error {
	dir := filepath.Dir(in.root)
	registers := filepath.Join(dir, in.name+"RegisterInfo.td")
	if err := e.time(firstLoad, func() error { return e.open(registers) }); err != nil {
		return err
	}
	patterns, ends, err := e.operandsIn(dir)
	if err != nil {
		return err
	}
	middle := middlePattern(e.saved[patterns])
	// A hover waits for the whole check.
	settle := func() error {
		_, err := e.Call(e.ctx, protocol.MethodTextDocumentHover, protocol.TextDocumentPositionParams{TextDocument: lspclient.Document(patterns)})
		return err
	}
	for range runs {
		sample, err := tblgen.run()
		if err != nil {
			return err
		}
		e.samples[reference] = append(e.samples[reference], sample)
		// A pattern is mistyped and then mended, each time into a text that is new.
		for i := range 2 + burst {
			line, errorCount := "def : Pat<(i32 (fneg (i32 %d))), (IMPLICIT_DEF)>;", 1
			if i%2 == 1 {
				line, errorCount = "def : Pat<(i32 (ctpop (i32 %d))), (IMPLICIT_DEF)>;", 0
			}
			if i >= 2 {
				err = e.edit(burstEdit, patterns, middle, line, errorCount)
			} else {
				time.Sleep(thinking)
				err = e.time(wholeCheck, func() error { return errors.Join(e.edit(patternEdit, patterns, middle, line, errorCount), settle()) })
			}
			if err != nil {
				return err
			}
		}
		if err := settle(); err != nil {
			return err
		}
		// A new register makes every pattern be solved again.
		time.Sleep(thinking)
		if err := errors.Join(e.edit(registerEdit, registers, len(e.saved[registers]), `def Benchmark%d : Register<"">;`, 0), settle()); err != nil {
			return err
		}
	}
	if _, err := e.write(patterns, e.saved[patterns]); err != nil {
		return err
	}
	return errors.Join(settle(), e.hoverIn(patterns, ends, 4*runs))
}

var patternStart = regexp.MustCompile(`(?m)[;{]\s*^ *def ?: ?Pat ?<`)

// middlePattern returns a place before the Pat that is nearest to the middle of a text, or else its end.
func middlePattern(text string) int {
	best := len(text)
	for _, at := range patternStart.FindAllStringIndex(text, -1) {
		if distance := func(at int) int { return max(at-len(text)/2, len(text)/2-at) }; distance(at[0]) < distance(best) {
			best = at[0] + 1
		}
	}
	return best
}

func (e *editing) time(column int, work func() error) error {
	start := time.Now()
	err := work()
	e.samples[column] = append(e.samples[column], cost{wall: time.Since(start).Seconds()})
	return err
}

func (e *editing) open(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	e.saved[path] = strings.ToValidUTF8(string(text), "?")
	_, err = e.write(path, e.saved[path])
	return err
}

func (e *editing) write(path, text string) (errorCount int, err error) {
	if err := e.Write(e.ctx, path, text); err != nil {
		return 0, err
	}
	list, err := e.Diagnostics(e.ctx, path)
	return len(lists.Filter(list, func(d protocol.Diagnostic) bool { return d.Severity == protocol.DiagnosticSeverityError })), err
}

// edit puts in a line that no earlier edit had, and moves every place in the file with a first one.
// It fails unless the first diagnostics have the expected errors, since wrong ones may be quick.
func (e *editing) edit(column int, path string, at int, line string, errorCount int) error {
	e.edits++
	text := fmt.Sprintf("// %s\n%s\n%s\n%s", strings.Repeat("-", e.edits), e.saved[path][:at], fmt.Sprintf(line, e.edits), e.saved[path][at:])
	return e.time(column, func() error {
		got, err := e.write(path, text)
		if err == nil && got != errorCount {
			err = fmt.Errorf("%s has %d errors after an edit, want %d", path, got, errorCount)
		}
		return err
	})
}

// operandsIn opens a backend's largest instruction file, and returns the end of each operand and operator that has a hint.
func (e *editing) operandsIn(dir string) (largest string, ends []protocol.Position, err error) {
	var size int64
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.Contains(entry.Name(), "Instr") && filepath.Ext(entry.Name()) == ".td" && info.Size() > size {
			largest, size = filepath.Join(dir, entry.Name()), info.Size()
		}
	}
	if err == nil {
		ends, err = e.operandsOf(largest)
	}
	return largest, ends, err
}

func (e *editing) operandsOf(path string) ([]protocol.Position, error) {
	if err := e.open(path); err != nil {
		return nil, err
	}
	raw, err := e.Call(e.ctx, protocol.MethodTextDocumentInlayHint,
		protocol.InlayHintParams{TextDocument: lspclient.Document(path), Range: protocol.Range{End: protocol.Position{Line: uint32(len(e.saved[path]))}}})
	var hints []protocol.InlayHint
	if err := errors.Join(err, protocol.Unmarshal([]byte(raw), &hints)); err != nil || len(hints) == 0 {
		return nil, errors.Join(fmt.Errorf("found no operands in %s", path), err)
	}
	return lists.Map(hints, func(hint protocol.InlayHint) protocol.Position { return hint.Position }), nil
}

// hoverIn hovers over operands that are spread through a backend's largest instruction file.
func (e *editing) hoverIn(largest string, ends []protocol.Position, times int) error {
	for spread := range slices.Chunk(ends, (len(ends)+times-1)/times) {
		at := protocol.TextDocumentPositionParams{TextDocument: lspclient.Document(largest), Position: spread[0]}
		at.Position.Character--
		if err := e.time(hover, func() error {
			answer, err := e.Call(e.ctx, protocol.MethodTextDocumentHover, at)
			if err == nil && !strings.Contains(answer, "**") {
				err = fmt.Errorf("a hover at %s:%d gives no type", largest, at.Position.Line+1)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
