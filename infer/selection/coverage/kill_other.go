//go:build !unix

package coverage

import "os/exec"

func killWithChildren(*exec.Cmd) {}
