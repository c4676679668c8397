package bunbundle_test

import (
	"fmt"
	"log"

	"ccassay/bunbundle"
	"ccassay/internal/testkit/buntest"
)

func Example() {
	// In a real executable, elfscan.Scan says where the payload is.
	payload := buntest.Source("1.0.0", "run();", buntest.Module{Name: "guide.md.zst", Kind: buntest.Zstd, Contents: "# Guide"}).Payload()

	bundle, err := bunbundle.Parse(payload, false)
	if err != nil {
		log.Fatal(err)
	}
	for _, module := range bundle.Modules {
		content, err := module.Decode()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %q\n", module.RelativeName(), content)
	}
	// Output:
	// cli: "// Version: 1.0.0\nrun();\n"
	// guide.md.zst: "# Guide"
}
