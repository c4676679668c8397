// Package probe runs a release in a sandbox, against a stand-in for the
// Messages API, to see what its bytes cannot show. No other code runs a release.
package probe

import (
	"cmp"
	"context"
	"time"

	"ccassay/finders"
	"ccassay/internal/probe/sandbox"
)

// DefaultDeadline limits one run of a release.
const DefaultDeadline = time.Minute

// Prober runs releases. It can run several at once.
type Prober struct {
	sandbox *sandbox.Sandbox
	getenv  func(string) string
	// setup is how long New took, which counts toward each probe's time.
	setup time.Duration
}

// New fails within milliseconds, saying why, if no sandbox works here. It reads
// PATH and HOME to find bubblewrap and Node; a release sees neither.
func New(ctx context.Context, getenv func(string) string) (*Prober, error) {
	started := time.Now()
	box, err := sandbox.New(ctx, getenv("PATH"))
	if err != nil {
		return nil, err
	}
	return &Prober{sandbox: box, getenv: getenv, setup: time.Since(started)}, nil
}

// Options are the choices of one probe. The zero value is the default.
type Options struct {
	// Keep is a new or empty folder in which to save the requests and the transcript.
	Keep string
	// Deadline limits each of the release's two runs.
	Deadline time.Duration
}

// Result is what a probe saw.
type Result struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	// Findings leaves out a check that the release gave no occasion for; a fact then says why.
	Findings finders.List[finders.Finding] `json:"findings"`
	Facts    finders.Facts                 `json:"facts"`
	Limits   finders.List[string]          `json:"limits"`
	Timing   Timing                        `json:"timing"`
}

// Timing says how much of a probe's time was ccassay's.
type Timing struct {
	Total time.Duration `json:"total_ns"`
	// Own is all but the release's running, plus the time for which it waited on the stand-in.
	Own time.Duration `json:"own_ns"`
}

// Run plays a conversation with a release, resumes it, and judges the requests.
// A release that crashes, hangs or misbehaves gives unknown findings, not an error.
func (p *Prober) Run(ctx context.Context, target Target, options Options) (Result, error) {
	started := time.Now()
	if err := checkKeepFolder(options.Keep); err != nil {
		return Result{}, err
	}
	session, err := p.NewSession(ctx, target)
	if err != nil {
		return Result{}, err
	}
	session.Deadline = cmp.Or(options.Deadline, DefaultDeadline)
	played, err := playWithinOneDay(ctx, session, time.Now)
	if err != nil {
		return Result{}, err
	}
	if err := played.keep(options.Keep); err != nil {
		return Result{}, err
	}
	result := played.judge(target.Identity)
	total := p.setup + time.Since(started)
	result.Timing = Timing{Total: total, Own: total - played.releaseTime}
	return result, nil
}
