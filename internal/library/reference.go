package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccassay/internal/npm"
)

// ErrArgument marks a RELEASE argument that is malformed, whatever is published.
var ErrArgument = errors.New("bad release")

const (
	wordLatest    = "latest"
	wordPrevious  = "previous"
	wordInstalled = "installed"
)

// Reference is one release, not yet opened: a published version, or else a path or "installed".
type Reference struct {
	// Published has no platform for a bare version, which means what npm would install here.
	Published npm.Build
	Path      string
}

// String spells the reference as an argument.
func (r Reference) String() string { return r.Published.String() + r.Path }

// parseBuild reads VERSION[@platform], where VERSION can be latest or previous.
func parseBuild(argument string) (npm.Build, bool) {
	version, platform, named := strings.Cut(strings.ToLower(argument), "@")
	version = strings.TrimPrefix(version, "v")
	valid := npm.IsVersion(version) || version == wordLatest || version == wordPrevious
	return npm.Build{Version: version, Platform: platform}, valid && named == (platform != "") && !strings.ContainsAny(platform, `/\.`)
}

// Resolve expands the arguments, in order. A version wins over a file of the same name; ./ names the file.
func (l *Library) Resolve(ctx context.Context, arguments ...string) ([]Reference, error) {
	var references []Reference
	for _, argument := range arguments {
		published, err := l.published(ctx, argument)
		if err != nil {
			return nil, err
		}
		if references = append(references, published...); published != nil {
			continue
		}
		if strings.EqualFold(argument, wordInstalled) {
			argument = wordInstalled
		} else if _, err := os.Stat(argument); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%s: no such file, and not a version (2.1.84), a range (2.1.80..2.1.84), latest, previous or installed", argument)
		}
		references = append(references, Reference{Path: argument})
	}
	return references, nil
}

// published returns nil for an argument that is neither a version nor a range.
func (l *Library) published(ctx context.Context, argument string) ([]Reference, error) {
	from, to, isRange := strings.Cut(argument, "..")
	if !isRange {
		to = from
	}
	first, firstValid := parseBuild(from)
	last, lastValid := parseBuild(to)
	if !firstValid || !lastValid {
		return nil, nil
	}
	if first.Platform == "" {
		first.Platform = last.Platform
	}
	if last.Platform != "" && last.Platform != first.Platform {
		return nil, fmt.Errorf("%w %s: a range has one platform", ErrArgument, argument)
	}
	if first.Platform != "" && !slices.Contains(npm.Platforms, first.Platform) {
		return nil, fmt.Errorf("%w %s: the platforms are %s", ErrArgument, argument, strings.Join(npm.Platforms, ", "))
	}
	for _, end := range []*npm.Build{&first, &last} {
		if err := l.resolveWord(ctx, end); err != nil {
			return nil, err
		}
	}
	if !isRange {
		return []Reference{{Published: first}}, nil
	}
	if npm.CompareVersions(first.Version, last.Version) > 0 {
		return nil, fmt.Errorf("%w %s: a range goes from the older version to the newer", ErrArgument, argument)
	}
	builds, err := l.Store.Between(ctx, first.Platform, first.Version, last.Version)
	references := make([]Reference, len(builds))
	for i, build := range builds {
		references[i].Published = build
	}
	return references, err
}

func (l *Library) resolveWord(ctx context.Context, build *npm.Build) error {
	if npm.IsVersion(build.Version) {
		return nil
	}
	catalog, err := l.Store.Catalog(ctx, npm.Script)
	if err != nil {
		return err
	}
	word := build.Version
	if build.Version = catalog.Latest; word == wordPrevious {
		build.Version, _ = catalog.Neighbours(catalog.Latest)
	}
	if build.Version == "" {
		return fmt.Errorf("the registry lists no %s version", word)
	}
	return nil
}

// ResolvePublished is Resolve for arguments that must be versions or ranges.
func (l *Library) ResolvePublished(ctx context.Context, arguments ...string) ([]Reference, error) {
	var references []Reference
	for _, argument := range arguments {
		published, err := l.published(ctx, argument)
		if err == nil && published == nil {
			err = fmt.Errorf("%w %s: a version (2.1.84) or a range (2.1.80..2.1.84) is needed here", ErrArgument, argument)
		}
		if err != nil {
			return nil, err
		}
		references = append(references, published...)
	}
	return references, nil
}
