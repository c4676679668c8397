package bisect

import (
	"cmp"
	"maps"
	"slices"

	"ccassay/finders/marker"
)

// track is one question's answers so far.
type track struct {
	answers map[int]Answer
	// seen and known are indexes of Versions, in order.
	seen, known []int
	versions    int
	all         bool
}

func newTrack(answers map[int]Answer, versions int, all bool) track {
	t := track{answers: answers, seen: slices.Sorted(maps.Keys(answers)), versions: versions, all: all}
	for _, i := range t.seen {
		if answers[i].Known() {
			t.known = append(t.known, i)
		}
	}
	return t
}

// changes returns the pairs of known answers that differ, with no known answer between them.
func (t track) changes() (pairs [][2]int) {
	for k := 1; k < len(t.known); k++ {
		if t.differ(t.answers[t.known[k-1]], t.answers[t.known[k]]) {
			pairs = append(pairs, [2]int{t.known[k-1], t.known[k]})
		}
	}
	return pairs
}

// differ follows a marker's presence. If it is present at both ends, it follows where the first count ends.
func (t track) differ(a, b Answer) bool {
	if a.Finding != nil {
		return a.Finding.Verdict != b.Finding.Verdict
	}
	if a.Count.Found() != b.Count.Found() {
		return true
	}
	if a.Indexed || b.Indexed {
		return false
	}
	first, last := t.answers[t.known[0]].Count, t.answers[t.known[len(t.known)-1]].Count
	followsCount := first.Found() && last.Found() && marker.ChangeBetween(*first, *last) != "" && marker.ChangeBetween(*first, *a.Count) == ""
	return (t.all || followsCount) && marker.ChangeBetween(*a.Count, *b.Count) != ""
}

// next returns the releases to open now: the ends, and then the middle of a gap in each stretch that is still in doubt.
func (t track) next() (wanted []int) {
	last := t.versions - 1
	for i := range t.versions {
		if _, isSeen := t.answers[i]; !isSeen && (t.all || i == 0 || i == last) {
			wanted = append(wanted, i)
		}
	}
	if wanted != nil {
		return wanted
	}
	if len(t.known) == 0 {
		// One look in the middle, since the ends can be unreadable for different reasons.
		if len(t.seen) == 2 && last > 1 {
			return []int{last / 2}
		}
		return nil
	}
	changes := t.changes()
	for _, pair := range changes {
		gap, ok := t.gapBesideKnown(pair[0], pair[1])
		if !ok {
			gap, ok = t.gap(pair[0], pair[1], func(int, int) bool { return true })
		}
		if ok {
			wanted = append(wanted, gap)
		}
	}
	if changes != nil {
		return wanted
	}
	// All that is known agrees, so close in on any end that could not answer.
	for _, stretch := range [][2]int{{0, t.known[0]}, {t.known[len(t.known)-1], last}} {
		if gap, ok := t.gapBesideKnown(stretch[0], stretch[1]); ok {
			wanted = append(wanted, gap)
		}
	}
	return wanted
}

// gapBesideKnown passes over gaps between two unknown answers, which are likely to be unknown too.
func (t track) gapBesideKnown(from, to int) (int, bool) {
	return t.gap(from, to, func(left, right int) bool { return t.answers[left].Known() || t.answers[right].Known() })
}

// gap returns the middle of the widest run of unopened releases between from and to that is worth opening.
func (t track) gap(from, to int, worthwhile func(left, right int) bool) (middle int, ok bool) {
	widest := 1
	for k := 1; k < len(t.seen); k++ {
		if left, right := t.seen[k-1], t.seen[k]; left >= from && right <= to && right-left > widest && worthwhile(left, right) {
			middle, widest = (left+right)/2, right-left
		}
	}
	return middle, widest > 1
}

func (t track) progress(question Question, versions []string) Progress {
	progress := Progress{Question: question, EndsKnown: t.answers[0].Known() && t.answers[len(versions)-1].Known()}
	for _, i := range t.seen {
		answer := t.answers[i]
		if answer.Disputed {
			progress.Disputed = append(progress.Disputed, versions[i])
		}
		if answer.Known() {
			progress.First, progress.Last = cmp.Or(progress.First, &answer), &answer
		} else {
			progress.Unknown = append(progress.Unknown, answer)
		}
	}
	for _, pair := range t.changes() {
		from, to := t.answers[pair[0]], t.answers[pair[1]]
		progress.Boundaries = append(progress.Boundaries, Boundary{
			Question: question, Before: versions[pair[0]], After: versions[pair[1]], Skipped: versions[pair[0]+1 : pair[1]],
			BasisChanged: basisChanged(from, to), From: from, To: to,
		})
	}
	return progress
}

func basisChanged(from, to Answer) bool {
	switch {
	case from.Count == nil:
		return false
	case from.Indexed || to.Indexed:
		return from.Compiled != to.Compiled
	}
	return marker.ChangeBetween(*from.Count, *to.Count) == ""
}
