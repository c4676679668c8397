package list_test

import (
	"fmt"
	"log"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
)

func Example() {
	kinds, err := list.Select(list.Env)
	if err != nil {
		log.Fatal(err)
	}
	program := &finders.Program{Modules: []finders.Module{{Name: "cli.js", Source: []byte("var name='PORT';serve(process.env[name])")}}}
	for item := range kinds[0].List(query.New(program)).Items {
		fmt.Println(item.Name)
	}
	// Output: PORT
}
