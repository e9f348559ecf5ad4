// Package git reads files as they were at a revision, through the user's git. It writes nothing.
package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Revision is a [source.Layer] that covers a repository's work tree, with each submodule at the commit that
// the revision records. It leaves to the disk what git does not keep: ignored files, and untracked folders.
type Revision struct {
	ctx    context.Context
	top    string // the real path of the work tree
	commit string
	env    []string // nil for the user's

	mu         sync.Mutex
	batch      *exec.Cmd
	requests   io.WriteCloser
	replies    *bufio.Reader
	submodules map[string]*Revision // by folder; nil for a repository that is none
	failure    error
}

// Open returns a revision, in any form that git reads, of the repository that holds file. The caller closes it.
func Open(ctx context.Context, file, revision string) (*Revision, error) {
	r := &Revision{ctx: ctx, top: filepath.Dir(source.RealPath(file))}
	// A hook sets GIT_DIR, under which git would take any folder for the top of the work tree.
	local, err := r.run("rev-parse", "--local-env-vars")
	if err != nil {
		return nil, err
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_CONFIG") || !strings.Contains("\n"+local+"\n", "\n"+name+"\n") {
			r.env = append(r.env, variable)
		}
	}
	top, err := r.run("rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("cannot find the repository of %s: %w", file, err)
	}
	r.top = source.RealPath(top)
	return r, r.start(revision)
}

func (r *Revision) start(revision string) error {
	// Two steps, since a suffix would become part of a search such as :/text.
	object, err := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if err == nil {
		r.commit, err = r.run("rev-parse", "--verify", "--quiet", object+"^{commit}")
	}
	if err != nil || strings.HasPrefix(r.commit, "^") {
		return fmt.Errorf("the repository %s has no commit %q; a shallow clone may have to fetch it", r.top, revision)
	}
	r.batch = r.command("cat-file", "--batch", "--follow-symlinks")
	requests, inErr := r.batch.StdinPipe()
	replies, outErr := r.batch.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return err
	}
	r.requests, r.replies, r.submodules = requests, bufio.NewReader(replies), map[string]*Revision{}
	return r.batch.Start()
}

// Close ends git. It returns the first failure to read, after which a check of the revision means nothing.
func (r *Revision) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, sub := range r.submodules {
		if sub != nil {
			r.failure = cmp.Or(r.failure, sub.Close())
		}
	}
	return cmp.Or(r.failure, r.requests.Close(), r.batch.Wait())
}

// Read implements [source.Layer].
func (r *Revision) Read(path string) (text string, covered bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A link of the revision may lead elsewhere than it does now, so the path as written comes first.
	written, _ := filepath.Abs(path) // fails only without a working directory, and then so does git
	real := source.RealPath(path)
	for _, path := range [...]string{written, filepath.Join(source.RealPath(filepath.Dir(path)), filepath.Base(path)), real} {
		if kind, text, err := r.object(path); err != nil || kind == "blob" {
			return text, true, err
		} else if kind == "tree" {
			return "", true, source.ErrNotRegular
		}
	}
	if _, inside := r.name(real); !inside {
		return "", false, nil
	}
	if sub := r.submoduleOf(real); sub != nil {
		return sub.Read(real)
	}
	return "", !r.onlyOnDisk(real), fs.ErrNotExist
}

// name returns what git calls an absolute path.
func (r *Revision) name(path string) (name string, inside bool) {
	rel, err := filepath.Rel(r.top, path)
	if rel == "." {
		return "", true
	}
	// A line break would end a request.
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel) && !strings.ContainsAny(rel, "\r\n\x00")
}

// object returns what the revision has at a path. Its kind is "blob" for a file, and "tree" for a folder.
func (r *Revision) object(path string) (kind, text string, err error) {
	name, inside := r.name(path)
	if !inside {
		return "", "", nil
	}
	kind, text, err = r.request(r.commit + ":" + name)
	if err != nil && !errors.Is(err, source.ErrTooLarge) {
		r.failure = cmp.Or(r.failure, fmt.Errorf("git cannot read %s at %s: %w", name, r.commit, err))
	}
	return kind, text, err
}

func (r *Revision) request(object string) (kind, text string, err error) {
	if _, err := fmt.Fprintln(r.requests, object); err != nil {
		return "", "", err
	}
	header, err := r.replies.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " submodule\n") {
		return "", "", err
	}
	words := strings.Fields(header) // the kind and the size come last
	if len(words) < 2 {
		return "", "", fmt.Errorf("unexpected reply %q", header)
	}
	size, err := strconv.Atoi(words[len(words)-1])
	if err != nil {
		return "", "", err
	}
	if size > source.MaxFileSize {
		_, err := r.replies.Discard(size + 1)
		return "", "", cmp.Or(err, source.ErrTooLarge)
	}
	data := make([]byte, size+1) // a line break follows
	_, err = io.ReadFull(r.replies, data)
	return words[len(words)-2], string(data[:size]), err
}

// submoduleOf returns the outermost submodule that holds a path of the work tree, or nil.
func (r *Revision) submoduleOf(path string) *Revision {
	dir := filepath.Dir(path)
	if len(dir) <= len(r.top) {
		return nil
	}
	if outer := r.submoduleOf(dir); outer != nil {
		return outer
	}
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		return nil
	}
	if _, known := r.submodules[dir]; !known {
		r.submodules[dir] = r.openSubmodule(dir)
	}
	return r.submodules[dir]
}

func (r *Revision) openSubmodule(dir string) *Revision {
	name, _ := r.name(dir)
	entry, _ := r.run("--literal-pathspecs", "ls-tree", r.commit, "--", name) // the mode, kind, object and name, or nothing
	words := strings.Fields(entry)
	if len(words) < 3 || words[1] != "commit" {
		return nil
	}
	sub := &Revision{ctx: r.ctx, top: dir, env: r.env}
	if err := sub.start(words[2]); err != nil {
		r.failure = cmp.Or(r.failure, err)
		return nil
	}
	return sub
}

// onlyOnDisk reports whether a file that the revision lacks is one that git does not keep, and not just a newer one.
func (r *Revision) onlyOnDisk(path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	if _, err := r.run("check-ignore", "--quiet", "--", path); err == nil {
		return true
	}
	if kind, _, _ := r.object(filepath.Dir(path)); kind == "tree" {
		return false
	}
	tracked, err := r.run("--literal-pathspecs", "ls-files", "--", path)
	return err == nil && tracked == ""
}

// Has reports whether git keeps a file at the revision.
func (r *Revision) Has(path string) bool {
	_, covered, err := r.Read(path)
	return covered && !errors.Is(err, fs.ErrNotExist)
}

func (r *Revision) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, "git", args...)
	command.Dir, command.Env = r.top, r.env
	return command
}

func (r *Revision) run(args ...string) (string, error) {
	out, err := r.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		message, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = fmt.Errorf("git says %q", message)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
