package transcript

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"ccassay/internal/testkit/transcripttest"
)

type placeSink struct{ places []string }

func (s *placeSink) add(r *row) {
	s.places = append(s.places, fmt.Sprint(r.line, r.offset, len(r.cwd)))
}

func (s *placeSink) finish(int, *os.File, lineCounts) error { return nil }

func TestEveryLineIsReadOnceWhereverChunksEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const frame = len(`{"type":"user","cwd":""}` + "\n")
	for range 30 {
		var text strings.Builder
		var want []string
		for line := 1; line <= 12; line++ {
			toBoundary := chunkSize - text.Len()%chunkSize
			length := []int{100, toBoundary, toBoundary + overhang, 2*chunkSize + toBoundary}[random.IntN(4)] + random.IntN(5) - 2
			length = max(length-frame, 0)
			want = append(want, fmt.Sprint(line, text.Len(), length))
			text.WriteString(`{"type":"user","cwd":"` + strings.Repeat("x", length) + "\"}\n")
		}
		from := must(takeSnapshot(transcripttest.Save(t, text.String()[:text.Len()-random.IntN(2)])))
		var sink placeSink
		check(from.scan(t.Context(), &sink))
		from.file.Close()
		expectEqual(t, sink.places, want)
	}
}

func FuzzRow(f *testing.F) {
	for _, line := range transcripttest.Edited(f).Compact(`"preservedSegment":{"headUuid":"a"}`).Lines {
		f.Add(line)
	}
	f.Add(` { "timestamp" : null , "cwd" : "\\\"\\" , "x" : [ {"]":"}"} ] } `)
	f.Fuzz(func(t *testing.T, line string) {
		var r row
		parser := rowParser{seed: maphash.MakeSeed()}
		ok := parser.parse([]byte(line), &r)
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
			expectEqual(t, line[r.stampAt:][:len(r.stamp)], string(members["timestamp"]))
		}
	})
}

func FuzzPlaceholders(f *testing.F) {
	f.Add("cch=00000cch=0000000000 cch=0000 xcch=00000")
	f.Fuzz(func(t *testing.T, text string) {
		expectEqual(t, countPlaceholders([]byte(text)), strings.Count(text, placeholder))
	})
}

func FuzzRepair(f *testing.F) {
	b := transcripttest.Edited(f)
	b.Parallel(b.Read("a.txt"), b.Read("b.txt"), b.Read("a.txt")).Use(b.Edit("b.txt", "a", "A")).Answer()
	sound := strings.ReplaceAll(b.String(), strings.Trim(string(must(json.Marshal(b.Folder))), `"`), "/absent")
	f.Add(sound)
	for _, damage := range [][2]string{{"09:00:05", "\x1b"}, {"09:00:05", "\xff"}, {"09:00:05", `\x`}, {"row-5", "row-\xff"}} {
		f.Add(strings.ReplaceAll(sound, damage[0], damage[1]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := transcripttest.Save(t, text)
		_, inspectErr := Home{}.Inspect(t.Context(), path, Options{FirstPrompt: true})
		if _, err := (Home{}).Repair(t.Context(), path, RepairOptions{Write: true}); err != nil && inspectErr == nil {
			t.Fatal(err)
		}
		must(Restore(t.Context(), path))
		expectEqual(t, textOf(path), text)
	})
}
