package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
)

const (
	// keyInterval is the pause between keystrokes. The check that the last one started is then under way.
	keyInterval = 100 * time.Millisecond
	// placesPerRun is how many operators each run types again.
	placesPerRun = 10
)

// typingTable times completion and signature help, at rest and straight after a keystroke.
func (o *options) typingTable(inputs []input) (string, error) {
	table := "| Backend | Completion, ms | After a keystroke, ms | Signature help, ms | After a keystroke, ms |\n" +
		"| --- |" + strings.Repeat(" --: |", 4) + "\n"
	for _, in := range inputs {
		samples, _, err := o.withServer(func(e *editing) error { return e.typeIn(filepath.Dir(in.root), placesPerRun*o.Runs) })
		if err != nil {
			return "", fmt.Errorf("%s: %w", in.name, err)
		}
		table += "| " + in.name + " |"
		for _, column := range samples[restingCompletion:request] {
			table += fmt.Sprintf(" %.1f / %.1f |", 1000*medianCost(column).wall, 1000*percentile(column, 95))
		}
		table += "\n"
	}
	return table, nil
}

// percentile returns the least wall time that so many of a hundred samples do not exceed.
func percentile(samples []cost, share int) float64 {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return sorted[(len(sorted)*share+99)/100-1].wall
}

// An operator is the name after a dag's bracket.
type operator struct {
	path, name string
	start      protocol.Position
}

// after returns the place that lies some characters past the operator's start.
func (op operator) after(characters int) protocol.Position {
	return protocol.Position{Line: op.start.Line, Character: op.start.Character + uint32(characters)}
}

var lastOperator = regexp.MustCompile(`\((\w{3,})$`)

// typeIn asks about operators that are spread through a backend's largest instruction file, and then types each again.
func (e *editing) typeIn(dir string, places int) error {
	path, ends, err := e.operandsIn(dir)
	if err != nil {
		return err
	}
	lines := strings.Split(e.saved[path], "\n")
	var operators []operator
	for _, end := range ends {
		line := lines[end.Line]
		if found := lastOperator.FindStringSubmatch(line[:end.Character]); found != nil && strings.HasPrefix(line[end.Character:], " ") {
			end.Character -= uint32(len(found[1]))
			operators = append(operators, operator{path, found[1], end})
		}
	}
	var chosen []operator
	for spread := range slices.Chunk(operators, max(1, len(operators)/places)) {
		// An operator that is a parameter has no signature.
		if i := slices.IndexFunc(spread, func(op operator) bool { return e.signature(restingSignature, op) == nil }); i >= 0 {
			chosen = append(chosen, spread[i])
		}
	}
	if len(chosen) == 0 {
		return fmt.Errorf("no operator in %s has a signature", path)
	}
	e.samples[restingSignature] = nil // the first waited for the catalog
	for _, op := range chosen {
		if err := cmp.Or(e.complete(restingCompletion, op, 2), e.signature(restingSignature, op)); err != nil {
			return err
		}
	}
	for _, op := range chosen {
		if err := e.retype(op); err != nil {
			return err
		}
	}
	return nil
}

// retype removes an operator, types its first two letters, and takes the completion.
func (e *editing) retype(op operator) error {
	typed := len(op.name)
	for _, letters := range []int{0, 1, 2, len(op.name)} {
		time.Sleep(keyInterval)
		change := &protocol.TextDocumentContentChangePartial{Range: protocol.Range{Start: op.start, End: op.after(typed)}, Text: op.name[:letters]}
		typed = letters
		err := e.Change(e.ctx, op.path, change)
		if letters < len(op.name) {
			err = cmp.Or(err, e.complete(typedCompletion, op, letters))
		} else {
			err = cmp.Or(err, e.signature(typedSignature, op))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editing) complete(column int, op operator, letters int) error {
	return e.ask(column, protocol.MethodTextDocumentCompletion, op, letters, `"label":"`+op.name[:letters])
}

func (e *editing) signature(column int, op operator) error {
	return e.ask(column, protocol.MethodTextDocumentSignatureHelp, op, len(op.name)+1, `"label":"(`+op.name)
}

// ask times a request. It fails unless the answer holds some text, since wrong ones may be quick.
func (e *editing) ask(column int, method string, op operator, characters int, want string) error {
	return e.time(column, func() error {
		answer, err := e.Call(e.ctx, method, protocol.TextDocumentPositionParams{TextDocument: lspclient.Document(op.path), Position: op.after(characters)})
		if err == nil && !strings.Contains(answer, want) {
			err = fmt.Errorf("%s at %s:%d lacks %s", method, op.path, op.start.Line+1, want)
		}
		return err
	})
}
