package records

// llvm-tblgen expands a defm when it reads it, with the enclosing variables unbound, so it finds
// errors in defms that never run. Doing that for every defm would double the work. Here those that
// never ran get a dry run at the end: expanded early, and thrown away.

func (r *reader) deferDefm(s *defmStep) {
	s.visible = int32(len(r.records))
	r.defms = append(r.defms, s)
	r.emit(s)
}

func (x *runner) dryRunUnusedDefms() {
	x.dryRun = true
	for _, s := range x.defms {
		if s.ran || len(x.failures)+len(x.poisoned)+len(x.poisonedParents) > 0 { // after a failure, it may be why s never ran
			continue
		}
		x.visibleEarly = s.visible
		frame := x.openFrame()
		x.run(s)
		x.closeFrame(frame)
	}
}

func (x *runner) runDry(s step) {
	switch s := s.(type) {
	case *defStep:
		b := x.startOverridden(s, nil)
		for slot := range b.slotsWith(open) {
			x.eval(b.values[slot])
		}
		x.spend(len(b.states) / 8)
		x.releaseBuilder()
	case *defmStep:
		x.runDefm(s, x.eval(s.name))
	case *loopStep:
		if list, ok := x.eval(s.over).(*List); ok {
			x.runForEach(s, list.Items)
		} else {
			x.runAll(s.body)
		}
	case *ifStep:
		n, known := AsInt(x.eval(s.condition))
		if !known || n != 0 {
			x.runAll(s.then)
		}
		if !known || n == 0 {
			x.runAll(s.otherwise)
		}
	}
}
