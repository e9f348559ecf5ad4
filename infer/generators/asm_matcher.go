package generators

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// checkAsmMatcher wants to cut each assembly string into tokens, and to know a class for each operand among them.
func checkAsmMatcher(p *Pass) {
	parser := p.numbered("AssemblyParsers", "asmparsernum")
	if parser == nil {
		return
	}
	p.Require(parser, "AsmParserClassName", "AsmParserInstCleanup", "HasMnemonicFirst", "ReportMultipleNearMisses",
		"ShouldEmitMatchRegisterName", "ShouldEmitMatchRegisterAltName", "CallCustomParserForAllOperands", "PreferSmallerInstructions")
	m := matcher{nameReporter: newNameReporter(p), parser: parser, registers: map[string]bool{}}
	for _, r := range p.Target.Instances("Register") {
		m.registers[r.Text("AsmName")] = true
	}
	prefix, _ := p.Flag("match-prefix")
	variants := lists.Map(p.Defs(p.Target.Record, "AssemblyParserVariants"), p.readVariant)
	for in := range p.ownInstructions() {
		if !in.Bool("isCodeGenOnly") && strings.HasPrefix(in.Name(), prefix) {
			p.Require(in.Record, "AsmVariantName", "AsmMatchConverter", "TwoOperandAliasConstraint", "Predicates")
			for _, v := range variants {
				m.checkInstruction(in, v)
			}
		}
	}
	for _, r := range p.Target.Instances("InstAlias") {
		if a := p.readAlias(r); a != nil && strings.HasPrefix(a.of.Name(), prefix) && p.Context.Err() == nil {
			p.Require(r, "AsmVariantName", "Predicates", "UseInstAsmMatchConverter")
			for _, v := range variants {
				m.checkAlias(a, v)
			}
		}
	}
	p.checkMatcherTables(parser)
	if prefix == "" {
		p.checkMnemonicAliases(variants)
	}
}

type matcher struct {
	nameReporter
	parser    *records.Record
	registers map[string]bool // by AsmName
}

// operandTokens returns the tokens of a record's AsmString that name operands. It returns false if the matcher
// leaves the record out or has reported it. With once, it leaves out a record that repeats such a token.
func (m matcher) operandTokens(r *records.Record, v *asmVariant, once bool) (names []string, ok bool) {
	if only := r.Text("AsmVariantName"); only != "" && only != v.name {
		return nil, false
	}
	text := string(m.variantOf(r, v.number))
	tokens, err := v.tokens(text)
	fault := func(about, format string, args ...any) *diag.Diagnostic {
		at, _ := m.placeOfText(r, "AsmString", about)
		return m.Add(r, at, format, args...)
	}
	const hide = "if it is not for the assembler, set isCodeGenOnly"
	mnemonicFirst := m.parser.Bool("HasMnemonicFirst")
	switch {
	case err != nil:
		m.Add(r, m.placeOfSyntax(r, err), "bad assembly string: %v", err)
	case len(tokens) == 0:
		m.mendedBy(fault("", "the assembly string has nothing to match"), r, "isCodeGenOnly").Help = v.where() + hide
	case mnemonicFirst && tokens[0].text[0] == '$':
		d := fault(tokens[0].text, "the assembly string starts with %s instead of a mnemonic", tokens[0].text)
		if texts := m.textsBehind(r, m.assignedValues(r, "AsmString")...); len(texts) > 1 {
			if i := slices.IndexFunc(texts, func(o records.Origin) bool { return o.Span().Text() == `""` && r.Span().Contains(o.Span()) }); i >= 0 {
				d.Notef(d.Span, "the rest of the string is here").Span = texts[i].Span()
			}
		}
	case strings.Contains(text, "\n"):
		m.mendedBy(fault(`\n`, "the assembler cannot match a string of several lines"), r, "isCodeGenOnly").Help = hide
	case v.comment != "" && strings.Contains(text, v.comment):
		d := fault(v.comment, "the assembler cannot match a string that holds %q, which starts a comment", v.comment)
		m.mendedBy(d, r, "isCodeGenOnly").Help = hide
	default:
		ok = true
	}
	for i, token := range tokens {
		switch {
		case !ok || token.text[0] != '$':
		case strings.Contains(token.text, ":"):
			fault(token.text, "the assembler cannot match an operand with a modifier, as %s is", token.text).Help = hide
			return nil, false
		case once && slices.ContainsFunc(tokens[:i], func(t asmToken) bool { return t.text == token.text }):
			return nil, false
		case !m.isLiteral(token, v):
			names = append(names, token.operand())
		}
	}
	return names, ok
}

