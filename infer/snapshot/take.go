package snapshot

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// unnamed stands for the name of a Pat that has none, or one that holds an anonymous record's number.
const unnamed = "Pat"

// A taker makes the entries of one backend.
type taker struct {
	*Snapshot
	t           *target.Target
	names       []string                            // by the ID of each record that an entry has named
	bitcasts    map[*records.Record]bool            // the instructions whose own pattern makes them one
	equivalents map[*records.Record]*records.Record // for GlobalISel
	pending     []*records.Record                   // named, but not yet described
	depth       int                                 // of anonymous records within each other
	modes       map[alternative]types.Modes         // that have a pattern of their own
	defaults    []defaultPattern
	rivalry     *rivalry
	line        []byte
	byField     bool // see by_field.go
}

type alternative struct {
	record *records.Record
	number int
}

// A defaultPattern is one of the default mode, whose types list other modes too.
type defaultPattern struct {
	entry *Entry
	alternative
	listed types.Modes
}

// Take returns the snapshot of a backend that has a target. Patterns that fail are absent.
func Take(r *infer.Result) *Snapshot {
	t := r.Target()
	k := &taker{
		Snapshot: &Snapshot{Version: Version, target: t, effects: r.InstructionEffects()}, t: t, rivalry: newRivalry(t),
		names: make([]string, len(t.Records.Records())), bitcasts: map[*records.Record]bool{},
		equivalents: map[*records.Record]*records.Record{}, modes: map[alternative]types.Modes{},
	}
	k.failing = len(r.Failures())
	k.findEquivalents()
	for p := range r.Stream() {
		k.addPattern(p)
	}
	k.addExceptions()
	k.rivalry.rank()
	for _, r := range slices.Concat(t.Instances("Instruction"), t.Instances("RegisterClass")) {
		if r.Text("Namespace") != genericNamespace {
			k.name(r)
		}
	}
	if info := t.Record.Def("InstructionSet"); info != nil {
		k.name(info)
	}
	for i := 0; i < len(k.pending); i++ {
		if e := k.describe(k.pending[i]); e != nil {
			e.Head = k.name(e.record)
			k.Entries = append(k.Entries, e)
		}
	}
	k.sort()
	k.rivalry, k.Snapshot.taker = nil, k
	// Anonymous definitions that say the same have one name.
	k.Entries = slices.CompactFunc(k.Entries, func(a, b *Entry) bool { return a.Kind != Pattern && byText(a, b) == 0 })
	return k.Snapshot
}

func appendHead(line []byte, name string, p *infer.Pattern, spell func(string) string) []byte {
	line = append(line, name...)
	if p.Mode != "" {
		line = append(append(line, " in "...), spell(p.Mode)...)
	}
	line = p.Source.AppendBrief(append(line, ": "...), spell)
	return p.Result.AppendBrief(append(line, " => "...), spell)
}

func (k *taker) addPattern(p *infer.Pattern) {
	r := p.Record
	if isBitcast(p) {
		k.bitcasts[r] = true
	}
	k.nameAll(p.Source)
	k.nameAll(p.Result)
	name := unnamed
	if !isNumbered(r) {
		name = escape(r.Name())
	}
	k.line = appendHead(k.line[:0], name, p, k.spell)
	e := &Entry{Kind: Pattern, Head: string(k.line), record: r}

	facts := factList(k.line[:0])
	facts.add(predicatesKey, k.set(p.Predicates()))
	facts.add(complexityKey, strconv.Itoa(p.Complexity()))
	k.addFields(&facts, r, "AddedComplexity", "GISelShouldIgnore")
	facts.add("sets", k.destinations(r))
	e.facts = string(facts)
	k.Entries = append(k.Entries, e)

	mode, which := types.Mode(0), alternative{r, p.Alternative}
	if p.Mode != "" {
		record := k.t.Records.Def(p.Mode)
		k.name(record)
		mode = types.Mode(slices.Index(k.t.Modes, record))
		k.modes[which] |= 1 << mode
	} else if p.Modes > 1 {
		k.defaults = append(k.defaults, defaultPattern{e, which, p.Modes &^ 1})
	}
	k.rivalry.add(e, p, mode)
}

