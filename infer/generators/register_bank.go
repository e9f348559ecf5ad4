package generators

func checkRegisterBanks(p *Pass) {
	banks := p.Target.Instances("RegisterBank")
	if len(banks) == 0 && p.Target.Release.Tables.NeedsBank {
		p.Add(p.Target.Record, p.Target.Record.Head(), "target %s has no RegisterBank, which register-bank needs", p.Target.Name).
			Help = "define a RegisterBank, or include the file that does"
	}
	for _, bank := range banks {
		before := len(p.List)
		p.Require(bank, "Name", "RegisterClasses")
		if len(p.List) == before && len(bank.List("RegisterClasses")) == 0 {
			p.Add(bank, p.placeOfValue(bank, "RegisterClasses"), "a register bank needs at least one register class")
		}
		for i, class := range bank.Defs("RegisterClasses") {
			if !p.is(class, "RegisterClass") {
				p.Add(bank, p.placeOfValue(bank, "RegisterClasses", i), "%s is no RegisterClass", class.Name())
			}
		}
	}
}
