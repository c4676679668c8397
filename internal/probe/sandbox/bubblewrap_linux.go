package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// New finds bubblewrap in a PATH value and makes one empty sandbox, which takes a few milliseconds.
func New(ctx context.Context, searchPath string) (*Sandbox, error) {
	bubblewrap, ok := LookPath(searchPath, "bwrap")
	if !ok {
		return nil, fmt.Errorf("%w: bwrap is not on PATH; install the package bubblewrap", ErrUnavailable)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	s := &Sandbox{bubblewrap: bubblewrap, self: self}
	trial, err := s.command(ctx, Job{Scratch: "/scratch", Directory: "/"}, nil)
	if err != nil {
		return nil, err
	}
	if output, err := trial.CombinedOutput(); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("%w: bubblewrap 0.8 or later must be allowed to create user namespaces, but it failed (%w): %s",
			ErrUnavailable, err, strings.TrimSpace(string(output)))
	}
	return s, nil
}

// command prepares bubblewrap for a job. The caller closes its ExtraFiles, the first of which is control.
func (s *Sandbox) command(ctx context.Context, job Job, control *os.File) (*exec.Cmd, error) {
	command := exec.CommandContext(ctx, s.bubblewrap)
	command.Env = []string{}
	command.Dir = "/"
	command.ExtraFiles = []*os.File{control}
	add := func(arguments ...string) { command.Args = append(command.Args, arguments...) }

	add("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL")
	add("--uid", "1000", "--gid", "1000", "--hostname", "sandbox")
	add("--die-with-parent", "--new-session", "--as-pid-1")
	add("--proc", "/proc", "--dev", "/dev")
	for _, folder := range []string{"/tmp", job.Scratch} {
		add("--size", strconv.Itoa(maxScratchBytes), "--tmpfs", folder)
	}
	for _, path := range systemLibraries {
		add("--ro-bind-try", path, path)
	}
	add("--ro-bind", s.self, launcherPath)
	for _, mount := range job.Mounts {
		if !mount.Executable || unix.Access(mount.Source, unix.X_OK) == nil {
			add("--ro-bind", mount.Source, mount.Target)
			continue
		}
		// bubblewrap makes a copy in memory, which leaves the user's file as it is.
		source, err := os.Open(mount.Source)
		if err != nil {
			closeAll(command.ExtraFiles)
			return nil, err
		}
		add("--perms", "0555", "--ro-bind-data", strconv.Itoa(controlDescriptor+len(command.ExtraFiles)), mount.Target)
		command.ExtraFiles = append(command.ExtraFiles, source)
	}
	for _, folder := range []string{"/proc", "/dev", "/"} {
		add("--remount-ro", folder)
	}
	// The launcher starts in Scratch, because Directory does not exist until the files are in place.
	add("--chdir", job.Scratch, "--", launcherPath, job.Directory)
	add(job.Environment...)
	add(endOfEnvironment)
	add(job.Command...)
	return command, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
