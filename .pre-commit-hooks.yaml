# Both hooks run serially, so that a backend is checked once however many of its files changed.
- id: tdinfer
  name: tdinfer
  description: Check the backends whose TableGen changed, with the tdinfer on PATH.
  entry: tdinfer check
  language: system
  files: \.td$
  require_serial: true

- id: tdinfer-build
  name: tdinfer
  description: Check the backends whose TableGen changed, with a tdinfer built from this revision.
  entry: tdinfer check
  language: golang
  files: \.td$
  require_serial: true
