package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
)

// A desk is a folder with a copy of the example backend, in which editors and other tools are run.
type desk struct {
	*testing.T
	dir string
}

func newDesk(t *testing.T, programs ...string) desk {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("needs %s on PATH", program)
		}
	}
	d := desk{t, filepath.Join(t.TempDir(), "my backend")}
	if err := os.CopyFS(d.dir, os.DirFS("../../examples/bpf")); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d desk) read(name string) string {
	data, err := os.ReadFile(filepath.Join(d.dir, name))
	if err != nil {
		d.Fatal(err)
	}
	return string(data)
}

func (d desk) write(name, text string) {
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o700); err != nil {
		d.Fatal(err)
	}
}

// command keeps a program away from the user's own settings.
func (d desk) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(d.Context(), args[0], args[1:]...)
	home := filepath.Dir(d.dir)
	command.Dir, command.Env = d.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	return command
}

func (d desk) run(args ...string) string {
	d.Helper()
	out, err := d.command(args...).CombinedOutput()
	if err != nil {
		d.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

// documented returns the code block in a section of a page of the manual.
func (d desk) documented(name, heading string) string {
	page, err := os.ReadFile("../../docs/" + name)
	block := regexp.MustCompile("(?s)# " + heading + "\n.*?```\\w+\n(.*?)```").FindSubmatch(page)
	if block == nil {
		d.Fatalf("found no set-up for %s: %v", heading, err)
	}
	return string(block[1])
}

func (d desk) makeAmbiguous() { d.write("BPF.td", "#define VECTOR\n"+d.read("BPF.td")) }

var neovim = flag.String("nvim", "", "the Neovim to test; with this flag the test fails, not skips, without it")

func TestEditorsNeovim(t *testing.T) {
	if *neovim == "" {
		newDesk(t, "nvim")
	}
	d, program, section := newDesk(t), cmp.Or(*neovim, "nvim"), "Neovim"
	if regexp.MustCompile(`^NVIM v0\.(\d|10)\.`).MatchString(d.run(program, "--version")) {
		section = "Neovim 0.7 to 0.10"
	}
	script, _ := filepath.Abs("testdata/neovim.lua")
	d.write("init.lua", d.documented("editor-setup.md", section))
	t.Log(d.run(program, "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-S", script))
	if !strings.Contains(d.read("BPFInstrInfo.td"), "PatLeaf<(i64 imm)") {
		t.Error("the fix was not saved")
	}
}

func TestEditorsVim(t *testing.T) {
	d := newDesk(t, "vim")
	d.write("vimrc", d.documented("editor-setup.md", "Vim"))
	quickfix := func() string {
		d.run("vim", "-N", "-n", "-i", "NONE", "-es", "-u", "vimrc", "BPFRegisterInfo.td", "-c", "write", "-c",
			`call writefile(map(getqflist(), 'printf("%s %d %d %s %s", bufname(v:val.bufnr), v:val.lnum, v:val.col, v:val.type, v:val.text)'), "list")`, "-c", "qa!")
		return d.read("list")
	}
	if list := quickfix(); list != "" {
		t.Errorf("a backend that passes gives\n%s", list)
	}
	d.makeAmbiguous()
	if list := quickfix(); !regexp.MustCompile(`(?s)^BPFInstrInfo.td 23 16 e .*ambiguous-type.*\nBPFRegisterInfo.td 16 \d+ n .*help: `).MatchString(list) {
		t.Errorf("got\n%s", list)
	}
}

func TestTheServerEndsWithItsClient(t *testing.T) {
	for name, c := range map[string]struct{ flags, params string }{
		"joined":     {"--stdio --clientProcessId=PID", "{}"},
		"apart":      {"--clientProcessId PID --stdio", "{}"},
		"initialize": {"", `{"processId":PID}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "sleep")
			editor := d.command("sleep", "600")
			if err := editor.Start(); err != nil {
				t.Fatal(err)
			}
			fill := strings.NewReplacer("PID", strconv.Itoa(editor.Process.Pid)).Replace
			server := d.command(strings.Fields("tdinfer lsp " + fill(c.flags))...)
			input, _ := server.StdinPipe()
			output, _ := server.StdoutPipe()
			if err := server.Start(); err != nil {
				t.Fatal(err)
			}
			if _, err := lspclient.Connect(t.Context(), output, input).Call(t.Context(), "initialize", json.RawMessage(fill(c.params))); err != nil {
				t.Fatal(err)
			}
			_, _ = editor.Process.Kill(), editor.Wait()
			defer time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() }).Stop()
			if err := server.Wait(); server.ProcessState.ExitCode() != exitFaults {
				t.Errorf("the server ended with %v", err)
			}
		})
	}
}
