package ccassay_test

import (
	"fmt"
	"io/fs"

	"ccassay"
)

func Example() {
	_, err := fs.Stat(ccassay.Source, "finders/program.go")
	fmt.Println(err == nil)
	// Output: true
}