// addExceptions names the modes in which a pattern of the default mode does not apply, and no other takes its place.
func (k *taker) addExceptions() {
	for _, p := range k.defaults {
		var modes []*records.Record
		for mode := range (p.listed &^ k.modes[p.alternative]).All() {
			modes = append(modes, k.t.Modes[mode])
		}
		var facts factList
		facts.add(exceptKey, k.set(modes))
		p.entry.facts += string(facts)
	}
}

// isNumbered reports whether edits elsewhere can change a record's name. A multiclass may put its NAME anywhere in it.
func isNumbered(r *records.Record) bool { return r.Numbered() || anonymousNumber.MatchString(r.Name()) }

func (k *taker) nameAll(n *infer.Node) {
	if n.Record != nil {
		k.name(n.Record)
	}
	for _, fragment := range n.Predicates {
		k.name(fragment)
	}
	for _, operand := range n.Operands {
		k.nameAll(operand)
	}
}

// isBitcast reports whether an instruction's own pattern is a lone bitconvert, from which LLVM infers that flag.
func isBitcast(p *infer.Pattern) bool {
	n := p.Source
	return p.Result.Record == p.Record && len(n.Operands) == 1 && n.Operands[0].IsLeaf() && n.Record.Text("Opcode") == "ISD::BITCAST"
}

// destinations returns where a source puts its results, which its tree does not show: in a register, or in an output by
// its number. It returns "" for the outputs in their order.
func (k *taker) destinations(r *records.Record) string {
	var words []string
	outs, inOrder := r.Dag("OutOperandList"), true
	for _, tree := range k.t.Trees(r, target.SourceTrees) {
		dag, _ := tree.(*records.Dag)
		if !target.HasOperator(dag, "set", "implicit") {
			continue
		}
		for i, arg := range dag.Args {
			if i == len(dag.Args)-1 && target.HasOperator(dag, "set") {
				break
			}
			if def, _ := arg.(*records.Record); k.t.Traits(def).Any(target.IsRegister) {
				words, inOrder = append(words, k.name(def)), false
				continue
			}
			for out := 0; outs != nil && out < len(outs.Args); out++ {
				if outs.ArgName(out) == dag.ArgName(i) {
					words, inOrder = append(words, "out"+strconv.Itoa(out)), inOrder && out == len(words)
				}
			}
		}
	}
	if inOrder {
		return ""
	}
	return strings.Join(words, " ")
}

// maxDepth ends a cycle of anonymous records.
const maxDepth = 100

// name returns what entries call a record, and sees to it that it gets an entry if it is of some kind. An anonymous
// record is called by its class and a digest of its facts, since its number depends on all that comes before it.
func (k *taker) name(r *records.Record) string {
	if name := k.names[r.ID()]; name != "" {
		return name
	}
	name := escape(r.Name())
	if isNumbered(r) {
		name = "anonymous"
		if classes := r.Classes(); len(classes) > 0 {
			name = escape(classes[len(classes)-1].Name())
		}
		k.names[r.ID()] = name
		k.depth++
		if k.depth < maxDepth {
			name += "." + digest(k.factsOf(r))
		}
		k.depth--
	}
	k.names[r.ID()], k.pending = name, append(k.pending, r)
	return name
}

func digest(text string) string { return fmt.Sprintf("%.5x", sha256.Sum256([]byte(text))) }

// spell is [taker.name] for the words of a tree.
func (k *taker) spell(word string) string {
	if strings.Contains(word, "anonymous_") {
		if r := k.t.Records.Def(word); r != nil {
			return k.name(r)
		}
	}
	return escape(word)
}

// set returns the sorted names of some records, each once.
func (k *taker) set(list []*records.Record) string { return joinSet(lists.Map(list, k.name)) }

func joinSet(words []string) string {
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// escape makes one word of a name, which a string can give any bytes: it writes them as URLs do.
func escape(name string) string {
	i := 0
	for i < len(name) && (isWordByte(name[i]) || name[i] == '-' || name[i] == '?') {
		i++
	}
	switch {
	case name == "":
		return "%"
	case i == len(name):
		return name
	}
	word := []byte(name[:i])
	for _, c := range []byte(name[i:]) {
		if isWordByte(c) {
			word = append(word, c)
		} else {
			word = fmt.Appendf(word, "%%%02X", c)
		}
	}
	return string(word)
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
}
