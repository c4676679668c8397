package builtin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/continuity"
	"ccassay/internal/quote"
)

// Run returns the check run/NAME of a scenario that is not a built-in one.
func Run(s *scenario.Scenario) check.Check {
	own := runCheck(s)
	own.Own = []*scenario.Scenario{s}
	return own
}

func runCheck(s *scenario.Scenario) check.Check {
	return check.Check{
		ID:         check.RunPrefix + s.Name,
		Fault:      strings.TrimSpace(s.About + " Every request should extend the prefix that its parent left in the prompt cache, keep the history, and be valid for the API."),
		Who:        "Those whose conversations go the same way, with the configuration that was played.",
		Cost:       "All that follows a break is written to the cache again, at 1.25 or 2 times the input price. The bytes given are those of a toy conversation: in a real one, a break in the tools, the system prompt or the first message costs the whole history. An invalid request is refused.",
		Workaround: "Move to a release that is clear; ccassay bisect with --check and --probe finds where that changes.",
		Symptom:    true,
		Scenarios:  []string{s.Name},
		Script:     string(scenario.File(s.Name)),
		Observe:    observeRun,
	}
}

func observeRun(played []*recording.Recording, finding *finders.Finding) finders.Unknown {
	judged, unknown := continuity.Judge(played[0])
	if unknown != "" {
		return unknown
	}
	finding.Add(runFacts(judged, 1+len(played[0].Repeats))...)
	switch {
	case judged.NoOccasion != "":
		finding.Conclude(finders.Untested, "The scenario does not apply, since no request holds "+judged.NoOccasion+".")
	case judged.OffScript && len(judged.Breaks) > 0:
		citeBreaks(finding, played[0], judged.Breaks)
		return "the scenario did not go as written, so the break that it shows may be by design: " + judged.Unwitnessed
	case len(judged.Breaks) > 0:
		for _, b := range judged.Breaks {
			finding.Faults = append(finding.Faults, b.Key())
		}
		citeBreaks(finding, played[0], judged.Breaks)
		finding.Add(finders.TextFact(BriefFact, briefly(judged.Breaks)), breaksFact("breaks", judged.Breaks))
		finding.Conclude(finders.Affected, describeBreaks(judged.Breaks))
	case len(judged.Unrepeated) > 0:
		citeBreaks(finding, played[0], judged.Unrepeated)
		return finders.Unknown("a break came in only one play: " + judged.Unrepeated[0].Key())
	case judged.Unwitnessed != "":
		return "the scenario was not exercised: " + judged.Unwitnessed
	case len(judged.Intended) > 0:
		finding.Conclude(finders.Clear, "The only breaks are by design. "+describeBreaks(judged.Intended))
	default:
		finding.Conclude(finders.Clear, "Every request is valid, keeps the history and extends its parent's cached prefix.")
	}
	return ""
}

func runFacts(judged continuity.Judgement, plays int) finders.Facts {
	facts := finders.Facts{finders.NumberFact("requests_compared", judged.Pairs), finders.NumberFact("plays", plays)}
	if len(judged.Intended) > 0 {
		facts = append(facts, breaksFact("intended_breaks", judged.Intended))
	}
	if judged.BillingChanges > 0 {
		facts = append(facts, finders.NumberFact("billing_block_changes", judged.BillingChanges), finders.NumberFact("bytes_lost_on_a_gateway", judged.BillingBytes))
	}
	if judged.Tail > 0 {
		facts = append(facts, finders.NumberFact("unmarked_tail_bytes", judged.Tail))
	}
	if len(judged.Unjudged) > 0 {
		facts = append(facts, finders.ListFact("changes_of_unknown_effect", judged.Unjudged))
	}
	return facts
}

func breaksFact(name string, breaks []continuity.Break) finders.Fact {
	var keys []string
	for _, b := range breaks {
		keys = append(keys, b.Key())
	}
	encoded, _ := json.Marshal(breaks) // strings and numbers always encode
	return finders.Fact{Name: name, Text: strings.Join(keys, "; "), JSON: encoded}
}

func citeBreaks(finding *finders.Finding, played *recording.Recording, breaks []continuity.Break) {
	for _, b := range breaks {
		note := fmt.Sprintf("%s of request %d of the %s run", b.Place, b.Request, b.Run)
		if strings.HasPrefix(b.Diff, "+") || strings.Contains("\n"+b.Diff, "\n-") {
			note += " (+), against its parent (-)"
		}
		finding.Cite(finders.Evidence{Note: note, Scenario: played.Scenario, Excerpt: b.Diff})
	}
}

// byRequest groups the breaks of each request, which share their loss.
func byRequest(breaks []continuity.Break) (groups [][]continuity.Break) {
	for i, b := range breaks {
		if i == 0 || b.Run != breaks[i-1].Run || b.Request != breaks[i-1].Request {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], b)
	}
	return groups
}

func mostLost(breaks []continuity.Break) int {
	return slices.MaxFunc(breaks, func(a, b continuity.Break) int { return a.Lost - b.Lost }).Lost
}

// describeBreaks has a sentence for each request.
func describeBreaks(breaks []continuity.Break) string {
	var sentences []string
	for _, group := range byRequest(breaks) {
		var clauses []string
		for _, b := range group {
			clauses = append(clauses, b.What+" ("+strings.TrimSuffix(b.Place+", "+b.Detail, ", ")+")")
		}
		sentence := fmt.Sprintf("in step %d of the %s run, ", group[0].Step, group[0].Run)
		if group[0].OnResume {
			sentence = "on resume, "
		}
		sentence += strings.Join(clauses, " and ")
		if lost := mostLost(group); lost > 0 {
			sentence += ": " + humanize.Bytes(uint64(lost)) + " cannot be read from the cache"
		}
		sentences = append(sentences, quote.Capitalised(sentence)+".")
	}
	return strings.Join(sentences, " ")
}

// BriefFact names the fact that spells a scenario's breaks for a table: T, S and M for tools,
// system prompt and messages, then the bytes lost, and r if that is on resume, as in TS69kr.
const BriefFact = "in_brief"

func briefly(breaks []continuity.Break) string {
	letters := map[recording.BreakKind]string{recording.BreakTools: "T", recording.BreakSystem: "S", recording.BreakMessages: "M"}
	var words []string
	for _, group := range byRequest(breaks) {
		var parts []string
		for _, b := range group {
			if letters[b.Kind] == "" && !slices.Contains(words, string(b.Kind)) {
				words = append(words, string(b.Kind))
			}
			parts = append(parts, letters[b.Kind])
		}
		if changed := strings.Join(parts, ""); changed != "" {
			words = append(words, changed+roughly(mostLost(group))+map[bool]string{true: "r"}[group[0].OnResume])
		}
	}
	return strings.Join(words, " ")
}

func roughly(bytes int) string {
	if bytes < humanize.KByte {
		return fmt.Sprintf("%dB", bytes)
	}
	return fmt.Sprintf("%dk", (bytes+humanize.KByte/2)/humanize.KByte)
}
