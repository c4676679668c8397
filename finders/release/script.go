package release

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccassay/elfscan"
	"ccassay/finders"
	"ccassay/internal/js/jsindex"
)

var ErrUnrecognised = errors.New("not a Bun executable, a cli.js or an npm tarball")

func (r *Release) readScript() error {
	if bytes.IndexByte(r.File[:min(len(r.File), headerLength)], 0) >= 0 {
		return ErrUnrecognised
	}
	r.Container, r.Platform, r.Layout = elfscan.None, finders.AnyPlatform, finders.Script
	r.Modules = []finders.Module{{Name: "cli.js", Source: r.File}}
	r.Regions = func() []finders.Region { return []finders.Region{{Kind: finders.RegionSource, End: len(r.File)}} }
	r.Tables = noTables
	r.Version = versionInSource(&r.Program)
	if r.Version == "" && !slices.Contains([]string{".js", ".mjs", ".cjs"}, strings.ToLower(filepath.Ext(r.Path))) {
		return ErrUnrecognised
	}
	return checkWhole(r.File)
}

func noTables() (*finders.Tables, error) {
	return nil, errors.New("the release is not a compiled build")
}

// checkWhole keeps a cut script from reading as one that lacks things. A
// bundler ends with a statement and a line break, which a cut all but never
// does, so only other scripts pay for a pass over their brackets.
func checkWhole(source []byte) error {
	code := bytes.TrimRight(source, "\r\n")
	if len(code) < len(source) && bytes.HasSuffix(code, []byte(");")) {
		return nil
	}
	// A cut between two statements leaves sound JavaScript.
	isPublished := bytes.Contains(source[:min(len(source), headerLength)], []byte("(c) Anthropic PBC"))
	if isPublished && len(code) == len(source) {
		return errors.New("truncated JavaScript: a published cli.js ends with a line break, and this one does not")
	}
	if _, err := jsindex.New(source); err != nil {
		return fmt.Errorf("truncated, damaged or too deeply nested JavaScript: %w", err)
	}
	return nil
}
