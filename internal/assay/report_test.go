package assay

import (
	"testing"

	"ccassay/finders/check"
)

func TestAFailedRunNamesNoFolder(t *testing.T) {
	for message, want := range map[string]string{
		"/home/a b/.nvm/bin/node does not run":         "…/node does not run",
		`bwrap: cannot find "/srv/someone/claude" now`: `bwrap: cannot find "…/claude" now`,
		"no POST v1/messages came":                     "no POST v1/messages came",
	} {
		examined := check.Report{Probe: &check.Probe{NotRun: message}}
		Reporter{Home: "/home/a b"}.hideFolders(&examined)
		if examined.Probe.NotRun != want {
			t.Errorf("got %q, want %q", examined.Probe.NotRun, want)
		}
	}
}
