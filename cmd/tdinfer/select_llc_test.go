package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// TestSelectableCompiles samples intrinsic signatures from the patterns of three targets, asks about
// a call of each, and has llc compile the call with just the features that the answer gives.
func TestSelectableCompiles(t *testing.T) {
	seed, err := strconv.ParseUint(os.Getenv("TDINFER_LLC_SEED"), 10, 64)
	if err != nil {
		t.Skip("set TDINFER_LLC_SEED to a number to compile 200 sampled intrinsics with llc")
	}
	llc, tree := tdtest.Program(t, "llc", 22), tdtest.Tree(t, "llvm22")
	for _, c := range []struct {
		name, triple string
		samples      int
	}{{"AArch64", "aarch64-linux-gnu", 80}, {"X86", "x86_64-linux-gnu", 60}, {"PowerPC", "powerpc64le-linux-gnu", 60}} {
		t.Run(c.name, func(t *testing.T) {
			backend, err := check.File(t.Context(), rootIn(t, tree, c.name), check.Options{})
			if err != nil || backend.Err() != nil {
				t.Fatal(err, backend.Err())
			}
			x, calls := llcTarget{T: t, llc: llc, triple: c.triple, index: selection.New(backend)}, intrinsicCalls(backend)
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
			compiled := 0
			for _, call := range calls[:c.samples] {
				for _, wrong := range x.ask(call.module(0)).Constants {
					call.constants[wrong.Operand-1] = strconv.FormatInt(wrong.Example, 10)
				}
				answer := x.ask(call.module(0))
				if answer.Verdict != selection.Selectable {
					t.Errorf("%s has a pattern, but is %s: %s", answer.Query, answer.Verdict, answer.Message)
				} else if failure := x.compileAsAdvised(call, answer); failure != "" {
					t.Errorf("%s %s\n%s", answer.Message, answer.Features, failure)
				} else {
					compiled++
				}
			}
			t.Logf("%d of %d compile, sampled from %d signatures", compiled, c.samples, len(calls))
		})
	}
}

// rootIn returns the first root in a backend's folder.
func rootIn(t *testing.T, tree, folder string) string {
	roots := tdtest.Roots(tree)
	at := slices.IndexFunc(roots, func(root string) bool { return filepath.Base(filepath.Dir(root)) == folder })
	if at < 0 {
		t.Skipf("%s has no backend %s", tree, folder)
	}
	return roots[at]
}

// A call is an intrinsic with the types that a pattern gives it, written as in IR.
type call struct {
	name              string
	results, operands []string
	overloaded        bool
	// constants holds, for an operand that must be constant, its value, or "?" if the pattern leaves that open.
	constants map[int]string
}

// intrinsicCalls returns each signature that a target intrinsic has at the root of a pattern.
func intrinsicCalls(backend *check.Backend) []call {
	var calls []call
	seen := map[string]bool{}
	for p := range backend.Types.Patterns() {
		root := p.Source
		if root.Kind != infer.Intrinsic || root.Record.Text("TargetPrefix") == "" {
			continue
		}
		declared := backend.Types.Target().Symbol(root.Record).Signature
		c := call{name: target.IntrinsicName(root.Record), constants: map[int]string{}}
		c.overloaded = len(backend.Types.Target().Declaration(root.Record).Suffix) > 0
		for i, name := range root.Types {
			c.results = append(c.results, inIR(name, declared.Results[i].Record))
		}
		for i, operand := range root.Operands {
			c.operands = append(c.operands, inIR(operand.Types[0], declared.Parameters[i].Record))
			if operand.Kind == infer.Literal {
				c.constants[i] = operand.Label()
			} else if isImmArg(root.Record, i) || isConstant(p, operand) {
				c.constants[i] = "?"
			}
		}
		if key := fmt.Sprint(c.name, c.results, c.operands); !seen[key] {
			seen[key], calls = true, append(calls, c)
		}
	}
	return calls
}

// isConstant reports whether either side of a pattern takes an operand for a constant.
func isConstant(p *infer.Pattern, operand *infer.Node) bool {
	return slices.ContainsFunc(append(slices.Collect(p.Result.All()), operand), func(n *infer.Node) bool {
		return (n == operand || n.Name != "" && n.Name == operand.Name) && (n.Label() == "imm" || n.Label() == "timm")
	})
}

