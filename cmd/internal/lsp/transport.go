package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// codec knows the protocol's unions. Its parameters are as loose as jsonrpc2.Codec's.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// pipes joins two streams into the one connection that jsonrpc2 wants.
type pipes struct {
	io.ReadCloser
	io.Writer
}

// A tolerantStream answers a malformed message with an error and reads on, where the plain stream
// would end the connection.
type tolerantStream struct{ jsonrpc2.Stream }

func newStream(in io.ReadCloser, out io.Writer) jsonrpc2.Stream {
	return tolerantStream{jsonrpc2.NewStream(pipes{in, out})}
}

func (s tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.Stream.Read(ctx)
		refusal, malformed := errors.AsType[*jsonrpc2.Error](err)
		if errors.Is(err, jsonrpc2.ErrInvalidHeader) {
			refusal, malformed = jsonrpc2.NewError(jsonrpc2.ParseError, err.Error()), true
		}
		if !malformed {
			return message, size, err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal)); err != nil {
			return nil, 0, err
		}
	}
}

// guard keeps the connection open after a panic, or an error in a notification, and logs them.
func (s *server) guard(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		if crash := survive(func() { result, err = next(ctx, request) }); crash != nil {
			s.log(crash)
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "%s failed because of a bug in tdinfer", request.Method())
		}
		if err != nil && !request.IsCall() {
			s.log(fmt.Errorf("%s: %w", request.Method(), err))
			return nil, nil
		}
		return result, err
	}
}

// survive runs work, and returns its panic as an error.
func survive(work func()) (crash error) {
	defer func() {
		if cause := recover(); cause != nil {
			crash = fmt.Errorf("a bug in tdinfer: %v\n%s", cause, debug.Stack())
		}
	}()
	work()
	return nil
}
