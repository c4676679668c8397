package index

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/google/go-cmp/cmp"
)

const part = "texts"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func addTexts(w *Writer, release string, texts []string) error {
	return w.Add(release, []Addition{{Part: part, Record: Record{Rules: "r"}, Texts: [][]string{texts}, Searchable: true}})
}

// holding returns, for each release, its texts that hold the needle.
func holding(path, needle string) (map[string][]string, error) {
	found := map[string][]string{}
	return found, Read(path, func(view *View) error {
		var mutex sync.Mutex
		numbers := roaring.New()
		err := view.Search(part, Sought{Needles: [][]byte{[]byte(needle)}}, func(blocks []Block) {
			mutex.Lock()
			defer mutex.Unlock()
			for _, block := range blocks {
				for number, text := range block.Texts() {
					if bytes.Contains(text, []byte(needle)) {
						numbers.Add(number)
					}
				}
			}
		})
		members, membersErr := view.Members(part, numbers)
		releases, releasesErr := view.Releases(part)
		records, recordsErr := view.Records(part, releases)
		if err := errors.Join(err, membersErr, releasesErr, recordsErr); err != nil {
			return err
		}
		for i, release := range releases {
			if records[i] == nil {
				continue
			}
			found[release] = nil
			for number := range roaring.Values(members[records[i].Set]) {
				text, err := view.Text(part, number)
				if err != nil {
					return err
				}
				found[release] = append(found[release], text)
			}
			slices.Sort(found[release])
		}
		return nil
	})
}

func expected(releases map[string][]string, needle string) map[string][]string {
	want := map[string][]string{}
	for release, texts := range releases {
		want[release] = nil
		for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
			if strings.Contains(text, needle) {
				want[release] = append(want[release], text)
			}
		}
	}
	return want
}

// drifting gives releases that share most of their texts, and bring some back.
func drifting(random *rand.Rand, count, texts, padding int) (releases [][]string) {
	for range count {
		var own []string
		for i := range texts {
			own = append(own, fmt.Sprintf("<%d:%d>", i, random.IntN(8)/6*random.IntN(4))+strings.Repeat(" ", i%3*padding))
		}
		releases = append(releases, own)
	}
	return releases
}

func TestEachReleaseHasItsOwnTextsWhoeverWroteIt(t *testing.T) {
	random, path := rand.New(rand.NewPCG(1, 1)), filepath.Join(t.TempDir(), "index")
	writers, releases := []*Writer{{Path: path}, {Path: path}}, map[string][]string{}
	// There are more blocks than one group has, and some releases are read again.
	for i, texts := range drifting(random, 8, 1700, 8000) {
		release := strconv.Itoa(i % 6)
		must(t, addTexts(writers[random.IntN(2)], release, texts))
		releases[release] = texts
	}
	if blocks := writers[0].parts[part].blocks; blocks <= groupSize {
		t.Fatalf("only %d blocks", blocks)
	}
	for _, needle := range []string{"<1699:0>", "<700:", "<3:", "99:3>", "nowhere"} {
		got, err := holding(path, needle)
		must(t, err)
		if !cmp.Equal(expected(releases, needle), got) {
			t.Errorf("%s: other texts were found", needle)
		}
	}
}

func TestAWriterNoticesThatItsFileWasReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	w := &Writer{Path: path}
	must(t, addTexts(w, "gone", []string{"text one", "text two"}))
	must(t, os.Remove(path))
	must(t, addTexts(&Writer{Path: path}, "a", []string{"text three"}))
	must(t, addTexts(w, "b", []string{"text two"}))
	got, err := holding(path, "text ")
	if diff := cmp.Diff(map[string][]string{"a": {"text three"}, "b": {"text two"}}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

// A release can drop out of a damaged index, and is then read again. It never gets other texts.
func TestDamageNeverChangesAnAnswer(t *testing.T) {
	random, path := rand.New(rand.NewPCG(2, 2)), filepath.Join(t.TempDir(), "index")
	releases := map[string][]string{}
	for i, texts := range drifting(random, 3, 300, 100) {
		releases[strconv.Itoa(i)] = texts
		must(t, addTexts(&Writer{Path: path}, strconv.Itoa(i), texts))
	}
	whole, err := os.ReadFile(path)
	must(t, err)
	const page, needle = 4096, ":0>  "
	want, noticed := expected(releases, needle), 0
	for start := 0; start < len(whole); start += page {
		zeroed := slices.Concat(whole[:start], make([]byte, page), whole[start+page:])
		for _, damaged := range [][]byte{zeroed, whole[:start+1]} {
			if bytes.Equal(damaged, whole) || start > 40*page && start%(16*page) != 0 {
				continue
			}
			must(t, os.WriteFile(path, damaged, 0o644))
			got, err := holding(path, needle)
			if errors.Is(err, ErrDamaged) {
				noticed++
				continue
			}
			must(t, err)
			for release, texts := range got {
				if !slices.Equal(texts, want[release]) {
					t.Fatalf("damage at %d changed the texts of %s", start, release)
				}
			}
		}
	}
	if noticed == 0 {
		t.Error("no damage was noticed")
	}
}

func FuzzBlock(f *testing.F) {
	var sample Block
	sample.add("one")
	sample.add("two")
	f.Add(sample.encode())
	f.Fuzz(func(t *testing.T, encoded []byte) {
		block, _ := decodeBlock(encoded)
		total := 0
		for _, text := range block.Texts() {
			total += len(text)
			SplitItem(string(text))
		}
		if total > len(encoded) {
			t.Errorf("%d bytes of text in %d", total, len(encoded))
		}
	})
}