// isLiteral reports whether a token that starts with $ is a register or a number.
func (m matcher) isLiteral(token asmToken, v *asmVariant) bool {
	name, prefixed := strings.CutPrefix(token.text, v.registerPrefix)
	if v.registerPrefix == "" {
		name = strings.ToLower(name)
	}
	return token.alone && prefixed && m.registers[name] || len(token.text) > 1 && '0' <= token.text[1] && token.text[1] <= '9'
}

func (m matcher) checkInstruction(in instruction, v *asmVariant) {
	names, ok := m.operandTokens(in.Record, v, in.Text("AsmMatchConverter") == "")
	for i, name := range names {
		index := in.slot(name)
		if index < 0 {
			m.unknownToken(in, name, v)
			return
		}
		slot := in.Operands[index]
		if len(slot.Parts) > 1 && slot.Record.Def("ParserMatchClass") != nil && parsesByParts(slot.Record) {
			for _, part := range slot.Parts {
				m.checkClass(part.Record, slot.Record, slot.Record.Dag("MIOperandInfo").Span())
			}
		} else {
			m.checkClass(slot.Record, in.Record, slot.Span())
		}
		if out, tied := in.tiedOutput(index); tied {
			names[i] = in.Operands[out.Slot].Name()
		}
	}
	if constraint := in.Text("TwoOperandAliasConstraint"); ok && constraint != "" {
		m.checkTwoOperandAlias(in, constraint, names)
	}
}

// unknownToken reports a token that names no operand, in the words of the writer if that fails too.
func (m matcher) unknownToken(in instruction, name string, v *asmVariant) {
	operands, err := m.variantOf(in.Record, v.number).Operands()
	if err != nil {
		m.Add(in.Record, m.placeOfSyntax(in.Record, err), "bad assembly string: %v", err)
		return
	}
	for _, operand := range operands {
		if !strings.HasPrefix(name, operand.Name) || operand.Name == "" {
			continue
		}
		if in.slot(operand.Name) < 0 {
			m.unknown(in, operand.Name, true)
			return
		}
		if rest := name[len(operand.Name):]; !strings.ContainsAny(rest[:1], letters+"0123456789") && mention(in.Record, name) != "" {
			at, exact := m.placeOfText(in.Record, "AsmString", "$"+operand.Name+rest)
			d := m.Add(in.Record, at, "the assembler reads $%s as one name, which no operand has", name)
			if exact {
				braced := "${" + operand.Name + "}" + rest
				d.Fixes = []diag.Fix{{Title: "write " + braced, Edits: []diag.Edit{{Span: at, Text: braced}}}}
			}
			return
		}
	}
	m.unknown(in, name, true)
}

// checkClass reports the class of an operand that the assembler cannot parse.
func (m matcher) checkClass(class, user *records.Record, at source.Span) {
	switch traits := m.Target.Traits(class); {
	case traits.Any(target.IsRegisterOperand | target.IsRegisterClass | target.IsClassByMode):
	case traits.Any(target.IsOperand):
		m.Require(class, "ParserMatchClass")
	default:
		m.Add(user, at, "the assembler can match only a register class or an Operand here").Help = "if the instruction is not for the assembler, set isCodeGenOnly"
	}
}

