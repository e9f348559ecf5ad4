package lsp

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestMain(m *testing.M) {
	tdtest.UsePreludeOnly()
	m.Run()
}

// An editor is a client of a server that works on a copy of the example backend.
type editor struct {
	*lspclient.Client
	t      *testing.T
	ctx    context.Context
	dir    string
	texts  map[string]string // of the open files, by name
	server *server
	input  io.Writer
	ended  chan error
	// intercept, if set before a message is sent, sees it before the server does.
	intercept chan func(method string)
}

const (
	rootFile         = "BPF.td"
	instructionFile  = "BPFInstrInfo.td"
	registerFile     = "BPFRegisterInfo.td"
	utf8Capabilities = `{"general":{"positionEncodings":["utf-8"]},"workspace":{"workspaceEdit":{"documentChanges":true}},"textDocument":{
		"publishDiagnostics":{"relatedInformation":true},"hover":{"contentFormat":["markdown"]},
		"codeAction":{"isPreferredSupport":true,"codeActionLiteralSupport":{"codeActionKind":{"valueSet":[]}}}}}`
)

// copyExample returns a folder whose name needs percent-encoding.
func copyExample(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "my (é) backend%20#1")
	must(t, os.CopyFS(dir, os.DirFS("../../../examples/bpf")))
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connect starts a server. The deadline only turns a hang into a failure.
func connect(t *testing.T, opts Options) *editor {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	e := &editor{
		Client: lspclient.Connect(ctx, clientIn, clientOut), t: t, ctx: ctx, dir: copyExample(t), texts: map[string]string{},
		server: newServer(ctx, opts), input: clientOut, ended: make(chan error, 1), intercept: make(chan func(string), 1),
	}
	handler := protocol.ServerHandler(e.server, jsonrpc2.MethodNotFoundHandler)
	go func() {
		e.ended <- e.server.serve(serverIn, serverOut, func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
			select {
			case see := <-e.intercept:
				see(request.Method())
			default:
			}
			return handler(ctx, request)
		})
		serverOut.Close()
	}()
	t.Cleanup(func() { clientOut.Close() })
	return e
}

func start(t *testing.T, capabilities string, defines ...string) *editor {
	e := connect(t, Options{Defines: defines})
	_, err := e.Initialize(e.ctx, capabilities)
	must(t, err)
	return e
}

func (e *editor) path(name string) string { return filepath.Join(e.dir, name) }

func (e *editor) text(name string) string {
	if text, open := e.texts[name]; open {
		return text
	}
	data, err := os.ReadFile(e.path(name))
	must(e.t, err)
	return string(data)
}

// write sets a buffer, and returns its diagnostics.
func (e *editor) write(name, text string) []protocol.Diagnostic {
	e.t.Helper()
	e.texts[name] = text
	must(e.t, e.Write(e.ctx, e.path(name), text))
	list, err := e.Diagnostics(e.ctx, e.path(name))
	must(e.t, err)
	return list
}

func (e *editor) open(name string) []protocol.Diagnostic { return e.write(name, e.text(name)) }

func (e *editor) published(name string) []protocol.Diagnostic {
	return e.Published()[uri.File(e.path(name))].Diagnostics
}

// awaitCount waits until a file has that many diagnostics.
func (e *editor) awaitCount(name string, count int) {
	e.t.Helper()
	must(e.t, e.Await(e.ctx, func() bool { return len(e.published(name)) == count }))
}

// at returns the position of the ^ in a marked piece of a file.
func (e *editor) at(name, marked string) protocol.TextDocumentPositionParams {
	e.t.Helper()
	text := e.text(name)
	found := strings.Index(text, strings.Replace(marked, "^", "", 1))
	if found < 0 {
		e.t.Fatalf("%s has no %s", name, marked)
	}
	return protocol.TextDocumentPositionParams{
		TextDocument: lspclient.Document(e.path(name)),
		Position:     encoding(protocol.PositionEncodingKindUTF8).position(source.NewFile(name, text), uint32(found+strings.Index(marked, "^"))),
	}
}

// call makes a request, whose params are of any of the protocol's types.
func call[T any](e *editor, method string, params any) (result T) {
	e.t.Helper()
	raw, err := e.Call(e.ctx, method, params)
	must(e.t, err)
	if raw != "" {
		must(e.t, protocol.Unmarshal([]byte(raw), &result))
	}
	return result
}

func (e *editor) hover(name, marked string) string {
	e.t.Helper()
	hover := call[*protocol.Hover](e, protocol.MethodTextDocumentHover, e.at(name, marked))
	if hover == nil {
		return ""
	}
	return strings.ReplaceAll(hover.Contents.(*protocol.MarkupContent).Value, string(uri.File(e.dir)), "file:///DIR")
}