func isImmArg(intrinsic *records.Record, operand int) bool {
	return slices.ContainsFunc(intrinsic.Defs("IntrProperties"), func(property *records.Record) bool {
		n, _ := property.Int("ArgNo")
		return int(n) == operand+1 && slices.ContainsFunc(property.Classes(), func(c *records.Class) bool { return c.Name() == "ImmArg" })
	})
}

func inIR(valueType string, declared *records.Record) string {
	if vt := declared.Def("VT").Name(); vt == "iPTR" || vt == "pAny" {
		return "ptr"
	}
	t := irtype.Type(valueType)
	element := string(t.Element())
	if spelled, differs := map[string]string{
		"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "f128": "fp128", "ppcf128": "ppc_fp128",
		"x86mmx": "<1 x i64>", "x86amx": "x86_amx", "aarch64svcount": `target("aarch64.svcount")`,
	}[element]; differs {
		element = spelled
	}
	switch {
	case t.IsScalable():
		return fmt.Sprintf("<vscale x %d x %s>", t.Count(), element)
	case t.IsVector():
		return fmt.Sprintf("<%d x %s>", t.Count(), element)
	}
	return element
}

// module returns a function that makes the call. Values pass through memory, so that no calling
// convention has to take their types, but for scalable vectors, not all of which can be loaded.
func (c call) module(constant int) string {
	const tile, tileAsVector = "x86_amx", "<256 x i32>"
	parameters := []string{"ptr %p"}
	var body, arguments []string
	for i, t := range c.operands {
		value := fmt.Sprintf("%%a%d", i)
		switch {
		case c.constants[i] != "":
			value = strings.Replace(c.constants[i], "?", strconv.Itoa(constant), 1)
		case isScalable(t):
			parameters = append(parameters, t+" "+value)
		case t == tile:
			body = append(body, fmt.Sprintf("%s.v = load %s, ptr %%p\n%[1]s = bitcast %[2]s %[1]s.v to %[3]s", value, tileAsVector, tile))
		default:
			body = append(body, fmt.Sprintf("%s = load volatile %s, ptr %%p", value, t))
		}
		arguments = append(arguments, t+" "+value)
	}
	result, returned := strings.Join(c.results, ", "), "void"
	if len(c.results) > 1 {
		result = "{" + result + "}"
	}
	invocation := fmt.Sprintf("@%s(%s)\n", c.name, strings.Join(arguments, ", "))
	switch {
	case result == "":
		body = append(body, "call void "+invocation+"ret void")
	case isScalable(result):
		body, returned = append(body, fmt.Sprintf("%%r = call %s %sret %[1]s %%r", result, invocation)), result
	case result == tile:
		body = append(body, fmt.Sprintf("%%r = call %s %s%%v = bitcast %[1]s %%r to %[3]s\nstore %[3]s %%v, ptr %%p\nret void", tile, invocation, tileAsVector))
	default:
		body = append(body, fmt.Sprintf("%%r = call %s %sstore %[1]s %%r, ptr %%p\nret void", result, invocation))
	}
	return fmt.Sprintf("define %s @f(%s) {\n%s\n}\n", returned, strings.Join(parameters, ", "), strings.Join(body, "\n"))
}

func isScalable(t string) bool {
	return strings.Contains(t, "vscale") || strings.Contains(t, "svcount")
}

// compileAsAdvised returns llc's first message, or "" if the call compiles. Some ranges of constants are only in C++, so
// a few values are tried.
func (x llcTarget) compileAsAdvised(c call, a *selection.Answer) (message string) {
	p := follow(provocation{call: c}, a)
	if slices.Contains(a.Patterns[0].Requirements(), "Not64BitMode") {
		x.triple = "i686-linux-gnu"
	}
	if strings.Contains(c.module(0), "<1024 x i1>") { // no pattern asks for the instructions that load and store one
		p.flags = append(p.flags, "-mcpu=pwr10")
	}
	for _, constant := range []int{0, 1, 90, 8} {
		p.text = c.module(constant)
		log, compiles := x.compile(p)
		if compiles {
			return ""
		}
		line, _, _ := strings.Cut(log, "\n")
		message = cmp.Or(message, "llc: "+line)
	}
	return message
}
