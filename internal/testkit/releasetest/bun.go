package releasetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Bun runs a public Bun release in folder, and returns what it printed.
func Bun(t testing.TB, version, folder string, arguments ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), fetchBun(t, version), arguments...)
	command.Env = []string{"HOME=" + t.TempDir(), "DO_NOT_TRACK=1"}
	return output(t, folder, command)
}

func fetchBun(t testing.TB, version string) string {
	t.Helper()
	// Bun compiles ahead of time only for the platform that it runs on, so each architecture is tested where it is the host.
	platform := runtime.GOOS + "-" + map[string]string{"amd64": "x64", "arm64": "aarch64"}[runtime.GOARCH]
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" || strings.HasSuffix(platform, "-") {
		t.Skip("Bun is fetched only for Linux and macOS, on x86-64 and arm64")
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(cache, "ccassay-tools", "bun", version)
	bun := filepath.Join(folder, "package", "bin", "bun")
	if _, err := os.Stat(bun); err == nil {
		return bun
	}
	// It is unpacked aside, so that an interrupted run leaves no half of a Bun.
	partial := filepath.Join(folder, "partial")
	if err := os.MkdirAll(partial, 0o755); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(partial) }()
	tarball := output(t, partial, exec.CommandContext(t.Context(), "npm", "pack", "--silent", "@oven/bun-"+platform+"@"+version))
	output(t, partial, exec.CommandContext(t.Context(), "tar", "xzf", strings.TrimSpace(string(tarball))))
	if err := os.Rename(filepath.Join(partial, "package"), filepath.Join(folder, "package")); err != nil {
		t.Fatal(err)
	}
	return bun
}

func output(t testing.TB, folder string, command *exec.Cmd) []byte {
	t.Helper()
	var stderr strings.Builder
	command.Dir, command.Stderr = folder, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return stdout
}
