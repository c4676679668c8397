package npm

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Catalog is the published versions of one package, oldest first.
type Catalog struct {
	Latest   string
	Versions []string
	// wrappers are the versions of the main package that only depend on an executable.
	wrappers map[string]bool
	// tarballs is empty in a catalog that was read from the cache.
	tarballs map[string]tarball
}

type tarball struct {
	URL       string `json:"tarball"`
	Integrity string `json:"integrity"`
	SHA1      string `json:"shasum"`
}

func parsePackument(body io.Reader) (*Catalog, error) {
	var packument struct {
		Tags     map[string]string `json:"dist-tags"`
		Versions map[string]struct {
			Dist     tarball           `json:"dist"`
			Optional map[string]string `json:"optionalDependencies"`
		} `json:"versions"`
	}
	if err := json.NewDecoder(body).Decode(&packument); err != nil {
		return nil, fmt.Errorf("the answer is not a list of versions: %w", err)
	}
	catalog := &Catalog{wrappers: map[string]bool{}, tarballs: map[string]tarball{}}
	for version, published := range packument.Versions {
		if !IsVersion(version) {
			continue
		}
		catalog.Versions = append(catalog.Versions, version)
		catalog.tarballs[version] = published.Dist
		catalog.wrappers[version] = slices.ContainsFunc(Platforms, func(platform string) bool {
			return published.Optional[Scope+"/"+BaseName(platform)] != ""
		})
	}
	slices.SortFunc(catalog.Versions, CompareVersions)
	if catalog.Has(packument.Tags["latest"]) {
		catalog.Latest = packument.Tags["latest"]
	}
	return catalog, nil
}

const wrapperMark = " wrapper"

// encode gives the cached form: the latest version, then a line a version. It holds no address.
func (c *Catalog) encode() []byte {
	lines := []string{c.Latest}
	for _, version := range c.Versions {
		if c.wrappers[version] {
			version += wrapperMark
		}
		lines = append(lines, version)
	}
	return []byte(strings.Join(lines, "\n"))
}

// decodeCatalog returns nil for anything that encode did not write.
func decodeCatalog(encoded []byte) *Catalog {
	lines := strings.Split(string(encoded), "\n")
	catalog := &Catalog{Latest: lines[0], wrappers: make(map[string]bool, len(lines))}
	for _, line := range lines[1:] {
		version, isWrapper := strings.CutSuffix(line, wrapperMark)
		if !IsVersion(version) {
			return nil
		}
		catalog.Versions, catalog.wrappers[version] = append(catalog.Versions, version), isWrapper
	}
	// A mirror need not have the tag.
	if catalog.Versions == nil || catalog.Latest != "" && !catalog.Has(catalog.Latest) {
		return nil
	}
	return catalog
}

// Has reports whether the version is published.
func (c *Catalog) Has(version string) bool {
	if c == nil {
		return false
	}
	_, listed := c.wrappers[version]
	return listed
}

// Neighbours returns the published versions just before and after one, or "" at either end.
func (c *Catalog) Neighbours(version string) (before, after string) {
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
	switch before, after := c.Neighbours(build.Version); {
	case before != "" && after != "":
		return fmt.Errorf("%s; its published neighbours are %s and %s", subject, before, after)
	case before != "":
		return fmt.Errorf("%s; the newest is %s", subject, before)
	case after != "":
		return fmt.Errorf("%s; the oldest is %s", subject, after)
	}
	return fmt.Errorf("%s; the registry lists no version at all", subject)
}
