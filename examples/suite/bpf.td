// A whole backend as a case. bpf.types holds the types of all its patterns.

// tdinfer: -I ../bpf
// expected-no-diagnostics

include "../bpf/BPF.td"
