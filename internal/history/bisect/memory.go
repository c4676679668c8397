package bisect

import (
	"maps"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
)

// BasisIndex is that of a count that the index gives: the distinct strings, names and pages of assets that hold a marker.
// It shows that the marker is there, and is never compared with another.
const BasisIndex query.Basis = "index"

// Memory is what the index knows of the versions, by their indexes. The zero value knows nothing.
type Memory struct {
	// Markers is in the order of the questions, where they come first. Checks goes by ID.
	Markers []map[int]Answer
	Checks  map[string]map[int]Answer
	// Cached marks the releases that open without a download, and Offline says that no others open at all.
	Cached  map[int]bool
	Offline bool
}

// CanOpen reports whether a release can be had.
func (m Memory) CanOpen(version int) bool { return !m.Offline || m.Cached[version] }

func (b *Bisector) recalled(question int) map[int]Answer {
	if question < len(b.Memory.Markers) {
		return b.Memory.Markers[question]
	}
	return b.Memory.Checks[b.Questions[question].Check]
}

// lacksCount reports an answer that opening the release would add a count and a place to.
func (a Answer) lacksCount() bool { return a.Indexed && a.Count != nil && a.Count.Found() }

// answers returns those of the opened releases, and those of the index, which can be taken with or without the ones that lack a count.
func (b *Bisector) answers(question int, withUncounted bool) map[int]Answer {
	answers := map[int]Answer{}
	for i, answer := range b.recalled(question) {
		if withUncounted || !answer.lacksCount() {
			answers[i] = answer
		}
	}
	for i, sample := range b.samples {
		answer := sample.Answers[question]
		answer.Compiled = sample.Release.Layout == finders.Compiled
		answers[i] = answer
	}
	return answers
}

// track follows a marker's presence through the index. Where it is the count that is
// followed, it sets the index's sightings aside, provided that their releases can be opened.
func (b *Bisector) track(question int) track {
	answers := b.answers(question, true)
	isAbsent := func(a Answer) bool { return a.Count != nil && a.Known() && !a.Count.Found() }
	needsCounts := b.All || !slices.ContainsFunc(slices.Collect(maps.Values(answers)), isAbsent)
	for i, answer := range answers {
		needsCounts = needsCounts && (!answer.lacksCount() || b.Memory.CanOpen(i))
	}
	if needsCounts {
		answers = b.answers(question, false)
	}
	return newTrack(answers, len(b.Versions), b.All)
}

// wantedFor returns the releases to open next. Once a marker's changes are found, those
// on either side of them are opened for their evidence, if that takes no download.
func (b *Bisector) wantedFor(question int) []int {
	t := b.track(question)
	wanted := t.next()
	if wanted != nil {
		return wanted
	}
	for _, pair := range t.changes() {
		for _, i := range pair {
			if answer := t.answers[i]; answer.Indexed && answer.Count != nil && b.Memory.Cached[i] {
				wanted = append(wanted, i)
			}
		}
	}
	return wanted
}

func (b *Bisector) indexedOnly() int {
	indexed := map[int]bool{}
	for question := range b.Questions {
		for i, answer := range b.answers(question, true) {
			if answer.Indexed {
				indexed[i] = true
			}
		}
	}
	return len(indexed)
}
