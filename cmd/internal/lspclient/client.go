// Package lspclient plays the editor's part against a language server, for tests and benchmarks.
package lspclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A Client keeps what the server has published. Its edits are for one goroutine at a time.
type Client struct {
	conn     jsonrpc2.Conn
	versions map[uri.URI]int32

	mu        sync.Mutex
	published map[uri.URI]protocol.PublishDiagnosticsParams
	counts    []int
	others    []string
	news      chan struct{}
}

// Connect talks to a server through its output and its input.
func Connect(ctx context.Context, from io.Reader, to io.WriteCloser) *Client {
	c := &Client{
		versions: map[uri.URI]int32{}, published: map[uri.URI]protocol.PublishDiagnosticsParams{}, news: make(chan struct{}, 1),
		conn: jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
			io.Reader
			io.WriteCloser
		}{from, to})),
	}
	c.conn.Go(ctx, c.receive)
	return c
}

func (c *Client) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case c.news <- struct{}{}:
	default:
	}
	if request.Method() != protocol.MethodTextDocumentPublishDiagnostics {
		c.others = append(c.others, request.Method()+" "+string(request.Params()))
		return nil, nil
	}
	var params protocol.PublishDiagnosticsParams
	err := protocol.Unmarshal(slices.Clone(request.Params()), &params)
	var spelt struct{ URI string } // like many editors, this one takes two spellings for two files
	err = errors.Join(err, json.Unmarshal(request.Params(), &spelt))
	c.published[uri.URI(spelt.URI)], c.counts = params, append(c.counts, len(params.Diagnostics))
	return nil, err
}

// Call makes a request and returns its result as JSON. The protocol has many types of params.
func (c *Client) Call(ctx context.Context, method string, params any) (string, error) {
	raw, err := protocol.Marshal(params)
	if err != nil {
		return "", err
	}
	var result jsonrpc2.RawMessage
	_, err = c.conn.Call(ctx, method, jsonrpc2.RawMessage(raw), &result)
	return string(result), err
}

// Notify sends a notification.
func (c *Client) Notify(ctx context.Context, method string, params any) error {
	raw, err := protocol.Marshal(params)
	if err != nil {
		return err
	}
	return c.conn.Notify(ctx, method, jsonrpc2.RawMessage(raw))
}

// Initialize starts the session, with capabilities in JSON, and returns the server's answer.
func (c *Client) Initialize(ctx context.Context, capabilities string) (string, error) {
	result, err := c.Call(ctx, protocol.MethodInitialize, protocol.LSPAny(`{"processId":null,"rootUri":null,"capabilities":`+capabilities+`}`))
	return result, errors.Join(err, c.Notify(ctx, protocol.MethodInitialized, struct{}{}))
}

// Exit ends the session as the protocol asks.
func (c *Client) Exit(ctx context.Context) error {
	_, err := c.Call(ctx, protocol.MethodShutdown, struct{}{})
	return errors.Join(err, c.Notify(ctx, protocol.MethodExit, struct{}{}))
}

// Write gives a file's buffer a new text, opening it if need be.
func (c *Client) Write(ctx context.Context, path, text string) error {
	if file := uri.File(path); c.versions[file] <= 0 {
		c.versions[file] = 1 - c.versions[file]
		return c.Notify(ctx, protocol.MethodTextDocumentDidOpen, protocol.DidOpenTextDocumentParams{
			TextDocument: protocol.TextDocumentItem{URI: file, LanguageID: "tablegen", Version: c.versions[file], Text: text},
		})
	}
	return c.Change(ctx, path, &protocol.TextDocumentContentChangeWholeDocument{Text: text})
}

// Change edits an open buffer.
func (c *Client) Change(ctx context.Context, path string, changes ...protocol.TextDocumentContentChangeEvent) error {
	params := protocol.DidChangeTextDocumentParams{ContentChanges: changes}
	c.versions[uri.File(path)]++
	params.TextDocument.URI, params.TextDocument.Version = uri.File(path), c.versions[uri.File(path)]
	return c.Notify(ctx, protocol.MethodTextDocumentDidChange, params)
}

// Close closes a buffer. Should it be opened again, its versions go on from where they were.
func (c *Client) Close(ctx context.Context, path string) error {
	c.versions[uri.File(path)] *= -1
	return c.Notify(ctx, protocol.MethodTextDocumentDidClose, protocol.DidCloseTextDocumentParams{TextDocument: Document(path)})
}

// Document names a file in a request.
func Document(path string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(path)}
}

// Diagnostics waits for those of an open buffer's latest version.
func (c *Client) Diagnostics(ctx context.Context, path string) ([]protocol.Diagnostic, error) {
	file := uri.File(path)
	err := c.Await(ctx, func() bool {
		version, _ := c.Published()[file].Version.Get()
		return version == c.versions[file]
	})
	return c.Published()[file].Diagnostics, err
}

// Published returns the last publication for each URI, as the server spelt it.
func (c *Client) Published() map[uri.URI]protocol.PublishDiagnosticsParams {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.published)
}

// Counts returns the number of diagnostics in each publication so far.
func (c *Client) Counts() []int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.counts)
}

// Heard returns the server's other messages, one a line, as method and JSON.
func (c *Client) Heard() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.others, "\n")
}

// Await returns once a condition on the server's messages holds.
func (c *Client) Await(ctx context.Context, holds func() bool) error {
	for !holds() {
		select {
		case <-c.news:
		case <-c.conn.Done():
			return errors.Join(errors.New("the server ended the connection"), c.conn.Err())
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
