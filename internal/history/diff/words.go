package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Edit is one place where a prompt's words differ, with a few words on each side.
type Edit struct {
	Before   string `json:"before"`
	Deleted  string `json:"deleted"`
	Inserted string `json:"inserted"`
	After    string `json:"after"`
}

const contextWords = 6

func (e Edit) around(middle string) string { return e.Before + " " + middle + " " + e.After }

// placedAfter gives an edit at the start of a sentence the end of the sentence before.
func (e Edit) placedAfter(sentence string) Edit {
	if e.Before == "" {
		before := strings.Fields(sentence)
		e.Before = strings.Join(before[max(len(before)-contextWords, 0):], " ")
	}
	return e
}

// widened takes in the words around an edit for as long as the new release has what it would show as deleted, in some other sentence.
func (e Edit) widened(inAfter wording) Edit {
	join := func(a, b string) string { return strings.TrimSpace(a + " " + b) }
	for e.Before+e.After != "" {
		if holds, known := inAfter.holds(e.Deleted); !holds && (known || len(e.Deleted) < shortestTelling) {
			break
		}
		cut := strings.LastIndexByte(e.Before, ' ') + 1
		left := e.Before[cut:]
		right, rest, _ := strings.Cut(e.After, " ")
		e = Edit{strings.TrimSpace(e.Before[:cut]), join(join(left, e.Deleted), right), join(join(left, e.Inserted), right), rest}
	}
	return e
}

// hunk is the elements from start up to end in an old sequence and a new one.
type hunk struct{ oldStart, oldEnd, newStart, newEnd int }

// findHunks joins the hunks that fewer than shortestGap elements part.
func findHunks(before, after []string, shortestGap int) []hunk {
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

func wordEdits(before, after []string) (edits []Edit) {
	const fewWords = 3 // fewer than these between two changes mostly match by chance
	for _, h := range findHunks(before, after, fewWords) {
		edits = append(edits, Edit{
			Before:   strings.Join(after[max(h.newStart-contextWords, 0):h.newStart], " "),
			Deleted:  strings.Join(before[h.oldStart:h.oldEnd], " "),
			Inserted: strings.Join(after[h.newStart:h.newEnd], " "),
			After:    strings.Join(after[h.newEnd:min(h.newEnd+contextWords, len(after))], " "),
		})
	}
	return edits
}

// WordEdits returns the places where two texts differ, other than in white space.
func WordEdits(before, after string) (edits []Edit) {
	// Sentences go first, since the search for common words gives up after a hundred edits.
	old, fresh := sentences(before), sentences(after)
	for _, h := range findHunks(old, fresh, 1) {
		for _, edit := range wordEdits(words(old[h.oldStart:h.oldEnd]), words(fresh[h.newStart:h.newEnd])) {
			edits = append(edits, edit.placedAfter(strings.Join(fresh[max(h.newStart-1, 0):h.newStart], "")))
		}
	}
	return edits
}

func words(sentences []string) []string { return strings.Fields(strings.Join(sentences, " ")) }

func terms(sentences []string) []string {
	return strings.FieldsFunc(strings.Join(sentences, " "), func(r rune) bool { return r > '~' || !isTermByte(byte(r)) })
}
