package aot

import (
	"testing"

	"ccassay/internal/testkit/buntest"
)

func FuzzTables(f *testing.F) {
	for _, format := range []int{5, 6, 8} {
		image := buntest.SampleImage()
		image.Format, image.ShortHeads = format, format == 6
		f.Add(image.Bytes())
	}
	f.Add(buntest.Image{Coded: []string{"a", "ab"}}.Bytes())
	f.Fuzz(func(t *testing.T, image []byte) {
		buntest.AssertFrugal(t, len(image), 128, func() {
			tables, err := tablesOf(image)
			if err != nil {
				return
			}
			for entry := range tables.Distinct() {
				if entry.Text == "" {
					t.Fatalf("%s %d is empty", entry.List, entry.Index)
				}
			}
			for array := range tables.Arrays() {
				if array.Text[0] != '[' || array.Text[len(array.Text)-1] != ']' {
					t.Fatalf("%q is not an array", array.Text)
				}
			}
		})
	})
}
