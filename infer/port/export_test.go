package port

// EachChange shows the table to the tests that need package check, which imports this one.
func EachChange(visit func(release int, old, new string, kept bool)) {
	for _, c := range changes() {
		visit(c.release, c.old, c.new, c.kept)
	}
}
