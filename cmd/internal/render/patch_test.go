package render_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

// TestPatchApplies runs the real programs. The working directory is top/work.
func TestPatchApplies(t *testing.T) {
	for _, command := range []string{"patch -p0 --batch", "git apply"} {
		words := strings.Fields(command)
		for _, c := range []struct{ name, given, file, text string }{
			{"plain", "a.td", "work/a.td", "x\nold\ny\n"},
			{"dot", "./sub/a.td", "work/sub/a.td", "old\n"},
			{"absolute", "$TOP/work/sub/a.td", "work/sub/a.td", "old\n"},
			{"absolute, outside", "$TOP/other/a.td", "other/a.td", "old\n"},
			{"up", "../other/a.td", "other/a.td", "old\n"},
			{"up and back", "../work/a.td", "work/a.td", "old\n"},
			{"linked folder", "folder/a.td", "other/a.td", "old\n"},
			{"linked file", "link.td", "work/sub/a.td", "old\n"},
			{"spaces", "my dir/a b.td", "work/my dir/a b.td", "old\n"},
			{"odd name", "sub/a\t\"é\\.td", "work/sub/a\t\"é\\.td", "old\n"},
			{"CRLF", "a.td", "work/a.td", "x\r\nold\r\ny\r\n"},
			{"CR", "a.td", "work/a.td", "x\rold\ry\r"},
			{"no final newline", "a.td", "work/a.td", "x\nold"},
			{"no final newline nearby", "a.td", "work/a.td", "old\r\ny"},
			{"not UTF-8", "a.td", "work/a.td", "\ufeff// \xff\xfe\xe9\nold // \xe9\n\n\xff\n"},
		} {
			t.Run(words[0]+", "+c.name, func(t *testing.T) {
				if _, err := exec.LookPath(words[0]); err != nil {
					t.Skip(err)
				}
				top := t.TempDir()
				file, work := filepath.Join(top, c.file), filepath.Join(top, "work")
				if err := errors.Join(os.Mkdir(work, 0o777), os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(c.text), 0o666),
					os.Symlink("../other", filepath.Join(work, "folder")), os.Symlink("sub/a.td", filepath.Join(work, "link.td"))); err != nil {
					t.Fatal(err)
				}
				t.Chdir(work)
				want := strings.Replace(c.text, "old", "(new old)", 1)
				patch, folder, err := render.Patch([]atomicfile.Change{{Path: strings.Replace(c.given, "$TOP", top, 1), Old: c.text, New: want}})
				if err != nil || (folder == ".") != strings.HasPrefix(c.file, "work/") {
					t.Fatalf("apply in %q: %v", folder, err)
				}
				apply := exec.Command(words[0], words[1:]...)
				apply.Dir, apply.Stdin = folder, strings.NewReader(patch)
				output, err := apply.CombinedOutput()
				if got, _ := os.ReadFile(file); err != nil || string(got) != want {
					t.Errorf("%q gives %q: %v\n%s", patch, got, err, output)
				}
			})
		}
	}
}
