package conformance

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The kinds of edit that [NewBuildMutator] makes, by what the edited statement defines.
const (
	InInstruction Kind = "instruction"
	InAlias       Kind = "alias"
	InRegister    Kind = "register"
	InFeature     Kind = "feature"
	InSchedule    Kind = "schedule"
	InConvention  Kind = "convention"
)

var classesOfKind = map[Kind]string{
	InInstruction: "Instruction InstrMapping",
	InAlias:       "InstAlias MnemonicAlias TokenAlias",
	InRegister:    "Register RegisterClass RegisterTuples SubRegIndex RegisterBank",
	InFeature:     "SubtargetFeature Processor AssemblerPredicate",
	InSchedule: "SchedMachineModel ProcResourceKind SchedReadWrite ProcWriteResources ProcReadAdvance InstRW ItinRW SchedAlias " +
		"ProcessorItineraries RegisterFile",
	InConvention: "CallingConv CalleeSavedRegs",
}

// A buildSiteFinder offers the same few edits in every statement: another name, number or text, and one item fewer or more.
// It knows nothing of what the generators check.
type buildSiteFinder struct {
	*siteFinder
	kinds   map[source.Span]Kind                 // of the statements and classes behind records
	peers   map[*records.Class][]*records.Record // the named records, by their first class
	strings map[string][]string                  // the texts of each kind of statement, by the class or field that takes them
	kind    Kind                                 // of the statement being read
}

// NewBuildMutator finds the places to edit in the declarations beside a backend's root.
func NewBuildMutator(b *check.Backend) *Mutator {
	f := &buildSiteFinder{newSiteFinder(b.Records), map[source.Span]Kind{}, map[*records.Class][]*records.Record{}, map[string][]string{}, ""}
	for _, r := range b.Records.Records() {
		f.classify(r)
	}
	for unit := range b.Program.Root.Units() {
		if isBeside(unit.File, b.Root) {
			unit.Tree().Inspect(f.inspectStatement)
		}
	}
	return &Mutator{sites: f.sites}
}

func (f *buildSiteFinder) classify(r *records.Record) {
	if classes := r.Classes(); len(classes) > 0 && !r.Numbered() {
		f.peers[classes[0]] = append(f.peers[classes[0]], r)
	}
	for kind, classes := range classesOfKind {
		if !slices.ContainsFunc(strings.Fields(classes), func(name string) bool { return r.Is(f.set.Class(name)) }) {
			continue
		}
		places := []source.Span{r.Span()}
		for _, class := range r.Classes() {
			places = append(places, class.Span())
		}
		for _, e := range r.Expansions() {
			places = append(places, e.Span)
		}
		for _, at := range places {
			f.kinds[at] = joinKinds(f.kinds[at], kind)
		}
	}
}

// joinKinds returns the kind of a statement that defines things of two kinds. Several count as an instruction, which
// any generator may read.
func joinKinds(a, b Kind) Kind {
	if a == "" || b == "" || a == b {
		return cmp.Or(a, b)
	}
	return InInstruction
}

// kindOf returns the kind of a statement, or for a `let` that of those within it.
func (f *buildSiteFinder) kindOf(node tdparse.Node) (kind Kind) {
	switch n := node.(type) {
	case *tdparse.Defm:
		return f.kinds[n.Parents[0].Span]
	case *tdparse.Let:
		for _, inner := range n.Body {
			kind = joinKinds(kind, f.kindOf(inner))
		}
	case *tdparse.Def, *tdparse.Class:
		return f.kinds[n.Where()]
	}
	return kind
}

func (f *buildSiteFinder) inspectStatement(node tdparse.Node) bool {
	f.kind = f.kindOf(node)
	if f.kind == "" {
		return true
	}
	first := len(f.sites[f.kind])
	switch n := node.(type) {
	case *tdparse.Let:
		for _, item := range n.Items {
			tdparse.Inspect(item, f.inspectPart)
		}
		remove(f.siteFinder, f.kind, n.Items)
	case *tdparse.Def:
		f.replace(f.kind, n.Span, "", n.Text()+" "+renamed(n.Text(), n.Name))
		f.inspectRecord(n.Parents, n.Body)
	case *tdparse.Defm:
		f.replace(f.kind, n.Span, "", n.Text()+" "+renamed(n.Text(), n.Name))
		f.inspectRecord(n.Parents, nil)
	case *tdparse.Class:
		f.inspectRecord(n.Parents, n.Body)
	}
	for i := range f.sites[f.kind][first:] {
		f.sites[f.kind][first+i].statement = node.Where()
	}
	return true
}

