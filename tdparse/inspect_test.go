package tdparse_test

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse"
)

func TestInspectVisitsEveryValueInOrder(t *testing.T) {
	program := files{"root.td": `
class C<list<a> p = b> : B<c, n = d> { e f = g; let f{h...i} = {j}; assert k, l; dump m; }
multiclass M<int p = n> : N<o> { defm p : M<q>; }
let f<r> = (s t:$x, $y) in foreach v = u...v in if w then def x#y; else def : C<[z]<A>>;
defset list<B> s = { defvar v = !cast<C>(D.f, E{F}, G[H]); }
deftype T = I;
def skipped : C<skipped>;`}.load(t)
	soundShape(t, program)
	var got strings.Builder
	program.Root.Tree().Inspect(func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Ident:
			got.WriteString(n.Text())
		case *tdparse.Type:
			if n.Kind == tdparse.NamedType {
				got.WriteString(n.Text())
			}
		}
		return !strings.HasPrefix(node.Where().Text(), "def skipped")
	})
	if want := "abcdeghijklmnopqrstuvwxyzABCDEFGHI"; got.String() != want {
		t.Errorf("got %s, want %s", &got, want)
	}
}
