package rules

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/quote"
)

// truth is what a condition comes to. A rule's verdict is that of its whole condition, so the values are the verdicts.
type truth = finders.Verdict

const (
	holds    truth = finders.Affected
	fails    truth = finders.Clear
	inDoubt  truth = finders.VerdictUnknown
	untested truth = finders.Untested
)

// answer is a condition's truth, with the findings that decide it.
type answer struct {
	truth   truth
	grounds []ground
}

// ground is what one plain condition found. It says what is so, and so reads the same under a not.
type ground struct {
	// clause is a sentence without its capital and its full stop.
	clause string
	// ways name the finding in words that hold for any release. Without any, clause does.
	ways     []string
	evidence []finders.Evidence
}

func answerOf(t truth, clause string, evidence ...finders.Evidence) answer {
	return answer{t, []ground{{clause: clause, evidence: evidence}}}
}

func truthOf(isSo bool) truth {
	if isSo {
		return holds
	}
	return fails
}

// either picks the words for what is so.
func either(isSo bool, yes, no string) string {
	if isSo {
		return yes
	}
	return no
}

// negated leaves open what is open.
func (a answer) negated() answer {
	if a.truth.Decided() {
		a.truth = truthOf(a.truth == fails)
	}
	return a
}

// join is any, where one answer that holds decides, and all, where one that fails does. Without
// such a one, an open answer leaves the whole open.
func join(answers []answer, decisive truth) answer {
	for _, t := range []truth{decisive, inDoubt, untested, truthOf(decisive == fails)} {
		joined := answer{truth: t}
		for _, a := range answers {
			if a.truth == t {
				joined.grounds = append(joined.grounds, a.grounds...)
			}
		}
		if joined.grounds != nil {
			return joined
		}
	}
	return answer{}
}

// conclude fills in a finding as a check does.
func (a answer) conclude(fault string, finding *finders.Finding) finders.Unknown {
	const mostGrounds = 6
	var clauses, ways []string
	for _, g := range a.grounds {
		if g.ways == nil {
			g.ways = []string{g.clause}
		}
		ways = append(ways, g.ways...)
		if slices.Contains(clauses, g.clause) {
			continue
		}
		clauses = append(clauses, g.clause)
		if len(clauses) <= mostGrounds {
			finding.Cite(g.evidence...)
		}
	}
	if len(clauses) > mostGrounds {
		clauses = append(clauses[:mostGrounds], fmt.Sprintf("and %d more", len(clauses)-mostGrounds))
	}
	said := strings.Join(clauses, "; ")
	if a.truth == inDoubt {
		return finders.Unknown(said)
	}
	reason := quote.Capitalised(said) + "."
	if a.truth == holds {
		reason, finding.Faults = asSentence(fault)+" "+reason, slices.Compact(slices.Sorted(slices.Values(ways)))
	}
	finding.Conclude(a.truth, reason)
	return ""
}

func asSentence(text string) string {
	if strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}

const longestQuote = 120

// quoted sets a text from a rule or a release apart from the sentence around it.
func quoted[Text ~string](text Text) string {
	return `"` + quote.Shorten(string(text), longestQuote) + `"`
}

// asClause is the reverse of making a sentence.
func asClause(sentence string) string {
	if rest, isUsual := strings.CutPrefix(sentence, "The "); isUsual {
		sentence = "the " + rest
	}
	return strings.TrimSuffix(sentence, ".")
}
