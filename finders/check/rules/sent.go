package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/bytescan"
	"ccassay/internal/continuity"
	"ccassay/internal/quote"
)

// recording returns a whole recording, or else the answer of any condition on it. whose is empty for the release's own.
func (j judge) recording(name string, recordings map[string]*recording.Recording, whose string) (*recording.Recording, answer) {
	played, notPlayed := recordings[name], "the scenario "+name+" was not played"+whose
	switch {
	case recordings == nil:
		return nil, answerOf(untested, "only running the release can settle it")
	case played == nil:
		return nil, answerOf(untested, notPlayed)
	case played.Skipped != "":
		return nil, answerOf(untested, notPlayed+". "+asClause(played.Skipped))
	case j.own != nil && j.own.Name == name && !strings.HasPrefix(played.Digest, j.own.Digest()):
		return nil, answerOf(inDoubt, "the scenario "+name+" has been edited since it was recorded"+whose)
	case played.Failure != "":
		return nil, answerOf(inDoubt, asClause(played.Failure)+whose)
	}
	return played, answer{}
}

func (j judge) request(c *requestCondition, played *recording.Recording) answer {
	return j.inRequests(c.sentTest, played, "value at "+string(c.Path), func(r recording.Request) (string, []gjson.Result) {
		whole, values := valuesAt(bytescan.String(r.Body), string(c.Path))
		return whole.Raw, values
	})
}

// header tests the whole of a header, and each of its values between commas.
func (j judge) header(c *headerCondition, played *recording.Recording) answer {
	return j.inRequests(c.sentTest, played, quote.Shorten(string(c.Name), longestQuote)+" header", func(r recording.Request) (whole string, values []gjson.Result) {
		whole, isSent := r.Header[string(c.Name)]
		if !isSent {
			return "", nil
		}
		for _, text := range append([]string{whole}, strings.Split(whole, ",")...) {
			values = append(values, gjson.Result{Type: gjson.String, Str: strings.TrimSpace(text)})
		}
		return whole, values
	})
}

// inRequests holds if any value of any chosen request passes the test. look returns a request's values, together and one by one.
func (j judge) inRequests(test sentTest, played *recording.Recording, noun string, look func(recording.Request) (string, []gjson.Result)) answer {
	const longestShown = 400
	which, chosen := cmp.Or(test.Which, firstRequest), chooseRequests(test.Which, played)
	subject := either(which == anyRequest, "a request", "the "+string(which)+" request") + either(played.Scenario == scenario.Short, "", " of the scenario "+played.Scenario)
	if chosen == nil {
		return answerOf(inDoubt, "the scenario "+played.Scenario+" has no request")
	}
	// Later requests mean nothing unless the steps before them did what they are for.
	if which == lastRequest {
		if obstacle, isAmiss := j.unexercised(played); isAmiss {
			return obstacle
		}
	}
	seen, isComparable := finders.Evidence{Scenario: played.Scenario}, true
	for _, request := range chosen {
		whole, values := look(request.Request)
		seen.Note, seen.Excerpt = request.name+either(values == nil, " has no "+noun, ": the "+noun), quote.Shorten(whole, longestShown)
		for _, v := range values {
			excerpt, passes := test.try(v)
			if passes == holds {
				seen.Excerpt = excerpt
				return answerOf(holds, subject+" has a "+noun+test.verb(), seen)
			}
			isComparable = isComparable && passes != inDoubt
		}
	}
	if !isComparable {
		return answerOf(inDoubt, "the "+noun+" is not a number; a path that ends in .# counts a list", seen)
	}
	if which != anyRequest {
		return answerOf(fails, subject+" has no "+noun+test.verb(), seen)
	}
	if obstacle, isAmiss := j.unexercised(played); isAmiss {
		return obstacle
	}
	return answerOf(fails, "no"+strings.TrimPrefix(subject, "a")+" has a "+noun+test.verb(), seen)
}

type namedRequest struct {
	recording.Request
	name string
}

func chooseRequests(which word, played *recording.Recording) (all []namedRequest) {
	for _, run := range played.Runs {
		for i, request := range run.Requests {
			all = append(all, namedRequest{request, fmt.Sprintf("request %d of the %s run", i+1, run.Name)})
		}
	}
	switch {
	case all == nil || which == anyRequest:
		return all
	case which == lastRequest:
		return all[len(all)-1:]
	}
	return all[:1]
}

// unexercised gives the answer for a recording that lacks the scenario's witnesses.
func (j judge) unexercised(played *recording.Recording) (obstacle answer, isAmiss bool) {
	obstacle = once(j.Build, played, func() answer {
		judged, unknown := continuity.Judge(played)
		switch {
		case judged.NoOccasion != "":
			return answerOf(untested, "the scenario "+played.Scenario+" does not apply, since no request holds "+judged.NoOccasion)
		case unknown != "" || judged.Unwitnessed != "" && judged.Unwitnessed != continuity.NoPairs:
			return answerOf(inDoubt, "the scenario "+played.Scenario+" was not exercised: "+string(cmp.Or(unknown, judged.Unwitnessed)))
		}
		return answer{}
	})
	return obstacle, obstacle.truth != ""
}

// breaks asks the check that every scenario has, and narrows its faults to one kind.
func (j judge) breaks(c *breakCondition, played *recording.Recording) answer {
	run := once(j.Build, played, func() (run finders.Finding) {
		if unknown := builtin.Run(&scenario.Scenario{}).Observe([]*recording.Recording{played}, &run); unknown != "" {
			run.Conclude(inDoubt, string(unknown))
		}
		return run
	})
	lead := "in the scenario " + played.Scenario + ": "
	if run.Verdict != holds || c.Kind == "" || c.Kind == anyKind {
		return answer{run.Verdict, []ground{{lead + asClause(run.Reason), run.Faults, run.Evidence}}}
	}
	// The check has a fault and a piece of evidence for each break.
	var narrowed ground
	all, _ := run.Facts.Find("breaks")
	for i, kind := range gjson.GetBytes(all.JSON, "#.kind").Array() {
		if kind.Str == string(c.Kind) {
			narrowed.ways, narrowed.evidence = append(narrowed.ways, run.Faults[i]), append(narrowed.evidence, run.Evidence[i])
		}
	}
	if narrowed.ways == nil {
		if obstacle, isAmiss := j.unexercised(played); isAmiss {
			return obstacle
		}
		return answerOf(fails, lead+"no break is of the kind "+string(c.Kind))
	}
	narrowed.clause = lead + strings.Join(slices.Compact(slices.Clone(narrowed.ways)), ", and ")
	return answer{holds, []ground{narrowed}}
}
