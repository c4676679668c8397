package search

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDigestChangesNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	alphabet := strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	texts := [][]byte{nil, []byte("abc")}
	for range 30 {
		texts = append(texts, randomText(random, alphabet, 300+random.IntN(5*digestBlock)))
	}
	digest := OpenDigest(WriteDigest(texts), len(texts))
	for round := range 200 {
		number := 2 + random.IntN(30)
		text, size := texts[number], 1+random.IntN(200)>>(round%5)
		// The ends of a text and the edges of a block are where an occurrence could be lost.
		edge := digestBlock - digest.starts[number]%digestBlock
		start := []int{0, len(text), edge - random.IntN(size+1), random.IntN(len(text))}[round%4]
		needles := [][]byte{text[max(min(start, len(text)-size), 0):][:size], []byte("is not there")}
		literals := NewLiterals(needles)
		if diff := cmp.Diff(literals.Search(Corpus{Texts: texts}, 3), literals.Search(Corpus{Texts: texts, Digest: digest}, 3)); diff != "" {
			t.Fatalf("%q:\n%s", needles[0], diff)
		}
		regex, err := NewRegex(`\w?` + string(needles[0]) + `\w?`)
		if err != nil {
			t.Fatal(err)
		}
		if size >= digestGram {
			want, _ := regex.Search(Corpus{Texts: texts}, 3)
			if got, _ := regex.Search(Corpus{Texts: texts, Digest: digest}, 3); !cmp.Equal(got, want) {
				t.Fatalf("around %q: got %v, want %v", needles[0], got, want)
			}
		}
	}
	if pieces := digest.Pieces([][]byte{[]byte("a text that is not there at all")}); len(pieces) != 0 {
		t.Errorf("an absent text leaves %d pieces to read", len(pieces))
	}
}

func FuzzDamagedDigest(f *testing.F) {
	f.Add([]byte("one text, another text"), []byte("other"), uint32(9), byte(1))
	f.Add([]byte("aaaaaaaaaaaaaa"), []byte("aaaaa"), uint32(40+16*rowOf(loadWord([]byte("aaaaa"), 0))), byte(1))
	f.Fuzz(func(t *testing.T, text, needle []byte, at uint32, flip byte) {
		texts := [][]byte{text[:len(text)/2], text[len(text)/2:]}
		stored := WriteDigest(texts)
		stored[int(at)%len(stored)] ^= flip
		got := NewLiterals([][]byte{needle}).Search(Corpus{Texts: texts, Digest: OpenDigest(stored, len(texts))}, 0)[0].Count
		if want := bytes.Count(texts[0], needle) + bytes.Count(texts[1], needle); len(needle) > 0 && got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	})
}
