# `goreleaser release --snapshot --clean` writes the archives to dist. On a tag, `--skip publish` gives them its version.
version: 2
project_name: tdinfer

before:
  hooks:
    # The program contains libraries whose licences must go with it.
    - go mod vendor -o .licenses
    - find .licenses -type f ! -iname 'licen[cs]e*' ! -iname 'copying*' ! -iname 'notice*' -delete

builds:
  - main: ./cmd/tdinfer
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - examples
      - src: .licenses
        dst: licenses

changelog:
  disable: true # CHANGELOG.md takes its place
