package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/tdinfer/tdinfer/cmd/internal/heap"
	"github.com/tdinfer/tdinfer/cmd/internal/watch"
	"github.com/tdinfer/tdinfer/infer/check"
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
	defer watcher.Close()

	idle, w := heap.PaceForResidence(), watched{session: s, files: c.Files, strict: c.Strict, watcher: watcher}
	var verdict error
	for first := true; ; first = false {
		all, err := w.check(ctx)
		switch {
		case ctx.Err() != nil:
			return verdict
		case err != nil && first:
			return err
		case err != nil: // a file may be gone only for a while, as in a checkout
			remark("%v", err)
			verdict = errFaults
		default:
			if verdict = c.report(s, all); verdict != nil && !errors.Is(verdict, errFaults) {
				return verdict
			}
		}
		if err := s.out.Flush(); err != nil {
			return err
		}
		if isatty.IsTerminal(os.Stderr.Fd()) {
			remark("checked at %s; watching for changes, until Ctrl-C", time.Now().Format(time.TimeOnly))
		}
		idle()
		select {
		case <-watcher.Changed:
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
	watcher  *watch.Watcher
	sessions map[string]*check.Session
}

// check returns the findings in files that were read while all their folders were being watched.
func (w *watched) check(ctx context.Context) (*findings, error) {
	roots, err := w.roots(w.files...)
	if err != nil {
		return nil, err
	}
	kept := map[string]*check.Session{}
	for _, root := range roots {
		if kept[root] = w.sessions[root]; kept[root] == nil {
			kept[root] = check.NewSession(root, w.options())
		}
	}
	w.sessions = kept
	for {
		var backends []*check.Backend
		inputs := slices.Clone(w.files)
		for _, root := range roots {
			b, err := w.sessions[root].Check(ctx)
			if err != nil {
				return nil, unreadable(err)
			}
			backends, inputs = append(backends, b), append(inputs, watch.Inputs(b)...)
		}
		if added, err := w.watcher.Watch(inputs); err != nil {
			return nil, fmt.Errorf("cannot watch files: %w", err)
		} else if !added {
			return w.gather(backends)
		}
	}
}

func (w *watched) gather(backends []*check.Backend) (*findings, error) {
	all := findings{strict: w.strict}
	for _, b := range backends {
		if all.add(b); b.Records == nil {
			continue
		}
		if err := w.showDumps(b); err != nil {
			return nil, err
		}
	}
	return &all, nil
}
