//go:build unix

package main

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWatch(t *testing.T) {
	d, other := newDesk(t), newDesk(t)
	if err := errors.Join(os.Mkdir(filepath.Join(d.dir, "early"), 0o700), os.Mkdir(filepath.Join(other.dir, "early"), 0o700)); err != nil {
		t.Fatal(err)
	}
	command := d.command("tdinfer", "--watch", "-I", "early", "BPFInstrInfo.td")
	output, err := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err != nil || command.Start() != nil {
		t.Fatal("cannot start tdinfer", err)
	}
	lines := bufio.NewScanner(output)
	after := func(err error, want string) {
		t.Helper()
		for err == nil && lines.Scan() {
			if strings.Contains(lines.Text(), want) {
				return
			}
		}
		t.Fatalf("never saw %q: %v", want, err)
	}
	path := func(name string) string { return filepath.Join(d.dir, name) }
	registers := d.read("BPFRegisterInfo.td")
	after(nil, "BPF.td: ok")

	d.write("BPFRegisterInfo.td", "#define VECTOR\n"+registers)
	after(nil, "BPF.td: 1 error")
	for _, save := range [][2]string{{"", "BPF.td: ok"}, {"def", "[syntax]"}, {"", "BPF.td: ok"}} {
		d.write("saving.tmp", registers+save[0])
		after(os.Rename(path("saving.tmp"), path("BPFRegisterInfo.td")), save[1])
	}

	after(os.Rename(path("BPFInstrInfo.td"), path("away")), "cannot ")
	after(os.Rename(path("away"), path("BPFInstrInfo.td")), "BPF.td: ok")

	// A folder that the backend newly includes from is watched too.
	if err := os.Mkdir(path("more"), 0o700); err != nil {
		t.Fatal(err)
	}
	d.write("more/More.inc", "def A : Nothing;")
	d.write("BPFRegisterInfo.td", registers+`include "more/More.inc"`)
	after(nil, "unknown class Nothing")
	d.write("more/More.inc", "def A : Other;")
	after(nil, "unknown class Other")

	// The working directory is replaced, with the folder above it.
	above := filepath.Dir(d.dir)
	after(errors.Join(os.Rename(above, above+".old"), os.Rename(filepath.Dir(other.dir), above)), "BPF.td: ok")
	d.write("BPFRegisterInfo.td", registers+"def A : Third;")
	after(nil, "unknown class Third")

	// A file appears earlier on the search path.
	after(os.Remove(path("early")), "which is no folder")
	after(errors.Join(os.Mkdir(path("early"), 0o700), os.WriteFile(path("early/BPFRegisterInfo.td"), []byte(registers+"def A : Early;"), 0o600)), "unknown class Early")

	// A database appears, and then names another folder.
	d.write("early/BPFRegisterInfo.td", registers+`include "Extra.inc"`)
	after(nil, "Extra.inc")
	for _, dir := range []string{"First", "Second"} {
		if err := os.Mkdir(path(dir), 0o700); err != nil {
			t.Fatal(err)
		}
		d.write(dir+"/Extra.inc", "def A : "+dir+";")
		d.write("tablegen_compile_commands.yml", "--- !FileInfo:\n  filepath: BPF.td\n  includes: "+dir+"\n")
		after(nil, "unknown class "+dir)
	}

	if err := command.Process.Signal(os.Interrupt); err != nil || command.Wait() == nil || command.ProcessState.ExitCode() != exitFaults {
		t.Errorf("after an interrupt: %v, %v", err, command.ProcessState)
	}
}
