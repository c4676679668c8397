package assay

import (
	"strings"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/internal/conversation"
	"ccassay/internal/probe"
)

// Probed is the result of probe.
type Probed struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	// Findings leaves out a check that the release gave no occasion for; a fact then says why.
	Findings finders.List[finders.Finding] `json:"findings"`
	Facts    finders.Facts                 `json:"facts"`
	Limits   finders.List[string]          `json:"limits"`
	Timing   probe.Timing                  `json:"timing"`
}

// Observe judges what a probe recorded, by every built-in check that can be observed.
func Observe(release finders.Identity, played probe.Played) Probed {
	result := Probed{Releases: []finders.Identity{release}, Timing: played.Timing, Limits: []string{
		"Remote gates are at their defaults; an account may be given other values.",
		"The login is an API key and the base URL is custom, with tool search switched on; a subscription or Anthropic's own host may get other requests.",
		"One short conversation is played with -p and the default model, without MCP servers, hooks, images or compaction.",
	}}
	if c, unknown := conversation.Read(played.Recordings[conversation.Scenario]); unknown == "" {
		result.Facts = c.Facts()
	}
	for _, observable := range builtin.Checks() {
		if observable.Observe == nil {
			continue
		}
		finding := observable.Observation(release, played.Recordings)
		if finding.Verdict == finders.Untested {
			result.Facts = append(result.Facts, finders.UnknownFact(strings.ReplaceAll(finding.Check, "-", "_"), finders.Unknown(finding.Reason)))
		} else {
			result.Findings = append(result.Findings, finding)
		}
	}
	return result
}
