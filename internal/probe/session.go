package probe

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
)

// SessionID is the id of every scripted conversation.
const SessionID = "cca55a70-0000-4000-8000-000000000001"

// The two folders of a session, as named in its Files.
const (
	HomeFolder      = "home"
	WorkspaceFolder = "work"
)

// Session is one conversation with a release, over any number of runs.
type Session struct {
	// Scratch is where the release sees Files.
	Scratch string
	// Files is the home and the workspace. Each run starts from it and replaces it.
	Files sandbox.Files
	// Deadline limits each run.
	Deadline time.Duration

	sandbox *sandbox.Sandbox
	launch  launch
	runs    int
}

// Turn is one run of the release.
type Turn struct {
	Prompt string
	// Resume continues the conversation, where otherwise it is started.
	Resume bool
	// Flags and Environment (NAME=value) are added to the usual ones.
	Flags, Environment []string
	// Replies answer the conversation's requests in order. After the last, the stand-in ends the turn.
	Replies []standin.Reply
}

// Exchange is what happened in one turn.
type Exchange struct {
	standin.Recording
	sandbox.Outcome
}

// NewSession prepares a conversation in an empty home and an empty workspace.
func (p *Prober) NewSession(ctx context.Context, target Target) (*Session, error) {
	launch, err := p.launchOf(ctx, target)
	if err != nil {
		return nil, err
	}
	return &Session{
		Scratch:  "/probe",
		Files:    sandbox.Files{HomeFolder: {Folder: true}, WorkspaceFolder: {Folder: true}},
		Deadline: DefaultDeadline,
		sandbox:  p.sandbox,
		launch:   launch,
	}, nil
}

// Path returns where the release sees a file of the workspace.
func (s *Session) Path(name string) string { return path.Join(s.Scratch, WorkspaceFolder, name) }

// Play runs the release once.
func (s *Session) Play(ctx context.Context, turn Turn) (Exchange, error) {
	s.runs++
	server := &standin.Server{Name: fmt.Sprintf("standin%d", s.runs), Prompt: turn.Prompt, Replies: turn.Replies}
	start := "--session-id"
	if turn.Resume {
		start = "--resume"
	}
	outcome, err := s.sandbox.Run(ctx, sandbox.Job{
		Command: slices.Concat(s.launch.command, []string{"-p", turn.Prompt, start, SessionID, "--permission-mode", "acceptEdits"}, turn.Flags),
		Environment: append([]string{
			"HOME=" + path.Join(s.Scratch, HomeFolder),
			"ANTHROPIC_BASE_URL=http://" + sandbox.Address,
			"ANTHROPIC_API_KEY=stand-in",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_AUTOUPDATER=1",
		}, turn.Environment...),
		Mounts:    s.launch.mounts,
		Scratch:   s.Scratch,
		Files:     s.Files,
		Directory: s.Path(""),
		Handler:   server,
		Deadline:  s.Deadline,
	})
	if err == nil {
		s.Files = outcome.Files
	}
	return Exchange{Recording: server.Recording(), Outcome: outcome}, err
}

// TranscriptName returns the name in Files of the conversation's transcript.
func (s *Session) TranscriptName() (string, bool) { return transcriptName(s.Files) }

func transcriptName(files sandbox.Files) (string, bool) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if matched, _ := path.Match(HomeFolder+"/.claude/projects/*/"+SessionID+".jsonl", name); matched {
			return name, true
		}
	}
	return "", false
}
