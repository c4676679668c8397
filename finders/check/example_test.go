package check_test

import (
	"bytes"
	"fmt"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/finders/recording"
)

// A check that only a run can decide is untested after reading, and gets its verdict from a recording.
func Example() {
	checks := check.Set{{
		ID:        "retired-beta",
		Scenarios: []string{"turns"},
		Observe: func(played []*recording.Recording, finding *finders.Finding) finders.Unknown {
			finding.Conclude(finders.Clear, "The first request does not name it.")
			if bytes.Contains(played[0].Runs[0].Requests[0].Body, []byte("made-up-2030-01-01")) {
				finding.Conclude(finders.Affected, "The first request names it.")
			}
			return ""
		},
	}}
	build := query.New(&finders.Program{})
	read := checks.Read(build)
	request := recording.Request{Body: []byte(`{"anthropic_beta":["made-up-2030-01-01"]}`)}
	observed := checks.Observe(build, read, check.Probe{}, map[string]*recording.Recording{"turns": {Runs: []recording.Run{{Requests: []recording.Request{request}}}}})
	fmt.Println(read.Findings[0].Verdict, observed.Findings[0].Verdict, check.Judge([]check.Report{observed}, check.Judging{}).Outcome)
	// Output: untested affected affected
}
