package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ccassay/finders"
	"ccassay/internal/history/timeline"
	"ccassay/internal/quote"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// followed is one row of a history: a marker, an item or a check.
type followed struct {
	name    string
	track   timeline.Track
	isCheck bool
}

func followedIn(h timeline.History) (all []followed) {
	for _, marker := range h.Markers {
		all = append(all, followed{name: marker.Text, track: marker.Track})
	}
	for _, item := range h.Items {
		all = append(all, followed{name: item.Name, track: item.Track})
	}
	for _, check := range h.Checks {
		all = append(all, followed{check.ID, check.Track, true})
	}
	return all
}

// period is a stretch for people, which goes on past releases that are not indexed if those on both sides agree.
type period struct {
	timeline.Stretch
	// answered counts the releases that gave its answer.
	answered int
}

func (f followed) periods() (periods []period) {
	for _, stretch := range f.track {
		length, before := stretch.End-stretch.Start, len(periods)-2
		if before >= 0 && periods[before+1].State == timeline.NotIndexed && periods[before].State == stretch.State && (f.isCheck || periods[before].Detail == stretch.Detail) {
			periods = periods[:before+1]
			periods[before].End, periods[before].Detail, periods[before].answered = stretch.End, stretch.Detail, periods[before].answered+length
		} else {
			periods = append(periods, period{stretch, length})
		}
	}
	return periods
}

func (p period) isPartial() bool { return p.answered < p.End-p.Start }

func (p period) count() string {
	if p.isPartial() {
		return fmt.Sprintf("%d of %d", p.answered, p.End-p.Start)
	}
	return strconv.Itoa(p.answered)
}

func versionRange(versions []string, start, end int) string {
	if end-start == 1 {
		return versions[start]
	}
	return versions[start] + ".." + versions[end-1]
}

func (f followed) stateSpan(state timeline.State) doc.Span {
	switch {
	case state == timeline.Absent || state == timeline.NotIndexed:
		return doc.Span{Text: string(state), Style: doc.Dim}
	case f.isCheck:
		return reports.Verdict(finders.Verdict(state))
	case state == timeline.Unknown:
		return doc.Span{Text: "?", Style: doc.Unsure}
	}
	return doc.Span{Text: string(state), Style: doc.Strong}
}

// History lays out the periods of each marker, item and check, with what the table leaves unsaid.
func History(h timeline.History) doc.Document {
	return slices.Concat(historyTables(h), historyNotes(h))
}

func historyTables(h timeline.History) (document doc.Document) {
	texts := doc.Table{Header: []string{cmp.Or(h.Kind, "marker"), "versions", "releases", "state"}}
	checks := doc.Table{Header: []string{"check", "versions", "releases", "verdict", "reason"}}
	if slices.ContainsFunc(h.Items, hasFacts) {
		texts.Header = append(texts.Header, "facts")
	}
	for _, f := range followedIn(h) {
		name := doc.Quote(shortName(f.name))
		for _, p := range f.periods() {
			row := []doc.Span{name, doc.Say(versionRange(h.Versions, p.Start, p.End)), doc.Say(p.count()), f.stateSpan(p.State), {}}
			if f.isCheck && p.State != timeline.NotIndexed || p.State == timeline.Present {
				row[len(row)-1] = doc.Say(p.Detail)
			}
			if f.isCheck {
				checks.Rows = append(checks.Rows, row)
			} else {
				texts.Rows = append(texts.Rows, row[:len(texts.Header)])
			}
			name = doc.Span{}
		}
	}
	for _, table := range []doc.Table{texts, checks} {
		if table.Rows != nil {
			document = append(document, table)
		}
	}
	return document
}

func hasFacts(item timeline.Item) bool {
	return slices.ContainsFunc(item.Track, func(s timeline.Stretch) bool { return s.State == timeline.Present && s.Detail != "" })
}

// shortName keeps a long text from widening the table. CSV and JSON have it whole.
func shortName(name string) string {
	const longest = 160
	return quote.Shorten(name, longest)
}

// HistoryBare is the table for a spreadsheet, in which each published release is in one row of each name.
func HistoryBare(h timeline.History) doc.Document {
	table := doc.Table{Header: []string{"name", "first", "last", "releases", "state", "detail"}}
	for _, f := range followedIn(h) {
		for _, s := range f.track {
			table.Rows = append(table.Rows, []doc.Span{
				doc.Quote(f.name), doc.Say(h.Versions[s.Start]), doc.Say(h.Versions[s.End-1]), doc.Say(strconv.Itoa(s.End - s.Start)), doc.Say(string(s.State)), doc.Say(s.Detail),
			})
		}
	}
	return doc.Document{table}
}