func (m matcher) checkTwoOperandAlias(in instruction, constraint string, printed []string) {
	const field, blanks = "TwoOperandAliasConstraint", " \t"
	left, right, _ := strings.Cut(constraint, "=")
	for i, side := range []string{left, right} {
		before, name, found := strings.Cut(side, "$")
		if m.Target.Release.MachineCode.TrimsAliasNames {
			name, found = strings.TrimRight(name, blanks), found && strings.Trim(before, blanks) == ""
		} else if end := strings.LastIndexAny(name, blanks); i == 0 && end >= 0 {
			name = name[:end]
		}
		if !found {
			m.Add(in.Record, m.placeOfValue(in.Record, field), `%s must have the form "$in = $out"`, field)
			return
		}
		if !slices.Contains(printed, name) {
			at, _ := m.placeOfText(in.Record, field, "$"+name)
			m.Add(in.Record, at, "%s names %q, which the assembly string does not match", field, "$"+name).
				Notef(m.placeOfValue(in.Record, "AsmString"), "that string is here").Help = operandsHelp(printed)
			return
		}
	}
}

func (m matcher) checkAlias(a *alias, v *asmVariant) {
	names, ok := m.operandTokens(a.Record, v, false)
	if !ok {
		return
	}
	variables := lists.Filter(a.operands, func(o aliasOperand) bool { return o.class != nil })
	first := func(name string) int {
		return slices.IndexFunc(variables, func(o aliasOperand) bool { return o.name == name })
	}
	unused := lists.Filter(variables, func(o aliasOperand) bool { return !slices.Contains(names, o.name) })
	for _, name := range names {
		if first(name) < 0 {
			m.unknownInAlias(a, name, variables, unused)
			return
		}
	}
	for i, operand := range variables {
		switch earlier := variables[first(operand.name)]; {
		case !slices.Contains(names, operand.name):
			m.Add(a.Record, operand.at, "the assembly string of the alias gives no value for $%s", operand.name).
				Notef(m.placeOfValue(a.Record, "AsmString"), "that string is here").Help = v.where()
			return
		case earlier.part != operand.part:
			m.Add(a.Record, operand.at, "$%s cannot be both this part of an operand and another", operand.name).Notef(earlier.at, "it is first given here")
			return
		case first(operand.name) == i:
			m.checkClass(operand.class, a.Record, operand.at)
			m.checkRepeats(a, operand.name, names)
		}
	}
}

func (m matcher) unknownInAlias(a *alias, name string, variables, unused []aliasOperand) {
	at, exact := m.placeOfMention(a.Record, name)
	d := m.Add(a.Record, at, "the assembly string of the alias has $%s, but its result does not", name)
	if len(unused) != 1 || unused[0].name == "" || !exact {
		d.Notef(a.Dag("ResultInst").Span(), "the result is here").Help = operandsHelp(lists.Map(variables, func(o aliasOperand) string { return o.name }))
		return
	}
	d.Notef(unused[0].at, "$%s is the only operand that it leaves out", unused[0].name)
	d.Fixes = []diag.Fix{m.renaming(a.Record, at, name, unused[0].name, !strings.Contains(unused[0].name, "."))}
}

// checkRepeats reports a name that an alias matches more often than once and once more for each tie, which checks that both are equal.
func (m matcher) checkRepeats(a *alias, name string, names []string) {
	allowed := 1
	for slot := range a.of.Operands {
		out, tied := a.of.tiedOutput(slot)
		if tied && !m.parser.Bool("ReportMultipleNearMisses") &&
			slices.ContainsFunc(a.operands, func(o aliasOperand) bool { return o.slot == out.Slot && o.class != nil && o.name == name }) {
			allowed++
		}
	}
	if len(lists.Filter(names, func(other string) bool { return other == name })) > allowed {
		at, _ := m.placeOfMention(a.Record, name)
		m.Add(a.Record, at, "the alias repeats $%s, but the assembler would not check that both are equal", name).
			Help = "only an operand that the instruction's Constraints tie to another may be repeated"
	}
}
