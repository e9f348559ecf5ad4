package lsp

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tdinfer/tdinfer/cmd/internal/watch"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/locate"
	"github.com/tdinfer/tdinfer/infer/fix"
	"github.com/tdinfer/tdinfer/infer/ide"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// maxRoots is how many backends one document may keep in memory. A header of LLVM's belongs to dozens,
// and is checked through those that are loaded anyway, or else through one.
const maxRoots = 3

// largeBackend is the number of patterns from which a whole check keeps the user waiting.
const largeBackend = 2000

// A workspace holds the backends of the open documents. It is for one goroutine at a time.
type workspace struct {
	opts  check.Options
	root  string // given by the user
	seen  *snapshot
	texts map[string]*document // the open documents, by real path

	watcher  *watch.Watcher // of every path that was looked at since the layout changed; may be nil
	layout   int            // the latest of any snapshot so far
	spelling spelling

	overlaid  map[string]bool
	realPaths map[string]string   // of each path that was looked at since the layout changed
	rootSets  map[string]*rootSet // by the real path of a document
	projects  map[string]*project // by the real path of the root

	offers map[*check.Backend]*fix.QuickFixes // in the snapshot seen
}

// A rootSet is the roots of a document, as last found.
type rootSet struct {
	roots  []string
	orphan bool // no root includes it, so it stands for itself
	// The snapshot in which they were found.
	serial, layout int
}

// A project is one root with its session.
type project struct {
	root    string
	session *check.Session
	// What its last finished check read. Its records are not kept, so that the next check can free them.
	program *tdparse.Program
	catalog *ide.Catalog
	large   bool // it has so many patterns that a preview is worth a second publication
}

func newWorkspace(opts Options) *workspace {
	return &workspace{
		opts: check.Options{Build: true, Previews: true, IncludeDirs: opts.IncludeDirs, Defines: opts.Defines, Warnings: opts.Warnings, Files: new(source.Store), Cache: new(tdparse.Cache)},
		root: opts.Root, overlaid: map[string]bool{}, realPaths: map[string]string{},
		rootSets: map[string]*rootSet{}, projects: map[string]*project{},
	}
}

func (w *workspace) watchWith(watcher *watch.Watcher) {
	w.watcher, w.opts.Files.Observe = watcher, watcher.Add
}

// useSnapshot makes the files read as they are in a snapshot.
func (w *workspace) useSnapshot(snap *snapshot) {
	if w.seen == snap {
		return
	}
	moved := snap.layout > w.layout
	if moved {
		w.layout = snap.layout
		if w.watcher != nil {
			w.watcher.Reset()
		}
		clear(w.realPaths)
		for path := range w.overlaid {
			w.realPath(path)
		}
	}
	if moved || !slices.Equal(w.spelling.given, snap.written) {
		w.spelling = newSpelling(snap.written, w.realPath)
	}
	w.seen, w.texts, w.offers = snap, map[string]*document{}, map[*check.Backend]*fix.QuickFixes{}
	for _, doc := range slices.Backward(snap.inOrder()) {
		w.texts[w.realPath(doc.path)] = doc
	}
	maps.DeleteFunc(w.rootSets, func(real string, _ *rootSet) bool { return w.texts[real] == nil })
	for path := range w.realPaths {
		w.overlay(path)
	}
}

// overlay makes a path read as the document that it leads to, and reports whether that is news.
func (w *workspace) overlay(path string) bool {
	doc, was := w.texts[w.realPath(path)], w.overlaid[path]
	if doc != nil {
		w.opts.Files.SetOverlay(path, doc.text)
		w.overlaid[path] = true
	} else if was {
		w.opts.Files.RemoveOverlay(path)
		delete(w.overlaid, path)
	}
	return doc != nil && !was
}

func (w *workspace) realPath(path string) string {
	if w.realPaths[path] == "" {
		if w.watcher != nil {
			w.watcher.Add(path)
		}
		w.realPaths[path] = source.RealPath(path)
	}
	return w.realPaths[path]
}

// documentOf returns the open document that a file is, or nil.
func (w *workspace) documentOf(file *source.File) *document { return w.texts[w.realPath(file.Path)] }

