package finders_test

import (
	"encoding/json"
	"fmt"

	"ccassay/finders"
)

// A fact that could not be told is null, never 0 or false.
func ExampleFinding() {
	finding := finders.Finding{Check: "sample"}
	finding.Add(finders.BoolFact("saved", true), finders.UnknownFact("gate", "it is set at run time"))
	finding.Conclude(finders.Clear, "It is saved.")

	facts, err := json.Marshal(finding.Facts)
	fmt.Println(finding.Verdict, string(facts), err)
	// Output: clear {"saved":true,"gate":null} <nil>
}
