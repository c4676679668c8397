package reports_test

import (
	"log"
	"os"

	"ccassay/finders"
	"ccassay/reports"
	"ccassay/reports/document"
)

func Example() {
	facts := finders.Facts{finders.TextFact("gate", "tengu_sample"), finders.BoolFact("saved", false)}
	if err := document.Write(document.Output{Writer: os.Stdout, Format: document.Markdown}, facts, reports.Facts); err != nil {
		log.Fatal(err)
	}
	// Output:
	// - gate: `tengu_sample`
	// - saved: `no`
}
