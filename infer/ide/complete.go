package ide

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// MaxCompletions is how many items one completion gives. The best are kept.
const MaxCompletions = 1000

// A Completion is the words that may stand at a place, the likeliest first.
type Completion struct {
	Word  source.Span // the typed text that an item replaces
	Items []Item
}

// An Item is one word to offer.
type Item struct {
	Name   string
	Kind   Kind
	Detail string // its signature or its type
	// Operands holds a text for each operand that is to follow an instruction.
	Operands []string
}

// A Kind says what a name stands for.
type Kind uint8

// The kinds.
const (
	RecordKind Kind = iota
	ClassKind
	MulticlassKind
	ValueTypeKind
	OperatorKind // a node, a fragment, an intrinsic or a transform
	InstructionKind
	FieldKind
	ParameterKind
	VariableKind
	DagNameKind
	BangKind
	FileKind
	FolderKind
)

func kindOf(traits target.Traits) Kind {
	switch {
	case traits.Any(target.IsInstruction):
		return InstructionKind
	case traits.Any(target.IsValueType):
		return ValueTypeKind
	case traits.Any(target.IsNode|target.IsFragment|target.IsIntrinsic|target.IsTransform) && !traits.Any(target.IsOperand):
		return OperatorKind
	}
	return RecordKind
}

// A candidate is an item with what decides its rank.
type candidate struct {
	item  *Item // or else
	entry *entry
	tier  match
	score float64
}

// A completer gathers the candidates for one place.
type completer struct {
	*cursor
	word     string
	nearby   map[string]float64
	anchors  []*entry // the records that are named closest to the cursor
	marked   []bool   // by the order of a record: its name is nearby or taken. It spares the others two look-ups.
	position position // in which uses count
	dag      *dagHole // if the place is in one
	found    []candidate
	worst    *candidate      // of those found, once there are enough
	taken    map[string]bool // the local names, which hide records
}

// Complete returns what may be written at a place in a file, whose text may differ in any way from the catalog's.
func (c *Catalog) Complete(at source.Span) Completion {
	cur := c.cursorAt(at)
	k := &completer{cursor: cur, word: cur.Word.Text(), taken: map[string]bool{}, marked: make([]bool, len(c.entries))}
	if cur.Wants != tdparse.NoWord {
		k.nearby = nearbyNames(cur.Word)
		k.anchor()
	}
	switch cur.Wants {
	case tdparse.IncludeWord:
		k.includes()
	case tdparse.OperatorWord:
		for _, op := range records.Operators() {
			k.offer(Item{Name: "!" + op.Name, Kind: BangKind, Detail: bangSignature(op).Label}, false, 0)
		}
	case tdparse.TypeWord:
		k.classes()
		for _, name := range []string{"bit", "bits", "int", "string", "code", "dag", "list"} {
			k.offer(Item{Name: name, Kind: ClassKind}, false, 1)
		}
	case tdparse.DagNameWord:
		k.dagNames(k.sketch())
	case tdparse.NameWord:
		k.names()
	}
	k.keepBest()
	done := Completion{Word: cur.Word, Items: make([]Item, len(k.found))}
	wantsOperands := k.position == asOperator && endsDag(at)
	for i, each := range k.found {
		e := each.entry
		if e == nil {
			done.Items[i] = *each.item
			continue
		}
		done.Items[i] = Item{Name: e.name, Kind: kindOf(e.traits), Detail: c.detail(e)}
		if wantsOperands && e.traits.Any(target.IsInstruction) && e.operator != nil {
			done.Items[i].Operands = k.dag.placeholders(k.operatorOf(e))
		}
	}
	return done
}

// endsDag reports whether no operand follows a place on its line.
func endsDag(at source.Span) bool {
	rest := strings.TrimLeft(at.File.Text[at.Start:], " \t")
	return rest == "" || strings.IndexByte(")>],;\r\n", rest[0]) >= 0
}

func (k *completer) names() {
	switch k.name.Role {
	case resolve.TypeName:
		k.classes()
	case resolve.MulticlassOrClassName:
		for name, m := range k.index.Multiclasses {
			k.offerTemplate(name, MulticlassKind, m)
		}
		if defm, ok := k.around(1).(*tdparse.Defm); ok && len(defm.Parents) > 1 {
			k.classes()
		}
	case resolve.FieldName:
		owner := k.index.OwnerOf(k.name)
		if _, isLet := owner.(*tdparse.Let); isLet || owner == nil {
			for _, class := range k.index.Classes { // in any order, so a name that several have gets no type
				k.fields(class, func(f *tdparse.Field) Item { return Item{Name: f.Name.Text(), Kind: FieldKind} }, nil)
			}
			return
		}
		for ancestor := range k.index.Ancestry(owner) {
			k.fields(ancestor, fieldItem, nil)
		}
	case resolve.ValueName:
		if dag, ok := k.around(1).(*tdparse.Dag); ok {
			k.inDag(dag)
		} else {
			k.values(k.wantedType(len(k.path) - 1))
		}
		if _, pasted := k.around(1).(*tdparse.Paste); pasted { // any word may be part of a name
			for name := range k.nearby {
				if k.byName[name] == nil && tdparse.IsName(name) {
					k.offer(Item{Name: name}, false, 0)
				}
			}
		}
	}
}

