package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// copyIn puts a file of this repository on the desk.
func (d desk) copyIn(path string) {
	data, err := os.ReadFile(filepath.Join("..", "..", path))
	if err != nil {
		d.Fatal(err)
	}
	d.write(filepath.Base(path), string(data))
}

// stopsOnce requires that a command fails, and shows the fault of makeAmbiguous exactly once.
func (d desk) stopsOnce(args ...string) string {
	d.Helper()
	out, err := d.command(args...).CombinedOutput()
	if err == nil || strings.Count(string(out), "[ambiguous-type]") != 1 {
		d.Errorf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestBeforeACommit(t *testing.T) {
	commit := []string{"git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test"}
	hooks, d := newDesk(t, "git", "pre-commit"), newDesk(t)
	hooks.copyIn(".pre-commit-hooks.yaml")
	hooks.run("git", "init")
	hooks.run("git", "add", ".")
	hooks.run(commit...)

	config := d.documented("install.md", "Before a commit")
	d.write(".pre-commit-config.yaml", strings.NewReplacer("/path/to/tdinfer", hooks.dir, "llvm/lib/Target/BPF/", "").Replace(config))
	d.run("git", "init")
	d.run("pre-commit", "install")
	d.run("git", "add", ".")
	if out := d.run(commit...); !strings.Contains(out, "Passed") {
		t.Errorf("the hook did not run:\n%s", out)
	}

	good := d.read("BPF.td")
	d.makeAmbiguous()
	d.write("BPFInstrInfo.td", d.read("BPFInstrInfo.td")+"\n")
	d.run("git", "add", ".")
	d.write("BPF.td", good) // only the staged text has the fault
	d.stopsOnce(commit...)
}

func TestBeforeTableGen(t *testing.T) {
	headers, tblgen := tdtest.Headers(t, 22), tdtest.Program(t, "llvm-tblgen", 22)
	modules := strings.TrimSpace(newDesk(t, "cmake").run(tdtest.Program(t, "llvm-config", 22), "--cmakedir"))
	for program, generator := range map[string]string{"make": "Unix Makefiles", "ninja": "Ninja"} {
		t.Run(program, func(t *testing.T) {
			d := newDesk(t, program)
			d.copyIn("examples/cmake/TDInfer.cmake")

			// Only CMake knows the folders of two of the files, and the macro that brings the fault.
			for file, folder := range map[string]string{"BPFInstrFormats.td": "my formats", "BPFRegisterInfo.td": "my registers"} {
				d.run("cmake", "-E", "make_directory", "../"+folder)
				d.run("cmake", "-E", "rename", file, "../"+folder+"/"+file)
			}
			d.write("../CMakeLists.txt", fmt.Sprintf(`cmake_minimum_required(VERSION 3.20)
project(backend NONE)
list(APPEND CMAKE_MODULE_PATH %q)
include(AddLLVM)
include(TableGen)
set(LLVM_TABLEGEN_EXE %q)
include_directories(%q "my formats")
set(LLVM_TABLEGEN_FLAGS -I "${CMAKE_SOURCE_DIR}/my registers" --no-warn-on-unused-template-args ${MACROS})
add_subdirectory("my backend")
`, modules, tblgen, headers))
			d.write("CMakeLists.txt", `set(LLVM_TARGET_DEFINITIONS BPF.td)
tablegen(LLVM BPFGenDAGISel.inc -gen-dag-isel)
add_public_tablegen_target(BPFCommonTableGen)
`+d.documented("install.md", "Before TableGen"))

			configure := []string{"cmake", "-G", generator, "-S", "..", "-B", "../my build"}
			build := []string{"cmake", "--build", "../my build", "--parallel", "2", "--target", "BPFCommonTableGen"}
			d.run(append(configure, "-DMACROS=-DVECTOR")...)
			if out := d.stopsOnce(build...); strings.Contains(out, "Building BPFGenDAGISel.inc") {
				t.Errorf("TableGen ran:\n%s", out)
			}

			d.run(append(configure, "-DMACROS=")...)
			if out := d.run(build...); !strings.Contains(out, headers) || !strings.Contains(out, "Building BPFGenDAGISel.inc") {
				t.Errorf("want a check on the build's headers, then TableGen:\n%s", out)
			}
		})
	}
}
