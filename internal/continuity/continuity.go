// Package continuity holds every recording to one rule: a request extends what its
// parent left in the prompt cache, keeps the history, and is valid for the API.
package continuity

import (
	"cmp"
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/recording"
	"ccassay/internal/messages"
)

// Break is one way in which one request fails the rule.
type Break struct {
	Kind recording.BreakKind `json:"kind"`
	// Run and Step say where in the scenario the request belongs, and Request counts from 1 within the run.
	Run     string `json:"run"`
	Step    int    `json:"step"`
	Request int    `json:"request"`
	// OnResume is set where the request continues one of an earlier process.
	OnResume bool `json:"on_resume"`
	// Place is a path into the request, such as messages[0].content[2].
	Place string `json:"place"`
	// What says what is wrong, in words that do not depend on how a release lays its requests out.
	What string `json:"what"`
	// Detail names the tool that came, went or changed.
	Detail string `json:"detail,omitempty"`
	// Lost is the bytes of JSON that were cached, or could be, and that the request cannot read. Its breaks share one figure.
	Lost int    `json:"bytes_lost"`
	Diff string `json:"diff"`
}

// Key is the same for a break in two plays, and in two releases.
func (b Break) Key() string { return fmt.Sprintf("%s in step %d of the %s run", b.What, b.Step, b.Run) }

// Judgement is what the rule says of a recording.
type Judgement struct {
	// Breaks came in two plays, and Unrepeated in only one.
	Breaks, Unrepeated []Break
	// Intended are those that the scenario declares.
	Intended []Break
	// Pairs counts the requests that were held against a parent, and Resumes those of them that follow a restart.
	Pairs, Resumes int
	// Unwitnessed says what the recording lacks to show that the scenario was exercised.
	Unwitnessed finders.Unknown
	// OffScript is set where scripted replies were left over, so that what the scenario declares of its steps may not hold.
	OffScript bool
	// NoOccasion names what the release lacks for the scenario to apply.
	NoOccasion string
	Costs
}

// Costs are what the requests cost, or may cost, without breaking the rule.
type Costs struct {
	// BillingChanges counts the requests whose billing block differs from their parent's.
	// BillingBytes is the most that one of them loses where that block is taken as prompt text.
	BillingChanges, BillingBytes int
	// Tail is the most bytes that any request has after its last cache mark.
	Tail int
	// Unjudged names what changed between requests, and has no published effect on the cache.
	Unjudged []string
}

// Judge applies the rule to a recording that has no failure, and to its repeats.
func Judge(played *recording.Recording) (Judgement, finders.Unknown) {
	first, unknown := judgePlay(played)
	if unknown != "" || len(first.Breaks) == 0 {
		return first, unknown
	}
	seen := first.Breaks
	for _, repeat := range played.Repeats {
		again, _ := judgePlay(repeat) // one that cannot be read repeats nothing
		seen = slices.Concat(seen, again.Breaks)
	}
	plays := map[string]int{}
	for _, b := range seen {
		plays[b.Key()]++
	}
	first.Breaks = nil
	for _, b := range seen {
		if plays[b.Key()] > 1 {
			first.Breaks = append(first.Breaks, b)
		} else if plays[b.Key()] == 1 {
			first.Unrepeated = append(first.Unrepeated, b)
		}
		delete(plays, b.Key())
	}
	return first, ""
}

// NeedsRepeat reports a break that has not yet come twice, while there are plays left.
func NeedsRepeat(played *recording.Recording) bool {
	const mostRepeats = 2
	if played.Failure != "" || played.Skipped != "" || len(played.Repeats) >= mostRepeats {
		return false
	}
	judgement, _ := Judge(played)
	return len(judgement.Unrepeated) > 0
}

// sent is a request of the conversation, parsed.
type sent struct {
	recording.Request
	parsed messages.Request
	// run indexes the recording's runs, and number counts from 1 within it.
	run, number int
	prefix      []messages.Block
	// cached counts the blocks of prefix up to its last mark.
	cached int
}

