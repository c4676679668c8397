version: "2"
run:
  build-tags: [releases]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocognit, gocritic, intrange, misspell, modernize, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    gocognit:
      min-complexity: 30
    errcheck:
      exclude-functions:
        # Closing what was only read cannot lose data; writers check Close themselves.
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*os.File).Close
        - (*os.Root).Close
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ccassay]
