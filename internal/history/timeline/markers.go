package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/history/index"
	"ccassay/internal/history/texts"
	"ccassay/internal/quote"
)

// Marker is where one marker is.
type Marker struct {
	query.Pattern
	Presence
	// Evidence is a match in the first release that has one.
	Evidence *Evidence `json:"evidence,omitempty"`
}

// Evidence is a match with the text around it. The index keeps no places; the command gives one.
type Evidence struct {
	Version string `json:"version"`
	Excerpt string `json:"excerpt"`
	Command string `json:"command"`
}

// sighting is one marker in one release.
type sighting struct {
	answer
	// holders is the release's texts that match.
	holders *roaring.Bitmap
}

func (s shelf) markers(patterns []query.Pattern) (markers []Marker, err error) {
	err = s.eachMarker(patterns, func(i int, sightings []sighting) error {
		marker, answers := Marker{Pattern: patterns[i]}, make([]answer, len(sightings))
		for r, seen := range sightings {
			answers[r] = seen.answer
			if seen.State != Present || marker.Evidence != nil {
				continue
			}
			excerpt, err := s.excerpt(marker.Pattern, seen.holders.Minimum())
			if err != nil {
				return err
			}
			marker.Evidence = &Evidence{s.builds[r].Version, excerpt, showCommand(marker.Pattern, s.builds[r].Argument())}
		}
		marker.Presence = presenceOf(answers, s.builds)
		markers = append(markers, marker)
		return nil
	})
	return markers, err
}

func showCommand(pattern query.Pattern, release string) string {
	arguments := []string{"show"}
	if pattern.IsRegex {
		arguments = append(arguments, "-e")
	}
	if strings.HasPrefix(pattern.Text, "-") {
		arguments = append(arguments, "--")
	}
	return quote.Command(append(arguments, pattern.Text, release)...)
}

func (s shelf) excerpt(pattern query.Pattern, number uint32) (string, error) {
	const margin = 40
	text, err := s.view.Text(textsPart().name, number)
	match, _ := pattern.Locate([]byte(texts.Uncut(text)))
	return match.Excerpt(margin), err
}

// eachMarker searches the index once, and then visits each pattern with its sighting in each build.
func (s shelf) eachMarker(patterns []query.Pattern, visit func(pattern int, sightings []sighting) error) error {
	records, err := s.records(textsPart())
	if err != nil || len(patterns) == 0 {
		return err
	}
	sought, lineOf := withLongestLines(patterns)
	inquiry := query.NewInquiry(sought)
	err = s.scan(inquiry, func(b batch) { inquiry.Read(b.basis(), b.texts, b.numbers) })
	for i := 0; i < len(patterns) && err == nil; i++ {
		t := trail{inquiry: inquiry, pattern: i, holders: bitmapOf(inquiry.Holders(i)), pages: roaring.New()}
		if line, isLong := lineOf[i]; isLong {
			t.pages, err = s.pagesAmong(bitmapOf(inquiry.Holders(line)))
		}
		members, failure := s.view.Members(textsPart().name, roaring.FastOr(t.holders, t.pages, bitmapOf(inquiry.Hints(i))))
		err = cmp.Or(err, failure)
		if err == nil {
			err = visit(i, t.sightings(records, members))
		}
	}
	return err
}

func bitmapOf(numbers []uint32) *roaring.Bitmap {
	slices.Sort(numbers)
	return roaring.BitmapOf(numbers...)
}

// withLongestLines adds the longest line of each pattern that two pages could share, and says where in the list it is.
func withLongestLines(patterns []query.Pattern) ([]query.Pattern, map[int]int) {
	sought, lineOf := slices.Clone(patterns), map[int]int{}
	for i, pattern := range patterns {
		if pattern.IsRegex || len(pattern.Text) <= texts.LongestLines || !strings.Contains(pattern.Text, "\n") {
			continue
		}
		line := slices.MaxFunc(strings.SplitAfter(pattern.Text, "\n"), func(a, b string) int { return len(a) - len(b) })
		lineOf[i], sought = len(sought), append(sought, query.Literal(line))
	}
	return sought, lineOf
}

func (s shelf) pagesAmong(numbers *roaring.Bitmap) (*roaring.Bitmap, error) {
	pages := roaring.New()
	for number := range roaring.Values(numbers) {
		text, err := s.view.Text(textsPart().name, number)
		if err != nil {
			return pages, err
		}
		if texts.IsPage(text) {
			pages.Add(number)
		}
	}
	return pages, nil
}

// trail is the texts that bear on one pattern.
type trail struct {
	inquiry *query.Inquiry
	pattern int
	// pages hold the longest line of a pattern that may be too long for one.
	holders, pages *roaring.Bitmap
}

const acrossPages finders.Unknown = "a document has its longest line, and the index cannot follow so many lines through one; compare can"

// sightings takes, for each set, which of the trail's texts it has.
func (t trail) sightings(records []*index.Record, members []*roaring.Bitmap) []sighting {
	sightings, judged := make([]sighting, len(records)), map[*roaring.Bitmap]sighting{}
	for r, record := range records {
		if record == nil {
			sightings[r].answer = answer{NotIndexed, notIndexed}
			continue
		}
		held := members[record.Set]
		if _, isJudged := judged[held]; !isJudged {
			judged[held] = t.judge(held)
		}
		sightings[r] = judged[held]
		if sightings[r].State == Absent && record.Unknown != "" {
			sightings[r].answer = unknownFor(record.Unknown)
		}
	}
	return sightings
}

func (t trail) judge(held *roaring.Bitmap) sighting {
	if held.Intersects(t.holders) {
		return sighting{answer{State: Present}, roaring.And(held, t.holders)}
	}
	if held.Intersects(t.pages) {
		return sighting{answer: unknownFor(acrossPages)}
	}
	if doubt := t.inquiry.Doubt(t.pattern, held.Contains); doubt != "" {
		return sighting{answer: unknownFor(doubt)}
	}
	return sighting{answer: answer{State: Absent}}
}
