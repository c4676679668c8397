package elfscan_test

import (
	"bytes"
	"fmt"
	"log"

	"ccassay/elfscan"
	"ccassay/internal/testkit/buntest"
)

func Example() {
	file := buntest.Source("1.0.0", "run();").Bytes() // or os.ReadFile of a Bun executable

	executable, err := elfscan.Scan(file)
	if err != nil {
		log.Fatal(err)
	}
	payload := file[executable.Payload.Start:executable.Payload.End]
	fmt.Println(executable.Container, executable.Platform, bytes.HasSuffix(payload, []byte(elfscan.Trailer)))
	// Output: elf linux-x64 true
}
