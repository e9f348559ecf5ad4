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
          fetch-depth: 2 # a pull request is checked out as a merge, whose first parent is its base
      - uses: actions/setup-go@v5
        with:
          go-version-file: ${{ env.TDINFER }}/go.mod
          cache-dependency-path: ${{ env.TDINFER }}/go.sum
      - name: Install tdinfer
        run: go install -C "$TDINFER" ./cmd/tdinfer
      - name: Check the patterns
        run: tdinfer check --format github "$BACKEND" # add --strict once it has no warning
      - name: Run the suite
        run: tdinfer test "$SUITE"
      - name: Show what the pull request changes in selection, and fail on new warnings
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: tdinfer diff --rev HEAD^ --fail-on warning --format markdown "$BACKEND" >> "$GITHUB_STEP_SUMMARY"
