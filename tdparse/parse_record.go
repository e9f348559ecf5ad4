package tdparse

import "github.com/tdinfer/tdinfer/tdparse/diag"

func (p *parser) def() Stmt {
	first := p.span()
	p.next()
	def := p.defs.New()
	def.Name = p.objectName()
	def.Parents = p.parentList()
	body, sound := p.recordBody()
	def.Body, def.Span = body, p.since(first)
	if !sound {
		return &Bad{Span: def.Span}
	}
	return def
}

func (p *parser) defm() Stmt {
	first := p.span()
	p.next()
	defm := p.defms.New()
	defm.Name = p.objectName()
	if p.tok != tColon {
		p.expected("':' and a multiclass")
	}
	defm.Parents = p.parentList()
	p.finish()
	defm.Span = p.since(first)
	return defm
}

func (p *parser) class() Stmt {
	first := p.span()
	class := new(Class)
	class.Name, class.Params, class.Parents = p.recordHeader()
	body, sound := p.recordBody()
	class.Body, class.Span = body, p.since(first)
	if !sound {
		return &Bad{Span: class.Span}
	}
	return class
}

// objectName reads what follows `def` or `defm`, and returns nil for an anonymous one.
func (p *parser) objectName() Expr {
	switch {
	case p.tok == tColon || p.tok == tSemicolon || p.tok == tLBrace:
		return nil
	case p.tok == tEOF || p.tok.isKeyword() && p.tok != tTrue && p.tok != tFalse:
		p.expected("a name or ':'")
	}
	return p.valueIn(nameMode)
}

// recordHeader reads a class or multiclass up to its body.
func (p *parser) recordHeader() (Ident, []Param, []*ClassRef) {
	h := readHeader[recordHeader](p)
	return p.name(h.Name), terms(h.Params, &p.params), terms(h.Parents, &p.parents)
}

// declaration reads `Type Name = Value`, after an optional `field`. The value may be left out.
func (p *parser) declaration() Param {
	p.accept(tField)
	declared := Param{Type: p.typ(), Name: p.ident("a name after the type")}
	if p.accept(tEqual) {
		declared.Default = p.value()
	}
	return declared
}

func (p *parser) parent() *ClassRef { return p.classRef(p.ident("the name of a class")) }

// parentList reads `: A<...>, B`, if it is there.
func (p *parser) parentList() []*ClassRef {
	if !p.accept(tColon) {
		return nil
	}
	mark := p.parents.mark()
	for more := true; more; more = p.accept(tComma) {
		p.parents.push(p.parent())
	}
	return p.parents.take(mark)
}

// recordBody reads `;` or `{ items }`, and reports whether every item could be read.
func (p *parser) recordBody() (items []Item, sound bool) {
	if p.tok == tSemicolon {
		p.step()
		return nil, true
	}
	open, mark := p.span(), p.items.mark()
	p.expect(tLBrace, "';' or '{'")
	for sound = true; p.tok != tRBrace; {
		if p.tok == tEOF || p.tok.startsOnlyStatement() && p.atStatement() {
			if sound {
				p.report(diag.New(diag.Syntax, open, "this '{' is never closed").Notef(p.span(), "it must close before this"))
			}
			return p.items.take(mark), false
		}
		first := p.span()
		if !p.attempt((*parser).item) {
			sound = false
			if p.span() == first {
				p.skip()
			}
			if p.prevTok != tSemicolon {
				p.skipItem()
			}
		}
	}
	p.step()
	p.rejectSemicolon()
	return p.items.take(mark), sound
}

// item reads a member of a body onto p.items.
func (p *parser) item() {
	var item Item
	switch first := p.span(); {
	case p.tok == tLet:
		p.next()
		item = p.letItem(tLBrace)
		if p.tok == tIn {
			p.fail(diag.New(diag.Syntax, p.span(), "a let in the body of a record ends with ';' and takes no 'in'"))
		}
		p.finish()
	case p.tok == tDefvar:
		item = p.defvar()
	case p.tok == tAssert:
		item = p.assert()
	case p.tok == tDump:
		item = p.dump()
	case p.tok == tIdent && p.peek(1) == tEqual:
		p.fail(diag.New(diag.Syntax, first, "%s needs 'let' before it to set a field, or a type to declare one", describe(p.tok, first)))
	case p.tok == tIdent || p.tok.startsField():
		field := p.fields.New()
		field.Keyword = p.tok == tField
		declared := p.declaration()
		field.Type, field.Name, field.Value = declared.Type, declared.Name, declared.Default
		p.finish()
		field.Span, item = p.since(first), field
	default:
		p.expected("a field, 'let' or '}'")
	}
	p.items.push(item)
	p.splice()
}

// letModes are no keywords: alone, each names a field.
var letModes = map[string]LetMode{"append": Append, "prepend": Prepend}

// letItem reads `Name{Bits} = Value`. The bits open with `{` in a body, and with `<` in a statement.
func (p *parser) letItem(open token) *LetItem {
	item, first := p.letItems.New(), p.span()
	item.Name = p.ident("the name of a field")
	if p.tok == tIdent && letModes[first.Text()] != Replace {
		item.Mode, item.Name = letModes[first.Text()], p.ident("the name of a field")
	}
	if p.tok == open {
		item.Bits = p.bitRanges()
	}
	p.expect(tEqual, "'='")
	item.Value = p.value()
	item.Span = p.since(first)
	return item
}

var typeKinds = map[token]TypeKind{
	tBit: BitType, tBits: BitsType, tIntType: IntType, tStringType: StringType, tCodeType: StringType,
	tDag: DagType, tList: ListType, tIdent: NamedType,
}

func (p *parser) typ() *Type {
	kind, isType := typeKinds[p.tok]
	if !isType {
		p.expected("a type")
	}
	t, first := p.types.New(), p.span()
	t.Kind = kind
	p.next()
	switch kind {
	case BitsType:
		p.expect(tLess, "'<' and the number of bits")
		if p.tok != tInt {
			p.expected("the number of bits, as a literal")
		}
		t.Width = p.integer().Value
		p.expect(tGreater, "'>'")
	case ListType:
		t.Elem = p.typeArgument()
	}
	t.Span = p.since(first)
	return t
}

// typeArgument reads `<Type>`.
func (p *parser) typeArgument() *Type {
	p.descend()
	p.expect(tLess, "'<' and a type")
	t := p.typ()
	p.expect(tGreater, "'>'")
	p.depth--
	return t
}
