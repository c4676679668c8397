package rules_test

import (
	"fmt"

	"ccassay/finders"
	"ccassay/finders/check/rules"
	"ccassay/finders/query"
)

func Example() {
	loaded, err := rules.Parse("ours.yaml", []byte(`
id: switch-gone
fault: A switch that we rely on is gone.
affected_when:
  not: {text: OUR_SWITCH}
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	program := &finders.Program{Modules: []finders.Module{{Name: "cli.js", Source: []byte(`if(process.env.OTHER_SWITCH)run()`)}}}
	finding := rules.Checks(loaded).Read(query.New(program)).Findings[0]
	fmt.Println(finding.Verdict, "-", finding.Reason)
	// Output: affected - A switch that we rely on is gone. The release lacks "OUR_SWITCH".
}
