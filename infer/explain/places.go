package explain

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// HeaderFolder returns the folder of LLVM's headers, or of the prelude that stands in for them.
// It is "" for a backend that declares everything itself.
func HeaderFolder(t *target.Target) string {
	if t.FragmentHeader == nil {
		return ""
	}
	folder := filepath.Dir(filepath.Dir(t.FragmentHeader.Path))
	if filepath.Base(t.FragmentHeader.Path) == "TargetSelectionDAG.td" && filepath.Base(folder) == "llvm" || strings.HasPrefix(folder, "<") {
		return folder
	}
	return ""
}

func (b *backend) inHeader(span source.Span) bool {
	if span.File == nil {
		return false
	}
	path := span.File.Path
	return b.headers != "" && len(path) > len(b.headers) && strings.HasPrefix(path, b.headers) && path[len(b.headers)] == filepath.Separator
}

// primary returns what the diagnostic of a failure underlines: of a dag, only its operator.
func (b *backend) primary(f *infer.Failure) source.Span {
	if f.Kind == infer.NeverMatches { // the constant is not at fault, but its position
		parent, _ := parentOf(f, f.Node)
		if depth := len(f.Node.Uses) - len(parent.Uses); depth > 0 && !b.inHeader(f.Node.Uses[depth-1].Span) {
			return operatorOf(f.Node.Uses[depth-1].Span)
		}
	}
	if b.inHeader(f.Span) && !b.inHeader(f.Record.Head()) {
		return f.Record.Head()
	}
	if f.Node == nil {
		return firstLine(f.Span)
	}
	return operatorOf(f.Span)
}

func operatorOf(span source.Span) source.Span {
	if rest, isDag := strings.CutPrefix(span.Text(), "("); isDag {
		rest = strings.TrimLeft(rest, " \t\r\n")
		if word := leadingName(rest); word != "" {
			span.Start = span.End - uint32(len(rest))
			span.End = span.Start + uint32(len(word))
		}
	}
	return firstLine(span)
}