// play is one play of a scenario, as far as it has been judged.
type play struct {
	Judgement
	runs []recording.Run
	// requests is in the order of their serials.
	requests []*sent
}

func judgePlay(played *recording.Recording) (Judgement, finders.Unknown) {
	p := &play{runs: played.Runs}
	var parser messages.Parser
	for i, run := range played.Runs {
		for n, request := range run.Requests {
			parsed, err := parser.Reparse(request.Body)
			if err != nil {
				return Judgement{}, finders.Unknown(err.Error())
			}
			child := &sent{Request: request, parsed: parsed, run: i, number: n + 1, prefix: parsed.Prefix()}
			child.cached = markedUpTo(child.prefix)
			p.judge(child)
			p.requests = append(p.requests, child)
		}
	}
	p.Unjudged = slices.Compact(slices.Sorted(slices.Values(p.Unjudged)))
	p.witness(played.Witnesses)
	return p.Judgement, ""
}

func (p *play) bySerial(serial int) *sent {
	at, found := slices.BinarySearchFunc(p.requests, serial, func(s *sent, serial int) int { return cmp.Compare(s.Serial, serial) })
	if !found {
		return nil
	}
	return p.requests[at]
}

func (p *play) judge(child *sent) {
	for _, b := range ownBreaks(child) {
		// These stay in every later request, so only the first one tells where they come from.
		if !slices.ContainsFunc(p.Breaks, func(earlier Break) bool { return earlier.What == b.What }) {
			p.report(b, child, child)
		}
	}
	if child.cached > len(child.prefix)-len(child.parsed.Messages) {
		p.Tail = max(p.Tail, size(child.prefix[child.cached:]))
	}
	if last := p.bySerial(child.Follows); last != nil && !slices.Contains(child.Quotes, child.Follows) {
		p.report(lostReply(child), last, child)
		p.countPair(last, child)
	}
	parent := p.bySerial(child.Parent)
	if parent == nil {
		return
	}
	p.countPair(parent, child)
	p.noteCosts(parent, child)
	breaks := cacheBreaks(parent, child)
	if len(breaks) == 0 {
		return
	}
	lost := size(parent.prefix[:parent.cached]) - p.readable(child)
	for _, b := range breaks {
		if b.Kind != recording.BreakTTL {
			b.Lost = max(lost, 0)
		}
		p.report(b, parent, child)
	}
}

func (p *play) countPair(parent, child *sent) {
	p.Pairs++
	if parent.run != child.run {
		p.Resumes++
	}
}

// report keeps one break of each key, since a request that is retried repeats its own.
func (p *play) report(b Break, parent, child *sent) {
	b.Run, b.Step, b.Request, b.OnResume = p.runs[child.run].Name, child.Step, child.number, parent.run != child.run
	list := &p.Breaks
	if slices.Contains(child.Intended, b.Kind) {
		list = &p.Intended
	}
	if !slices.ContainsFunc(*list, func(earlier Break) bool { return earlier.Key() == b.Key() }) {
		*list = append(*list, b)
	}
}

func (p *play) noteCosts(parent, child *sent) {
	if parent.parsed.Billing != child.parsed.Billing {
		p.BillingChanges++
		// The block follows the tools, so only a mark among those is still of use.
		p.BillingBytes = max(p.BillingBytes, size(parent.prefix[markedUpTo(parent.parsed.LoadedTools()):parent.cached]))
	}
	if !slices.Equal(parent.parsed.Betas(parent.Header), child.parsed.Betas(child.Header)) {
		p.Unjudged = append(p.Unjudged, "betas")
	}
	for _, path := range []string{"context_management", "thinking.display", "output_config.format"} {
		if field(parent, path) != field(child, path) {
			p.Unjudged = append(p.Unjudged, path)
		}
	}
}
