package assay

import (
	"context"
	"fmt"

	"ccassay/finders/check"
	"ccassay/finders/recording"
	"ccassay/finders/requests"
	"ccassay/finders/scenario"
	"ccassay/internal/history/diff"
	"ccassay/internal/parallel"
)

// needsFirstRequest stands for a check, in saying what to play.
func needsFirstRequest() check.Set { return check.Set{{Scenarios: []string{scenario.Short}}} }

func firstRequestOf(recorded recording.Set) (*requests.Summary, error) {
	first, unknown := requests.First(recorded.Release.Version, recorded.Recordings[scenario.Short])
	if unknown != "" {
		return nil, fmt.Errorf("the first request of %s is unknown: %s", recorded.Release.Label, unknown)
	}
	return first, nil
}

// Diff is the result of diff.
type Diff struct {
	diff.Result
	// Requests is nil unless the releases were run, or are folders of recordings.
	Requests *RequestDiff `json:"requests,omitempty"`
}

// RequestDiff is the part of diff that --probe adds.
type RequestDiff struct {
	requests.Difference
	Configuration recording.Configuration `json:"configuration"`
}

// CompareRequests compares what two subjects send first. Each must be a folder of recordings or be run.
func (r Runner) CompareRequests(ctx context.Context, before, after Subject) (*RequestDiff, error) {
	var sets [2]recording.Set
	var firsts [2]*requests.Summary
	one := func(i int, subject Subject) func() error {
		return func() error {
			played, err := r.record(ctx, subject, needsFirstRequest())
			switch {
			case err != nil:
				return err
			case played == nil:
				return fmt.Errorf("%s must be run to be compared with a folder of recordings; add --probe", subject.Label)
			}
			sets[i] = played.Set
			firsts[i], err = firstRequestOf(played.Set)
			return err
		}
	}
	if err := parallel.Do(one(0, before), one(1, after)); err != nil {
		return nil, err
	}
	return &RequestDiff{requests.Compare(firsts[0], firsts[1]), sets[0].Configuration}, sameConfiguration(sets[0], sets[1])
}