// fileOf returns a document as a program reads it, or nil if it does not.
func (w *workspace) fileOf(program *tdparse.Program, doc *document) *source.File {
	if program != nil {
		for _, file := range program.Files() {
			if w.realPath(file.Path) == w.realPath(doc.path) {
				return file
			}
		}
	}
	return nil
}

// rootsOf returns a document's roots. They are looked for again when files have changed on the disk,
// or when none of them has the document any more.
func (w *workspace) rootsOf(doc *document) (*rootSet, error) {
	known := w.rootSets[w.realPath(doc.path)]
	if known != nil && (known.serial == w.seen.serial ||
		!known.orphan && known.layout == w.seen.layout && slices.ContainsFunc(known.roots, w.has(doc))) {
		return known, nil
	}
	roots, err := w.findRoots(doc)
	if err != nil {
		return nil, err
	}
	found := &rootSet{roots: roots, serial: w.seen.serial, layout: w.seen.layout}
	if len(roots) == 0 {
		// A root stays one while the definition of its target is half typed.
		wasRoot := known != nil && !known.orphan && w.realPath(known.roots[0]) == w.realPath(doc.path)
		found.roots, found.orphan = []string{doc.path}, !wasRoot
	}
	w.rootSets[w.realPath(doc.path)] = found
	return found, nil
}

// has returns a test of whether a root is loaded and includes a document.
func (w *workspace) has(doc *document) func(root string) bool {
	return func(root string) bool {
		p := w.projects[w.realPath(root)]
		return p != nil && w.fileOf(p.program, doc) != nil
	}
}

func (w *workspace) findRoots(doc *document) ([]string, error) {
	if w.root != "" {
		root, err := filepath.Abs(w.root)
		if err != nil {
			return nil, err
		}
		if included, err := locate.Includes(root, doc.path, w.opts); included || err != nil {
			return []string{root}, err
		}
	}
	roots, err := locate.Roots(doc.path, w.opts)
	if len(roots) <= maxRoots {
		return roots, err
	}
	if loaded := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !w.has(doc)(root) }); len(loaded) > 0 {
		return loaded, nil
	}
	return roots[:1], nil
}

// project returns the project of a root, which need not have been checked yet.
func (w *workspace) project(root string) *project {
	real := w.realPath(root)
	if p := w.projects[real]; p == nil || w.realPath(p.root) != real { // a link on its way may lead elsewhere now
		w.projects[real] = &project{root: root, session: check.NewSession(root, w.opts)}
	}
	return w.projects[real]
}

// check brings a project up to date.
func (w *workspace) check(ctx context.Context, p *project) (b *check.Backend, err error) {
	if crash := catchPanic(func() { b, err = p.session.Check(ctx) }); crash != nil {
		p.session = check.NewSession(p.root, w.opts) // the old one stopped halfway
		return nil, crash
	}
	if err != nil {
		return nil, err
	}
	p.program, p.large = b.Program, p.large || b.PatternsChecked() >= largeBackend
	// The backend may reach an open document by another path than the client does.
	stale := false
	for _, file := range b.Program.Files() {
		stale = w.overlay(file.Path) || stale
	}
	if stale {
		return w.check(ctx, p)
	}
	return b, nil
}

// preview returns an early answer to the latest edit, or nil.
func (w *workspace) preview(ctx context.Context, p *project) (b *check.Backend) {
	if p.large && catchPanic(func() { b = p.session.Preview(ctx) }) != nil {
		p.session = check.NewSession(p.root, w.opts)
	}
	return b
}

// dropUnused frees the projects that are the root of no open document.
func (w *workspace) dropUnused() {
	used := map[string]bool{}
	for _, h := range w.rootSets {
		for _, root := range h.roots {
			used[w.realPath(root)] = true
		}
	}
	maps.DeleteFunc(w.projects, func(real string, _ *project) bool { return !used[real] })
}

// withWorkspace runs work on the workspace as it is in a snapshot, unless ctx ends first. A panic becomes its error.
func (s *server) withWorkspace(ctx context.Context, snap *snapshot, work func(*workspace) error) (err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	crash := catchPanic(func() {
		s.workspace.useSnapshot(snap)
		err = work(s.workspace)
	})
	return cmp.Or(crash, err)
}
