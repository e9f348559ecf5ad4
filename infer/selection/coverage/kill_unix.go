//go:build unix

package coverage

import (
	"os/exec"
	"syscall"
)

// killWithChildren makes the end of a command's context kill all that it started, since llc may be behind a script.
func killWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
