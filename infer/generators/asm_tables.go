package generators

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/records"
)

// checkMatcherTables checks what the assembler lists beside instructions: features, classes, tokens and registers.
func (p *Pass) checkMatcherTables(parser *records.Record) {
	p.checkAssemblerFeatures("PredicateName")
	for _, r := range p.Target.Instances("AsmOperandClass") {
		p.Require(r, "Name", "SuperClasses")
		if i := slices.Index(r.Defs("SuperClasses"), r); i >= 0 {
			p.Add(r, p.placeOfValue(r, "SuperClasses", i), "%s is its own superclass", r.Name())
		}
	}
	p.checkTokenAliases()
	if parser.Bool("ShouldEmitMatchRegisterName") {
		p.requireDistinctNames(parser, "AsmName", func(r *records.Record) []string { return []string{r.Text("AsmName")} })
	}
	if parser.Bool("ShouldEmitMatchRegisterAltName") {
		p.requireDistinctNames(parser, "AltNames", func(r *records.Record) (names []string) {
			for name := range records.Within[*records.String](r.List("AltNames")...) {
				names = append(names, strings.TrimSpace(name.Text))
			}
			return names
		})
	}
}

func isAssemblerFeature(predicate *records.Record) bool {
	return predicate.Bool("AssemblerMatcherPredicate") && predicate.Text("CondString") != ""
}

func (p *Pass) requireDistinctNames(parser *records.Record, field string, namesOf func(*records.Record) []string) {
	p.Require(parser, "AllowDuplicateRegisterNames")
	owners := map[string]*records.Record{}
	for _, r := range p.Target.Instances("Register") {
		p.Require(r, field)
		for _, name := range namesOf(r) {
			if first := owners[name]; first != nil && name != "" && !parser.Bool("AllowDuplicateRegisterNames") {
				odd, other := r, first
				if strings.EqualFold(r.Name(), name) { // it has the better claim
					odd, other = first, r
				}
				at, _ := p.placeOfText(odd, field, name)
				otherAt, _ := p.placeOfText(other, field, name)
				d := p.Add(odd, at, "the assembler cannot tell this register from another of the same name")
				d.Notef(otherAt, "%s is called %q too", other.Name(), name)
				d.Help = "rename one, or set AllowDuplicateRegisterNames in the AsmParser"
			}
			owners[name] = r
		}
	}
}

// checkTokenAliases reports an alias that leads back to its own token.
func (p *Pass) checkTokenAliases() {
	next := map[string]string{}
	for _, r := range p.Target.Instances("TokenAlias") {
		p.Require(r, "FromToken", "ToToken")
		from, to := r.Text("FromToken"), r.Text("ToToken")
		_, known := next[from] // only the first alias of a token is followed
		for further, more := next[to]; more && !known && to != from; further, more = next[to] {
			to = further
		}
		if to == from {
			p.Add(r, p.placeOfValue(r, "ToToken"), "this alias leads from the token %q back to it", from)
		} else if !known {
			next[from] = r.Text("ToToken")
		}
	}
}

func (p *Pass) checkMnemonicAliases(variants []*asmVariant) {
	type key struct{ variant, from string }
	unconditional := map[key]*records.Record{}
	for _, r := range p.Target.Instances("MnemonicAlias") {
		k := key{r.Text("AsmVariantName"), strings.ToLower(r.Text("FromMnemonic"))}
		if k.variant != "" && !slices.ContainsFunc(variants, func(v *asmVariant) bool { return v.name == k.variant }) {
			continue
		}
		p.Require(r, "FromMnemonic", "ToMnemonic", "AsmVariantName")
		predicates, to := p.Defs(r, "Predicates"), r.Text("ToMnemonic")
		for _, predicate := range predicates {
			if !isAssemblerFeature(predicate) {
				p.Add(r, p.placeOfValue(r, "Predicates"), "the assembler cannot test %s: it is no AssemblerPredicate with a condition", predicate.Name()).
					Notef(predicate.Head(), "it is defined here")
			}
		}
		switch earlier := unconditional[k]; {
		case len(predicates) > 0 && to == k.from:
			p.Add(r, p.placeOfValue(r, "ToMnemonic"), "this alias leads from the mnemonic %q back to it", to)
		case len(predicates) > 0:
		case earlier != nil && earlier.Text("ToMnemonic") != to:
			p.Add(r, p.placeOfValue(r, "FromMnemonic"), "%q is already an alias of %q, and neither has a predicate", k.from, earlier.Text("ToMnemonic")).
				Notef(p.placeOfValue(earlier, "FromMnemonic"), "that alias is here")
		default:
			unconditional[k] = r
		}
	}
}
