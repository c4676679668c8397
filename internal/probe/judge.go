package probe

import (
	"strings"

	"ccassay/finders"
	"ccassay/internal/quote"
)

// check judges a conversation that was played in full.
type check struct {
	id string
	// judge returns a finding with no verdict, only a reason, where the release gave no occasion for the check.
	judge func(*conversation) finders.Finding
}

func checks() []check {
	return []check{
		{finders.CheckSuffixDrift, judgeSuffix},
		{finders.CheckResumePrefix, judgePrefix},
		{finders.CheckDeferredToolsDelta, judgeDelta},
		{finders.CheckReadStateRebuild, judgeReadState},
	}
}

func (c *conversation) judge(release finders.Identity) Result {
	result := Result{
		Releases: finders.List[finders.Identity]{release},
		Limits: finders.List[string]{
			"Remote gates are at their defaults; an account may be given other values.",
			"The login is an API key and the base URL is custom, with tool search switched on; a subscription or Anthropic's own host may get other requests.",
			"One short conversation is played with -p and the default model, without MCP servers, hooks, images or compaction.",
		},
	}
	if c.failure == "" {
		result.Facts = c.facts()
	}
	for _, check := range checks() {
		finding := finders.Finding{Verdict: finders.Unknown, Reason: c.failure}
		if c.failure == "" {
			finding = check.judge(c)
		}
		if finding.Verdict == "" {
			result.Facts = append(result.Facts, finders.UnknownFact(strings.ReplaceAll(check.id, "-", "_"), finding.Reason))
			continue
		}
		finding.Check, finding.Release, finding.Platform, finding.Method = check.id, release.Version, release.Platform, finders.Observed
		for i := range finding.Evidence {
			finding.Evidence[i].Command = quote.Command("probe", release.Argument, "--keep", "requests")
		}
		result.Findings = append(result.Findings, finding)
	}
	return result
}

// shorten copies the start of a text that came from the release.
func shorten(text string) string {
	const width = 200
	if text = strings.TrimSpace(text); len(text) <= width {
		return strings.Clone(text)
	}
	return quote.Excerpt([]byte(text[:width+1]), 0, width, 0) + "…"
}
