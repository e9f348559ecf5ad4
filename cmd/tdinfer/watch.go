package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/tdinfer/tdinfer/cmd/internal/heap"
	"github.com/tdinfer/tdinfer/cmd/internal/watch"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

func (c *checkCommand) staysRunning() bool { return c.Watch }

// watch checks after each save until it is interrupted, and then returns the last verdict.
func (c *checkCommand) watch(s *session) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	watcher, err := watch.New()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	var background parallel.Group
	defer background.Wait()
	defer watcher.Close()
	changed := make(chan struct{}, 1)
	background.Go(func() {
		defer stop() // so that a panic ends the wait for changes
		watcher.Run(func() {
			select {
			case changed <- struct{}{}:
			default:
			}
		})
	})
	s.files.Observe = watcher.Add

	idle, w := heap.PaceForResidence(), watched{session: s, files: c.Files, strict: c.Strict}
	var verdict error
	for first := true; ; first = false {
		all, err := w.check(ctx)
		if unwatched := watcher.Err(); unwatched != nil {
			return unwatched
		}
		switch {
		case ctx.Err() != nil:
			return verdict
		case err != nil && first:
			return err
		case err != nil: // a file may be gone only for a while, as in a checkout
			warn("%v", err)
			verdict = errFaults
		default:
			verdict = c.report(s, all)
			if verdict != nil && !errors.Is(verdict, errFaults) {
				return verdict
			}
		}
		if err := s.out.Flush(); err != nil {
			return err
		}
		if isatty.IsTerminal(os.Stderr.Fd()) {
			warn("checked at %s; watching for changes, until Ctrl-C", time.Now().Format(time.TimeOnly))
		}
		idle()
		select {
		case <-changed:
			watcher.Reset()
		case <-ctx.Done():
			return verdict
		}
	}
}

// watched is the backends of some files, kept between checks.
type watched struct {
	*session
	files    []string
	strict   bool
	sessions map[string]*check.Session
}

// check looks for the roots again, as a change may have given the files others.
func (w *watched) check(ctx context.Context) (*findings, error) {
	roots, err := w.roots(w.files...)
	if err != nil {
		return nil, err
	}
	kept := map[string]*check.Session{}
	for _, root := range roots {
		kept[root] = w.sessions[root]
		if kept[root] == nil {
			kept[root] = check.NewSession(root, w.options())
		}
	}
	w.sessions = kept
	all := findings{strict: w.strict}
	for _, root := range roots {
		b, err := w.sessions[root].Check(ctx)
		if err != nil {
			return nil, readError(err)
		}
		all.add(b, w.options())
		if err := w.showDumps(b); err != nil {
			return nil, err
		}
	}
	return &all, nil
}
