package probe

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/probe/standin"
)

func judgeReadState(c *conversation) finders.Finding {
	if reason := c.whyEditsFailed(); reason != "" {
		return finders.Finding{Verdict: finders.Unknown, Reason: reason}
	}
	after := c.afterResume()
	var reported []string
	var evidence finders.List[finders.Evidence]
	for _, file := range c.paths {
		if notices := after.ModifiedNotices(file); len(notices) > 0 {
			reported = append(reported, path.Base(file))
			evidence = []finders.Evidence{{Note: "a notice in the resumed request", Excerpt: shorten(notices[0])}}
		}
	}
	facts := finders.Facts{finders.ListFact("reported_files", reported)}
	if len(reported) > 0 {
		return finders.Finding{
			Verdict: finders.Affected, Facts: facts, Evidence: evidence,
			Reason: "After the resume, the release told the model that files which only it had edited were modified by someone else.",
		}
	}
	// A notice in new words must not pass for no notice.
	for _, block := range newestTurn(after) {
		if slices.ContainsFunc([]string{writtenFile, readFile, editedLine}, func(sign string) bool { return strings.Contains(block.Text, sign) }) {
			return finders.Finding{
				Verdict:  finders.Unknown,
				Reason:   "After the resume, the release mentioned an edited file in words that are not a known notice.",
				Evidence: []finders.Evidence{{Note: block.Place + " of the resumed request", Excerpt: shorten(block.Text)}},
			}
		}
	}
	if len(after.ToolResults()) < scriptedCalls {
		return finders.Finding{Verdict: finders.Unknown, Reason: "The resumed request lacks some of the tool calls, so there was less to rebuild from."}
	}
	return finders.Finding{Verdict: finders.Clear, Facts: facts, Reason: "After the resume, the release reported neither of its own two edits as a modification."}
}

// whyEditsFailed returns nothing if the fresh run wrote, read and edited as scripted.
func (c *conversation) whyEditsFailed() string {
	results := c.beforeResume().ToolResults()
	if at := slices.IndexFunc(results, func(b standin.Block) bool { return b.Failed }); at >= 0 {
		return "A scripted tool call failed: " + shorten(results[at].Text)
	}
	if len(results) < scriptedCalls {
		return fmt.Sprintf("The fresh run answered %d of the %d scripted tool calls.", len(results), scriptedCalls)
	}
	for _, name := range []string{writtenFile, readFile} {
		if !bytes.Contains(c.fresh.Files[path.Join(WorkspaceFolder, name)].Data, []byte(editedLine)) {
			return "The scripted edit did not reach " + name + "."
		}
	}
	return ""
}
