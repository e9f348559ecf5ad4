// Package watch tells when a path may have come to lead to other text, or to any.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// debounce is how long a burst of events must have ended. An editor's save is several of them, and
	// between two the file may be missing or empty.
	debounce = 40 * time.Millisecond

	separator = string(filepath.Separator)
)

// A Watcher follows a path as the system does, name by name and through links, and watches each name
// in its folder, up to the first that is missing. Whatever changes where the path leads must change
// one of those.
//
// Make [Watcher.Add] the Observe of a source.Store. Each path is then watched before it is read, so no
// change falls between the two.
type Watcher struct {
	events *fsnotify.Watcher
	home   string // the working directory, by the name that it had at the start

	mu         sync.Mutex
	workingDir string            // another than home once that has moved away
	leadsTo    map[string]string // for each name that is watched, its real path, or "" for nothing
	failure    error

	wanted sync.Map // for Run, which must not wait for mu: the same names, and whether a write to each is a change
}

// New returns a Watcher that watches nothing yet.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	home, _ := os.Getwd() // without one, no relative path can be read either
	return &Watcher{events: events, home: home, workingDir: home, leadsTo: map[string]string{}}, nil
}

// Close ends the watching.
func (w *Watcher) Close() error { return w.events.Close() }

// Add watches a path, which need not exist. Its last name may be * or *.EXT, for the entries of a folder.
func (w *Watcher) Add(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !filepath.IsAbs(path) {
		path = w.workingDir + separator + path // cleaning would take link/.. for the folder that holds the link
	}
	w.follow(path)
}

// Reset forgets all paths. Call it after a change, and then read everything again.
//
// It also enters the working directory anew, as the process would stay in one that was replaced.
func (w *Watcher) Reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range w.events.WatchList() {
		_ = w.events.Remove(path) // it may be gone already
	}
	clear(w.leadsTo)
	w.wanted.Clear()
	if w.home != "" && w.follow(w.home) != "" {
		_ = os.Chdir(w.home) // or else the process stays where it is
	}
	w.workingDir, _ = os.Getwd()
}

// Err returns why a path could not be watched since the last call, if so.
func (w *Watcher) Err() (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err, w.failure = w.failure, nil
	return err
}

// follow returns the real path of an absolute one, or "" if it leads nowhere.
func (w *Watcher) follow(path string) string {
	volume := filepath.VolumeName(path)
	real := w.enter(volume + separator)
	for name := range strings.SplitSeq(filepath.FromSlash(path[len(volume):]), separator) {
		if real == "" {
			break
		}
		real = w.enter(filepath.Join(real, name))
	}
	return real
}

// enter is follow for a name in a real folder that is watched already.
func (w *Watcher) enter(path string) string {
	if real, known := w.leadsTo[path]; known {
		return real
	}
	w.leadsTo[path] = "" // which also ends a cycle of links
	w.wanted.Store(path, true)
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + separator + target
		}
		w.leadsTo[path] = w.follow(target)
	} else if info, err := os.Stat(path); err == nil {
		w.leadsTo[path] = path
		w.wanted.Store(path, !info.IsDir()) // some systems count a new entry as a write to its folder
		w.watch(path)                       // a file too, as it may be written through another hard link
	}
	return w.leadsTo[path]
}

// watch needs no more than the folder above for a path that has just gone or may not be read.
func (w *Watcher) watch(path string) {
	err := w.events.Add(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		w.failure = &fs.PathError{Op: "cannot watch", Path: path, Err: err}
	}
}

// Run calls changed after each burst of changes, until w is closed. The other methods may wait for it.
func (w *Watcher) Run(changed func()) {
	var burstEnded <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if w.matters(event) {
				burstEnded = time.After(debounce)
			}
		case <-w.events.Errors: // events were lost
			burstEnded = time.After(debounce)
		case <-burstEnded:
			changed()
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	path := filepath.Clean(event.Name)
	if writes, wanted := w.wanted.Load(path); wanted {
		return writes == true || event.Op != fsnotify.Write
	}
	dir, name := filepath.Split(path)
	_, all := w.wanted.Load(dir + "*")
	_, ofItsKind := w.wanted.Load(dir + "*" + filepath.Ext(name))
	return (all || ofItsKind) && !strings.HasPrefix(name, ".") // Emacs locks a file as .#name
}
