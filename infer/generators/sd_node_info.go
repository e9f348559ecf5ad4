package generators

// checkNodeInfo has little to do: package target has read every node, and the generator only skips those that disagree.
func checkNodeInfo(p *Pass) {
	for _, node := range p.Target.Instances("SDNode") {
		p.Require(node, "Opcode", "IsStrictFP")
	}
}
