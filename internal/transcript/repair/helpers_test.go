package repair

import (
	"os"
	"strings"
	"testing"

	"ccassay/internal/testkit/transcripttest/expect"
	"ccassay/internal/transcript"
	"ccassay/internal/transcript/locate"
)

func textOf(path string) string { return string(expect.Must(os.ReadFile(path))) }

func appendTo(path, text string) {
	file := expect.Must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
	expect.Must(file.WriteString(text))
	expect.NoError(file.Close())
}

func inspect(t *testing.T, path string) *transcript.Inspection {
	return expect.Must(transcript.Inspect(t.Context(), locate.Home{}, path, transcript.Options{FirstPrompt: true}))
}

func repair(t *testing.T, path string) *Result {
	return expect.Must(Repair(t.Context(), path, Options{Write: true}))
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
