package diff

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/npm"
)

// texts is a release's strings and documents. They are mostly the same in both releases, so hashes stand in for them.
type texts struct {
	unknown   finders.Unknown
	hashes    map[uint64]struct{}
	documents []list.Item
	// literals and assets are those that the other release lacks. Only a prompt has a name.
	literals, assets []list.Item
}

func (c *comparison) hash(text string) uint64 { return maphash.String(c.seed, text) }

func (c *comparison) readTexts(b *query.Build) *texts {
	hashes, unknown := query.MapStrings(b, func(s query.String) (uint64, bool) { return c.hash(s.Text), true })
	documents, unreadable := list.Documents(b)
	// About one literal in three is the first with its text.
	t := &texts{unknown: cmp.Or(unknown, unreadable), hashes: make(map[uint64]struct{}, len(hashes)/3), documents: documents}
	for _, hash := range hashes {
		t.hashes[hash] = struct{}{}
	}
	for _, document := range documents {
		t.hashes[c.hash(document.Text)] = struct{}{}
	}
	return t
}

// subtract finds the texts that only s has.
func (c *comparison) subtract(s, other *side) {
	isOwn := func(text string) bool {
		_, known := other.texts.hashes[c.hash(text)]
		return !known
	}
	own, _ := s.Strings(isOwn)
	seen := map[string]bool{}
	for _, text := range own {
		if !seen[text.Text] {
			seen[text.Text], s.texts.literals = true, append(s.texts.literals, list.Passage(s.Build, text))
		}
	}
	s.texts.assets = slices.DeleteFunc(slices.Clone(s.texts.documents), func(asset list.Item) bool { return !isOwn(asset.Text) })
}

// dropStamped takes out the texts that differ only in what is stamped into each build.
func (c *comparison) dropStamped() {
	masked := func(s *side) map[string]bool {
		set := map[string]bool{}
		for _, item := range s.texts.literals {
			set[c.masking.Apply(item.Text)] = !list.IsReleaseNotes(item.Text)
		}
		return set
	}
	before, after := masked(c.before), masked(c.after)
	for _, s := range []*side{c.before, c.after} {
		s.texts.literals = slices.DeleteFunc(s.texts.literals, func(item list.Item) bool {
			text := c.masking.Apply(item.Text)
			return before[text] && after[text]
		})
	}
}

func (c *comparison) strings(d *KindDiff) {
	own := func(s *side) (texts []string) {
		for _, item := range s.texts.literals {
			texts = append(texts, item.Text)
		}
		return texts
	}
	d.Added, d.Removed = own(c.after), own(c.before)
	if !c.before.showsAbsence() || c.librariesDiffer() {
		d.Added, d.MaybeAdded = nil, d.Added
	}
	if !c.after.showsAbsence() || c.librariesDiffer() {
		d.Removed, d.MaybeRemoved = nil, d.Removed
	}
}

// ReleaseNote is one entry of the vendor's changelog.
type ReleaseNote struct {
	Version string `json:"version"`
	Text    string `json:"text"`
	// Late marks an entry for a version that the old release already includes. The notes trail the releases by a few versions.
	Late bool `json:"late"`
}

// releaseNotes passes over the versions that the old release has notes for, and those that are older than all of them.
func (c *comparison) releaseNotes() []ReleaseNote {
	old := notesOf(c.before)
	var fresh []ReleaseNote
	for _, note := range notesOf(c.after) {
		known := slices.ContainsFunc(old, func(n ReleaseNote) bool { return n.Version == note.Version })
		if !known && (len(old) == 0 || npm.CompareVersions(note.Version, old[0].Version) > 0) {
			note.Late = c.before.Version != "" && npm.CompareVersions(note.Version, c.before.Version) <= 0
			fresh = append(fresh, note)
		}
	}
	return fresh
}

// notesOf returns the entries of a changelog that only this release has, newest first.
func notesOf(s *side) (notes []ReleaseNote) {
	for _, item := range slices.Concat(s.texts.literals, s.texts.assets) {
		if !list.IsReleaseNotes(item.Text) {
			continue
		}
		version := ""
		for line := range strings.Lines(item.Text) {
			if heading, ok := strings.CutPrefix(line, "## "); ok {
				version = strings.TrimSpace(heading)
			} else if entry, ok := strings.CutPrefix(line, "- "); ok {
				notes = append(notes, ReleaseNote{Version: version, Text: strings.TrimSpace(entry)})
			}
		}
	}
	slices.SortStableFunc(notes, func(a, b ReleaseNote) int { return npm.CompareVersions(b.Version, a.Version) })
	return notes
}
