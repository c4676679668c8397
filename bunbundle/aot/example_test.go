package aot_test

import (
	"fmt"
	"log"

	"ccassay/bunbundle/aot"
	"ccassay/internal/testkit/buntest"
)

func ExampleImage_Tables() {
	// With a real executable, the image comes from bunbundle's Bundle.Image.
	image, err := aot.Parse(buntest.Image{Literals: []string{"hello"}, Names: []string{"greet"}}.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	tables, err := image.Tables()
	if err != nil {
		log.Fatal(err)
	}
	for entry := range tables.Distinct() {
		fmt.Println(entry.List, entry.Text)
	}
	// Output:
	// literals hello
	// names greet
}

func ExampleImage_Graph() {
	image, err := aot.Parse(buntest.SampleProgram().Bytes())
	if err != nil {
		log.Fatal(err)
	}
	graph, err := image.Graph(nil)
	if err != nil {
		log.Fatal(err)
	}
	// The program calls lookUp(name, fallback) in a wrapper. Which names is the wrapper given?
	for _, lookUp := range graph.MethodCalls("lookUp") {
		wrapper, position, _ := graph.Parameter(lookUp.Argument(0))
		for _, call := range graph.Callers(wrapper) {
			for _, name := range graph.Branches(call.Argument(position)) {
				text, _ := graph.Text(name)
				fmt.Println(text, graph.Kind(call.Argument(position+1)))
			}
		}
	}
	// Unordered output:
	// colour boolean
	// light object
	// dark object
}
