package builtin_test

import (
	"fmt"
	"log"

	"ccassay/finders/check/builtin"
	"ccassay/finders/query"
	"ccassay/finders/release"
)

func Example() {
	r, err := release.Open("../../../testdata/checks/affected.js")
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range builtin.Checks().Read(query.New(&r.Program)).Findings {
		if finding.Check == builtin.SuffixDrift {
			fmt.Println(finding.Verdict)
		}
	}
	if err := r.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: affected
}
