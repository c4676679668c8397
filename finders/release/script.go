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

// ErrUnrecognised means a file that is no kind of release.
var ErrUnrecognised = errors.New("not a Bun executable, a cli.js or an npm tarball")

const (
	// bunPragma begins every module that Bun has prepared for an executable.
	bunPragma = "// @bun"
	// copyrightNotice is at the top of a published cli.js.
	copyrightNotice = "(c) Anthropic PBC"
	byteOrderMark   = "\uFEFF"
)

func (r *Release) readScript() error {
	if bytes.IndexByte(headerOf(r.File), 0) >= 0 {
		return ErrUnrecognised
	}
	if bytes.HasPrefix(bytes.TrimPrefix(r.File, []byte(byteOrderMark)), []byte(bunPragma)) {
		return errors.New("this is one module of an executable, not the whole program; pass the executable, or the folder that extract wrote, with its " + ManifestName)
	}
	r.Container, r.Platform, r.Layout = elfscan.None, finders.AnyPlatform, finders.Script
	r.Modules = []finders.Module{{Name: "cli.js", Source: r.File}}
	r.Regions = func() []finders.Region { return []finders.Region{{Kind: finders.RegionSource, End: len(r.File)}} }
	r.Tables = noTables
	r.Version = versionInSource(&r.Program)
	isNamedAsScript := slices.Contains([]string{".js", ".mjs", ".cjs"}, strings.ToLower(filepath.Ext(r.Path)))
	if r.Version == "" && !isNamedAsScript {
		return ErrUnrecognised
	}
	return r.checkWhole()
}

func noTables() (*finders.Tables, error) {
	return nil, errors.New("the release is not a compiled build")
}

// checkWhole keeps a cut script from reading as one that lacks things. Only a
// script whose end is not the usual one pays for a pass over its brackets.
func (r *Release) checkWhole() error {
	code := bytes.TrimSpace(r.File)
	isClaudeCode := bytes.Contains(headerOf(r.File), []byte(copyrightNotice))
	endsWithCallAndNewline := bytes.HasSuffix(code, []byte(");")) && bytes.HasSuffix(r.File, []byte("\n"))
	if isClaudeCode && endsByCallingMain(code) || !isClaudeCode && endsWithCallAndNewline {
		return nil
	}
	index, err := jsindex.New(r.File)
	switch {
	case err != nil:
		return fmt.Errorf("truncated, damaged or too deeply nested JavaScript: %w", err)
	case isClaudeCode && !r.isVerified && !callsMain(index):
		// A cut between two statements leaves sound JavaScript, but the statement that starts the program comes last.
		return errors.New("truncated JavaScript: a published cli.js ends by calling its main function, and this one never does")
	case r.Version == "" && index.Next(0).Kind() == jsindex.None:
		return errors.New("truncated JavaScript: it holds no code")
	}
	return nil
}

// endsByCallingMain recognises this ending, with or without the export, by looking at nothing else:
//
//	async function NAME(){…process.argv…}NAME();export{…};
func endsByCallingMain(code []byte) bool {
	const longestMain = 256 << 10
	tail := code[max(len(code)-longestMain, 0):]
	call := tail
	if bytes.HasSuffix(tail, []byte("};")) {
		call = tail[:max(bytes.LastIndex(tail, []byte("export{")), 0)]
	}
	call, isCall := bytes.CutSuffix(call, []byte("();"))
	nameStart := len(call)
	for nameStart > 0 && jsindex.IsWordByte(call[nameStart-1]) {
		nameStart--
	}
	// Documents that the program quotes end this way too, but they are not minified.
	declaration := bytes.LastIndex(call, slices.Concat([]byte("async function "), call[nameStart:], []byte("(){")))
	if !isCall || declaration < 0 {
		return false
	}
	index, err := jsindex.New(tail[declaration:])
	return err == nil && callsMain(index)
}

// callsMain reports whether a statement at the top level begins by calling
// the main function: an async one, declared there, that reads the command line.
func callsMain(index *jsindex.Index) bool {
	isMain := map[string]bool{}
	var previous, beforePrevious string
	for token := index.Step(0); token.Kind() != jsindex.None; token = index.Step(token.End) {
		switch {
		case beforePrevious == "async" && previous == "function":
			parameters := index.Step(token.End)
			isMain[token.Text] = bytes.Contains(index.Text(index.Step(parameters.End).Range), []byte("process.argv"))
		// Step gives a whole block as its opening brace.
		case token.Text == "(" && isMain[previous] && slices.Contains([]string{";", "{", "await", "void"}, beforePrevious):
			return true
		}
		beforePrevious, previous = previous, token.Text
	}
	return false
}
