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
