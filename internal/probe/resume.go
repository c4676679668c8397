package probe

import (
	"cmp"
	"context"
	"strings"

	"ccassay/finders/scenario"
)

// MaxResumed is the size of the largest transcript that leaves a release room in the sandbox.
const MaxResumed = 48 << 20

// Resume has a release take up a copy of a transcript, and send one more prompt. The
// exchange holds the user's conversation, so it is never put in the cache.
func (p *Prober) Resume(ctx context.Context, target Target, transcript []byte) (Exchange, error) {
	launch, err := p.launchOf(ctx, target)
	if err != nil {
		return Exchange{}, err
	}
	// A long conversation would otherwise be summarised before it is sent.
	session := p.newSession(launch, &scenario.Scenario{Env: map[string]string{"DISABLE_AUTO_COMPACT": "1"}})
	session.put("~/.claude/projects/"+strings.ReplaceAll(scenario.Workspace, "/", "-")+"/"+SessionID+".jsonl", string(transcript))
	run := scenario.Run{Start: scenario.Resume, Driver: cmp.Or(scenario.Driver(p.Configuration.Driver), scenario.Print), Steps: []scenario.Step{{Prompt: "This prompt is from a probe."}}}
	return session.Play(ctx, run)
}
