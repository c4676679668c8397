package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/finders/show"
	doc "ccassay/reports/document"
)

// Show lays out the places of one release.
func Show(shown show.Shown) doc.Document {
	var document doc.Document
	if shown.Search != nil {
		document = append(document, searchSummary(shown.Releases[0], *shown.Search))
	}
	for _, snippet := range shown.Snippets {
		document = append(document, snippetBlocks("", snippet)...)
	}
	for _, snippet := range shown.Definitions {
		document = append(document, snippetBlocks("Definition: ", snippet)...)
	}
	if shown.Omitted > 0 {
		rest := matchCount(shown.Omitted)
		if shown.Releases[0].Layout == finders.Compiled {
			rest = doc.Plural(shown.Omitted, "more place") // one string can have many users
		}
		document = append(document, doc.Paragraph{doc.Say(fmt.Sprintf("Not shown: %s. Raise ", rest)), doc.Quote("--limit"), doc.Say(" for more.")})
	}
	if shown.Search != nil {
		document = append(document, assetBlocks(shown.Releases[0], shown.Search.Assets)...)
	}
	return document
}

func matchCount(n int) string {
	if n == 1 {
		return "1 match"
	}
	return humanize.Comma(int64(n)) + " matches"
}

func searchSummary(release finders.Identity, search show.Search) doc.Paragraph {
	if search.Matches == nil {
		return doc.Paragraph{{Text: release.Label, Style: doc.Strong}, doc.Say(": no match, which is "), Verdict(finders.VerdictUnknown), doc.Say(": " + string(search.Unknown) + ".")}
	}
	text := fmt.Sprintf(": %s in the source.", matchCount(*search.Matches))
	if release.Layout == finders.Compiled {
		text = fmt.Sprintf(" has no source. Its strings have %s.", matchCount(*search.Matches))
	}
	summary := doc.Paragraph{{Text: release.Label, Style: doc.Strong}, doc.Say(text)}
	if search.CodeUnknown != "" {
		summary = append(summary, doc.Span{Text: " The functions that use them are unknown: " + string(search.CodeUnknown) + ".", Style: doc.Unsure})
	}
	if search.Partial {
		summary = append(summary, doc.Span{Text: " This build does not list every string, so there may be more.", Style: doc.Unsure})
	}
	return summary
}

func assetBlocks(release finders.Identity, assets []show.AssetMatch) doc.Document {
	const mostListed = 20
	if len(assets) == 0 {
		return nil
	}
	var lines doc.Bullets
	for _, asset := range assets[:min(len(assets), mostListed)] {
		lines = append(lines, doc.Paragraph{doc.Say(matchCount(asset.Matches) + ": "), doc.Quote(asset.Command)})
	}
	if len(assets) > mostListed {
		lines = append(lines, doc.Paragraph{doc.Say(fmt.Sprintf("%d more are in the JSON output", len(assets)-mostListed))})
	}
	return doc.Document{doc.Paragraph{doc.Say(fmt.Sprintf("Also in %s of %s:", doc.Plural(len(assets), "asset"), release.Label))}, lines}
}

func snippetTitle(snippet show.Snippet) string {
	kind := string(snippet.Kind)
	if snippet.Kind == show.PlaceUses {
		kind = "uses of function"
	}
	return strings.TrimSpace(kind+" "+snippet.Name) + " at " + Place(snippet.Location)
}

func snippetBlocks(prefix string, snippet show.Snippet) doc.Document {
	const shortEnoughToScan, mostLines = 12, 8
	title := prefix + snippetTitle(snippet)
	if strings.Count(snippet.Code, "\n") > shortEnoughToScan && len(snippet.Lines) > 0 && !slices.Equal(snippet.Lines, []int{1}) {
		var numbers []string
		for _, line := range snippet.Lines[:min(len(snippet.Lines), mostLines)] {
			numbers = append(numbers, strconv.Itoa(line))
		}
		if len(snippet.Lines) > mostLines {
			numbers = append(numbers, "…")
		}
		title += ", see line " + strings.Join(numbers, ", ")
	}
	code := doc.Code{Text: snippet.Code}
	if snippet.Kind == show.PlaceFunction || snippet.Kind == show.PlaceCode || snippet.Kind == show.PlaceUses {
		code.Language = "js"
	}
	document := doc.Document{doc.Heading{Level: 3, Text: title}, code}
	if snippet.PartOf > 0 {
		document = append(document, doc.Paragraph{
			{Text: fmt.Sprintf("That is %s of %s bytes. For all of it: ", humanize.Comma(int64(snippet.Bytes)), humanize.Comma(int64(snippet.PartOf))), Style: doc.Dim},
			doc.Quote(snippet.Command + " --size " + strconv.Itoa(snippet.PartOf)),
		})
	}
	return document
}

