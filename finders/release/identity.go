package release

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"ccassay/bunbundle"
	"ccassay/finders"
	"ccassay/internal/npm"
	"ccassay/internal/parallel"
)

const (
	// headerLength is how far into a file the comments that identify it can be.
	headerLength = 4 << 10
	// constantsLength is how far the version can be from the package's name, among the build constants.
	constantsLength = 256
	// longestValue bounds a version or a time, and longestLiteral a string that holds both.
	longestValue   = 64
	longestLiteral = 80
)

func headerOf(text []byte) []byte { return text[:min(len(text), headerLength)] }

func versionInSource(p *finders.Program) string {
	entry := p.Modules[p.Entry].Source
	if version := valueAfter(headerOf(entry), "// Version: ", "\r\n"); npm.IsVersion(version) {
		return version
	}
	// Without the comment, the build constants that the bundler inlined still say.
	_, constants, _ := bytes.Cut(entry, []byte(`PACKAGE_URL:"@anthropic-ai/claude-code"`))
	if version := valueAfter(constants[:min(len(constants), constantsLength)], `VERSION:"`, `"`); npm.IsVersion(version) {
		return version
	}
	return ""
}

// valueAfter returns the short text between the first key and the next of the terminators.
func valueAfter(text []byte, key, terminators string) string {
	_, value, _ := bytes.Cut(text, []byte(key))
	return string(value[:max(bytes.IndexAny(value[:min(len(value), longestValue)], terminators), 0)])
}

func versionInTables(tables *finders.Tables) string {
	return onlyLiteral(tables, func(text []byte) string {
		if version, ok := bytes.CutSuffix(text, []byte(" (Claude Code)")); ok && npm.IsVersion(string(version)) {
			return string(version)
		}
		return ""
	})
}

// onlyLiteral returns what pick makes of the short literals that start with a
// digit, if it makes exactly one thing of them.
func onlyLiteral(tables *finders.Tables, pick func(text []byte) string) string {
	literals := &tables.Lists[0]
	const spansPerJob = 8192
	parts := slices.Collect(slices.Chunk(literals.Spans, spansPerJob))
	picked := make([][]string, len(parts))
	err := parallel.For(len(parts), func(i int) error {
		for _, span := range parts[i] {
			text := literals.Pool[span.Start:span.End]
			if len(text) < len("0.0.0 (Claude Code)") || len(text) > longestLiteral || text[0] < '0' || text[0] > '9' {
				continue
			}
			if value := pick(text); value != "" {
				picked[i] = append(picked[i], value)
			}
		}
		return nil
	})
	if values := slices.Compact(slices.Concat(picked...)); err == nil && len(values) == 1 {
		return values[0]
	}
	return ""
}

// BuildTime is when the release says it was built, or empty.
func (r *Release) BuildTime() string {
	isTime := func(text string) bool {
		_, err := time.Parse(time.RFC3339, text)
		return err == nil
	}
	if !r.HasSource() {
		tables, err := r.Tables()
		if err != nil {
			return ""
		}
		return onlyLiteral(tables, func(text []byte) string {
			if built, ok := strings.CutPrefix(string(text), r.Version+" (built "); ok && isTime(strings.TrimSuffix(built, ")")) {
				return strings.TrimSuffix(built, ")")
			}
			return ""
		})
	}
	for i := range r.Modules {
		// The entry first: it nearly always has it.
		module := r.Modules[(r.Entry+i)%len(r.Modules)]
		if built := valueAfter(module.Source, `BUILD_TIME:"`, `"`); isTime(built) {
			return built
		}
	}
	return ""
}

// BunVersion is the runtime's version and short revision. Both are empty where there is no runtime.
func (r *Release) BunVersion() (version, revision string) {
	if parts := r.Bytes(finders.RegionRuntime); len(parts) > 0 {
		defer r.Discard(parts[0])
		return bunbundle.RuntimeVersion(parts[0])
	}
	return "", ""
}
