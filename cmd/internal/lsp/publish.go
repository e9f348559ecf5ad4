package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/tdparse"
)

// A report is the diagnostics of one root, by file.
type report map[uri.URI][]protocol.Diagnostic

// A publisher keeps the client's diagnostics in step with the latest snapshot.
type publisher struct {
	*server
	reports map[string]report                              // by the real path of the root
	sent    map[uri.URI]*protocol.PublishDiagnosticsParams // what the client has now
	hinted  map[string]*tdparse.Program                    // by root: what the client's hints were last made from
	loads   int                                            // names the next progress report
}

func (s *server) publishAll() {
	p := &publisher{server: s, reports: map[string]report{}, sent: map[uri.URI]*protocol.PublishDiagnosticsParams{}}
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.changed:
		}
		snap := s.snapshot()
		if crash := survive(func() { p.refresh(snap) }); crash != nil {
			s.log(crash)
		}
		if snap == s.snapshot() && s.opts.Idle != nil {
			s.opts.Idle()
		}
	}
}

// refresh checks the roots of each document, the focus first, and publishes as it goes.
// It gives up the workspace after each, so that a request need not wait for them all.
func (p *publisher) refresh(snap *snapshot) {
	fresh := map[string]bool{}
	for _, doc := range snap.inOrder() {
		err := p.withTurn(snap.ctx, snap, func(w *workspace) error { return p.checkRoots(w, doc, fresh) })
		if snap.ctx.Err() != nil {
			return
		}
		if err != nil {
			p.log(err)
			p.reports[doc.real], fresh[doc.real] = report{doc.uri: {remark(protocol.DiagnosticSeverityError, "cannot check this file: "+err.Error())}}, true
		}
	}
	_ = p.withTurn(snap.ctx, snap, func(w *workspace) error { // a newer snapshot takes over from a cancelled one
		w.dropUnused()
		maps.DeleteFunc(p.reports, func(root string, _ report) bool { return !fresh[root] })
		p.send(snap, func(uri.URI) bool { return true })
		p.refreshHints(w)
		p.watchInputs(w)
		return nil
	})
}

func (p *publisher) checkRoots(w *workspace, doc *document, fresh map[string]bool) error {
	ctx := w.seen.ctx
	h, err := w.homeOf(doc)
	if err != nil {
		return err
	}
	for _, root := range h.roots {
		if fresh[w.realPath(root)] {
			continue
		}
		b, err := p.checkShowingProgress(ctx, w, w.project(root))
		if err != nil {
			return err
		}
		p.reports[w.realPath(root)], fresh[w.realPath(root)] = view{w, b, p.can.encoding}.report(h.orphan), true
	}
	if h.serial != w.seen.serial && !slices.ContainsFunc(h.roots, w.has(doc)) { // an edit took it out of its roots
		return p.checkRoots(w, doc, fresh)
	}
	// A file waits for every root that had something to say about it.
	p.send(w.seen, func(file uri.URI) bool {
		for root, r := range p.reports {
			if _, concerned := r[file]; concerned && !fresh[root] {
				return false
			}
		}
		_, reported := p.merged(file)
		return reported || w.seen.documents[file] == nil
	})
	return nil
}

// merged returns the diagnostics of a file. A fault that several roots share is there once.
func (p *publisher) merged(file uri.URI) (list []protocol.Diagnostic, reported bool) {
	list = []protocol.Diagnostic{}
	for _, root := range slices.Sorted(maps.Keys(p.reports)) {
		own, concerned := p.reports[root][file]
		list, reported = union(list, own, faultOf), reported || concerned
	}
	return list, reported
}

// send publishes for the files that are ready and have other diagnostics or another version than before.
// The focus goes last, so that whoever waits for it has seen the rest.
func (p *publisher) send(snap *snapshot, ready func(uri.URI) bool) {
	files := slices.Collect(maps.Keys(p.sent))
	for _, r := range p.reports {
		files = slices.AppendSeq(files, maps.Keys(r))
	}
	slices.Sort(files)
	files = slices.DeleteFunc(slices.Compact(files), func(file uri.URI) bool { return file == snap.focus })
	for _, file := range append(files, snap.focus) {
		if snap.ctx.Err() != nil || !ready(file) {
			continue
		}
		params := &protocol.PublishDiagnosticsParams{URI: file}
		params.Diagnostics, _ = p.merged(file)
		doc, last := snap.documents[file], p.sent[file]
		if doc != nil {
			params.Version = protocol.NewOptional(doc.version)
		}
		if p.sent[file] = params; doc == nil && len(params.Diagnostics) == 0 {
			delete(p.sent, file)
		}
		if !reflect.DeepEqual(params, last) && (last != nil || p.sent[file] != nil) {
			if err := p.client.PublishDiagnostics(p.life, params); err != nil {
				p.log(err)
			}
		}
	}
}

// refreshHints has the client ask again for its inlay hints, since an edit in one file changes types in others.
func (p *publisher) refreshHints(w *workspace) {
	now, changed := map[string]*tdparse.Program{}, false
	for root, each := range w.projects {
		now[root] = each.program
		changed = changed || p.hinted[root] != nil && p.hinted[root] != each.program
	}
	if p.hinted = now; changed && p.can.refreshHints {
		go p.ask(func(ctx context.Context) error { return p.client.InlayHintRefresh(ctx) })
	}
}

func (p *publisher) watchInputs(w *workspace) {
	if p.watcher == nil {
		return
	}
	var inputs []string
	for _, each := range w.projects {
		inputs = append(append(inputs, each.root), each.inputs...)
	}
	for _, doc := range w.texts {
		inputs = append(inputs, doc.path)
	}
	added, err := p.watcher.Watch(inputs)
	if err != nil {
		p.log(err)
	}
	if added {
		p.advance(func(*snapshot) {})
	}
}
