// Package watch tells when the files of a backend may have changed on the disk.
package watch

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tdinfer/tdinfer/infer/check"
)

// quiet is how long a burst of events must have ended. An editor's save is several of them, and
// between two the file may be missing or empty.
const quiet = 40 * time.Millisecond

// A Watcher watches folders, not files, so that it outlasts an editor that saves by renaming.
type Watcher struct {
	// Changed receives a value after each burst of changes.
	Changed chan struct{}

	events *fsnotify.Watcher
	mu     sync.Mutex
	wanted map[string]bool // the files, and the folders that hold them
}

// New returns a Watcher that watches nothing yet.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{Changed: make(chan struct{}, 1), events: events}
	go w.run()
	return w, nil
}

// Close ends the watching.
func (w *Watcher) Close() error { return w.events.Close() }

// Inputs returns the paths that a backend's verdict depends on: its files, and in each folder that is
// searched, the places where the root or a missing file might appear.
func Inputs(b *check.Backend) []string {
	var paths []string
	for _, file := range b.Program.Files() {
		if !check.InPrelude(file) {
			paths = append(paths, file.Path)
		}
	}
	var missing []string
	for _, d := range b.Program.Diagnostics() {
		if d.Missing != "" {
			missing = append(missing, d.Missing)
		}
	}
	for _, dir := range b.SearchedFolders() {
		paths = append(paths, filepath.Join(dir, filepath.Base(b.Root)))
		for _, name := range missing {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// Watch replaces what is watched by the given files and any .td file beside them. It reports whether
// that adds a folder, in which a change since the files were read would have been missed.
func (w *Watcher) Watch(files []string) (added bool, err error) {
	wanted, folders := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		for _, path := range []string{filepath.Join(check.RealPath(filepath.Dir(file)), filepath.Base(file)), check.RealPath(file)} {
			folder := existingFolder(path, wanted)
			folders[folder], wanted[folder] = true, true
		}
	}
	w.mu.Lock()
	w.wanted = wanted
	w.mu.Unlock()

	watched := w.events.WatchList()
	for _, folder := range watched {
		if !folders[folder] {
			_ = w.events.Remove(folder) // it may be gone already
		}
	}
	for folder := range folders {
		if slices.Contains(watched, folder) {
			continue
		}
		if failed := w.events.Add(folder); failed != nil {
			err = failed
		} else {
			added = true
		}
	}
	return added, err
}

func (w *Watcher) run() {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if w.matters(event) {
				settled = time.After(quiet)
			}
		case <-w.events.Errors: // events were lost
			settled = time.After(quiet)
		case <-settled:
			select {
			case w.Changed <- struct{}{}:
			default:
			}
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	name := filepath.Base(event.Name)
	return w.wanted[event.Name] || filepath.Ext(name) == ".td" && name[0] != '.' // Emacs locks a file as .#name
}

// existingFolder returns the nearest folder above path that exists, and marks the way down from it.
func existingFolder(path string, way map[string]bool) string {
	for {
		way[path] = true
		folder := filepath.Dir(path)
		if info, err := os.Stat(folder); folder == path || err == nil && info.IsDir() {
			return folder
		}
		path = folder
	}
}
