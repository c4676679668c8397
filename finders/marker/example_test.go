package marker_test

import (
	"fmt"
	"log"

	"ccassay/finders"
	"ccassay/finders/marker"
	"ccassay/finders/query"
)

func build(source string) *query.Build {
	return query.New(&finders.Program{Identity: finders.Identity{Version: "9.0.0", Label: "9.0.0", Layout: finders.Script}, Modules: []finders.Module{{Name: "cli.js", Source: []byte(source)}}})
}

func Example() {
	set, err := marker.NewSet([]query.Pattern{query.Literal("cacheScope:null")}, marker.ScopeProgram)
	if err != nil {
		log.Fatal(err)
	}
	table := marker.Compare(set, []marker.Column{set.Count(build("f({})")), set.Count(build("f({cacheScope:null})"))})
	for _, cell := range table.Rows[0].Cells {
		fmt.Printf("%s %q\n", cell.Count, cell.Change)
	}
	// Output:
	// 0 ""
	// 1 "added"
}
