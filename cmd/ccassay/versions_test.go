package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// newDownloadSession has a registry with two scripts and, for two platforms, 2.0.0.
func newDownloadSession(t *testing.T) *session {
	s, registry := newSession(t), npmtest.NewRegistry(t)
	for _, version := range []string{"1.0.9", "1.0.10"} {
		registry.PublishScript(version, buntest.Script(version, "run();"))
	}
	executable := string(buntest.Source("2.0.0", "run();").Bytes())
	registry.PublishExecutables("2.0.0", map[string]string{"linux-x64": executable, "win32-x64": executable})
	s.env["npm_config_registry"] = registry.URL
	return s
}

func TestVersionsCommand(t *testing.T) {
	s := newDownloadSession(t)
	buntest.WriteFile(t, s.env["HOME"], ".local/bin/claude", buntest.Source("1.0.10", "run();").Bytes())
	buntest.WriteFile(t, s.env["HOME"], ".local/share/claude/versions/0.0.1", []byte("\x7fELF"))
	s.expect(0, "info", "1.0.9", "latest@win32-x64")
	const header, rows = "version,published,cached,installed\n", "1.0.10,yes,,native\n2.0.0,latest,win32-x64,\n"
	for want, arguments := range map[string][]string{
		header + "1.0.9,yes,script,\n" + rows: {"versions", "--format", "csv"},
		header + rows:                         {"versions", "--format", "csv", "1.0.10..latest", "--offline"},
	} {
		if diff := cmp.Diff(want, s.expect(0, arguments...).stdout); diff != "" {
			t.Error(arguments, diff)
		}
	}
	assertContains(t, s.expect(0, "versions").stdout, "installed, native: 1.0.10", "unknown version", "truncated or damaged")
	assertContains(t, s.expect(2, "versions", "installed").stderr, "a version (2.1.84) or a range")

	delete(s.env, "npm_config_registry")
	got := s.expect(1, "versions", "--format", "json")
	assertContains(t, got.stdout, `"published": null`, `"version": "1.0.9"`, `"version": "1.0.10"`)
	assertContains(t, got.stderr, "pass --registry URL")
}
