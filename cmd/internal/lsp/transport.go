package lsp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/tdparse/source"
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

// maxMessage leaves room for the largest file that can be checked, with every byte escaped.
const maxMessage = 8 * source.MaxFileSize

// A tolerantStream answers a malformed message with an error and reads on. The library's stream would
// end the connection, and cannot find the next header once a length was wrong.
type tolerantStream struct {
	jsonrpc2.Stream // for writing and closing
	in              *bufio.Reader
	lengthField     *regexp.Regexp
}

func newStream(in io.ReadCloser, out io.Writer) jsonrpc2.Stream {
	// What is left of a broken message may stand before the field, as a body has no line end.
	return tolerantStream{jsonrpc2.NewStream(pipes{in, out}), bufio.NewReader(in), regexp.MustCompile(`(?i)content-length:\s*(\d+)\s*$`)}
}

func (s tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody()
		if err != nil {
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			return message, int64(len(body)), nil
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

// readBody gives an empty body for a header without a usable length.
func (s tolerantStream) readBody() ([]byte, error) {
	for length := 0; ; {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if field := s.lengthField.FindStringSubmatch(line); field != nil {
			if length, err = strconv.Atoi(field[1]); err != nil || length > maxMessage {
				length = 0
			}
		} else if strings.TrimSpace(line) == "" {
			body := make([]byte, length)
			_, err := io.ReadFull(s.in, body)
			return body, err
		}
	}
}

// guard keeps the connection open after a panic, or an error in a notification, and logs them.
func (s *server) guard(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		// The connection recycles ctx, while a context derived from it may still be waiting for its end.
		ctx = context.WithoutCancel(ctx)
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
