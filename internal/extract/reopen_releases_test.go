//go:build releases

package extract

import (
	"slices"
	"testing"

	"ccassay/internal/testkit/releasetest"
)

func TestRealFolderOpensAsItsRelease(t *testing.T) {
	for _, argument := range []string{"2.1.84", "2.1.113@win32-x64", "2.1.337@linux-x64"} {
		r, folder := releasetest.Open(t, argument), t.TempDir()
		if _, err := Extract(t.Context(), r, Options{Folder: folder}); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(contentOf(t, r.Path), contentOf(t, folder)) {
			t.Errorf("the folder of %s differs from it", argument)
		}
	}
}