// renamed returns a copy of a statement that defines another name.
func renamed(statement string, name tdparse.Expr) string {
	if ident, ok := name.(*tdparse.Ident); ok {
		return strings.Replace(statement, " "+ident.Text(), " "+ident.Text()+"_2", 1)
	}
	return statement
}

func (f *buildSiteFinder) inspectRecord(parents []*tdparse.ClassRef, body []tdparse.Item) {
	if len(parents) > 1 {
		remove(f.siteFinder, f.kind, parents)
	}
	for _, parent := range parents {
		tdparse.Inspect(parent, f.inspectPart)
	}
	for _, item := range body {
		at := item.Where()
		if strings.HasPrefix(at.File.Text[at.End:], ";") {
			at.End++
		}
		if before := strings.TrimRight(at.File.Text[:at.Start], " \t"); strings.HasSuffix(before, "let") {
			at.Start = uint32(len(before) - len("let"))
		}
		f.replace(f.kind, at, "")
		tdparse.Inspect(item, f.inspectPart)
	}
}

var mentionedOperand = regexp.MustCompile(`\$\{?\w+`)

func (f *buildSiteFinder) inspectPart(node tdparse.Node) bool {
	switch n := node.(type) {
	case *tdparse.ClassRef:
		for i, arg := range n.Args {
			f.offerText(fmt.Sprint(n.Name.Text(), i), arg)
		}
	case *tdparse.LetItem:
		f.offerText(n.Name.Text(), n.Value)
		f.replace(f.kind, n.Value.Where(), "?", n.Value.Where().Text())
	case *tdparse.Ident:
		if r := f.def(n); r != nil && len(r.Classes()) > 0 {
			peers := f.peers[r.Classes()[0]]
			i := slices.Index(peers, r)
			f.replace(f.kind, n.Span, lists.Map(peers[max(0, i-12):min(len(peers), i+3)], (*records.Record).Name)...)
		} else if n.Text() == "true" || n.Text() == "false" {
			f.replace(f.kind, n.Span, "true", "false")
		}
	case *tdparse.Int:
		f.replace(f.kind, n.Span, fmt.Sprint(n.Value+1), fmt.Sprint(max(0, n.Value-1)), fmt.Sprint(n.Value^1), "0", fmt.Sprint(2*n.Value))
	case *tdparse.Bits:
		if strings.HasPrefix(n.Text(), "0b") {
			at := source.Span{File: n.File, Start: n.End - 1, End: n.End}
			f.replace(f.kind, at, "0", "1")
		}
	case *tdparse.String:
		for _, match := range mentionedOperand.FindAllStringIndex(n.Text(), -1) {
			at := source.Span{File: n.File, Start: n.Start + uint32(match[0]), End: n.Start + uint32(match[1])}
			f.replace(f.kind, at, append(mentionedOperand.FindAllString(n.Text(), -1), "", at.Text()+"x")...)
		}
	case *tdparse.List:
		offerItems(f, n.Elems)
		return !slices.ContainsFunc(n.Elems, func(e tdparse.Expr) bool { _, pattern := e.(*tdparse.Dag); return pattern && f.kind == InInstruction })
	case *tdparse.Dag:
		offerItems(f, n.Args)
		for _, arg := range n.Args {
			if arg.Name != "" {
				f.replace(f.kind, arg.Span, arg.Text()+"x")
			} else {
				f.offerText(n.Operator.Text(), arg.Value)
			}
		}
	}
	return true
}

// offerText offers to change a string: to one that is written in a like place, to none, or by a letter.
func (f *buildSiteFinder) offerText(place string, value tdparse.Expr) {
	if s, ok := value.(*tdparse.String); ok && !s.Code {
		f.strings[place] = append(f.strings[place], s.Text())
		f.add(f.kind, s.Span, func(random *rand.Rand) string {
			return pick(random, pick(random, f.strings[place]...), pick(random, f.strings[place]...), `""`, strings.TrimSuffix(s.Text(), `"`)+`x"`)
		})
	}
}

// offerItems offers to delete or repeat each item of a list.
func offerItems[N tdparse.Node](f *buildSiteFinder, items []N) {
	remove(f.siteFinder, f.kind, items)
	if len(items) > 0 {
		last := items[len(items)-1].Where()
		f.replace(f.kind, last, last.Text()+", "+last.Text())
	}
}
