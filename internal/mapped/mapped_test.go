package mapped

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
)

func TestRefusesWhatCannotBeMapped(t *testing.T) {
	folder := t.TempDir()
	huge := buntest.WriteFile(t, folder, "huge", nil)
	if err := os.Truncate(huge, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		folder: "not a regular file",
		huge:   "the file is over the limit of 2 GiB",
		buntest.WriteFile(t, folder, "empty", nil): "the file is empty",
	} {
		if _, err := Open(path); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %q", filepath.Base(path), err, want)
		}
	}
}

func TestDiscardLosesNothing(t *testing.T) {
	content := strings.Repeat("several pages ", 10_000)
	file, err := Open(buntest.WriteFile(t, t.TempDir(), "file", []byte(content)))
	if err != nil {
		t.Fatal(err)
	}
	onHeap := []byte(content)
	for _, part := range [][]byte{file.Bytes, file.Bytes[5000:5001], file.Bytes[len(content):], nil, onHeap} {
		file.Discard(part)
	}
	if string(file.Bytes) != content || string(onHeap) != content {
		t.Error("bytes changed")
	}
	if err := file.Close(); err != nil {
		t.Error(err)
	}
}
