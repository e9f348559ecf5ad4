package query

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const failure = "!!! Cannot select: t1: i32 = add t2, t3"
	long, wide := strings.Repeat("x", MaxParsedLine), strings.Repeat(" ", MaxParsedLine/2)
	for name, c := range map[string]struct {
		text    string
		queries int
		refusal string
	}{
		"as many types as may be": {text: numbered(MaxOperations, "%%a = add <%d x i32> %%b, %%c"), queries: MaxOperations},
		"one type more":           {text: numbered(MaxOperations+1, "%%a = add <%d x i32> %%b, %%c"), refusal: "5000 different operations"},
		"many failures":           {text: numbered(MaxOperations+2, "Cannot select: intrinsic %%llvm.a%d"), refusal: "5000 different operations"},
		"a long failure":          {text: failure + long, refusal: "64 KiB"},
		"a long operand":          {text: failure + "\nt2: i32 = " + long, refusal: "64 KiB"},
		"a long line of noise":    {text: long + long + "\n" + failure, queries: 1},
		"a long global":           {text: `@s = constant c"@llvm.a Cannot select` + long + "\"\n%a = add i32 %b, %c", queries: 1},
		"only the names differ":   {text: numbered(300, "%%a%d = add i32 %%b,"+wide+"1"), queries: 1},
		"the constants differ":    {text: numbered(300, "%%a = add i32 %%b,"+wide+"%d"), refusal: "8 MiB"},
	} {
		found, err := Read(c.text)
		if len(found.Queries) != c.queries || (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s: %d queries, and the error %v", name, len(found.Queries), err)
		}
	}
}

func TestLimitsOfTrees(t *testing.T) {
	deep := func(n int) string { return strings.Repeat("(add x, ", n) + "y" + strings.Repeat(")", n) }
	wide := func(n int) string { return "(f" + strings.Repeat(" (g x)", n-1) + ")" }
	for text, refusal := range map[string]string{
		deep(irtype.MaxDepth): "", deep(irtype.MaxDepth + 1): "deeper than 32", wide(MaxNodes): "", wide(MaxNodes + 1): "200 nodes",
		strings.Replace(deep(irtype.MaxDepth), "y", "!", 1): "no tree", "add" + strings.Repeat(" i32", MaxParsedLine/4): "64 KiB",
	} {
		if _, err := Parse(text); (err == nil) != (refusal == "") || !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
