package main

import (
	"context"
	"errors"
	"os"

	"github.com/tdinfer/tdinfer/cmd/internal/heap"
	"github.com/tdinfer/tdinfer/cmd/internal/lsp"
)

type lspCommand struct {
	Stdio           bool `hidden:"" help:"Ignored; some editors pass it to every server."`
	ClientProcessID int  `name:"clientProcessId" placeholder:"PID" help:"Exit when this process, the editor, has ended."`
}

func (*lspCommand) staysRunning() bool { return true }

func (c *lspCommand) Run(s *session) error {
	err := lsp.Serve(context.Background(), os.Stdin, os.Stdout, lsp.Options{
		IncludeDirs: s.IncludeDirs, Defines: s.Defines, Warnings: s.Warnings, Root: s.Root, Version: version(), Idle: heap.PaceForResidence(),
		ClientProcess: c.ClientProcessID,
	})
	if errors.Is(err, lsp.ErrNoShutdown) {
		return errFaults
	}
	return err
}
