package lsp

import (
	"bufio"
	"context"
	"io"
	"regexp"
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
		var message jsonrpc2.Message
		if crash := catchPanic(func() { message, err = jsonrpc2.DecodeMessage(body) }); crash != nil {
			err = crash
		}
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
			length, err = strconv.Atoi(field[1])
			if err != nil || length > maxMessage {
				length = 0
			}
		} else if strings.TrimSpace(line) == "" {
			body := make([]byte, length)
			_, err := io.ReadFull(s.in, body)
			return body, err
		}
	}
}
