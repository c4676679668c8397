package release_test

import (
	"fmt"
	"log"

	"ccassay/finders/release"
)

func Example() {
	// An executable, a package folder or a folder that extract wrote opens the same way.
	r, err := release.Open("../../testdata/checks/affected.js")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Version, r.Layout, r.Modules[r.Entry].Name)

	// The modules point into the file, so use them first.
	if err := r.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: 9.0.0 script cli.js
}