// leadingName returns the name, with any fields, that text starts with.
func leadingName(text string) string {
	end := 0
	for end < len(text) && (isWordByte(text[end]) || text[end] == '.') {
		end++
	}
	return text[:end]
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// Statement returns the start of the statement that makes a record: its outermost defm, or its def.
func Statement(r *records.Record) source.Span {
	expansions := r.Expansions()
	if len(expansions) == 0 {
		return r.Head()
	}
	return expansions[len(expansions)-1].Keyword
}

// givenAt returns the last text outside LLVM's headers that passes a value on, or no place.
func (b *backend) givenAt(o records.Origin) source.Span {
	for _, step := range slices.Backward(o.Chain()) {
		if b.inHeader(step.Span()) {
			continue
		}
		// A field of one of LLVM's records is changed by naming another record.
		if _, isField := step.Syntax().(*tdparse.Select); isField {
			return b.givenAt(step.Operands()[0])
		}
		return step.Span()
	}
	return source.Span{}
}

// fieldPlace returns where the backend gives a field its value, or else where the record is defined.
func (b *backend) fieldPlace(r *records.Record, field string) source.Span {
	return cmp.Or(b.givenAt(b.t.Records.Origin(r, field)), r.Head())
}

// usedAt returns the origin of the value that is written at a use, or of its operator if that is a dag.
func (b *backend) usedAt(owner *records.Record, use source.Span) records.Origin {
	o := b.t.Records.OriginAt(owner, use)
	if _, isDag := o.Syntax().(*tdparse.Dag); isDag {
		return o.Operands()[0]
	}
	return o
}

// noteArgument points at where a value comes from, if that is not its use.
func (b *backend) noteArgument(f *finding, owner *records.Record, use source.Span, value string) {
	if owner == nil || operatorOf(use).Text() == value {
		return
	}
	o := b.usedAt(owner, use)
	// An operator such as !subst leaves the text of the value that it has replaced.
	if v := o.Value(); v == nil || records.Format(v) != value {
		return
	}
	if span := b.givenAt(o); !use.Contains(span) {
		f.aside(rankArgument, span, value+" is given here")
		f.suspect(span, "", 2)
	}
}

// noteTrail points at each line that has a part in bringing a node into a record.
func (b *backend) noteTrail(f *finding, level rank, n *infer.Node, within *records.Record) {
	if n == nil || n.Site().Dag == nil {
		return
	}
	owner, span, label := ownerOf(n, 0, within), n.Span(), n.Label()
	if !b.inHeader(span) {
		f.aside(level, operatorOf(span), label+" is written here")
	}
	if n.Kind != infer.Placeholder && level <= rankTrail {
		b.noteArgument(f, owner, span, label)
	}
	for i, use := range n.Uses {
		if head := use.Fragment.Head(); !b.inHeader(head) {
			f.aside(max(level, rankOthers), head, Title(use.Fragment)+" is defined here")
		}
		if b.inHeader(use.Span) {
			continue
		}
		f.aside(level, operatorOf(use.Span), use.Fragment.Name()+" is used here")
		if level <= rankTrail {
			b.noteArgument(f, ownerOf(n, i+1, within), use.Span, use.Fragment.Name())
		}
	}
}

// ownerOf returns the record whose text holds a node, or at a depth above 0 the use that brings it in.
func ownerOf(n *infer.Node, depth int, within *records.Record) *records.Record {
	if depth < len(n.Uses) {
		return n.Uses[depth].Fragment
	}
	return within
}

// typePlace returns where a class, an operand or a ComplexPattern is given its type. Of several, it
// prefers the last that is among the wanted.
func (b *backend) typePlace(r *records.Record, wanted types.Set) source.Span {
	if list, ok := r.Get("RegTypes").(*records.List); ok && len(list.Items) > 0 {
		chosen := 0
		for i, item := range list.Items {
			if vt, ok := item.(*records.Record); ok && b.typesOf(vt).Overlaps(wanted) {
				chosen = i
			}
		}
		if span := list.ItemSpan(chosen); span.IsValid() {
			return span
		}
	}
	for _, field := range []string{"Type", "Ty", "RegClass"} {
		if r.Def(field) != nil {
			return b.fieldPlace(r, field)
		}
	}
	return r.Head()
}

func (b *backend) typesOf(r *records.Record) types.Set {
	return b.u.Entries(b.t.Symbol(r).Named).Union()
}

// noteDeclared points at the declarations that give a class, an operand or a register its types.
func (b *backend) noteDeclared(f *finding, r *records.Record, focus types.Set) {
	if r == nil || slices.Contains(f.declared, r) {
		return
	}
	f.declared = append(f.declared, r)
	sym := b.t.Symbol(r)
	var parts []*records.Record
	switch {
	case sym.Traits.Any(target.IsModeSelect):
		f.note(rankCause, r.Head(), Title(r)+" is "+b.describe(sym.Named))
		if sym.Traits.Any(target.IsClassByMode) {
			parts = r.Defs("Objects")
		}
	case sym.Traits.Any(target.IsRegister):
		for _, class := range b.t.Classes {
			alike := func(other *records.Record) bool { return b.t.Symbol(other).Named == class.Domain }
			if class.Contains(r) && !slices.ContainsFunc(parts, alike) {
				parts = append(parts, class.Record)
			}
		}
	case sym.Traits.Any(target.IsRegisterOperand):
		f.aside(rankArgument, b.typePlace(r, focus), Title(r)+" stands for a register class")
		parts = append(parts, r.Def("RegClass"))
	case sym.Traits.Any(target.IsRegisterClass):
		place := b.typePlace(r, focus)
		f.note(rankCause, place, Title(r)+" holds "+b.holdings(sym.Named))
		b.noteHead(f, r, place)
		parts = r.Defs("RegTypes")
	case sym.Traits.Any(target.IsOperand|target.IsComplex) && sym.Named != types.Unknown:
		place := b.typePlace(r, focus)
		if !b.inHeader(place) {
			f.note(rankCause, place, Title(r)+" has the type "+b.describe(sym.Named))
			b.noteHead(f, r, place)
		}
		parts = append(parts, r.Def("Type"), r.Def("Ty"))
	}
	for _, part := range parts {
		b.noteDeclared(f, part, focus)
	}
}

// noteHead points at a record's def, if a note is at a place in it that may be on another line.
func (b *backend) noteHead(f *finding, r *records.Record, noted source.Span) {
	if !b.inHeader(r.Head()) && lineOf(noted) != lineOf(r.Head()) {
		f.aside(rankOthers, r.Head(), Title(r)+" is defined here")
	}
}

// parentOf returns the node of which n is an operand, and which operand it is.
func parentOf(f *infer.Failure, n *infer.Node) (*infer.Node, int) {
	for each := range nodesOf(f.Sources, f.Result) {
		if i := slices.Index(each.Operands, n); i >= 0 {
			return each, i
		}
	}
	return nil, 0
}

// nodesOf yields the nodes of some sources, then those of a result, which may be nil.
func nodesOf(sources []*infer.Node, result *infer.Node) iter.Seq[*infer.Node] {
	return func(yield func(*infer.Node) bool) {
		for _, tree := range append(slices.Clip(sources), result) {
			if tree == nil {
				continue
			}
			for n := range tree.All() {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// slotOf returns the entry of an instruction's operand list that a result, or an operand, stands for.
func (b *backend) slotOf(inst *infer.Node, v variable) (target.Slot, bool) {
	declared := b.t.Symbol(inst.Record).Instruction
	if v.node == inst {
		if v.result < min(declared.Outs, len(declared.Operands)) {
			return declared.Operands[v.result], true
		}
		return target.Slot{}, false
	}
	rest := inst.Operands
	for i := declared.Defined; i < len(declared.Operands) && len(rest) > 0; i++ {
		slot, taken := declared.Operands[i], 1
		if slot.HasDefault && i < declared.Required {
			continue
		}
		if first := rest[0]; len(slot.Parts) > 1 && (first.Record == nil || b.t.Symbol(first.Record).Width < len(slot.Parts)) {
			taken = min(len(slot.Parts), len(rest))
		}
		if slices.Contains(rest[:taken], v.node) {
			return slot, true
		}
		rest = rest[taken:]
	}
	return target.Slot{}, false
}

// signaturePlace returns where an intrinsic declares a result or an operand.
func signaturePlace(intrinsic *infer.Node, v variable) source.Span {
	field, i := "RetTypes", v.result
	if v.node != intrinsic {
		field, i = "ParamTypes", slices.Index(intrinsic.Operands, v.node)
	}
	return itemPlace(intrinsic.Record, field, i)
}

// itemPlace returns where an item of a list field was written, or else where the record was.
func itemPlace(r *records.Record, field string, i int) source.Span {
	if list, ok := r.Get(field).(*records.List); ok && 0 <= i && i < len(list.Items) && list.ItemSpan(i).IsValid() {
		return list.ItemSpan(i)
	}
	return r.Head()
}
