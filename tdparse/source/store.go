package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/djherbis/times"
)

// MaxFileSize is the most bytes that one file may hold.
const MaxFileSize = 16 << 20

// The reasons for which a Store refuses a file that exists.
var (
	ErrTooLarge   = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
	ErrNotRegular = errors.New("not a regular file")
)

// clockGrain is the coarsest step in which file systems record the time of a write.
const clockGrain = 2 * time.Second

// A Store reads files from the disk, or from overlays that hide it. It returns the same *File for a
// path until the text changes. The zero Store is ready for use, also by several goroutines.
type Store struct {
	// Observe, if set, is told of each path before the Store looks at it, whether or not it exists.
	// For [Store.List] the path is a pattern, such as dir/*.td. These are all the places where a
	// change can alter the outcome of work that uses no other way to the disk.
	Observe func(path string)

	mu       sync.Mutex
	layer    Layer
	overlays map[string]string // by absolute path
	files    map[string]stored // by the path as asked for
}

// A Layer hides the text of some files on the disk, as a revision of their repository does.
type Layer interface {
	// Read returns the text of path or why it has none. If the layer does not cover path, the disk is read.
	Read(path string) (text string, covered bool, err error)
}

type stored struct {
	file *File
	info fs.FileInfo // nil unless any later write is sure to change it
}

// Clone returns a Store that reads as s does now, and whose overlays are its own.
func (s *Store) Clone() *Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &Store{Observe: s.Observe, layer: s.layer, overlays: maps.Clone(s.overlays), files: maps.Clone(s.files)}
}

// Through returns a Store without overlays that reads files from a layer. Folders are still those of the disk.
// Where the text is what s has read, so is the *File, and its syntax tree can be used again.
func (s *Store) Through(layer Layer) *Store {
	clone := s.Clone()
	clone.layer, clone.overlays = layer, nil
	return clone
}

// SetOverlay makes path read as text, whether or not it exists on the disk.
func (s *Store) SetOverlay(path, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.overlays == nil {
		s.overlays = map[string]string{}
	}
	s.overlays[absolute(path)] = text
}

// RemoveOverlay makes path read from the disk again.
func (s *Store) RemoveOverlay(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.overlays, absolute(path))
}

// Stat describes what is on the disk at path, whatever the overlays.
func (s *Store) Stat(path string) (fs.FileInfo, error) {
	s.observe(path)
	return os.Stat(path)
}

// List returns the paths in a folder on the disk that end in ext, which may be empty, in order.
// A folder that cannot be listed holds nothing.
func (s *Store) List(dir, ext string) []string {
	s.observe(filepath.Join(dir, "*"+ext))
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ext) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Exists reports whether path is an overlay or a regular file.
func (s *Store) Exists(path string) bool {
	s.observe(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.overlay(path); ok {
		return true
	}
	if _, covered, err := s.fromLayer(path); covered {
		return err == nil
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Read returns the current text of path. Its errors are of type *fs.PathError.
func (s *Store) Read(path string) (*File, error) {
	s.observe(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if text, ok := s.overlay(path); ok {
		if len(text) > MaxFileSize {
			return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
		}
		return s.keep(path, text, nil), nil
	}
	if text, covered, err := s.fromLayer(path); covered {
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		return s.keep(path, text, nil), nil
	}

	// Opening a pipe would block, so look before opening.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > MaxFileSize:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	if old := s.files[path]; old.info != nil && unchanged(old.info, info) {
		return old.file, nil
	}
	pastGrain := time.Since(lastChange(info)) > clockGrain
	text, err := readText(path, info.Size())
	if err != nil {
		return nil, err
	}
	if !pastGrain {
		info = nil
	}
	return s.keep(path, text, info), nil
}

func (s *Store) observe(path string) {
	if s.Observe != nil {
		s.Observe(path)
	}
}

func (s *Store) overlay(path string) (string, bool) {
	if len(s.overlays) == 0 {
		return "", false
	}
	text, ok := s.overlays[absolute(path)]
	return text, ok
}

func (s *Store) fromLayer(path string) (text string, covered bool, err error) {
	if s.layer == nil {
		return "", false, nil
	}
	return s.layer.Read(path)
}

func (s *Store) keep(path, text string, info fs.FileInfo) *File {
	file := s.files[path].file
	if file == nil || file.Text != text {
		file = NewFile(path, text)
	}
	if s.files == nil {
		s.files = map[string]stored{}
	}
	s.files[path] = stored{file, info}
	return file
}

func unchanged(old, now fs.FileInfo) bool {
	return os.SameFile(old, now) && old.Size() == now.Size() && lastChange(old).Equal(lastChange(now))
}

// lastChange prefers the time that no program can set. `cp -p` and `tar` restore the time of the last
// write, and a new file often gets the inode of the one just removed.
func lastChange(info fs.FileInfo) time.Time {
	if stamps := times.Get(info); stamps.HasChangeTime() {
		return stamps.ChangeTime()
	}
	return info.ModTime()
}

// readText reads at most size bytes, so that a file that keeps growing cannot pass the limit.
func readText(path string, size int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data := make([]byte, size)
	n, err := io.ReadFull(f, data)
	if err != nil && err != io.ErrUnexpectedEOF && err != io.EOF {
		return "", err
	}
	// Nothing else holds data, so the string can own it without a copy.
	return unsafe.String(unsafe.SliceData(data), n), nil
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