// ShowDiff lays out the places of two releases, those that differ first.
func ShowDiff(diff show.Difference) doc.Document {
	before, after := diff.Releases[0], diff.Releases[1]
	verdict := doc.Span{Text: diff.Reason, Style: doc.Unsure}
	if diff.Changed != nil {
		verdict = doc.Span{Text: "No change but names.", Style: doc.Good}
		if *diff.Changed {
			verdict = doc.Span{Text: "The code changed.", Style: doc.Bad}
		}
	}
	document := doc.Document{slices.Concat(searchSummary(before, diff.Searches[0]), doc.Paragraph{doc.Say(" ")}, searchSummary(after, diff.Searches[1])), doc.Paragraph{verdict}}
	for _, change := range diff.Places {
		document = append(document, placeChangeBlocks("", change, before, after)...)
	}
	for _, change := range diff.Definitions {
		document = append(document, placeChangeBlocks("Definition: ", change, before, after)...)
	}
	if diff.Omitted > 0 {
		document = append(document, doc.Paragraph{doc.Say(fmt.Sprintf("Not shown: %s. Raise ", doc.Plural(diff.Omitted, "place"))), doc.Quote("--limit"), doc.Say(" for more.")})
	}
	return append(append(document, assetBlocks(before, diff.Searches[0].Assets)...), assetBlocks(after, diff.Searches[1].Assets)...)
}

func placeChangeBlocks(prefix string, change show.PlaceChange, before, after finders.Identity) doc.Document {
	switch change.Status {
	case show.PlaceOnlyOld:
		return unpairedBlocks(prefix+"In "+before.Label+": ", *change.Old)
	case show.PlaceOnlyNew:
		return unpairedBlocks(prefix+"In "+after.Label+": ", *change.New)
	}
	title := fmt.Sprintf("%s%s → %s: %s", prefix, snippetTitle(*change.Old), snippetTitle(*change.New), change.Status)
	document := doc.Document{doc.Heading{Level: 3, Text: title}}
	if change.Diff != "" {
		document = append(document, doc.Code{Language: "diff", Text: change.Diff})
	} else if change.New.Kind == show.PlaceString && !strings.Contains(change.New.Code, "\n") {
		document = append(document, doc.Code{Text: change.New.Code})
	}
	if len(change.Redefined) > 0 {
		document = append(document, doc.Paragraph{doc.Say("It uses names whose own definitions differ: "), doc.Quote(strings.Join(change.Redefined, ", ")), doc.Say(". Compare one with "), doc.Quote("--follow"), doc.Say(".")})
	}
	return document
}

// unpairedBlocks keeps to the lines around the first match, since a place that is compared can be very long.
func unpairedBlocks(prefix string, snippet show.Snippet) doc.Document {
	const margin = 20
	lines := strings.SplitAfter(snippet.Code, "\n")
	if len(lines) <= 4*margin || len(snippet.Lines) == 0 {
		return snippetBlocks(prefix, snippet)
	}
	first, last := max(snippet.Lines[0]-margin, 0), min(snippet.Lines[0]+margin, len(lines))
	snippet.Code, snippet.Lines = strings.Join(lines[first:last], ""), []int{snippet.Lines[0] - first}
	snippet.PartOf, snippet.Bytes = max(snippet.PartOf, snippet.Bytes), len(snippet.Code)
	return snippetBlocks(prefix, snippet)
}
