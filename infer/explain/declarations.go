package explain

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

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
		f.minorNote(rankArgument, b.typePlace(r, focus), Title(r)+" stands for a register class")
		parts = append(parts, r.Def("RegClass"))
	case sym.Traits.Any(target.IsRegisterClass):
		place := b.typePlace(r, focus)
		f.note(rankCause, place, Title(r)+" holds "+b.describeClass(sym.Named))
		b.noteHead(f, r, place)
		parts = r.Defs("RegTypes")
	case sym.Traits.Any(target.IsOperand|target.IsComplex) && sym.Named != types.Unknown:
		place := b.typePlace(r, focus)
		if !b.t.InHeader(place) {
			f.note(rankCause, place, Title(r)+" has the type "+b.describe(sym.Named))
			b.noteHead(f, r, place)
		}
		parts = append(parts, r.Def("Type"), r.Def("Ty"))
	}
	for _, part := range parts {
		b.noteDeclared(f, part, focus)
	}
}

// noteOwn adds a minor note, unless its place is in LLVM's headers.
func (b *backend) noteOwn(f *finding, level rank, span source.Span, message string) {
	if !b.t.InHeader(span) {
		f.minorNote(level, span, message)
	}
}

// noteHead points at a record's def, if a note is at a place in it that may be on another line.
func (b *backend) noteHead(f *finding, r *records.Record, noted source.Span) {
	if !b.t.InHeader(r.Head()) && lineOf(noted) != lineOf(r.Head()) {
		f.minorNote(rankOthers, r.Head(), Title(r)+" is defined here")
	}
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
