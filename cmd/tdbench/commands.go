package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// commandLines start with the plain check. CASE includes ROOT from a folder where its snapshot may be written.
var commandLines = []string{
	"check --gen dag-isel ROOT", "check ROOT", "check -Wall --format sarif ROOT", "patterns ROOT", "patterns --gisel ROOT", "records ROOT",
	"explain ROOT zextloadi8", "fix --diff ROOT", "select --all ROOT load", "coverage ROOT", "test --update CASE", "test CASE", "diff ROOT ROOT",
}

// requests are those that the language server answers from a backend.
var requests = []string{
	protocol.MethodTextDocumentHover, protocol.MethodTextDocumentDefinition, protocol.MethodTextDocumentReferences,
	protocol.MethodTextDocumentDocumentHighlight, protocol.MethodTextDocumentCompletion, protocol.MethodTextDocumentSignatureHelp,
	protocol.MethodTextDocumentInlayHint, protocol.MethodTextDocumentSemanticTokensFull, protocol.MethodTextDocumentFoldingRange,
	protocol.MethodTextDocumentDocumentSymbol, protocol.MethodWorkspaceSymbol, protocol.MethodTextDocumentCodeAction,
	protocol.MethodTextDocumentPrepareRename, protocol.MethodTextDocumentRename,
}

// commandsTable gives the CPU time and memory of each command in plain checks of the same input, and the slowest answer to each request.
func (o *options) commandsTable(inputs []input, scratch string) (string, error) {
	rows := lists.Map(slices.Concat(commandLines, requests), func(name string) string { return "| `" + name + "` |" })
	head := "| |"
	for i, in := range inputs {
		cells, err := o.commandsColumn(in, filepath.Join(scratch, fmt.Sprintf("Case%d.td", i)))
		if err != nil {
			return "", fmt.Errorf("%s: %w", in.name, err)
		}
		head += " " + in.name + " |"
		for row, cell := range cells {
			rows[row] += " " + cell + " |"
		}
	}
	return head + "\n| --- |" + strings.Repeat(" --: |", len(inputs)) + "\n" + strings.Join(rows, "\n") + "\n", nil
}

func (o *options) commandsColumn(in input, testCase string) ([]string, error) {
	if err := os.WriteFile(testCase, fmt.Appendf(nil, "include %q\n", filepath.Base(in.root)), 0o600); err != nil {
		return nil, err
	}
	paths := strings.NewReplacer("ROOT", in.root, "CASE", testCase)
	costs, err := measure(lists.Map(commandLines, func(line string) command {
		return command{args: slices.Concat([]string{o.Tdinfer}, lists.Map(strings.Fields(line), paths.Replace), o.includes(in)), mayFail: line != commandLines[0]}
	}), o.Runs)
	if err != nil {
		return nil, err
	}
	cells := lists.Map(costs, func(c cost) string { return fmt.Sprintf("%.1f / %.1f", c.cpu/costs[0].cpu, c.memory/costs[0].memory) })
	cells[0] = fmt.Sprintf("%.2f s / %.0f MiB", costs[0].cpu, costs[0].memory)
	_, _, err = o.withServer(func(e *editing) error {
		path := mostPatterns(filepath.Dir(in.root))
		ends, err := e.operandsOf(path)
		for _, method := range requests {
			if err == nil {
				err = e.askEverywhere(method, path, ends)
				cells = append(cells, fmt.Sprintf("%.0f ms", 1000*percentile(e.samples[request], 100)))
			}
		}
		return err
	})
	return cells, err
}

// mostPatterns returns the file of a folder that spells most patterns.
func mostPatterns(dir string) (best string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.td"))
	most := 0
	for _, path := range paths {
		text, _ := os.ReadFile(path) // the check has read them
		if count := strings.Count(string(text), "Pat<"); count > most {
			best, most = path, count
		}
	}
	return best
}

// askEverywhere times a request at a few operands. One set of parameters serves every method.
func (e *editing) askEverywhere(method, path string, ends []protocol.Position) error {
	const places = 5
	e.samples[request] = nil
	for spread := range slices.Chunk(ends, (len(ends)+places-1)/places) {
		params := fmt.Sprintf(`{"textDocument":{"uri":%q},"position":{"line":%d,"character":%d},"newName":"renamed","query":"a",
			"range":{"start":{"line":%[2]d,"character":0},"end":{"line":%[4]d,"character":0}},"context":{"includeDeclaration":true,"diagnostics":[]}}`,
			uri.File(path), spread[0].Line, spread[0].Character-1, spread[0].Line+60)
		err := e.time(request, func() error {
			_, err := e.Call(e.ctx, method, protocol.LSPAny(params))
			return err
		})
		if err != nil && !strings.HasSuffix(strings.ToLower(method), "rename") { // not every name can be renamed
			return err
		}
	}
	return nil
}
