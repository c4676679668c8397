package npm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"
)

// TagLatest is the tag that npm installs by default. A mirror need not have it.
const TagLatest = "latest"

// Catalog is the published versions of one package, oldest first.
type Catalog struct {
	Versions []string
	// Tags maps a name such as latest or stable to a published version.
	Tags map[string]string
	// Deprecated maps a version to its publisher's warning.
	Deprecated map[string]string
	// wrappers has every version, and is true for those of the main package that only depend on an executable.
	wrappers map[string]bool
	// tarballs is empty in a catalog that was read from the cache.
	tarballs map[string]tarball
}

func newCatalog() *Catalog {
	return &Catalog{Tags: map[string]string{}, Deprecated: map[string]string{}, wrappers: map[string]bool{}, tarballs: map[string]tarball{}}
}

type tarball struct {
	URL       string `json:"tarball"`
	Integrity string `json:"integrity"`
	SHA1      string `json:"shasum"`
}

// IsTag reports whether text can be the name of a tag: a letter, and then letters, digits, dots, dashes and underscores.
func IsTag(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return strings.IndexAny(text, letters) == 0 && strings.Trim(text, letters+"0123456789.-_") == ""
}

// parsePackument reads the registry's document about a package.
func parsePackument(body io.Reader) (*Catalog, error) {
	var packument struct {
		Tags     map[string]string `json:"dist-tags"`
		Versions map[string]struct {
			Dist     tarball           `json:"dist"`
			Optional map[string]string `json:"optionalDependencies"`
			// Deprecated is a message, but some registries send true or false.
			Deprecated json.RawMessage `json:"deprecated"`
		} `json:"versions"`
	}
	if err := json.NewDecoder(body).Decode(&packument); err != nil {
		return nil, fmt.Errorf("the answer is not a list of versions: %w", err)
	}
	catalog := newCatalog()
	for version, published := range packument.Versions {
		if !IsVersion(version) {
			continue
		}
		catalog.Versions = append(catalog.Versions, version)
		catalog.tarballs[version] = published.Dist
		catalog.wrappers[version] = slices.ContainsFunc(Platforms, func(platform string) bool {
			return published.Optional[Scope+"/"+BaseName(platform)] != ""
		})
		if warning := gjson.ParseBytes(published.Deprecated); warning.Type == gjson.True || warning.Str != "" {
			catalog.Deprecated[version] = cmp.Or(warning.Str, "no reason given")
		}
	}
	slices.SortFunc(catalog.Versions, CompareVersions)
	for tag, version := range packument.Tags {
		catalog.tag(tag, version)
	}
	return catalog, nil
}

func (c *Catalog) tag(name, version string) {
	if IsTag(name) && c.Has(version) {
		c.Tags[name] = version
	}
}

// The cached form of a catalog holds no address. After the latest version come lines of these kinds:
//
//	1.0.0
//	2.0.0 wrapper
//	2.0.0 tag stable
//	2.0.0 deprecated "a warning"
const (
	wrapperMark    = "wrapper"
	tagMark        = "tag"
	deprecatedMark = "deprecated"
)

func (c *Catalog) encode() []byte {
	lines := []string{c.Tags[TagLatest]}
	for _, version := range c.Versions {
		if c.wrappers[version] {
			version += " " + wrapperMark
		}
		lines = append(lines, version)
	}
	for tag, version := range c.Tags {
		lines = append(lines, version+" "+tagMark+" "+tag)
	}
	for version, warning := range c.Deprecated {
		lines = append(lines, version+" "+deprecatedMark+" "+strconv.Quote(warning))
	}
	return []byte(strings.Join(lines, "\n"))
}

// decodeCatalog returns nil for anything that encode did not write.
func decodeCatalog(encoded string) *Catalog {
	catalog := newCatalog()
	latest, lines, _ := strings.Cut(encoded, "\n")
	for line := range strings.SplitSeq(lines, "\n") {
		version, rest, _ := strings.Cut(line, " ")
		mark, detail, _ := strings.Cut(rest, " ")
		warning, _ := strconv.Unquote(detail)
		switch {
		case !IsVersion(version):
			return nil
		case mark == "" || mark == wrapperMark:
			catalog.Versions = append(catalog.Versions, version)
			catalog.wrappers[version] = mark == wrapperMark
		case mark == tagMark:
			catalog.tag(detail, version)
		case mark == deprecatedMark && warning != "":
			catalog.Deprecated[version] = warning
		default:
			return nil
		}
	}
	catalog.tag(TagLatest, latest)
	if catalog.Tags[TagLatest] != latest {
		return nil
	}
	return catalog
}

// listsWrapper answers from the cached form without decoding it, since nearly every run asks.
func listsWrapper(encoded, version string) bool {
	return strings.Contains(encoded, "\n"+version+" "+wrapperMark)
}

// Tagged returns the version that has a tag, in any letter case, or the empty text.
func (c *Catalog) Tagged(tag string) string {
	version := c.Tags[tag]
	for _, name := range slices.Sorted(maps.Keys(c.Tags)) {
		if strings.EqualFold(name, tag) {
			version = cmp.Or(version, c.Tags[name])
		}
	}
	return version
}

// Previous returns the last version before the latest that is not a prerelease, or the empty text.
func (c *Catalog) Previous() string {
	for _, version := range slices.Backward(c.Versions) {
		if CompareVersions(version, c.Tags[TagLatest]) < 0 && semver.Prerelease("v"+version) == "" {
			return version
		}
	}
	return ""
}

// Has reports whether the version is published.
func (c *Catalog) Has(version string) bool {
	if c == nil {
		return false
	}
	_, listed := c.wrappers[version]
	return listed
}

// neighbours returns the published versions just before and after one, or "" at either end.
func (c *Catalog) neighbours(version string) (before, after string) {
	at, published := slices.BinarySearchFunc(c.Versions, version, CompareVersions)
	if at > 0 {
		before = c.Versions[at-1]
	}
	if published {
		at++
	}
	if at < len(c.Versions) {
		after = c.Versions[at]
	}
	return before, after
}

func (c *Catalog) unpublishedError(build Build) error {
	subject := build.Version + " is not published"
	if build.Platform != "" {
		subject += " for " + build.Platform
	}
	before, after := c.neighbours(build.Version)
	switch {
	case before != "" && after != "":
		return fmt.Errorf("%s; its published neighbours are %s and %s", subject, before, after)
	case before != "":
		return fmt.Errorf("%s; the newest is %s", subject, before)
	case after != "":
		return fmt.Errorf("%s; the oldest is %s", subject, after)
	}
	return fmt.Errorf("%s; the registry lists no version at all", subject)
}
