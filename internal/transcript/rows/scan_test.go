package rows

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"ccassay/internal/parallel"
	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
)

// places notes where each row was found.
type places []string

func (s *places) Row(r *Row) {
	*s = append(*s, fmt.Sprint(r.Line, r.Offset, len(r.CWD)))
}

func (s *places) EndOfFile(_ int, file *os.File, _ LineCounts) error { return file.Close() }

func TestEveryLineIsReadOnceWhereverChunksEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const frame = len(`{"type":"user","cwd":""}` + "\n")
	for range 12 {
		var text strings.Builder
		var want []string
		for line := 1; line <= 12; line++ {
			toBoundary := chunkSize - text.Len()%chunkSize
			length := []int{100, toBoundary, toBoundary + overhang, 2*chunkSize + toBoundary}[random.IntN(4)] + random.IntN(5) - 2
			length = max(length-frame, 0)
			want = append(want, fmt.Sprint(line, text.Len(), length))
			text.WriteString(`{"type":"user","cwd":"` + strings.Repeat("x", length) + "\"}\n")
		}
		size := text.Len() - random.IntN(2)
		file := expect.Must(os.Open(transcripttest.Save(t, text.String()[:size])))
		var got places
		expect.NoError(Scan(t.Context(), []Source{{int64(size), func() (*os.File, error) { return file, nil }}}, &got))
		expect.Equal(t, got, want)
	}
}

func FuzzRow(f *testing.F) {
	for _, line := range transcripttest.Edited(f).Compact(`"preservedSegment":{"headUuid":"a"}`).Lines {
		f.Add(line)
	}
	f.Add(` { "timestamp" : null , "cwd" : "\\\"\\" , "x" : [ {"]":"}"} ] } `)
	f.Fuzz(func(t *testing.T, line string) {
		r, ok := Parse([]byte(line))
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(line), &members) != nil || members == nil || strings.Contains(line, "\n") {
			return
		}
		if !ok && !utf8.ValidString(line) {
			return // a uuid or a timestamp must be text
		}
		if !ok {
			t.Fatal("valid JSON was refused")
		}
		if !strings.Contains(line, `\u`) {
			expect.Equal(t, line[r.TimestampAt:][:len(r.Timestamp)], string(members["timestamp"]))
		}
	})
}

func FuzzPlaceholders(f *testing.F) {
	f.Add("cch=00000cch=0000000000 cch=0000 xcch=00000")
	f.Fuzz(func(t *testing.T, text string) {
		expect.Equal(t, countPlaceholders([]byte(text)), strings.Count(text, Placeholder))
	})
}

// The standard decoder replaces a lone surrogate, and nothing else in valid UTF-8, by U+FFFD.
func FuzzLoneSurrogate(f *testing.F) {
	for _, text := range []string{`\ud83d\ude00`, `\ud83d`, `a text that is long enough to be read in words has \uDE00 in the middle of all the rest`, `\\ud83d`, `\\\ud83d`, `\ud83d\ud83d\ude00`, `\ud83d\n`, `\u00e9\ud83d\ude00\ude00`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, escaped string) {
		got := hasLoneSurrogate([]byte(escaped))
		var text string
		err := json.Unmarshal([]byte(`"`+escaped+`"`), &text)
		if err == nil && !strings.ContainsRune(escaped, utf8.RuneError) && !strings.Contains(strings.ToLower(escaped), "fffd") {
			expect.Equal(t, got, strings.ContainsRune(text, utf8.RuneError))
		}
	})
}

// truncator empties the file as soon as it gets a row.
type truncator struct{ path string }

func (t truncator) Row(r *Row) {
	expect.NoError(os.Truncate(t.path, 0))
	Unescape(r.CWD)
}

func (truncator) EndOfFile(int, *os.File, LineCounts) error { return nil }

func TestAFileThatShrinksUnderTheScanIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a chunk is copied there, and stays whole")
	}
	text := strings.Repeat(`{"type":"user","cwd":"`+strings.Repeat("x", 1000)+"\"}\n", 10_000)
	path := transcripttest.Save(t, text)
	file := expect.Must(os.Open(path))
	defer file.Close()
	err := Scan(t.Context(), []Source{{int64(len(text)), func() (*os.File, error) { return file, nil }}}, truncator{path})
	expect.Error(t, err, parallel.ErrFileChanged.Error())
}

func TestStringsEndWhereTheStandardEncoderEndedThem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{`"`, `\`, `]`, `#`, `:`, "x", "é", "plain text "}
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		quoted := string(expect.Must(json.Marshal(text.String())))
		r, ok := Parse([]byte(`{` + quoted + `:1,"cwd":` + quoted + `,"version":"a long text with \" in it"}`))
		if !ok || Unescape(r.CWD) != text.String() {
			t.Fatalf("%s was read as %s", quoted, r.CWD)
		}
	}
}
