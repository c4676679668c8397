// Package driver plays the user's part in one run of a release: it types the
// steps of a scenario, and waits for what each leads to.
package driver

import (
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"time"

	"ccassay/finders/scenario"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
)

// The two folders of a sandbox's scratch folder.
const (
	HomeFolder      = "home"
	WorkspaceFolder = "work"
)

const (
	// patience ends a wait for something that a release may never do. The witnesses then say what is missing.
	patience = 20 * time.Second
	// settling lets a release act on something that it has been seen to receive.
	settling = 300 * time.Millisecond
	polling  = 10 * time.Millisecond
)

// Driver holds one run's conversation. It takes what the release writes to stdout.
type Driver interface {
	io.Writer
	// Flags put the release in the driver's mode.
	Flags() []string
	// Drive plays every step, and then ends the release.
	Drive(context.Context, sandbox.Process)
}

// New returns a driver for some steps, or says why that kind cannot play them.
func New(kind scenario.Driver, steps []scenario.Step, server *standin.Server) (Driver, error) {
	for i, step := range steps {
		isPlain := step.Image == "" && !step.Deny && step.Mode == "" && step.Model == ""
		isTyped := step.Prompt == "" || strings.TrimSpace(step.Prompt) != "" && !strings.Contains(step.Prompt, "\n")
		switch {
		case kind == scenario.Print && (i > 0 || step.Prompt == "" || !isPlain):
			return nil, errors.New("print mode takes one prompt and nothing else")
		case kind == scenario.Terminal && (!isPlain || !isTyped):
			return nil, errors.New("the terminal driver types single lines, and cannot send an image, deny a permission, or change the mode or the model")
		}
	}
	shared := &script{steps: steps, server: server}
	switch kind {
	case scenario.Print:
		return printMode{Writer: io.Discard, prompt: server.Expand(steps[0].Prompt)}, nil
	case scenario.Terminal:
		return &terminal{script: shared}, nil
	}
	return newSDK(shared), nil
}

// printMode passes its one prompt as an argument.
type printMode struct {
	io.Writer
	prompt string
}

func (p printMode) Flags() []string { return []string{"-p", p.prompt} }

func (printMode) Drive(_ context.Context, process sandbox.Process) { process.Input.Close() }

// user is what differs between the drivers that hold a conversation of many steps.
type user interface {
	// act sends a step's prompt, interruption or change of mode or model, and returns once the release has taken it.
	act(ctx context.Context, index int)
	// awaitTurn returns when the turn that answers the prompt of a step is over.
	awaitTurn(ctx context.Context, prompted int)
}

// script is what they share.
type script struct {
	steps  []scenario.Step
	server *standin.Server
}

// play reports whether the release is still there after the last step.
func (s *script) play(ctx context.Context, process sandbox.Process, u user) bool {
	prompted := 0
	for i, step := range s.steps {
		s.server.Enter(i)
		if step.MainCue() != "" || step.Prompt != "" {
			prompted = i
		}
		switch {
		case step.Kill:
			process.Kill()
			return false
		case step.Write != nil:
			s.write(process, step.Write)
		case step.Connect != "":
			s.server.Connect(step.Connect)
		default:
			u.act(ctx, i)
		}
		switch what, argument := step.Awaited(); {
		case what == scenario.AwaitTurn && (step.Prompt != "" || prompted != i || s.startsByItself(ctx, i)):
			u.awaitTurn(ctx, prompted)
		case what != scenario.AwaitNothing:
			s.await(ctx, process, i, what, argument)
		}
	}
	return ctx.Err() == nil
}

// startsByItself reports whether the release begins the turn of a step that has a cue and no prompt.
func (s *script) startsByItself(ctx context.Context, step int) bool {
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.server.Await(patient, step, func(p standin.Progress) bool { return p.Asked || p.OffScript || !p.Expected })
	return s.server.Progress(step).Asked
}

func (s *script) await(ctx context.Context, process sandbox.Process, step int, what, argument string) {
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch what {
	case scenario.AwaitReplies:
		s.server.Await(patient, step, func(p standin.Progress) bool { return p.Scripted })
	case scenario.AwaitMCP:
		s.server.AwaitMCP(patient, argument)
	case scenario.AwaitFile:
		for !exists(process, argument) && patient.Err() == nil {
			standin.Pause(patient, polling)
		}
	}
	standin.Pause(ctx, settling)
}

func exists(process sandbox.Process, name string) bool {
	_, err := process.Scratch.Lstat(Place(name))
	return err == nil
}

// write replaces files. The release can prevent that, and a witness then says so.
func (s *script) write(process sandbox.Process, files map[string]string) {
	for name, content := range files {
		_ = process.Scratch.Remove(Place(name))
		_ = sandbox.Files{Place(name): {Data: []byte(s.server.Expand(content))}}.Write(process.Scratch)
	}
}

// Place returns where in the scratch folder a scenario's file is.
func Place(name string) string {
	if inHome, ok := strings.CutPrefix(name, "~/"); ok {
		return path.Join(HomeFolder, inHome)
	}
	return path.Join(WorkspaceFolder, name)
}
