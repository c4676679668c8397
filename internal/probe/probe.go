// Package probe runs a release in a sandbox, against a stand-in for the
// Messages API, to see what its bytes cannot show. It judges nothing, and no other code runs a release.
package probe

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/cache"
	"ccassay/internal/parallel"
	"ccassay/internal/probe/sandbox"
)

// DefaultDeadline limits one run of a release.
const DefaultDeadline = time.Minute

// ErrNoSandbox marks every error that says this machine cannot make a sandbox.
var ErrNoSandbox = sandbox.ErrUnavailable

// Prober turns scenarios into recordings. Set its fields before the first use.
type Prober struct {
	Configuration Configuration
	// Deadline limits each run of a release, if it is not zero.
	Deadline time.Duration
	// Cache keeps recordings for later probes, unless it is nil. Fresh replaces those that it holds.
	Cache *cache.Cache
	Fresh bool
	// Edition identifies the code that makes recordings, so that the cache gives none of another's.
	Edition string
	// Again says whether a scenario is to be played once more. It can be nil.
	Again func(*recording.Recording) bool
	// Progress is told of the start and of each scenario that has been played. It can be nil.
	Progress func(release string, done, total int)

	sandbox *sandbox.Sandbox
	getenv  func(string) string
}

// New fails within milliseconds, saying why, if no sandbox works here. It reads
// PATH and HOME to find bubblewrap and Node; a release sees neither.
func New(ctx context.Context, getenv func(string) string) (*Prober, error) {
	box, err := sandbox.New(ctx, getenv("PATH"))
	if err != nil {
		return nil, err
	}
	return &Prober{sandbox: box, getenv: getenv}, nil
}

// Played is what a probe recorded.
type Played struct {
	recording.Set
	Timing Timing
}

// Timing says where a probe's time went.
type Timing struct {
	Total time.Duration `json:"total_ns"`
	// Own is the part of Total during which no scenario was being played.
	Own time.Duration `json:"own_ns"`
	// ReleaseCPU is the processor time of the release, and of all that it started.
	ReleaseCPU time.Duration `json:"release_cpu_ns"`
	// Played counts the scenarios that were played now, and Reused those whose recordings were in the cache.
	Played int `json:"played"`
	Reused int `json:"reused"`
}

// Play records each scenario, which must be valid, with a release. baseline is for the scenarios that start one, and can be nil.
// A release that crashes, hangs or misbehaves gives a recording with a failure, not an error.
func (p *Prober) Play(ctx context.Context, target Target, baseline *Target, scenarios []*scenario.Scenario) (Played, error) {
	started := time.Now()
	own, err := p.launchOf(ctx, target)
	if err != nil {
		return Played{}, err
	}
	other := p.baselineLaunch(ctx, baseline, scenarios)
	played := Played{Set: recording.Set{Release: target.Identity, Configuration: p.Configuration.Configuration, Recordings: map[string]*recording.Recording{}}}
	shelf := p.shelfOf(target, own)
	stored := shelf.load()
	var stages []*stage
	for _, s := range scenarios {
		digest := s.Digest()
		if startsBaseline(s) {
			digest += other.digest
		}
		if known := stored[s.Name]; known != nil && known.Digest == digest && !p.Fresh {
			played.Recordings[s.Name] = known
		} else {
			stages = append(stages, &stage{Prober: p, scenario: s, digest: digest, launch: own, baseline: other})
		}
	}
	playingFrom := time.Now()
	recorded, err := p.recordAll(ctx, target.Label, stages)
	if err != nil {
		return Played{}, err
	}
	playing := time.Since(playingFrom)
	played.Timing.Reused = len(played.Recordings)
	for _, s := range stages {
		played.Timing.ReleaseCPU += s.cpu
		if recorded[s.scenario.Name].Skipped == "" {
			played.Timing.Played++
		}
	}
	maps.Copy(played.Recordings, recorded)
	shelf.add(stored, recorded)
	played.Timing.Total = time.Since(started)
	played.Timing.Own = played.Timing.Total - playing
	return played, nil
}

// baselineLaunch has no command unless some scenario starts a baseline that this machine can run.
func (p *Prober) baselineLaunch(ctx context.Context, baseline *Target, scenarios []*scenario.Scenario) launch {
	if baseline == nil || !slices.ContainsFunc(scenarios, startsBaseline) {
		return launch{}
	}
	found, _ := p.launchOf(ctx, *baseline) // the baseline's own probe reports the error
	return found
}

// recordAll plays more scenarios at once than there are processors, and those that wait longest first, so that waiting costs nothing.
func (p *Prober) recordAll(ctx context.Context, label string, stages []*stage) (map[string]*recording.Recording, error) {
	// Each release takes up to 300 MB.
	const waitingAtOnce, mostAtOnce = 6, 16
	slices.SortStableFunc(stages, func(a, b *stage) int { return cmp.Compare(b.scenario.Waits, a.scenario.Waits) })
	recorded := map[string]*recording.Recording{}
	var mutex sync.Mutex
	report := func() {
		if p.Progress != nil && len(stages) > 0 {
			p.Progress(label, len(recorded), len(stages))
		}
	}
	report()
	return recorded, parallel.Limited(min(runtime.GOMAXPROCS(0)+waitingAtOnce, mostAtOnce), len(stages), func(i int) error {
		played, err := stages[i].record(ctx)
		mutex.Lock()
		defer mutex.Unlock()
		recorded[played.Scenario] = played
		report()
		return err
	})
}