func (k *completer) classes() {
	for name, class := range k.index.Classes {
		k.offerTemplate(name, ClassKind, class)
	}
}

func (k *completer) offerTemplate(name string, kind Kind, template tdparse.Stmt) {
	if matchOf(name, k.word) != noMatch {
		k.offer(Item{Name: name, Kind: kind, Detail: templateSignature(name, template).Label}, false, 0)
	}
}

func fieldItem(f *tdparse.Field) Item {
	return Item{Name: f.Name.Text(), Kind: FieldKind, Detail: f.Type.Text()}
}

// fields offers those that a statement itself declares.
func (k *completer) fields(stmt tdparse.Stmt, item func(*tdparse.Field) Item, wanted *tdparse.Type) {
	for _, each := range resolve.Body(stmt) {
		if f, ok := each.(*tdparse.Field); ok {
			k.offer(item(f), !k.converts(f.Type, wanted), 0)
		}
	}
}

// variables offers the parameters and other variables that are in scope.
func (k *completer) variables(fits func(*tdparse.Type) bool) {
	for _, v := range slices.Backward(k.name.Scope.Variables) {
		item := Item{Name: v.Name.Text(), Kind: VariableKind}
		if v.Type != nil {
			item.Kind, item.Detail = ParameterKind, v.Type.Text()
		}
		k.offer(item, !fits(v.Type), localBonus)
	}
	if k.name.Scope.Template != nil {
		k.offer(Item{Name: "NAME", Kind: VariableKind, Detail: "string"}, !fits(&tdparse.Type{Kind: tdparse.StringType}), 0)
	}
	for name, declared := range k.index.Globals {
		if isLLVMs := k.headers[declared.File]; !isLLVMs || k.word != "" && k.dag == nil {
			k.offer(Item{Name: name, Kind: VariableKind}, isLLVMs, 0)
		}
	}
}

// values offers what has the wanted type, or anything if that is nil.
func (k *completer) values(wanted *tdparse.Type) {
	k.variables(func(typ *tdparse.Type) bool { return k.converts(typ, wanted) })
	for ancestor := range k.index.Ancestry(k.name.Scope.Owner) {
		k.fields(ancestor, fieldItem, wanted)
	}
	if k.converts(&tdparse.Type{Kind: tdparse.BitType}, wanted) {
		k.offer(Item{Name: "true", Kind: VariableKind, Detail: "bit"}, false, 1)
		k.offer(Item{Name: "false", Kind: VariableKind, Detail: "bit"}, false, 1)
	}
	kind := k.index.KindOfType(wanted)
	isRecord := kind.Owner != nil && kind.Lists == 0
	late := k.definedLater()
	for i := range k.entries {
		// A field of any record may have the type, but few of them are meant.
		e := &k.entries[i]
		if m := matchOf(e.name, k.word); m != noMatch && (!isRecord || slices.Contains(e.classes, wanted.Text())) && (wanted == nil || isRecord || k.word != "") {
			k.offerEntry(e, m, wanted != nil && !isRecord || late(e), 0)
		}
	}
	for name, class := range k.index.Classes {
		if matchOf(name, k.word) != noMatch && (wanted == nil || isRecord && k.derives(class, kind.Owner)) {
			k.offerTemplate(name, ClassKind, class)
		}
	}
}

// converts reports whether a value of one type may serve as another. Either is nil if it is not known.
func (c *Catalog) converts(from, to *tdparse.Type) bool {
	isNumber := func(t *tdparse.Type) bool { return t.Kind <= tdparse.IntType }
	switch {
	case from == nil || to == nil || isNumber(from) && isNumber(to):
		return true
	case from.Kind == tdparse.NamedType && to.Kind == tdparse.NamedType:
		a, b := c.index.KindOfType(from).Owner, c.index.KindOfType(to).Owner
		return a == nil || b == nil || c.derives(a, b)
	}
	return from.Kind == to.Kind && c.converts(from.Elem, to.Elem)
}

func (c *Catalog) derives(class, base tdparse.Stmt) bool {
	for ancestor := range c.index.Ancestry(class) {
		if ancestor == base {
			return true
		}
	}
	return false
}

// includes offers the files and folders that continue the typed path.
func (k *completer) includes() {
	folder, rest := path.Split(k.word)
	k.Word.Start, k.word = k.Word.End-uint32(len(rest)), rest
	var disk source.Store
	for _, dir := range k.includeDirs {
		for _, file := range disk.List(filepath.Join(dir, folder), "") {
			name := filepath.Base(file)
			if info, err := disk.Stat(file); err == nil && info.IsDir() && !strings.HasPrefix(name, ".") {
				k.offer(Item{Name: name + "/", Kind: FolderKind}, false, 0)
			} else if filepath.Ext(name) == ".td" {
				k.offer(Item{Name: name, Kind: FileKind}, false, 1)
			}
		}
	}
}
