package query_test

import (
	"fmt"

	"ccassay/finders"
	"ccassay/finders/query"
)

// build stands in for release.Open, which gives the program of a file.
func build(source string) *query.Build {
	return query.New(&finders.Program{Identity: finders.Identity{Version: "9.0.0", Label: "9.0.0", Layout: finders.Script}, Modules: []finders.Module{{Name: "cli.js", Source: []byte(source)}}})
}

func ExampleBuild_Find() {
	b := build("var tool='Read',a=`Use the ${tool} tool first.`,b=(p)=>`Results are kept in ${p} until you leave.`")
	patterns := []query.Pattern{query.Literal("Use the Read tool first."), query.Literal("Results are kept in /tmp until you leave."), query.Literal("absent")}
	for _, matches := range b.Find(patterns, 1) {
		fmt.Println(matches.Found(), matches.Absent(), matches.Unknown != "")
	}
	// Output:
	// true false false
	// false false true
	// false true false
}

func ExampleBuild_Code() {
	code, unknown := build("var limit=4;ask('retries',limit)").Code()
	if unknown != "" {
		fmt.Println(unknown)
		return
	}
	mentions, _ := code.Mentions("retries")
	call, position, _ := mentions[0].PassedTo()
	fmt.Println(query.Constant(call.Argument(position + 1)))
	// Output: 4
}
