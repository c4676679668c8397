// Package probe runs a release in a sandbox, against a stand-in for the
// Messages API, to see what its bytes cannot show. It judges nothing, and no other code runs a release.
package probe

import (
	"cmp"
	"context"
	"time"

	"ccassay/finders/recording"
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

// Played is what a probe recorded.
type Played struct {
	// Recordings is by scenario.
	Recordings map[string]*recording.Recording
	Timing     Timing
}

// Timing says how much of a probe's time was ccassay's.
type Timing struct {
	Total time.Duration `json:"total_ns"`
	// Own is all but the release's running, plus the time for which it waited on the stand-in.
	Own time.Duration `json:"own_ns"`
}

// Play plays a conversation with a release, and resumes it.
// A release that crashes, hangs or misbehaves gives a recording with a failure, not an error.
func (p *Prober) Play(ctx context.Context, target Target, options Options) (Played, error) {
	started := time.Now()
	if err := checkKeepFolder(options.Keep); err != nil {
		return Played{}, err
	}
	session, err := p.NewSession(ctx, target)
	if err != nil {
		return Played{}, err
	}
	session.Deadline = cmp.Or(options.Deadline, DefaultDeadline)
	played, err := playWithinOneDay(ctx, session, time.Now)
	if err != nil {
		return Played{}, err
	}
	recorded := played.recording()
	if err := keep(recorded, options.Keep); err != nil {
		return Played{}, err
	}
	total := p.setup + time.Since(started)
	return Played{map[string]*recording.Recording{recorded.Scenario: recorded}, Timing{Total: total, Own: total - played.releaseTime}}, nil
}
