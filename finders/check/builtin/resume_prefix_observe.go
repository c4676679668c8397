package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/recording"
	"ccassay/internal/continuity"
	"ccassay/internal/conversation"
	"ccassay/internal/parallel"
)

// observeResumePrefix looks at every resume that was played. The plain conversation comes first, unless a kept folder lacks it.
func observeResumePrefix(played []*recording.Recording, finding *finders.Finding) finders.Unknown {
	judged := make([]continuity.Judgement, len(played))
	parallel.Each(len(played), func(i int) {
		if played[i].Failure == "" {
			judged[i], _ = continuity.Judge(played[i]) // one that cannot be read shows no resume
		}
	})
	var broken []string
	var first []continuity.Break
	var doubt finders.Unknown
	resumes := 0
	for i, j := range judged {
		resumes += j.Resumes
		breaks := onResume(j.Breaks)
		if len(onResume(j.Unrepeated)) > 0 {
			doubt = cmp.Or(doubt, finders.Unknown("a resume broke its prefix in only one play of the scenario "+played[i].Scenario))
		}
		if len(breaks) == 0 || j.OffScript {
			continue
		}
		if broken == nil {
			first = byRequest(breaks)[0]
			citeBreaks(finding, played[i], first)
		}
		broken = append(broken, played[i].Scenario)
		for _, b := range breaks {
			finding.Faults = append(finding.Faults, b.Key()+" of "+played[i].Scenario)
		}
	}
	hasPlain := played[0].Scenario == conversation.Scenario
	if c, unknown := conversation.Read(played[0]); hasPlain && unknown == "" {
		finding.Add(finders.NumberFact("blocks_compared", len(c.Before.Tools)+len(c.Before.System)+len(c.Before.Messages)))
	}
	finding.Add(finders.NumberFact("resumes_compared", resumes))
	if broken != nil {
		concludeBrokenResume(finding, broken, first)
		return ""
	}
	if !hasPlain {
		finding.Conclude(finders.Untested, "The scenario "+conversation.Scenario+" was not played.")
		return doubt
	}
	doubt = cmp.Or(doubt, whyResumesProveNothing(played, judged[0]))
	if doubt == "" {
		finding.Conclude(finders.Clear, fmt.Sprintf("Every resumed request that was played (%d) starts with what the one before it left in the cache.", resumes))
	}
	return doubt
}

func onResume(breaks []continuity.Break) []continuity.Break {
	return slices.DeleteFunc(slices.Clone(breaks), func(b continuity.Break) bool { return !b.OnResume })
}

func concludeBrokenResume(finding *finders.Finding, scenarios []string, first []continuity.Break) {
	var changed []string
	for _, b := range first {
		changed = append(changed, string(b.Kind))
	}
	finding.Add(finders.TextFact("first_change", first[0].Place), finders.ListFact("changed", changed), finders.ListFact("scenarios", scenarios))
	reason := "A resume breaks its prefix in the scenario " + scenarios[0] + ". " + describeBreaks(first)
	if len(scenarios) > 1 {
		reason += " So does one in " + strings.Join(scenarios[1:], ", ") + "."
	}
	finding.Conclude(finders.Affected, reason)
}

// whyResumesProveNothing holds the check to the scenarios that it asks for. Any other has a verdict of its own.
func whyResumesProveNothing(played []*recording.Recording, plain continuity.Judgement) finders.Unknown {
	for _, r := range played {
		if r.Failure != "" && slices.Contains(resumeScenarios(), r.Scenario) {
			return finders.Unknown(strings.TrimSuffix(r.Failure, "."))
		}
	}
	if plain.Resumes == 0 || plain.OffScript {
		return cmp.Or(plain.Unwitnessed, "no conversation was resumed")
	}
	return ""
}

// resumeScenarios are the two that between them show every common cause.
func resumeScenarios() []string { return []string{conversation.Scenario, "git"} }
