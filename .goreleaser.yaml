version: 2
project_name: ccassay
before:
  hooks:
    # The archives fall back on the builder's own registry, for machines that have no npm.
    - go run ./internal/npm/publicregistry .built-in-registry
builds:
  - main: ./cmd/ccassay
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags:
      - -s -w -X main.version=v{{.Version}}
      - -X main.builtInRegistry={{ mustReadFile ".built-in-registry" }}
    mod_timestamp: "{{.CommitTimestamp}}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
archives:
  - files: [README.md, CHANGELOG.md, docs]
    format_overrides:
      - goos: windows
        formats: [zip]
changelog:
  disable: true
