package show

import (
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/js/jsprint"
)

// Snippet is a place laid out for reading. It holds no reference to the release's bytes.
type Snippet struct {
	Kind PlaceKind `json:"kind"`
	finders.Location
	Name  string `json:"name,omitempty"`
	Bytes int    `json:"bytes"`
	// PartOf is the size of the function or text that is too long to show whole.
	PartOf int `json:"part_of,omitzero"`
	// Lines are the lines of Code on which a match starts, from 1.
	Lines finders.List[int] `json:"lines"`
	Code  string            `json:"code"`
	// Command shows the place again.
	Command string `json:"command"`
}

// Snippet lays out the place, which is in a build.
func (p Place) Snippet(b *query.Build) Snippet {
	snippet := Snippet{Kind: p.Kind, Location: p.Location, Name: strings.Clone(p.Name), Bytes: len(p.Text), PartOf: p.whole, Code: string(p.Text)}
	snippet.Module = strings.Clone(p.Module)
	if p.code.Found() {
		snippet.Code = jsprint.Part(p.code.Module.Index, p.code.Range)
	}
	snippet.Lines = linesOf(p.Text, snippet.Code, p.hits)
	at := p.Location
	if p.Kind != PlaceString && p.Kind != PlaceUses && len(p.hits) > 0 {
		at.Offset += p.hits[0]
	}
	snippet.Command = b.ShowCommand(at)
	return snippet
}

// linesOf finds offsets of text again in its layout, which differs only in white space.
func linesOf(text []byte, laidOut string, offsets []int) []int {
	var lines []int
	line, at := 1, 0
	for i := 0; i < len(text) && len(offsets) > 0; i++ {
		if text[i] <= ' ' {
			continue
		}
		for ; at < len(laidOut) && laidOut[at] <= ' '; at++ {
			if laidOut[at] == '\n' {
				line++
			}
		}
		at++
		for ; len(offsets) > 0 && offsets[0] <= i; offsets = offsets[1:] {
			if len(lines) == 0 || lines[len(lines)-1] != line {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
