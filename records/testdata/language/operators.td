def op; def other;
class K { int k = 1; } class Sub : K;
def k1 : K; def k2 : Sub;
def Numbers {
  list<int> all = [!add(1, 2, 3), !sub(1, 2), !mul(3, 4), !div(-7, 2), !and(6, 3), !or(4, 1), !xor(7, 2),
                   !shl(1, 63), !sra(-8, 1), !srl(-1, 60), !not(3), !logtwo(9), !add(0b11, true)];
  list<bit> order = [!eq(1, 0b1), !ne("a", "b"), !lt("a", "B"), !le(2, 2), !gt(-1, 0), !ge(1, 0), !eq(k1, k2)];
  int chosen = !cond(!eq(1, 2): 5, true: 6, true: 7);
  list<int> kinds = [!isa<Sub>(k1), !isa<K>(k2), !exists<Sub>("k2"), !exists<K>("none"), !initialized(?), !initialized([?]<int>)];
}
def Strings {
  list<string> all = [!strconcat("a", "b", "c"), !subst("aa", "a", "aaaaa"), !substr("hello", 1, 3), !substr("hello", 5),
                      !tolower("AbC"), !toupper("AbC"), !interleave([1, 0b10], "-"), !cast<string>(k1), "n" # 0b11 # free,
                      !repr([1, 2]), !repr(k1)];
  list<int> found = [!find("banana", "an", 2), !find("a", "b"), !size("four"), !empty("")];
  list<bit> matched = [!match("abc", "^a.c$"), !match("5", "\\d"), !match("d", "\\d")];
  code joined = [{ code }] # "text";
}
def Lists {
  list<int> base = [1, 2, 3, 4];
  list<list<int>> all = [!tail(base), !listconcat(base, [5], []), !listsplat(7, 2), !listremove(base, [2, 9]),
                         !listflatten([[1], [2, 3]]), !range(3), !range(5, 1, -2), !range(base), base[3...2, 0], base[1,],
                         !foreach(x, base, !mul(x, x)), !filter(x, base, !and(x, 1)), base # [9]];
  int total = !foldl(0, base, sum, x, !add(sum, x, !head(base), base[1]));
  list<int> unconverted = [0b11, 1];
  list<int> converted = [1, 0b11];
}
def Dags {
  dag base = (op:$top k1:$a, $b, (other 1));
  list<dag> all = [!con(base, (op 2:$c), (? 3)), !dag(op, [1, 2], ["x", ?]), !dag(op, [1], [""]), !setdagop(base, other),
                   !setdagarg(base, "a", 5), !setdagname(base, 2, "inner"), !setdagopname(base, "new"),
                   !foreach(x, (op k1, (op k2)), !subst(k1, k2, x))];
  list<string> names = [!getdagname(base, 0), !getdagname(base, 2), !getdagopname(base), !cast<string>(!getdagop(base))];
  K first = !getdagarg<K>(base, "a");
  int wrong = !getdagarg<int>(base, 0);
}
deftype Numbers2 = list<int>;
class Factorial<int n> { int value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.value)); }
class Box<Numbers2 items> { Numbers2 held = items; }
def Instances { int f5 = Factorial<5>.value; bit shared = !eq(Box<[1]>, Box<[1]>); bit distinct = !eq(Box<[1]>, Box<[2]>); }
