package elfscan

import (
	"bytes"
	"testing"

	"ccassay/internal/testkit/buntest"
)

func FuzzScan(f *testing.F) {
	payload := buntest.Source("1.0.0", "run();").Payload()
	for _, container := range buntest.Containers() {
		f.Add(container.Around(payload))
	}
	intel, arm := buntest.Executable{Container: buntest.MachO}, buntest.Executable{Container: buntest.MachO, ARM64: true}
	f.Add(buntest.Universal(false, intel.Around(payload), arm.Around(payload)))
	f.Add(buntest.Universal(true, arm.Around(payload)))
	f.Fuzz(func(t *testing.T, file []byte) {
		var found *Executable
		var err error
		buntest.AssertFrugal(t, len(file), 16, func() { found, err = Scan(file) })
		if err != nil {
			return
		}
		for _, r := range []Range{found.Image, found.Payload, found.Signature} {
			if r.Start < 0 || r.Start > r.End || r.End > len(file) {
				t.Fatalf("%+v does not lie in a file of %d bytes", r, len(file))
			}
		}
		if !bytes.HasSuffix(file[found.Payload.Start:found.Payload.End], []byte(Trailer)) {
			t.Fatal("the payload does not end with the trailer")
		}
	})
}
