class BPFRegister<string spelling, int number> : Register<spelling> {
  let Namespace = "BPF";
  let HWEncoding = number;
}

foreach n = 0...10 in
  def R#n : BPFRegister<"r"#n, n>;

def GPR : RegisterClass<"BPF", [i64], 64, (sequence "R%u", 0, 10)>;

#ifdef VECTOR
// No instruction uses this class, yet it makes v2i64 a legal type in every pattern.
foreach n = 0...3 in
  def V#n : BPFRegister<"v"#n, n>;

def VR : RegisterClass<"BPF", [v2i64], 128, (sequence "V%u", 0, 3)>;
#endif
