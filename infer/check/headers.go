package check

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// ConfigVariable is the environment variable that names the one llvm-config to ask for LLVM's
// headers. With a name that no program has, such as "none", no installed headers are used.
const ConfigVariable = "TDINFER_LLVM_CONFIG"

// configTimeout is how long an llvm-config may take before it counts as absent.
const configTimeout = 5 * time.Second

// withBestHeaders expands b and returns it, unless the prelude cannot serve it, or installed headers
// that are no older let it be read further. It then returns the same root on those headers.
func (b *Backend) withBestHeaders(opts Options, expand expander) (_ *Backend, err error) {
	b.Records, err = expand(b)
	if err != nil {
		return nil, err
	}
	if b.wrongDir != nil || !b.lacksHeaders() {
		return b, nil
	}
	b.needsHeaders = prelude.Audit(b.Program, b.Records)
	// Where only GlobalISel needs headers, the backend is still taken to be for the prelude's release.
	wantsNewest := b.needsHeaders == nil && (opts.imports || b.wantsSkips && !b.typesOnly)
	if wantsNewest {
		b.needsHeaders = prelude.LacksGlobalISel(b.Program)
	}
	if b.needsHeaders == nil && len(b.recordErrors()) == 0 {
		return b, nil
	}
	best := b
	for dir := range installedHeaders(opts.Files) {
		opts.installed = dir
		other, err := Load(b.Root, opts)
		if err != nil {
			return nil, err
		}
		other.Records, err = expand(other)
		if err != nil {
			return nil, err
		}
		release, known := other.Release()
		bestRelease, _ := best.Release()
		switch {
		case wantsNewest && release.Major > bestRelease.Major && !best.readsFurther(other):
			best = other
		case best.needsHeaders == nil && !other.readsFurther(best):
		case b.needsHeaders == nil && known && release.Major < prelude.Release && os.Getenv(ConfigVariable) == "":
			// The error is true on the prelude's release, and nothing says that the backend is for another.
			b.older = other
		default:
			best = other
		}
		if len(best.recordErrors()) == 0 && (!wantsNewest || release.Major >= prelude.Release) {
			break
		}
	}
	return best, nil
}

// recordErrors returns the errors that other headers might remove.
func (b *Backend) recordErrors() []*diag.Diagnostic {
	own := lists.Filter(b.Records.Diagnostics(), func(d *diag.Diagnostic) bool { return d.Code == diag.Record || prelude.IsMissingHeader(d) })
	return append(own, target.CheckLanguage(b.Records)...)
}

// mayNeedOtherHeaders reports whether [Backend.withBestHeaders] would refuse b's headers, or try others.
func (b *Backend) mayNeedOtherHeaders(files *source.Store) bool {
	if b.lacksHeaders() && len(b.recordErrors()) > 0 {
		for range installedHeaders(files) {
			return true
		}
	}
	return b.wrongDir != nil || b.lacksHeaders() && prelude.Audit(b.Program, b.Records) != nil
}

// errorPlaces returns the places of the record errors in the order of reading, and then one beyond all.
func (b *Backend) errorPlaces() [][]int {
	places, routes := [][]int{{math.MaxInt}}, b.Program.Routes()
	for _, d := range b.recordErrors() {
		places = append(places, append(routes[d.Span.File], int(d.Span.Start)))
	}
	slices.SortFunc(places, slices.Compare)
	return slices.CompactFunc(places, slices.Equal)
}

// readsFurther reports whether the first error that only one of two backends has is the other's.
// Their numbers tell nothing, since an error that comes of the wrong headers hides later, true ones.
func (b *Backend) readsFurther(other *Backend) bool {
	if own, theirs := b.namesOfOtherRelease(other), other.namesOfOtherRelease(b); own > 0 && theirs > 0 && !b.Prelude && !other.Prelude {
		// The backend mixes two releases. Most names decide, and then the newer, to which it is likelier on its way.
		release, _ := b.Release()
		otherRelease, _ := other.Release()
		return cmp.Or(cmp.Compare(theirs, own), cmp.Compare(release.Major, otherRelease.Major)) > 0
	}
	return slices.CompareFunc(b.errorPlaces(), other.errorPlaces(), slices.Compare) > 0
}

// namesOfOtherRelease counts the names that b misses, and that the headers of another backend have.
func (b *Backend) namesOfOtherRelease(other *Backend) int {
	missing := func(b *Backend) []string {
		return lists.Distinct(lists.Map(b.recordErrors(), func(d *diag.Diagnostic) string { return d.Missing }))
	}
	guide, theirs := b.newGuide(), missing(other)
	return len(lists.Filter(missing(b), func(name string) bool {
		return name != "" && !slices.Contains(theirs, name) && (guide.Knows(name) || other.Records.Declares(name))
	}))
}

// suggestHeaders names b's headers at the first record error of list that b lacks.
func (b *Backend) suggestHeaders(list []*diag.Diagnostic) []*diag.Diagnostic {
	shared := map[source.Span]bool{}
	for _, d := range b.recordErrors() {
		shared[d.Span] = true
	}
	i := slices.IndexFunc(list, func(d *diag.Diagnostic) bool { return d.Code == diag.Record && !shared[d.Span] })
	if i < 0 {
		return list
	}
	release, _ := b.Release()
	return withHelp(list, i, fmt.Sprintf("LLVM %d accepts this; if the backend is for that release, give -I %s", release.Major, b.installed))
}

// installedHeaders yields the include directories of llvm-config and of the newest llvm-config-NN, of those
// that have LLVM's headers. The first is the user's choice or just the system's default, which may be years older.
func installedHeaders(files *source.Store) iter.Seq[string] {
	return func(yield func(string) bool) {
		chosen := os.Getenv(ConfigVariable)
		first := headersOf(files, cmp.Or(chosen, "llvm-config"))
		if first != "" && !yield(first) || chosen != "" {
			return
		}
		for _, program := range numberedConfigs() {
			if dir := headersOf(files, program); dir != "" {
				if dir != first {
					yield(dir)
				}
				return
			}
		}
	}
}

// headersOf returns the include directory of an llvm-config if LLVM's headers are there, or "".
func headersOf(files *source.Store, program string) string {
	ctx, cancel := context.WithTimeout(context.Background(), configTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, "--includedir")
	command.WaitDelay = time.Second
	out, err := command.Output()
	dir := strings.TrimSpace(string(out))
	if err != nil || dir == "" || !files.Exists(filepath.Join(dir, searchpath.MainHeader)) {
		return ""
	}
	return dir
}

// numberedConfigs returns each llvm-config-NN on PATH, the newest first.
func numberedConfigs() []string {
	releases := map[string]int{}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // what cannot be listed holds no program
		for _, entry := range entries {
			suffix, found := strings.CutPrefix(entry.Name(), "llvm-config-")
			if release, err := strconv.Atoi(suffix); found && err == nil {
				releases[entry.Name()] = release
			}
		}
	}
	newestFirst := func(a, b string) int { return cmp.Compare(releases[b], releases[a]) }
	return slices.SortedFunc(maps.Keys(releases), newestFirst)
}

// installedUnchanged reports whether the installed headers, if b was read on them, still give the same text.
func (b *Backend) installedUnchanged(opts Options) bool {
	if b.installed == "" {
		return true
	}
	opts.installed = b.installed
	again, err := Load(b.Root, opts)
	return err == nil && again.readsLike(b)
}
