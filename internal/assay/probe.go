package assay

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ccassay"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/recording"
	"ccassay/finders/requests"
	"ccassay/finders/scenario"
	"ccassay/internal/continuity"
	"ccassay/internal/conversation"
	"ccassay/internal/history/rules"
	"ccassay/internal/parallel"
	"ccassay/internal/probe"
)

// NewProber returns a prober that plays a scenario again to see whether a break repeats.
func NewProber(ctx context.Context, getenv func(string) string) (*probe.Prober, error) {
	prober, err := probe.New(ctx, getenv)
	if err != nil {
		return nil, err
	}
	prober.Again = continuity.NeedsRepeat
	prober.Edition, err = rules.New(ccassay.Source).Fingerprint(
		"finders/recording", "finders/scenario", "internal/continuity", "internal/messages",
		"internal/probe", "internal/probe/driver", "internal/probe/sandbox", "internal/probe/standin")
	return prober, err
}

// Probed is the result of probe.
type Probed struct {
	Releases      finders.List[finders.Identity] `json:"releases"`
	Configuration recording.Configuration        `json:"configuration"`
	// Request is nil where the first request was not recorded.
	Request *requests.Summary `json:"request"`
	// Findings leaves out a known fault that the release gave no occasion for; a fact then says why.
	Findings finders.List[finders.Finding] `json:"findings"`
	Facts    finders.Facts                 `json:"facts"`
	Notes    finders.List[string]          `json:"notes"`
	Limits   finders.List[string]          `json:"limits"`
	Timing   probe.Timing                  `json:"timing"`
	Outcome  check.Outcome                 `json:"outcome"`
}

// Probing is the choices of one probe.
type Probing struct {
	Runner
	Checks check.Set
	// Named is set where the user chose the checks.
	Named bool
	// Keep and Archive are new or empty folders, for the recordings and for the first request's prompts and tools. Each can be empty.
	Keep, Archive string
}

// Probe runs a release, and judges it by what it does alone.
func (p Probing) Probe(ctx context.Context, subject Subject) (Probed, error) {
	needs := p.Checks
	if p.Archive != "" {
		needs = append(slices.Clip(needs), needsFirstRequest()...)
	}
	played, err := p.record(ctx, subject, needs)
	if err != nil {
		return Probed{}, err
	}
	run := describeRun(played.Set)
	result := Probed{
		Releases: []finders.Identity{subject.Identity}, Configuration: run.Configuration, Request: run.FirstRequest,
		Facts: run.Facts, Notes: run.Notes, Limits: run.Limits, Timing: played.Timing,
	}
	observed := make([]finders.Finding, len(p.Checks))
	parallel.Each(len(observed), func(i int) { observed[i] = p.Checks[i].Observation(subject.Build, run, played.Recordings) })
	for i, finding := range observed {
		result.Facts = append(result.Facts, p.Checks[i].WhyUntested(finding)...)
		isLeftOut := finding.Verdict == finders.Untested && !check.IsRun(finding.Check)
		if !isLeftOut || p.Named {
			result.Findings = append(result.Findings, finding)
		}
	}
	result.Outcome = check.OutcomeOf(result.Findings, p.Named)
	return result, p.save(subject, played.Set)
}

func (p Probing) save(subject Subject, recorded recording.Set) error {
	if p.Keep != "" {
		if err := keep(p.Keep, subject, recorded); err != nil {
			return fmt.Errorf("cannot keep the recordings: %w", err)
		}
	}
	if p.Archive == "" {
		return nil
	}
	first, err := firstRequestOf(recorded)
	if err != nil {
		return err
	}
	files, err := first.Files()
	return cmp.Or(err, writeFolder(p.Archive, files))
}

// describeRun says what recordings show that needs no verdict.
func describeRun(recorded recording.Set) check.Probe {
	run := check.Probe{Configuration: recorded.Configuration, Limits: []string{
		"Remote gates are at their defaults; an account may be given other values.",
		"The login is an API key and the base URL is custom; a subscription or Anthropic's own host may get other requests.",
		"No request reaches a real API: what the cache would do is worked out from its published rules, in bytes of a toy conversation.",
	}}
	if c, unknown := conversation.Read(recorded.Recordings[conversation.Scenario]); unknown == "" {
		run.Facts = c.Facts()
	}
	if short := recorded.Recordings[scenario.Short]; short != nil {
		run.FirstRequest, _ = requests.First(recorded.Release.Version, short) // the check of that scenario says why not
		judged, _ := continuity.Judge(short)
		run.Notes = costNotes(judged.Costs)
	}
	return run
}

func costNotes(costs continuity.Costs) (notes []string) {
	if costs.BillingChanges > 0 {
		notes = append(notes, "The billing block changes from one request to the next. Anthropic's API strips it, but an upstream that takes it as prompt text "+
			"reads none of the conversation from the cache: "+humanize.Bytes(uint64(costs.BillingBytes))+" in the second request, and more in each after it.")
	}
	if costs.Tail > 0 {
		notes = append(notes, "A request has "+humanize.Bytes(uint64(costs.Tail))+" after its last cache mark, which is paid for at the full price there and again in the next request.")
	}
	return notes
}
