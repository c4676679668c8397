package transcript

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func textOf(path string) string { return string(must(os.ReadFile(path))) }

func appendTo(path, text string) {
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
	must(file.WriteString(text))
	check(file.Close())
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want %q", err, want)
	}
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%.3000s", diff)
	}
}

func inspect(t *testing.T, path string) *Inspection {
	return must(Home{}.Inspect(t.Context(), path, Options{FirstPrompt: true}))
}

func repair(t *testing.T, path string) *Repair {
	return must(Home{}.Repair(t.Context(), path, RepairOptions{Write: true}))
}

// nulled is text with null for the timestamps of the built rows of those numbers.
func nulled(text string, rows ...string) string {
	for _, number := range rows {
		mark := `"uuid":"row-` + number + `","timestamp":`
		before, after, _ := strings.Cut(text, mark)
		text = before + mark + "null" + after[len(`"2026-03-01T09:00:00.000Z"`):]
	}
	return text
}
