// Package lsp is tdinfer's language server.
//
// Messages are read in order. Each edit makes a new [snapshot] of the open documents and cancels the
// work on the one before. One goroutine checks the latest snapshot and publishes its diagnostics.
// Requests take turns with it at the [workspace], and answer for the snapshot that they arrived in.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/cmd/internal/watch"
)

// Options adjusts a server.
type Options struct {
	IncludeDirs []string
	Defines     []string
	Root        string // the root of every file that it includes; the roots of others are looked for
	Version     string
	Idle        func() // called, if set, when the diagnostics are up to date
}

// ErrNoShutdown says that the client sent exit without shutdown, for which the protocol wants status 1.
var ErrNoShutdown = errors.New("the client sent exit before shutdown")

type server struct {
	protocol.UnimplementedServer
	opts    Options
	life    context.Context
	end     context.CancelCauseFunc
	client  protocol.Client
	watcher *watch.Watcher // nil if the system has none to spare

	noticeable time.Duration

	can          abilities // set once, before initialized
	initialized  atomic.Bool
	shuttingDown atomic.Bool
	answering    sync.WaitGroup // requests under way

	mu      sync.Mutex
	latest  *snapshot
	changed chan struct{} // holds a value while latest is unchecked

	turn      chan struct{} // holds a value while somebody uses the workspace
	workspace *workspace
}

// abilities are what the client said it can do.
type abilities struct {
	encoding                               encoding
	markdown, progress, refreshHints, tree bool
	versionedEdits                         bool
}

// Serve talks to one client until it exits or closes its end.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer, opts Options) error {
	s := newServer(ctx, opts)
	return s.serve(in, out, protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))
}

func newServer(ctx context.Context, opts Options) *server {
	s := &server{opts: opts, changed: make(chan struct{}, 1), turn: make(chan struct{}, 1), workspace: newWorkspace(opts), noticeable: noticeable}
	s.life, s.end = context.WithCancelCause(ctx)
	s.latest = firstSnapshot(s.life)
	return s
}

func (s *server) serve(in io.ReadCloser, out io.Writer, handler jsonrpc2.Handler) error {
	defer s.end(nil)
	conn := jsonrpc2.NewConn(newStream(in, out), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(conn)
	watcher, unwatched := watch.New()
	if unwatched == nil {
		s.watcher = watcher
		defer watcher.Close()
		go s.followDisk()
	}
	go s.publishAll()
	conn.Go(s.life, s.guard(s.inOrder(protocol.CancelHandler(handler))))
	if unwatched != nil {
		s.log(unwatched)
	}
	select {
	case <-conn.Done():
	case <-s.life.Done():
	}
	if cause := context.Cause(s.life); errors.Is(cause, ErrNoShutdown) {
		return cause
	}
	return conn.Err()
}

// inOrder refuses what the protocol forbids before initialize and after shutdown.
func (s *server) inOrder(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		switch method := request.Method(); {
		case method == protocol.MethodExit:
		case s.shuttingDown.Load():
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shutting down")
		case method == protocol.MethodInitialize && s.initialized.Load():
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
		case method != protocol.MethodInitialize && !s.initialized.Load():
			return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
		case request.IsCall() && method != protocol.MethodShutdown:
			s.answering.Add(1)
			defer s.answering.Done()
		}
		return next(ctx, request)
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.can = abilitiesOf(params.Capabilities)
	s.initialized.Store(true)
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tdinfer", Version: protocol.NewOptional(s.opts.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKind(s.can.encoding),
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
			},
			HoverProvider: yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentSymbolProvider: yes, InlayHintProvider: yes,
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
		},
	}, nil
}

func abilitiesOf(c protocol.ClientCapabilities) abilities {
	text, workspace := orZero(c.TextDocument), orZero(c.Workspace)
	formats := orZero(text.Hover).ContentFormat
	return abilities{
		encoding:       chooseEncoding(orZero(c.General).PositionEncodings),
		markdown:       len(formats) == 0 || formats[0] == protocol.MarkupKindMarkdown,
		progress:       orZero(orZero(c.Window).WorkDoneProgress),
		refreshHints:   orZero(orZero(workspace.InlayHint).RefreshSupport),
		tree:           orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		versionedEdits: orZero(orZero(workspace.WorkspaceEdit).DocumentChanges),
	}
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

// Shutdown lets earlier requests finish, for a client that sends exit without waiting for them.
func (s *server) Shutdown(context.Context) error {
	const patience = 5 * time.Second // one of them may be waiting for the client, which is not heard meanwhile
	s.shuttingDown.Store(true)
	answered := make(chan struct{})
	go func() {
		s.answering.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(patience):
	}
	return nil
}

func (s *server) Exit(context.Context) error {
	if s.shuttingDown.Load() {
		s.end(nil)
	} else {
		s.end(ErrNoShutdown)
	}
	return nil
}

// log, like every notification, can fail only once the connection has, and that ends the server.
func (s *server) log(err error) {
	_ = s.client.LogMessage(s.life, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: validText(err.Error())})
}

func (s *server) followDisk() {
	for {
		select {
		case <-s.watcher.Changed:
			s.advance(func(next *snapshot) { next.layout++ })
		case <-s.life.Done():
			return
		}
	}
}
