package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// defaultTimeout is many times what the largest backend takes.
const defaultTimeout = 3 * time.Minute

// Tblgen is the path of an llvm-tblgen.
type Tblgen string

// A Rejection is the error of a run that llvm-tblgen ended by a complaint or a crash.
type Rejection struct {
	Output  string // its standard error
	Crashed bool   // or was stopped because it used up the input's Timeout
}

// Error returns llvm-tblgen's first error.
func (r *Rejection) Error() string {
	for line := range strings.Lines(r.Output) {
		if strings.Contains(line, "error:") {
			return strings.TrimSpace(line)
		}
	}
	return fmt.Sprintf("llvm-tblgen failed: %.300s", r.Output)
}

// Select returns the output of -gen-dag-isel. The error is a *Rejection if the input is at fault.
func (t Tblgen) Select(ctx context.Context, in Input) (string, error) {
	var out strings.Builder
	err := t.Run(ctx, "-gen-dag-isel", in, &out)
	return out.String(), err
}

// Run runs one action, such as --dump-json. The error is a *Rejection if the input is at fault.
// Overlays are written to a temporary folder, so the input's own files are never touched.
func (t Tblgen) Run(ctx context.Context, action string, in Input, out io.Writer) error {
	scratch, err := os.MkdirTemp("", "tdinfer-conformance-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	args, err := in.arguments(scratch)
	if err != nil {
		return err
	}
	var stderr strings.Builder
	limited, cancel := context.WithTimeout(ctx, cmp.Or(in.Timeout, defaultTimeout))
	defer cancel()
	cmd := exec.CommandContext(limited, string(t), append(args, action)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = scratch, out, &stderr
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1") // a symbolized crash takes seconds
	err = cmd.Run()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && ctx.Err() == nil {
		if limited.Err() != nil {
			stderr.WriteString("\nerror: it does not finish")
		}
		return &Rejection{Output: stderr.String(), Crashed: exit.ExitCode() != 1}
	}
	return errors.Join(ctx.Err(), err)
}

// arguments puts a folder of overlays, made in scratch, before each include directory that has some.
func (in Input) arguments(scratch string) ([]string, error) {
	args := append([]string{in.Root}, in.Flags...)
	if text, overlaid := in.Overlay[in.Root]; overlaid {
		args[0] = filepath.Join(scratch, "root", filepath.Base(in.Root))
		if err := write(args[0], text); err != nil {
			return nil, err
		}
	}
	for i, dir := range in.IncludeDirs {
		shadow := filepath.Join(scratch, strconv.Itoa(i))
		for path, text := range in.Overlay {
			if name, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(name) {
				if err := write(filepath.Join(shadow, name), text); err != nil {
					return nil, err
				}
			}
		}
		args = append(args, "-I", shadow, "-I", dir)
	}
	for _, name := range in.Defines {
		args = append(args, "-D"+name)
	}
	return args, nil
}

func write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}
