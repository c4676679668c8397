package diff

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ccassay/internal/js/jsindex"
)

// Edit is one place where a prompt's words differ, with a few words on each side.
type Edit struct {
	Before   string `json:"before"`
	Deleted  string `json:"deleted"`
	Inserted string `json:"inserted"`
	After    string `json:"after"`
}

// hunk is the words from start up to end in an old text and a new one.
type hunk struct{ oldStart, oldEnd, newStart, newEnd int }

// findHunks joins hunks that few words or lines part, since those mostly match by chance.
func findHunks(before, after []string) []hunk {
	const shortestGap = 3
	var hunks []hunk
	for _, diff := range lcs.DiffLines(before, after) {
		if last := len(hunks) - 1; last >= 0 && diff.Start-hunks[last].oldEnd < shortestGap {
			hunks[last].oldEnd, hunks[last].newEnd = diff.End, diff.ReplEnd
		} else {
			hunks = append(hunks, hunk{diff.Start, diff.End, diff.ReplStart, diff.ReplEnd})
		}
	}
	return hunks
}

func (h hunk) edit(before, after []string) Edit {
	const context = 6
	return Edit{
		Before:   strings.Join(after[max(h.newStart-context, 0):h.newStart], " "),
		Deleted:  strings.Join(before[h.oldStart:h.oldEnd], " "),
		Inserted: strings.Join(after[h.newStart:h.newEnd], " "),
		After:    strings.Join(after[h.newEnd:min(h.newEnd+context, len(after))], " "),
	}
}

// phraseLength is how many terms in a row identify a piece of text.
const phraseLength = 4

// scatter is an odd number that carries every bit of what it multiplies into the high ones.
const scatter = 0x9E3779B97F4A7C15

// phrase is a hash of phraseLength terms, and the bytes that they span.
type phrase struct {
	hash       uint64
	start, end int
}

// phrases yields every run of terms that no slot interrupts. A term is letters
// and digits, so that spacing, quoting and escapes make no difference.
func phrases(text string) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		var (
			window uint64
			starts [phraseLength]int
			terms  int
		)
		for at := 0; at < len(text); at++ {
			if !isTermByte(text[at]) {
				if text[at] == '$' && strings.HasPrefix(text[at:], jsindex.SlotMark) {
					terms = 0
				}
				continue
			}
			starts[terms%phraseLength] = at
			term := uint64(0)
			for ; at < len(text) && isTermByte(text[at]); at++ {
				term = term*31 + uint64(text[at])
			}
			// Each term is shifted out after phraseLength more.
			window = window<<(64/phraseLength) ^ term*scatter>>(64-64/phraseLength)
			terms++
			if terms >= phraseLength && !yield(phrase{window, starts[terms%phraseLength], at}) {
				return
			}
			at--
		}
	}
}

// samplePhrases picks about a hundred phrases by their hashes, so that similar texts pick the same ones.
func samplePhrases(text string) []uint64 {
	const bytesKeptWhole = 600
	limit := math.MaxUint64 / uint64(max(len(text), bytesKeptWhole)) * bytesKeptWhole
	var sample []uint64
	for phrase := range phrases(text) {
		if phrase.hash*scatter <= limit {
			sample = append(sample, phrase.hash)
		}
	}
	slices.Sort(sample)
	return slices.Compact(sample)
}

func isTermByte(b byte) bool { return b|0x20-'a' < 26 || b-'0' < 10 }

// WordEdits returns the places where two texts differ, other than in white space.
func WordEdits(before, after string) []Edit {
	var edits []Edit
	oldLines, lines := strings.Split(before, "\n"), strings.Split(after, "\n")
	// Lines go first, so that only the changed ones of a long document are split into words.
	for _, changed := range findHunks(oldLines, lines) {
		old, words := wordsAround(oldLines, changed.oldStart, changed.oldEnd), wordsAround(lines, changed.newStart, changed.newEnd)
		for _, h := range findHunks(old, words) {
			edits = append(edits, h.edit(old, words))
		}
	}
	return edits
}

// wordsAround returns the words of some lines, and of the line on each side.
func wordsAround(lines []string, start, end int) []string {
	return strings.Fields(strings.Join(lines[max(start-1, 0):min(end+1, len(lines))], " "))
}
