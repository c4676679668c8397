package probe

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/probe/standin"
)

func judgeDelta(c *conversation) finders.Finding {
	transcript, found := c.fresh.transcript()
	saved := savedDeltas(transcript)
	sent, resent := announcements(c.beforeResume()), announcements(c.afterResume())
	if saved == 0 && len(sent) == 0 {
		return finders.Finding{Reason: "the run produced no delta, so whether one is saved cannot be observed"}
	}
	var finding finders.Finding
	switch {
	case saved > 0 && (len(sent) == 0 || slices.Equal(sent, resent)):
		finding.Verdict, finding.Reason = finders.Clear, "The delta of deferred tools was saved to the transcript."
	case slices.Equal(sent, resent):
		finding.Verdict, finding.Reason = finders.Unknown, "The delta was sent in the same place after the resume, but no transcript row of a known form holds it."
	case saved > 0:
		finding.Verdict, finding.Reason = finders.Affected, "The delta of deferred tools was saved, but the resumed conversation did not send it once, in its place."
	default:
		finding.Verdict, finding.Reason = finders.Affected, "The delta of deferred tools was not saved, so the resumed conversation did not send it in its place."
	}
	rows := finders.NumberFact("saved_rows", saved)
	if !found {
		rows = finders.UnknownFact("saved_rows", "no transcript was found")
	}
	finding.Facts = finders.Facts{rows}
	if len(sent) > 0 {
		finding.Facts = append(finding.Facts, listFact("sent_fresh", sent), listFact("sent_resumed", resent))
	}
	return finding
}

// announcements returns the places where a request announces deferred tools.
func announcements(request standin.Request) []string {
	var places []string
	for _, block := range request.Messages {
		if strings.Contains(block.Text, "deferred tools are now available") {
			places = append(places, block.Place)
		}
	}
	return places
}

func savedDeltas(transcript []byte) int {
	const kind = "deferred_tools_delta"
	count := 0
	for line := range bytes.Lines(transcript) {
		var row struct{ Attachment struct{ Type string } }
		if bytes.Contains(line, []byte(kind)) && json.Unmarshal(line, &row) == nil && row.Attachment.Type == kind {
			count++
		}
	}
	return count
}
