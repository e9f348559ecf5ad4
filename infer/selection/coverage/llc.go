package coverage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// An LLC is a build of llc to compile with.
type LLC struct {
	Path    string
	Timeout time.Duration // of each run
	// Progress, if it is set, is told how many cells are done. Its calls do not overlap.
	Progress func(done, total int)
}

// A failure is a run of llc that did not succeed.
type failure struct {
	log string
	// end says how the run ended, for a log that does not.
	end  string
	hung bool
}

// maxLog bounds what is kept of a run's messages, in bytes.
const maxLog = 256 << 10

type boundedLog struct{ strings.Builder }

func (b *boundedLog) Write(p []byte) (int, error) {
	b.Builder.Write(p[:min(len(p), maxLog-b.Len())])
	return len(p), nil
}

// run compiles a module. It returns no failure if that compiles, and an error if llc cannot be started or ctx ends.
func (l *LLC) run(ctx context.Context, flags []string, ir string) (*failure, error) {
	return l.runLogged(ctx, flags, ir, nil, new(boundedLog))
}

// symbol matches the name of a module's only function, with the prefix that some targets give it.
var symbol = regexp.MustCompile(`\b_?f\b`)

// isAssembly reports whether a program's output for a module of one function is text that names it, and is not IR.
func isAssembly(out string) bool {
	return symbol.MatchString(out) && !strings.Contains(out, "\x00") && !strings.Contains(out, "define void")
}

var backendPass = regexp.MustCompile(`(?m)([\w-]+) (?:(?:DAG->DAG )?(?:Pattern )?Instruction Selection|Assembly Printer)\r?$`)

// backendNames returns what the passes of the backend that some flags choose call it, if they do.
func (l *LLC) backendNames(ctx context.Context, flags []string, ir string) ([]string, error) {
	var log boundedLog
	_, err := l.runLogged(ctx, append(slices.Clip(flags), "-debug-pass=Structure"), ir, nil, &log)
	return lists.Map(backendPass.FindAllStringSubmatch(log.String(), -1), func(m []string) string { return m[1] }), err
}

func (l *LLC) runLogged(ctx context.Context, flags []string, ir string, out io.Writer, log *boundedLog) (*failure, error) {
	limited, cancel := context.WithTimeout(ctx, l.Timeout)
	defer cancel()
	command := exec.CommandContext(limited, l.Path, flags...)
	// A stack trace with names takes many times as long as the compilation.
	command.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1")
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = strings.NewReader(ir), out, log, time.Second
	killWithChildren(command)
	err := command.Run()
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return nil, nil
	case limited.Err() != nil:
		return &failure{end: fmt.Sprintf("did not finish in %s", l.Timeout), hung: true}, nil
	case exited:
		return &failure{log: log.String(), end: err.Error()}, nil
	}
	return nil, fmt.Errorf("cannot run %s: %w", l.Path, err)
}

var (
	culprit = regexp.MustCompile(`(?:on function '@|[Ii]n function:? '?)f(\d+)\b`)
	// The verifier and the parser speak of the module, not of the backend.
	rejected = regexp.MustCompile(`error: <stdin>:\d+:\d+: |input module cannot be verified|Broken module found|input module is broken`)
	// refused matches the diagnostic by which a backend says that it does not support something.
	refused   = regexp.MustCompile(`(?m)^(?:\S+: )?error: .*in function f\d* .*?\): (.*)`)
	requires  = regexp.MustCompile(`LLVM ERROR: .* require(?:s|ments) `)
	errorLine = regexp.MustCompile(`(?m)(?:LLVM ERROR|error): (?:<unknown>:0:0: )?(.*)|(Assertion .*)|(.*\n?UNREACHABLE executed)`)
	passName  = regexp.MustCompile(`Running pass '([^']*)' on function`)
	// nodeID matches what differs between runs, and between functions that fail alike.
	nodeID = regexp.MustCompile(`( )(?:0x[0-9a-f]+|t\d+): | (?:0x[0-9a-f]+|t\d+)\b.*|<\(.*\)>|\((?:volatile )?(?:load|store) .*\), | \(in function: \w+\)`)
)

// culprits returns the places of the functions that a log names, in a module that has some number.
func (f *failure) culprits(count int) map[int]bool {
	found := map[int]bool{}
	for _, m := range culprit.FindAllStringSubmatch(f.log, -1) {
		if n, err := strconv.Atoi(m[1]); err == nil && n < count {
			found[n] = true
		}
	}
	return found
}

// message says in a line what went wrong.
func (f *failure) message() string {
	const longest = 160
	text := f.end
	if m := refused.FindStringSubmatch(f.log); m != nil && !f.crashed() {
		text = m[1]
	} else if at := strings.Index(f.log, "LLVM ERROR: "); at >= 0 {
		text, _, _ = strings.Cut(f.log[at+len("LLVM ERROR: "):], "\n")
		text = nodeID.ReplaceAllString(text, "$1")
	} else if m := errorLine.FindStringSubmatch(f.log); m != nil {
		text = cmp.Or(m[1:]...)
	} else if m := passName.FindStringSubmatch(f.log); m != nil {
		text += " in " + m[1]
	}
	text = strings.Join(strings.Fields(text), " ")
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}

// isRefusal reports whether llc stopped on purpose, at something that the subtarget does not support.
func (f *failure) isRefusal() bool {
	return requires.MatchString(f.log) || !f.crashed() && (refused.MatchString(f.log) || strings.HasPrefix(f.message(), "unsupported "))
}

func (f *failure) crashed() bool {
	return strings.Contains(f.log, "LLVM ERROR: ") || strings.Contains(f.log, "Stack dump:") || f.end != "exit status 1"
}
