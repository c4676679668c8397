package timeline

import (
	"ccassay/finders"
	"ccassay/internal/npm"
)

// State is what is known of one release: one of these, or a check's verdict.
type State string

// The states of a marker or an item. NotIndexed is one of a check too.
const (
	Present    State = "present"
	Absent     State = "absent"
	Unknown    State = "unknown"
	NotIndexed State = "not indexed"
)

// notIndexed is the reason for NotIndexed.
const notIndexed = "the release is not in the index"

// answer is the state of one release, with an item's facts or the reason for anything else.
type answer struct {
	State  State
	Detail string
}

func unknownFor(reason finders.Unknown) answer { return answer{Unknown, string(reason)} }

// Stretch is a run of published releases with one answer, from the index Start up to End.
type Stretch struct {
	answer
	Start, End int
}

// Track is one question's answers over all the releases.
type Track []Stretch

func trackOf(answers []answer) (track Track) {
	for i, next := range answers {
		if i == 0 || next != answers[i-1] {
			track = append(track, Stretch{answer: next, Start: i})
		}
		track[len(track)-1].End = i + 1
	}
	return track
}

// Span is every published release from First to Last.
type Span struct {
	First    string          `json:"first"`
	Last     string          `json:"last"`
	Releases int             `json:"releases"`
	Verdict  finders.Verdict `json:"verdict,omitempty"`
	Reason   string          `json:"reason,omitempty"`
}

func (s Stretch) span(builds []npm.Build) Span {
	return Span{First: builds[s.Start].Version, Last: builds[s.End-1].Version, Releases: s.End - s.Start}
}

// Presence puts each release into one span.
type Presence struct {
	Spans   finders.List[Span] `json:"spans"`
	Absent  finders.List[Span] `json:"absent"`
	Unknown finders.List[Span] `json:"unknown"`
	Track   Track              `json:"-"`
}

func presenceOf(answers []answer, builds []npm.Build) Presence {
	p := Presence{Track: trackOf(answers)}
	for i, stretch := range p.Track {
		span := stretch.span(builds)
		switch {
		case stretch.State == Absent:
			p.Absent = append(p.Absent, span)
		case stretch.State != Present:
			span.Reason = stretch.Detail
			p.Unknown = append(p.Unknown, span)
		case i > 0 && p.Track[i-1].State == Present: // only a fact has changed
			longer := &p.Spans[len(p.Spans)-1]
			longer.Last, longer.Releases = span.Last, longer.Releases+span.Releases
		default:
			p.Spans = append(p.Spans, span)
		}
	}
	return p
}
