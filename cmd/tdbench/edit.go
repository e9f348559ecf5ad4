package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// The columns of the edit job, and then those of the typing job.
const (
	reference = iota
	firstLoad
	instructionEdit
	burstEdit
	registerEdit
	hover
	restingCompletion
	typedCompletion
	restingSignature
	typedSignature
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
	table := "| Backend | `llvm-tblgen`, ms | First load, ms | Instruction edit, ms | Faster | In a burst, ms | Faster | Register edit, ms | Faster | Hover, ms | Peak, MiB |\n" +
		"| --- |" + strings.Repeat(" --: |", 10) + "\n"
	for _, in := range inputs {
		samples, memory, err := o.withServer(func(e *editing) error { return e.play(in, o.commands(in)[1], o.Runs) })
		if err != nil {
			return "", fmt.Errorf("%s: %w", in.name, err)
		}
		ms := lists.Map(samples[:], func(column []cost) float64 { return 1000 * medianCost(column).wall })
		table += fmt.Sprintf("| %s | %.0f | %.0f |", in.name, ms[reference], ms[firstLoad])
		for _, edit := range ms[instructionEdit:hover] {
			table += fmt.Sprintf(" %.0f | %.1fx |", edit, ms[reference]/edit)
		}
		table += fmt.Sprintf(" %.1f | %.0f |\n", ms[hover], memory)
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
	if _, err := e.Initialize(ctx, `{"general":{"positionEncodings":["utf-8"]}}`); err != nil {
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
	instructions, registers := filepath.Join(dir, in.name+"InstrInfo.td"), filepath.Join(dir, in.name+"RegisterInfo.td")
	var usual int
	if err := e.time(firstLoad, func() (err error) { usual, err = e.open(instructions); return err }); err != nil {
		return err
	}
	usualInRegisters, err := e.open(registers)
	if err != nil {
		return err
	}
	for range runs {
		sample, err := tblgen.run()
		if err != nil {
			return err
		}
		e.samples[reference] = append(e.samples[reference], sample)
		// A new pattern is mistyped and then removed. A new register makes every pattern be solved again.
		for i := range 2 + burst {
			column, text, want := instructionEdit, "def : Pat<(i32 (fneg (i32 %d))), (IMPLICIT_DEF)>;", usual+1
			if i%2 == 1 {
				text, want = "// %d", usual
			}
			if i < 2 {
				time.Sleep(thinking)
			} else {
				column = burstEdit
			}
			if err := e.edit(column, instructions, text, want); err != nil {
				return err
			}
		}
		time.Sleep(thinking)
		if err := e.edit(registerEdit, registers, `def Benchmark%d : Register<"">;`, usualInRegisters); err != nil {
			return err
		}
	}
	return e.hoverIn(dir, 4*runs)
}

func (e *editing) time(column int, work func() error) error {
	start := time.Now()
	err := work()
	e.samples[column] = append(e.samples[column], cost{wall: time.Since(start).Seconds()})
	return err
}

func (e *editing) open(path string) (diagnostics int, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	e.saved[path] = strings.ToValidUTF8(string(text), "?")
	return e.write(path, e.saved[path])
}

func (e *editing) write(path, text string) (diagnostics int, err error) {
	if err := e.Write(e.ctx, path, text); err != nil {
		return 0, err
	}
	list, err := e.Diagnostics(e.ctx, path)
	return len(list), err
}

// edit adds a last line that no earlier edit had, and moves every place in the file with a first one.
// It fails unless the diagnostics are as expected, since wrong ones may be quick.
func (e *editing) edit(column int, path, lastLine string, want int) error {
	e.edits++
	text := fmt.Sprintf("// %s\n%s\n%s\n", strings.Repeat("-", e.edits), e.saved[path], fmt.Sprintf(lastLine, e.edits))
	return e.time(column, func() error {
		got, err := e.write(path, text)
		if err == nil && got != want {
			err = fmt.Errorf("%s has %d diagnostics after an edit, want %d", path, got, want)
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
		_, err = e.open(largest)
	}
	if err != nil {
		return "", nil, err
	}
	raw, err := e.Call(e.ctx, protocol.MethodTextDocumentInlayHint,
		protocol.InlayHintParams{TextDocument: lspclient.Document(largest), Range: protocol.Range{End: protocol.Position{Line: uint32(size)}}})
	var hints []protocol.InlayHint
	if err := errors.Join(err, protocol.Unmarshal([]byte(raw), &hints)); err != nil || len(hints) == 0 {
		return "", nil, errors.Join(fmt.Errorf("found no operands in %s", largest), err)
	}
	return largest, lists.Map(hints, func(hint protocol.InlayHint) protocol.Position { return hint.Position }), nil
}

// hoverIn hovers over operands that are spread through a backend's largest instruction file.
func (e *editing) hoverIn(dir string, times int) error {
	largest, ends, err := e.operandsIn(dir)
	if err != nil {
		return err
	}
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
