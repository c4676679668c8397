package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/parallel"
	"ccassay/internal/probe/sandbox"
)

// ErrCannotRun marks every error that says this machine cannot run one release, though it has a sandbox.
var ErrCannotRun = errors.New("cannot be run here")

// Target is a release to run.
type Target struct {
	finders.Identity
	// Path is its cli.js or executable.
	Path string
	// digest identifies the file's content. It is empty where there is no such file.
	digest string
}

// TargetOf reads the whole of a release's file. The target outlives the release, for as long as the file stays.
func TargetOf(r *release.Release) Target {
	target := Target{Identity: r.Identity, Path: r.Path}
	if r.File == nil {
		return target
	}
	const partLength = 8 << 20
	parts := slices.Collect(slices.Chunk(r.File, partLength))
	hashes := make([]uint64, len(parts))
	parallel.Each(len(parts), func(i int) {
		hashes[i] = xxhash.Sum64(parts[i])
		r.Discard(parts[i])
	})
	target.digest = fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprint(hashes)))
	return target
}

// launch is how to start a release inside the sandbox.
type launch struct {
	command []string
	mounts  []sandbox.Mount
	// digest identifies the release and any Node that runs it.
	digest string
}

func (p *Prober) launchOf(ctx context.Context, target Target) (launch, error) {
	if target.digest == "" {
		return launch{}, fmt.Errorf("%s %w: a folder that extract wrote has no runtime; pass the release itself", target.Label, ErrCannotRun)
	}
	path, err := filepath.Abs(target.Path)
	if err != nil {
		return launch{}, err
	}
	if target.Layout == finders.Script {
		node, err := p.findNode(ctx)
		if err != nil {
			return launch{}, fmt.Errorf("%s %w: %w", target.Label, ErrCannotRun, err)
		}
		// Without its package.json, only the name tells Node that this is an ES module.
		const script = "/release/cli.mjs"
		node.command = append(node.command, script)
		node.mounts = append(node.mounts, sandbox.Mount{Source: path, Target: script})
		node.digest += target.digest
		return node, nil
	}
	here := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	if strings.TrimSuffix(target.Platform, "-musl") != here {
		return launch{}, fmt.Errorf("%s %w: it is built for %s, and this machine is %s", target.Label, ErrCannotRun, target.Platform, here)
	}
	const executable = "/release/claude"
	return launch{[]string{executable}, []sandbox.Mount{{Source: path, Target: executable, Executable: true}}, target.digest}, nil
}

// findNode asks the user's Node where it is and what it loads. What PATH holds
// may be a version manager's shim, and its libraries may be anywhere.
func (p *Prober) findNode(ctx context.Context) (launch, error) {
	node, ok := sandbox.LookPath(p.getenv("PATH"), "node")
	if !ok {
		return launch{}, errors.New("a cli.js needs node, which is not on PATH")
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	query := exec.CommandContext(ctx, node, "-p", "JSON.stringify([process.version, process.execPath, ...process.report.getReport().sharedObjects])")
	query.Env = []string{"PATH=" + p.getenv("PATH"), "HOME=" + p.getenv("HOME")}
	query.WaitDelay = time.Second
	answer, err := query.Output()
	if err != nil {
		return launch{}, fmt.Errorf("%s does not run: %w", node, err)
	}
	var files []string
	if err := json.Unmarshal(answer, &files); err != nil || len(files) < 2 {
		return launch{}, fmt.Errorf("%s does not answer as Node does", node)
	}
	version, files := files[0], files[1:]
	// Debian keeps some of Node's built-in modules here.
	builtins, _ := filepath.Glob("/usr/share/nodejs")
	found := launch{command: []string{files[0]}, digest: version}
	for _, file := range append(files, builtins...) {
		if filepath.IsAbs(file) && !sandbox.IsSystemLibrary(file) {
			found.mounts = append(found.mounts, sandbox.Mount{Source: file, Target: filepath.Clean(file)})
		}
	}
	return found, nil
}
