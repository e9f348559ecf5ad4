package lsp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
)

// recoverErrors keeps the connection open after a panic, or an error in a notification, and logs them.
// An unknown notification is no error.
func (s *server) recoverErrors(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		// The connection recycles ctx, while a context derived from it may still be waiting for its end.
		ctx = context.WithoutCancel(ctx)
		if crash := catchPanic(func() { result, err = next(ctx, request) }); crash != nil {
			s.log(crash)
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "%s failed because of a bug in tdinfer", request.Method())
		}
		if len(request.Params()) == 0 && errors.Is(err, jsonrpc2.ErrParse) {
			err = jsonrpc2.ErrMethodNotFound // the library wants params even of a method that it does not know
		}
		if request.IsCall() {
			return result, err
		}
		if err != nil && !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
			s.log(fmt.Errorf("%s: %w", request.Method(), err))
		}
		return nil, nil
	}
}

// start runs work in the background. Nobody waits for it, so its panic goes to the client's log.
func (s *server) start(work func()) {
	go func() {
		if crash := catchPanic(work); crash != nil {
			s.log(crash)
		}
	}()
}

// keepRunning is like start, but starts work again after a panic. So work must begin by waiting for something.
func (s *server) keepRunning(work func()) {
	s.start(func() {
		for crash := catchPanic(work); crash != nil; crash = catchPanic(work) {
			s.log(crash)
		}
	})
}

// catchPanic runs work, and returns its panic as an error.
func catchPanic(work func()) (crash error) {
	defer func() {
		if cause := recover(); cause != nil {
			crash = fmt.Errorf("a bug in tdinfer: %v\n%s", cause, debug.Stack())
		}
	}()
	work()
	return nil
}
