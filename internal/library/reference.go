package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccassay/internal/npm"
)

// ErrArgument marks a RELEASE argument that is malformed, whatever is published.
var ErrArgument = errors.New("bad release")

const (
	wordPrevious  = "previous"
	wordInstalled = "installed"
)

// Words name a release even where a file has the same name. Any other tag gives way to a file.
var Words = []string{npm.TagLatest, "stable", "next", wordPrevious, wordInstalled}

// fileExtensions mark a name as that of a file, so that a mistyped one is not looked for among the tags.
var fileExtensions = []string{".js", ".mjs", ".cjs", ".exe", ".tgz", ".gz"}

// Reference is one release, not yet opened: a published version, or else a path or "installed".
type Reference struct {
	// Published has no platform for a bare version, which means what npm would install here.
	Published npm.Build
	Path      string
}

// String spells the reference as an argument.
func (r Reference) String() string { return r.Published.String() + r.Path }

// Resolve expands the arguments, in order. A version wins over a file of the same name; ./ names the file.
func (l *Library) Resolve(ctx context.Context, arguments ...string) ([]Reference, error) {
	var references []Reference
	for _, argument := range arguments {
		named, err := l.resolve(ctx, argument)
		if err != nil {
			return nil, err
		}
		references = append(references, named...)
	}
	return references, nil
}

func (l *Library) resolve(ctx context.Context, argument string) ([]Reference, error) {
	if strings.EqualFold(argument, wordInstalled) {
		return []Reference{{Path: wordInstalled}}, nil
	}
	span, isSpan := parseSpan(argument)
	if isSpan && span.isPlain() {
		return l.expand(ctx, span)
	}
	if _, err := os.Stat(argument); !errors.Is(err, os.ErrNotExist) {
		return []Reference{{Path: argument}}, nil
	}
	if !isSpan {
		return nil, fmt.Errorf("%s: no such file, and not a version (2.1.84), a range (2.1.80..2.1.84), a tag, previous or installed", argument)
	}
	references, err := l.expand(ctx, span)
	if err != nil {
		return nil, fmt.Errorf("%s: no such file, and not a version (2.1.84); as for a tag, %w", argument, err)
	}
	return references, nil
}

// ResolvePublished is Resolve for arguments that must be versions, tags or ranges.
func (l *Library) ResolvePublished(ctx context.Context, arguments ...string) ([]Reference, error) {
	var references []Reference
	for _, argument := range arguments {
		span, isSpan := parseSpan(argument)
		if !isSpan {
			return nil, fmt.Errorf("%w %s: a version (2.1.84) or a range (2.1.80..2.1.84) is needed here", ErrArgument, argument)
		}
		named, err := l.expand(ctx, span)
		if errors.Is(err, errNoTag) && !span.isPlain() {
			err = fmt.Errorf("%w %s: it is not a version (2.1.84), and %w", ErrArgument, argument, err)
		}
		if err != nil {
			return nil, err
		}
		references = append(references, named...)
	}
	return references, nil
}

// span is an argument that names published releases. In its ends, a tag or previous can stand for the version.
type span struct {
	argument    string
	first, last npm.Build
	isRange     bool
}

func parseSpan(argument string) (span, bool) {
	from, to, isRange := strings.Cut(argument, "..")
	if !isRange {
		to = from
	}
	first, firstValid := parseEnd(from)
	last, lastValid := parseEnd(to)
	return span{argument: argument, first: first, last: last, isRange: isRange}, firstValid && lastValid
}

// parseEnd reads VERSION[@platform].
func parseEnd(end string) (npm.Build, bool) {
	name, platform, hasPlatform := strings.Cut(strings.ToLower(end), "@")
	if version := strings.TrimPrefix(name, "v"); npm.IsVersion(version) {
		name = version
	}
	isTag := npm.IsTag(name) && name != wordInstalled && !slices.Contains(fileExtensions, filepath.Ext(name))
	isPlatform := hasPlatform == (platform != "") && !strings.ContainsAny(platform, `/\.`)
	return npm.Build{Version: name, Platform: platform}, (npm.IsVersion(name) || isTag) && isPlatform
}

// isPlain reports whether each end is a version or one of the Words.
func (s span) isPlain() bool {
	isPlain := func(end npm.Build) bool { return npm.IsVersion(end.Version) || slices.Contains(Words, end.Version) }
	return isPlain(s.first) && isPlain(s.last)
}

func (l *Library) expand(ctx context.Context, s span) ([]Reference, error) {
	platform := cmp.Or(s.first.Platform, s.last.Platform)
	if s.last.Platform != "" && s.last.Platform != platform {
		return nil, fmt.Errorf("%w %s: a range has one platform", ErrArgument, s.argument)
	}
	if platform != "" && !slices.Contains(npm.Platforms, platform) {
		return nil, fmt.Errorf("%w %s: the platforms are %s", ErrArgument, s.argument, strings.Join(npm.Platforms, ", "))
	}
	first, firstErr := l.versionOf(ctx, s.first.Version)
	last, lastErr := l.versionOf(ctx, s.last.Version)
	switch {
	case firstErr != nil || lastErr != nil:
		return nil, cmp.Or(firstErr, lastErr)
	case !s.isRange:
		return []Reference{{Published: npm.Build{Version: first, Platform: platform}}}, nil
	case npm.CompareVersions(first, last) > 0:
		return nil, fmt.Errorf("%w %s: a range goes from the older version to the newer", ErrArgument, s.argument)
	}
	builds, err := l.Store.Between(ctx, platform, first, last)
	references := make([]Reference, len(builds))
	for i, build := range builds {
		references[i].Published = build
	}
	return references, err
}

var errNoTag = errors.New("the registry has no tag")

// versionOf asks the registry, unless name is a version already.
func (l *Library) versionOf(ctx context.Context, name string) (string, error) {
	if npm.IsVersion(name) {
		return name, nil
	}
	catalog, err := l.Store.Catalog(ctx, npm.Script)
	switch {
	case err != nil:
		return "", err
	case name == wordPrevious && catalog.Previous() == "":
		return "", errors.New("the registry lists no previous version")
	case name == wordPrevious:
		return catalog.Previous(), nil
	case catalog.Tagged(name) == "":
		tags := strings.Join(slices.Sorted(maps.Keys(catalog.Tags)), ", ")
		return "", fmt.Errorf("%w %s (it has %s)", errNoTag, name, cmp.Or(tags, "none"))
	}
	return catalog.Tagged(name), nil
}
