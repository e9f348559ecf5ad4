package types_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/infer/types"
)

const i8, i32, f32 types.Type = 0, 1, 3

func toyUniverse() *types.Universe {
	integer := func(name string, count int, element types.Type, bits int) types.Info {
		return types.Info{Name: name, Bits: bits, Integer: true, Vector: count > 0, Count: count, Element: element}
	}
	return types.NewUniverse([]types.Info{
		integer("i8", 0, 0, 8), integer("i32", 0, 0, 32), integer("i64", 0, 0, 64), {Name: "f32", Bits: 32, Float: true},
		integer("v16i8", 16, i8, 128), integer("v2i32", 2, i32, 64), integer("v4i32", 4, i32, 128),
		{Name: "v2f32", Bits: 64, Float: true, Vector: true, Count: 2, Element: f32}, {Name: "iPTR", Bits: types.NoSize},
	}, types.SetOf(i32, 2, f32, 5, 6))
}

const iPTR = 8

// domains draws domains of the types up to last, with a default entry and perhaps others.
func domains(u *types.Universe, last types.Type) *rapid.Generator[types.Domain] {
	return rapid.Custom(func(t *rapid.T) types.Domain {
		var entries types.Entries
		for mode := range types.Mode(3) {
			if mode == types.DefaultMode || rapid.Bool().Draw(t, "listed") {
				members := rapid.SliceOf(rapid.IntRange(0, int(last))).Draw(t, "types")
				entries = append(entries, types.Entry{Mode: mode})
				for _, member := range members {
					entries[len(entries)-1].Types.Add(types.Type(member))
				}
			}
		}
		return u.Intern(entries)
	})
}

func TestMeetWithPointer(t *testing.T) {
	u := toyUniverse()
	for _, c := range []struct{ other, want types.Set }{
		{u.Named("f32"), u.Named()},
		{u.Named("i32", "v4i32"), u.Named("i32")},
		{u.Named("i32", "i64"), u.Named("iPTR")},
		{u.Named("i32", "iPTR"), u.Named("iPTR")},
	} {
		if got := u.Meet(u.Named("iPTR"), c.other); got != c.want {
			t.Errorf("iPTR with %v is %v, want %v", u.Names(c.other), u.Names(got), u.Names(c.want))
		}
	}
}

func TestNarrowingIsCommutativeAndSettles(t *testing.T) {
	u := toyUniverse()
	al := types.NewAlgebra(u)
	rapid.Check(t, func(t *rapid.T) {
		a, b := domains(u, iPTR).Draw(t, "a"), domains(u, iPTR).Draw(t, "b")
		ab := al.Narrow(a, b)
		if ba := al.Narrow(b, a); !al.Equal(ab, ba) {
			t.Fatalf("%s one way, %s the other", u.Format(ab), u.Format(ba))
		}
		if again := al.Narrow(ab, b); again != ab {
			t.Fatalf("%s narrows again to %s", u.Format(ab), u.Format(again))
		}
	})
}

func TestRelationsOnlyRemoveTypes(t *testing.T) {
	u := toyUniverse()
	al := types.NewAlgebra(u)
	relations := []types.Relation{types.ElementOf, types.SubvectorOf, types.SameCount, types.SameSize, types.SmallerThan}
	rapid.Check(t, func(t *rapid.T) {
		a, b := domains(u, iPTR-1).Draw(t, "a"), domains(u, iPTR-1).Draw(t, "b")
		x, y, _ := al.Relate(rapid.SampledFrom(relations).Draw(t, "relation"), a, b)
		if !al.Equal(al.Narrow(x, a), x) || !al.Equal(al.Narrow(y, b), y) {
			t.Fatalf("%s and %s become %s and %s", u.Format(a), u.Format(b), u.Format(x), u.Format(y))
		}
	})
}

func TestSmallerThanComparesElementsFirst(t *testing.T) {
	u := toyUniverse()
	small, big, clash := types.NewAlgebra(u).Relate(types.SmallerThan, u.Plain(u.Named("v16i8", "v4i32", "i8", "f32")), u.Plain(u.Named("v2i32", "v2f32")))
	if got := u.Format(small) + u.Format(big); got != "{ *:[i8 v16i8] }{ *:[v2i32] }" || clash != types.NoClash {
		t.Errorf("got %s, clash %d", got, clash)
	}
}

func TestModeLacksTypesListedBeforeIt(t *testing.T) {
	u := toyUniverse()
	plain, byMode := types.Entries{{Types: u.Named("f32")}}, types.Entries{{Types: u.Named("i32")}, {Mode: 1, Types: u.Named("i64")}}
	if got := u.Format(u.Intern(types.Entries{}.Append(plain).Append(byMode))); got != "{ *:[i32 f32] m1:[i64] }" {
		t.Errorf("plain type first: %s", got)
	}
	if got := u.Format(u.Intern(types.Entries{}.Append(byMode).Append(plain))); got != "{ *:[i32 f32] m1:[i64 f32] }" {
		t.Errorf("plain type last: %s", got)
	}
}

func TestFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, value := rapid.IntRange(1, 40).Draw(t, "width"), rapid.Int64Range(-1<<41, 1<<41).Draw(t, "value")
		limit := math.Pow(2, float64(width))
		if want := -limit/2 <= float64(value) && float64(value) < limit; types.Fits(value, width) != want {
			t.Fatalf("want %t", want)
		}
	})
}
