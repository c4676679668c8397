package timeline

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/history/index"
	"ccassay/internal/history/texts"
)

// part is something that is read from every release. Each goes out of date by itself,
// so that a change to a check costs no download until someone asks for a check.
type part struct {
	name string
	// reader is the package that, with all it imports, decides what read gives.
	reader string
	read   func(*query.Build) index.Addition
}

func textsPart() part {
	return part{"texts", "internal/history/texts", func(b *query.Build) index.Addition {
		all, incomplete := texts.Of(b.Program)
		return index.Addition{Record: index.Record{Unknown: incomplete}, Texts: all[:], Searchable: true}
	}}
}

func listPart(kind list.Kind) part {
	return part{"list " + kind.Name, "finders/list", func(b *query.Build) index.Addition {
		listing := kind.List(b)
		var items []string
		for item := range listing.Items {
			items = append(items, index.ItemText(item.Name, item.Facts))
		}
		record := index.Record{Unknown: listing.Unknown, BySpelling: listing.BySpelling, Unresolved: listing.Unresolved}
		return index.Addition{Record: record, Texts: [][]string{items}}
	}}
}

const ruleReader = "finders/check/rules"

// checkPart keeps a rule's verdicts under the digest of its file, so that an edited rule is read anew.
func checkPart(c check.Check) part {
	name, reader := "check "+c.ID, "finders/check/builtin"
	if c.Origin != nil {
		name, reader = name+" "+c.Origin.Digest, ruleReader
	}
	return part{name, reader, func(b *query.Build) index.Addition {
		return index.Addition{Record: index.Record{Finding: index.Keep(c.Reading(b))}}
	}}
}

// IsWording reports the kinds whose items are texts. The index has those among its texts, and keeps no list of them.
func IsWording(kind list.Kind) bool { return kind.Name == list.Prompts || kind.Name == list.Strings }

// partsFor returns what it takes to answer about some kinds and checks, and about any marker.
func partsFor(kinds []list.Kind, checks check.Set) []part {
	parts := []part{textsPart()}
	for _, kind := range kinds {
		if !IsWording(kind) {
			parts = append(parts, listPart(kind))
		}
	}
	for _, c := range checks {
		if c.Read != nil {
			parts = append(parts, checkPart(c))
		}
	}
	return parts
}

// reading is one reader at work on the releases of one layout.
type reading struct {
	reader string
	layout finders.Layout
}

// packagesNotNeeded spares the older releases a download when only the reader of a newer format changes.
func packagesNotNeeded(layout finders.Layout) []string {
	switch layout {
	case finders.Script:
		return []string{"elfscan", "bunbundle", "bunbundle/aot"}
	case finders.Compiled:
		return nil
	}
	return []string{"bunbundle/aot"}
}

func (a *Archive) fingerprint(r reading) (string, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if known, ok := a.fingerprints[r]; ok {
		return known, nil
	}
	packages, err := a.Code.Closure("finders/release", r.reader)
	if err != nil {
		return "", err
	}
	fingerprint, err := a.Code.Fingerprint(slices.DeleteFunc(packages, func(name string) bool { return slices.Contains(packagesNotNeeded(r.layout), name) })...)
	if a.fingerprints == nil {
		a.fingerprints = map[reading]string{}
	}
	a.fingerprints[r] = fingerprint
	return fingerprint, err
}
