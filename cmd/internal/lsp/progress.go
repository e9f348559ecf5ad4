package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/infer/check"
)

const (
	// progressDelay is how long a first load may take before the user is told of it.
	progressDelay = 100 * time.Millisecond
	// replyTimeout is how long the server waits for the answer to a request of its own.
	replyTimeout = 10 * time.Second
)

// ask makes a request that the client is free to refuse, and reports whether it agreed.
func (s *server) ask(request func(context.Context) error) bool {
	ctx, cancel := context.WithTimeout(s.lifetime, replyTimeout)
	defer cancel()
	return request(ctx) == nil
}

func (p *publisher) checkShowingProgress(ctx context.Context, w *workspace, of *project) (*check.Backend, error) {
	if of.program == nil && p.can.progress {
		p.loads++
		token, done := protocol.String(fmt.Sprint("load-", p.loads)), make(chan struct{})
		defer close(done)
		p.start(func() { p.showProgress(token, filepath.Base(of.root), done) })
	}
	return w.check(ctx, of)
}

func (s *server) showProgress(token protocol.String, name string, done <-chan struct{}) {
	select {
	case <-done:
		return
	case <-time.After(s.progressDelay):
	}
	if !s.ask(func(ctx context.Context) error {
		return s.client.WorkDoneProgressCreate(ctx, &protocol.WorkDoneProgressCreateParams{Token: token})
	}) {
		return
	}
	begin, _ := protocol.Marshal(protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Loading " + validText(name)})
	end, _ := protocol.Marshal(protocol.WorkDoneProgressEnd{Kind: "end"})
	_ = s.client.Progress(s.lifetime, &protocol.ProgressParams{Token: token, Value: begin})
	<-done
	_ = s.client.Progress(s.lifetime, &protocol.ProgressParams{Token: token, Value: end})
}
