package bunbundle

import (
	"testing"

	"ccassay/finders"
	"ccassay/internal/testkit/buntest"
)

func assertTiled(t *testing.T, regions []finders.Region, start, end int) {
	t.Helper()
	for _, region := range regions {
		if region.Start != start || region.End <= start {
			t.Fatalf("%+v does not follow byte %d", region, start)
		}
		start = region.End
	}
	if start != end {
		t.Fatalf("the regions end at %d, and the payload at %d", start, end)
	}
}

func FuzzParse(f *testing.F) {
	for _, layout := range buntest.Layouts {
		payload := buntest.Executable{Layout: layout, Modules: buntest.SampleModules()}.Payload()
		f.Add(payload, false)
		f.Add(append([]byte("runtime"), payload...), true)
	}
	f.Add(buntest.Compiled("1.0.0", buntest.Image{}).Payload(), false)
	f.Fuzz(func(t *testing.T, payload []byte, overlay bool) {
		var bundle *Bundle
		var err error
		buntest.AssertFrugal(t, len(payload), 64, func() {
			if bundle, err = Parse(payload, overlay); err == nil {
				assertTiled(t, bundle.Regions(0), bundle.Start, len(payload))
				if image, err := bundle.Image(); err == nil {
					_, _ = image.Tables()
				}
			}
		})
		if err != nil {
			return
		}
		for _, module := range bundle.Modules {
			// An asset is bounded by its stated limit, not by the input.
			if content, _ := module.Decode(); len(content) > MaxAssetSize {
				t.Fatalf("%s decodes to %d bytes", module.RelativeName(), len(content))
			}
		}
	})
}
