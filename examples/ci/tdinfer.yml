# A GitHub Actions workflow for a backend's repository. Copy it to .github/workflows,
# and set the three paths.
name: tdinfer

on: [push, pull_request]

permissions:
  contents: read

env:
  TDINFER: third_party/tdinfer # a submodule with tdinfer's source
  BACKEND: llvm/lib/Target/BPF/BPF.td
  SUITE: llvm/test/Patterns/BPF

jobs:
  patterns:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-go@v5
        with:
          go-version-file: ${{ env.TDINFER }}/go.mod
          cache-dependency-path: ${{ env.TDINFER }}/go.sum
      - name: Install tdinfer
        run: go install -C "$TDINFER" ./cmd/tdinfer
      - name: Check the patterns
        run: tdinfer check --strict --format github "$BACKEND"
      - name: Run the suite
        run: tdinfer test "$SUITE"
