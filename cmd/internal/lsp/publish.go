package lsp

import (
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A report is the diagnostics of one root, by the canonical URI of the file.
type report map[uri.URI][]protocol.Diagnostic

// A publisher keeps the client's diagnostics in step with the latest snapshot.
type publisher struct {
	*server
	reports map[string]report                              // by the real path of the root, or the URI of a document that cannot be checked
	sent    map[uri.URI]*protocol.PublishDiagnosticsParams // what the client has now
	hinted  map[string]*tdparse.Program                    // by root: what the client's hints were last made from
	loads   int                                            // names the next progress report
}

func newPublisher(s *server) *publisher {
	return &publisher{server: s, reports: map[string]report{}, sent: map[uri.URI]*protocol.PublishDiagnosticsParams{}}
}

func (p *publisher) run() {
	for {
		select {
		case <-p.lifetime.Done():
			return
		case <-p.changed:
		}
		snap := p.snapshot()
		p.refresh(snap)
		if snap == p.snapshot() && p.opts.Idle != nil {
			p.opts.Idle()
		}
	}
}

// refresh checks the roots of each document, the focus first, and publishes as it goes.
// It gives up the workspace after each, so that a request need not wait for them all.
func (p *publisher) refresh(snap *snapshot) {
	fresh := map[string]bool{}
	for _, doc := range snap.inOrder() {
		err := p.withWorkspace(snap.ctx, snap, func(w *workspace) error { return p.checkRoots(w, doc, fresh) })
		if snap.ctx.Err() != nil {
			return
		}
		if err != nil {
			p.log(err)
			key := string(doc.uri)
			p.reports[key], fresh[key] = report{doc.uri: {fileDiagnostic(protocol.DiagnosticSeverityError, "cannot check this file: "+err.Error())}}, true
		}
	}
	err := p.withWorkspace(snap.ctx, snap, func(w *workspace) error {
		w.dropUnused()
		maps.DeleteFunc(p.reports, func(root string, _ report) bool { return !fresh[root] })
		p.send(w, func(uri.URI) bool { return true })
		p.refreshHints(w)
		for _, doc := range snap.inOrder() {
			// A document that cannot be checked has had its diagnostic.
			_ = w.eachRoot(snap.ctx, doc, func(b *check.Backend, file *source.File) (bool, error) {
				_, err := p.shelve(snap.ctx, view{w, b, p.can}, doc, file)
				return true, err
			})
		}
		if w.watcher == nil {
			return nil
		}
		return w.watcher.Err()
	})
	if err != nil && snap.ctx.Err() == nil { // a newer snapshot takes over from a cancelled one
		p.log(err)
	}
}

func (p *publisher) checkRoots(w *workspace, doc *document, fresh map[string]bool) error {
	ctx := w.seen.ctx
	h, err := w.rootsOf(doc)
	if err != nil {
		return err
	}
	p.sendPreviews(w, doc, h, fresh)
	for _, root := range h.roots {
		if fresh[w.realPath(root)] {
			continue
		}
		b, err := p.checkShowingProgress(ctx, w, w.project(root))
		if err != nil {
			return err
		}
		p.reports[w.realPath(root)], fresh[w.realPath(root)] = view{w, b, p.can}.report(h.orphan), true
	}
	if h.serial != w.seen.serial && !slices.ContainsFunc(h.roots, w.has(doc)) { // an edit took it out of its roots
		return p.checkRoots(w, doc, fresh)
	}
	p.sendReady(w, fresh)
	return nil
}

// sendPreviews publishes the early answers of the roots that are yet to be checked. The document also
// waits for the root of another open one that reads it, such as a root for GlobalISel.
func (p *publisher) sendPreviews(w *workspace, doc *document, h *rootSet, fresh map[string]bool) {
	roots := slices.Clone(h.roots)
	for _, other := range w.projects {
		if w.fileOf(other.program, doc) != nil {
			roots = append(roots, other.root)
		}
	}
	answered := maps.Clone(fresh)
	for _, root := range roots {
		real := w.realPath(root)
		if answered[real] {
			continue
		}
		if early := w.preview(w.seen.ctx, w.project(root)); early != nil {
			p.reports[real], answered[real] = view{w, early, p.can}.report(h.orphan), true
		}
	}
	if len(answered) > len(fresh) {
		p.sendReady(w, answered)
	}
}

// sendReady publishes what the fresh reports settle. A file waits for every root that had something to say about it.
func (p *publisher) sendReady(w *workspace, fresh map[string]bool) {
	p.send(w, func(file uri.URI) bool {
		for root, r := range p.reports {
			if _, concerned := r[file]; concerned && !fresh[root] {
				return false
			}
		}
		_, reported := p.merged(file)
		return reported || w.seen.documents[file] == nil
	})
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
func (p *publisher) send(w *workspace, ready func(uri.URI) bool) {
	snap := w.seen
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
		list, _ := p.merged(file)
		doc, last := snap.documents[file], p.sent[file]
		if doc == nil && len(list) == 0 {
			p.withdraw(file)
			continue
		}
		params := &protocol.PublishDiagnosticsParams{URI: w.spelling.of(file), Diagnostics: list}
		if doc != nil {
			params.Version = protocol.NewOptional(doc.version)
		}
		if last != nil && last.URI != params.URI { // the client has opened the file, and spells it otherwise than was guessed
			p.withdraw(file)
		}
		p.sent[file] = params
		if !reflect.DeepEqual(params, last) {
			p.publish(params)
		}
	}
}

// withdraw clears what the client has of a file.
func (p *publisher) withdraw(file uri.URI) {
	if last := p.sent[file]; last != nil {
		p.publish(&protocol.PublishDiagnosticsParams{URI: last.URI, Diagnostics: []protocol.Diagnostic{}})
		delete(p.sent, file)
	}
}

func (p *publisher) publish(params *protocol.PublishDiagnosticsParams) {
	if err := p.client.PublishDiagnostics(p.lifetime, params); err != nil {
		p.log(err)
	}
}

// refreshHints has the client ask again for its inlay hints, since an edit in one file changes types in others.
func (p *publisher) refreshHints(w *workspace) {
	now, changed := map[string]*tdparse.Program{}, false
	for root, each := range w.projects {
		now[root] = each.program
		changed = changed || p.hinted[root] != nil && p.hinted[root] != each.program
	}
	p.hinted = now
	if changed && p.can.refreshHints {
		p.start(func() { p.ask(p.client.InlayHintRefresh) })
	}
}
