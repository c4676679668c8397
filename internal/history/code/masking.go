package code

import (
	"bytes"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"ccassay/finders/list"
	"ccassay/finders/query"
)

// Masking hides what differs in every build: the version, the time and the commit that are
// stamped into it, the hashes in its files' names, and the release notes that it embeds.
type Masking struct {
	stamps []string
	seed   maphash.Seed
}

const shortestTime = len("2026-01-01T00:00:00Z")

// NewMasking takes the stamps of all the builds, since one build can mention another's version.
func NewMasking(builds ...*query.Build) Masking {
	m := Masking{seed: maphash.MakeSeed()}
	for _, b := range builds {
		m.stamps = append(m.stamps, stampsOf(b)...)
	}
	// The longest goes first, so that 2.1.10 is not masked as 2.1.1 and a digit.
	slices.SortFunc(m.stamps, func(a, b string) int { return len(b) - len(a) })
	return m
}

// stampsOf finds the time and the commit after their keys or, where a compiler folded those away, in the texts that print them.
func stampsOf(b *query.Build) (stamps []string) {
	const mostPlaces, shortestCommit = 8, 12
	if b.Version != "" {
		stamps = append(stamps, b.Version)
	}
	leads := []query.Pattern{query.Literal(`BUILD_TIME:"`), query.Literal(`GIT_SHA:"`)}
	if b.Basis() != query.BasisSource {
		leads = []query.Pattern{query.Literal(b.Version + " (built "), query.Literal("Commit: "), query.Literal("canary-built-from-"), query.Literal("canary-text-sha256-")}
	}
	for _, matches := range b.Search(b.Basis(), leads, mostPlaces) {
		for _, lead := range matches.First {
			rest := lead.In[lead.End:]
			if length := len(rest) - len(bytes.TrimLeft(rest, "0123456789abcdefTZ:.-")); length >= shortestCommit {
				stamps = append(stamps, string(rest[:length]))
			}
		}
	}
	return slices.Compact(stamps)
}

// Apply returns a text with what varies replaced by a slot.
func (m Masking) Apply(text string) string {
	switch {
	case len(text) < shortestTime && strings.IndexByte(text, '.') < 0: // most strings, which can hold no stamp
		return text
	case query.NamesBundledFile(text):
		name := path.Base(text)
		if dash := strings.LastIndexByte(name, '-'); dash >= 0 {
			return name[:dash+1] + query.Slot + path.Ext(name)
		}
		return name
	case list.IsReleaseNotes(text):
		return "the release notes"
	}
	for _, stamp := range m.stamps {
		if strings.Contains(text, stamp) {
			text = strings.ReplaceAll(text, stamp, query.Slot)
		}
	}
	return text
}
