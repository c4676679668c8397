package probe

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"ccassay/internal/probe/standin"
	"ccassay/internal/program"
)

func judgeReadState(c *conversation) program.Finding {
	if reason := c.whyEditsFailed(); reason != "" {
		return program.Finding{Verdict: program.Unknown, Reason: reason}
	}
	after := c.afterResume()
	var reported []string
	var evidence program.List[program.Evidence]
	for _, file := range c.paths {
		if notices := after.ModifiedNotices(file); len(notices) > 0 {
			reported = append(reported, path.Base(file))
			evidence = []program.Evidence{{Note: "a notice in the resumed request", Excerpt: shorten(notices[0])}}
		}
	}
	facts := program.Facts{program.ListFact("reported_files", reported)}
	if len(reported) > 0 {
		return program.Finding{
			Verdict: program.Affected, Facts: facts, Evidence: evidence,
			Reason: "After the resume, the release told the model that files which only it had edited were modified by someone else.",
		}
	}
	// A notice in new words must not pass for no notice.
	for _, block := range newestTurn(after) {
		if slices.ContainsFunc([]string{writtenFile, readFile, editedLine}, func(sign string) bool { return strings.Contains(block.Text, sign) }) {
			return program.Finding{
				Verdict:  program.Unknown,
				Reason:   "After the resume, the release mentioned an edited file in words that are not a known notice.",
				Evidence: []program.Evidence{{Note: block.Place + " of the resumed request", Excerpt: shorten(block.Text)}},
			}
		}
	}
	if len(after.ToolResults()) < scriptedCalls {
		return program.Finding{Verdict: program.Unknown, Reason: "The resumed request lacks some of the tool calls, so there was less to rebuild from."}
	}
	return program.Finding{Verdict: program.Clear, Facts: facts, Reason: "After the resume, the release reported neither of its own two edits as a modification."}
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
