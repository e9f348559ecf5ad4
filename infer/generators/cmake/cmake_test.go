package cmake_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

const root = "set(LLVM_TARGET_DEFINITIONS Toy.td)\n"

var scripts = []struct{ text, want string }{
	{"add_subdirectory(a)", ""},
	{root + "tablegen(LLVM a.inc -gen-emitter)", "emitter Toy.td [] [] []"},
	{"\uFEFF" + root + "TABLEGEN (LLVM a.inc\r\n  --gen-emitter # (\xff\r\n)", "emitter Toy.td [] [] []"},
	{root + "# tablegen(LLVM a -gen-a)\n#[[ tablegen(LLVM b\n -gen-b) ]]\nmessage(\"tablegen(LLVM c -gen-c) #\")", ""},
	{root + `tablegen(LLVM a -gen-asm-writer -asmwriternum=1 -n 2 -DA -D B -I "a b" -Ic -combiners="X")`, "asm-writer Toy.td [A B] [a b c] [asmwriternum=1 n=2 combiners=X]"},
	{root + "tablegen(LLVM a -gen-a DEPENDS x EXTRA_INCLUDES d ${ELSEWHERE})", "a Toy.td [] [d] []"},
	{"set(N Toy)\nset(F -DA;-DB)\nset(LLVM_TARGET_DEFINITIONS ${CMAKE_CURRENT_SOURCE_DIR}/${N}.td)\ntablegen(LLVM a -gen-a ${F})", "a Toy.td [A B] [] []"},
	{root + "list(APPEND LLVM_TABLEGEN_FLAGS -DA)\nif((A OR B) AND C)\ntablegen(LLVM a -gen-a)\nendif()", "a Toy.td [A] [] []"},
	{`set(LLVM_TARGET_DEFINITIONS Toy.td CACHE STRING "the root") tablegen(LLVM a -gen-a)`, "a Toy.td [] [] []"},
	{root + "tablegen(LLVM a -gen-a ${FLAGS})", "a Toy.td [] [] [] unknown"},
	{"set(LLVM_TARGET_DEFINITIONS ${X}.td)\ntablegen(LLVM a -gen-a)", "a ${X}.td [] [] [] unknown"},
	{root + "my_tablegen(a.inc -gen-emitter gen-x)", "emitter Toy.td [] [] [] unknown"},
	{"include(early.cmake)\n" + root + "include(AddLLVM)\ninclude(${DIR}/TDInfer.cmake)\ninclude(${DIR}/runs.cmake)", "runs.cmake Toy.td [] [] [] unknown"},
	{"#[=====[.rst:\n]] (\n]=====]\nset(LLVM_TARGET_DEFINITIONS [=[a]]${b}.td]=] [[]])\nw(-gen-a)", "a a]]${b}.td [] [] [] unknown"},
	{root + "tablegen(LLVM a -gen-a -x b c)", "a Toy.td [] [] [x=b c]"},
	{root + "tablegen(LLVM a -gen-a", "syntax at line 2"},
	{root + "#[[ a()\nb()", "syntax at line 2"},
	{root + "a([=[ ]] )", "syntax at line 2"},
}

// The scripts at the limits are too large to be seeds.
var large = []struct{ text, want string }{
	{strings.Repeat("list(APPEND SOURCES a.cpp)\n", 5000) + "add_library(a ${SOURCES})", ""},
	{strings.Repeat("# :(\n", cmake.MaxDepth+1), ""},
	{"if" + strings.Repeat("(#)\n", cmake.MaxDepth+1), "limit at line 1001"},
	{root + strings.Repeat("tablegen(LLVM a -gen-a)\n", cmake.MaxRuns+1), "limit at line 130"},
	{"set(LLVM_TARGET_DEFINITIONS " + strings.Repeat("a", cmake.MaxSize/2) + ")\nw(-gen-a -gen-b -gen-c)", "limit at line 2"},
	{root + "set(A x)\n" + strings.Repeat("set(A ${A}${A})\n", 40), "limit at line 20"},
	{"if" + strings.Repeat("(", cmake.MaxDepth+1), "limit at line 1"},
	{strings.Repeat(" ", cmake.MaxSize+1), "limit at line 1"},
}

func describe(runs []cmake.Run) string {
	got := ""
	for _, r := range runs {
		got += fmt.Sprintf("%s %s %v %v %v", r.Generator, r.Root, r.Defines, r.IncludeDirs, r.Flags)
		if r.Unknown {
			got += " unknown"
		}
	}
	return got
}

func TestRead(t *testing.T) {
	for _, script := range slices.Concat(scripts, large) {
		runs, fault := cmake.Read(source.NewFile(cmake.FileName, script.text))
		got := describe(runs)
		if fault != nil {
			got = fmt.Sprintf("%s at line %d", fault.Code, fault.Span.Position().Line)
		}
		if got != script.want {
			t.Errorf("%.200s\ngives %q, want %q", script.text, got, script.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, script := range scripts {
		f.Add(script.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		runs, fault := cmake.Read(source.NewFile(cmake.FileName, text))
		if fault != nil && (fault.Severity() != diag.Error || int(fault.Span.End) > len(text)) {
			t.Errorf("misplaced fault %+v", fault)
		}
		for _, r := range runs {
			if !r.Unknown && !strings.EqualFold(r.Span.Text(), "tablegen") {
				t.Errorf("a run is placed at %q", r.Span.Text())
			}
		}
		commented, other := cmake.Read(source.NewFile(cmake.FileName, "#[=[ tablegen(a b c) ]] (\r\n]=] # \"\n"+text))
		if len(text) < cmake.MaxSize/2 && (describe(runs) != describe(commented) || (fault == nil) != (other == nil)) {
			t.Errorf("a comment turns %q, %v into %q, %v", describe(runs), fault, describe(commented), other)
		}
	})
}
