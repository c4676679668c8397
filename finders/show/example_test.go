package show_test

import (
	"fmt"
	"log"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/finders/show"
)

func ExampleDiff() {
	build := func(source string) *query.Build {
		return query.New(&finders.Program{Modules: []finders.Module{{Name: "cli.js", Source: []byte(source)}}})
	}
	before, after := build("function a(b){return b.ttl??300}"), build("function x(y){return y.ttl??3600}")
	difference, err := show.Diff(before, after, query.Literal("ttl"), show.Options{Limit: 1, Size: 1000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(difference.Places[0].Diff)
	// Output:
	// @@ -1,3 +1,3 @@
	//  function x(y) {
	// -  return y.ttl ?? 300
	// +  return y.ttl ?? 3600
	//  }
}
