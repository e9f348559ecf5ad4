// Package lsp is tdinfer's language server.
//
// Messages are read in order. Each edit makes a new [snapshot] of the open documents and cancels the
// work on the one before. One goroutine checks the latest snapshot and publishes its diagnostics.
// Requests take turns with it at the [workspace], and answer for the snapshot that they arrived in.
// Those that come with each keystroke take no turn: they read the last good [ide.Catalog].
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/cmd/internal/watch"
)

// Options adjusts a server.
type Options struct {
	IncludeDirs   []string
	Defines       []string
	Warnings      []string // what follows each -W
	Root          string   // the root of every file that it includes; the roots of others are looked for
	Version       string
	ClientProcess int    // the server ends with this process, if set
	Idle          func() // called, if set, when the diagnostics are up to date
}

// ErrNoShutdown says that the client exited or ended without shutdown, for which the protocol wants status 1.
var ErrNoShutdown = errors.New("the client left before shutdown")

type server struct {
	protocol.UnimplementedServer
	opts      Options
	lifetime  context.Context
	end       context.CancelCauseFunc
	client    protocol.Client
	unwatched error // why the disk is not watched, if the system has no watcher to spare

	progressDelay time.Duration

	can          capabilities // set once, before initialized
	initialized  atomic.Bool
	shuttingDown atomic.Bool
	answering    sync.WaitGroup // requests under way

	mu       sync.Mutex
	latest   *snapshot
	changed  chan struct{}       // holds a value while latest is unchecked
	catalogs map[uri.URI]shelved // of the open documents

	turn      chan struct{} // holds a value while somebody uses the workspace
	workspace *workspace
}

// Serve talks to one client until it exits or closes its end.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer, opts Options) error {
	s := newServer(ctx, opts)
	return s.serve(in, out, protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))
}

func newServer(ctx context.Context, opts Options) *server {
	s := &server{opts: opts, changed: make(chan struct{}, 1), turn: make(chan struct{}, 1), workspace: newWorkspace(opts), progressDelay: progressDelay}
	s.lifetime, s.end = context.WithCancelCause(ctx)
	s.latest, s.catalogs = firstSnapshot(s.lifetime), map[uri.URI]shelved{}
	return s
}

func (s *server) serve(in io.ReadCloser, out io.Writer, handler jsonrpc2.Handler) error {
	defer s.end(nil)
	conn := jsonrpc2.NewConn(newStream(in, out), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(conn)
	watcher, err := watch.New()
	s.unwatched = err
	if err == nil {
		defer watcher.Close()
		s.workspace.watchWith(watcher)
		s.keepRunning(func() { watcher.Run(s.diskChanged) })
	}
	s.keepRunning(newPublisher(s).run)
	s.endWith(s.opts.ClientProcess)
	conn.Go(s.lifetime, s.recoverErrors(s.inOrder(s.noteSpelling(protocol.CancelHandler(handler)))))
	select {
	case <-conn.Done():
	case <-s.lifetime.Done():
	}
	if cause := context.Cause(s.lifetime); errors.Is(cause, ErrNoShutdown) {
		return cause
	}
	return conn.Err()
}

// inOrder refuses what the protocol forbids before initialize and after shutdown, and the optional
// messages, whose names start with $/, except for cancelling.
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
		case strings.HasPrefix(method, "$/") && (request.IsCall() || method != protocol.MethodCancelRequest):
			return nil, jsonrpc2.ErrMethodNotFound
		case request.IsCall() && method != protocol.MethodShutdown:
			s.answering.Add(1)
			defer s.answering.Done()
		}
		return next(ctx, request)
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.can = capabilitiesOf(params.Capabilities)
	s.initialized.Store(true)
	s.endWith(int(orZero(params.ProcessID)))
	if s.unwatched != nil {
		s.log(fmt.Errorf("cannot watch files: %w", s.unwatched))
	}
	return &protocol.InitializeResult{
		ServerInfo:   protocol.ServerInfo{Name: "tdinfer", Version: protocol.NewOptional(s.opts.Version)},
		Capabilities: s.can.served(),
	}, nil
}

// Shutdown lets earlier requests finish, for a client that sends exit without waiting for them.
func (s *server) Shutdown(context.Context) error {
	const replyTimeout = 5 * time.Second // one of them may be waiting for the client, which is not heard meanwhile
	s.shuttingDown.Store(true)
	answered := make(chan struct{})
	s.start(func() {
		defer close(answered)
		s.answering.Wait()
	})
	select {
	case <-answered:
	case <-time.After(replyTimeout):
	}
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) exit() {
	if s.shuttingDown.Load() {
		s.end(nil)
	} else {
		s.end(ErrNoShutdown)
	}
}

// endWith has the server exit after a process. Closed input is no sure sign of an editor's end, as its
// other children may hold the pipe. A process that cannot be seen at the start runs outside the server's
// container, or on another machine.
func (s *server) endWith(pid int) {
	if pid <= 0 || !isRunning(pid) {
		return
	}
	s.start(func() {
		for isRunning(pid) {
			select {
			case <-time.After(time.Second):
			case <-s.lifetime.Done():
				return
			}
		}
		s.exit()
	})
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// log, like every notification, can fail only once the connection has, and that ends the server.
// The protocol allows none before initialize.
func (s *server) log(err error) {
	if s.initialized.Load() {
		_ = s.client.LogMessage(s.lifetime, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: validText(err.Error())})
	}
}
