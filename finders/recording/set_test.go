package recording_test

import (
	"fmt"
	"io/fs"
	"log"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders/recording"
)

func sample() recording.Set {
	play := func(body string) *recording.Recording {
		return &recording.Recording{Scenario: "turns", Runs: []recording.Run{{Name: "fresh", Requests: []recording.Request{{Serial: 1, Body: []byte(body)}}}}}
	}
	first := play("first")
	first.Repeats, first.Runs[0].Output, first.Runs[0].Transcript = []*recording.Recording{play("second")}, "done", []byte("rows")
	return recording.Set{Recordings: map[string]*recording.Recording{"turns": first}}
}

func ExampleSet_Files() {
	files, err := sample().Files()
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Println(name)
	}
	// Output:
	// recordings.json
	// repeats/turns-1/fresh-request-01.json
	// scenarios/turns/fresh-output.txt
	// scenarios/turns/fresh-request-01.json
	// scenarios/turns/fresh-transcript.jsonl
}

func readFrom(files map[string][]byte) (recording.Set, error) {
	return recording.ReadSet(func(name string) ([]byte, error) {
		if content, found := files[name]; found {
			return content, nil
		}
		return nil, fs.ErrNotExist
	})
}

func TestASetIsReadBackWholeOrNotAtAll(t *testing.T) {
	files, _ := sample().Files()
	read, err := readFrom(files)
	if diff := cmp.Diff(sample(), read); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	delete(files, "repeats/turns-1/fresh-request-01.json")
	if _, err := readFrom(files); err == nil {
		t.Error("a missing request went unnoticed")
	}
}

func FuzzReadSet(f *testing.F) {
	files, _ := sample().Files()
	f.Add(files[recording.IndexName])
	f.Add([]byte(`{"format":1,"recordings":{"a":null,"b":{"repeats":[null]}}}`))
	f.Fuzz(func(t *testing.T, index []byte) {
		files[recording.IndexName] = index
		set, err := readFrom(files)
		if err != nil {
			return
		}
		if _, err := set.Files(); err != nil {
			t.Fatal(err)
		}
	})
}
