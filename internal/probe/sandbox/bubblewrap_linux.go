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
	output, err := s.try(ctx)
	if err != nil && strings.Contains(output, "Unknown option") {
		s.isOld = true
		output, err = s.try(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%w: bubblewrap failed (%w): %s. %s", ErrUnavailable, err, strings.TrimSuffix(output, "."), remedy(output, isRestrictedByAppArmor()))
	}
	return s, nil
}

func (s *Sandbox) try(ctx context.Context) (string, error) {
	trial, err := s.command(ctx, Job{Scratch: "/scratch", Directory: "/"}, nil)
	if err != nil {
		return "", err
	}
	output, err := trial.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func isRestrictedByAppArmor() bool {
	setting, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") // only Ubuntu's kernels have it
	return strings.TrimSpace(string(setting)) == "1"
}

// remedy says what to do about bubblewrap's complaint.
func remedy(complaint string, appArmor bool) string {
	const (
		inContainer = "start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
		elsewhere   = "Or record on another machine with probe --keep FOLDER, and pass that folder as the release"
	)
	switch {
	case strings.Contains(complaint, "mount proc"):
		return "A container seems to hide parts of /proc: " + inContainer + ". " + elsewhere
	case appArmor:
		return "AppArmor restricts user namespaces here: give bwrap a profile that allows userns, as docs/reference/probe.md shows, " +
			"or run sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. " + elsewhere
	}
	return "It must be allowed to create user namespaces. In a container, " + inContainer +
		"; otherwise see that the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone are not 0. " + elsewhere
}

// command prepares bubblewrap for a job. The caller closes its ExtraFiles, the first of which is control.
func (s *Sandbox) command(ctx context.Context, job Job, control *os.File) (*exec.Cmd, error) {
	command := exec.CommandContext(ctx, s.bubblewrap)
	command.Env = []string{}
	command.Dir = "/"
	command.ExtraFiles = []*os.File{control}
	add := func(arguments ...string) { command.Args = append(command.Args, arguments...) }

	add("--unshare-all", "--unshare-user", "--cap-drop", "ALL")
	add("--uid", "1000", "--gid", "1000", "--hostname", "sandbox")
	add("--die-with-parent", "--new-session", "--as-pid-1")
	add("--proc", "/proc", "--dev", "/dev")
	if s.isOld {
		add("--cap-add", "CAP_SYS_ADMIN", "--tmpfs", "/tmp", "--tmpfs", job.Scratch)
	} else {
		size := strconv.Itoa(maxScratchBytes)
		add("--disable-userns", "--size", size, "--tmpfs", "/tmp", "--size", size, "--tmpfs", job.Scratch)
	}
	for _, path := range systemLibraries {
		add("--ro-bind-try", path, path)
	}
	add("--ro-bind", s.self, launcherPath, "--symlink", "usr/bin", "/bin")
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
	add("--chdir", job.Scratch, "--", launcherPath)
	if s.isOld {
		add(confineArgument)
	}
	streams := pipesArgument
	if job.Terminal {
		streams = terminalArgument
	}
	add(streams, job.Directory)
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
