package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Stacks is a chart of stacked bars. HTML draws it, and the other formats spell it in block characters.
type Stacks struct {
	Caption string
	// Unit is what one bar stands for, in the singular.
	Unit string
	// Series names the parts of a bar, from the bottom up.
	Series [3]string
	Stacks []Stack
}

// Stack is one bar.
type Stack struct {
	Label  string
	Values [3]int64
	// Event is something that happened just before this bar, and Note a remark on the bar itself. Either can be empty.
	Event, Note string
}

func (s Stack) total() int64 { return s.Values[0] + s.Values[1] + s.Values[2] }

// thinned returns a chart of at most that many bars. Of each run of neighbours it keeps
// the bar with the most above its first series, so that a spike is never averaged away.
func (c Stacks) thinned(most int) Stacks {
	run := (len(c.Stacks) + most - 1) / most
	if run <= 1 {
		return c
	}
	var kept []Stack
	for neighbours := range slices.Chunk(c.Stacks, run) {
		chosen := slices.MaxFunc(neighbours, func(a, b Stack) int { return cmp.Compare(a.total()-a.Values[0], b.total()-b.Values[0]) })
		for _, other := range neighbours {
			chosen.Event, chosen.Note = cmp.Or(other.Event, chosen.Event), cmp.Or(chosen.Note, other.Note)
		}
		kept = append(kept, chosen)
	}
	c.Stacks = kept
	c.Caption += fmt.Sprintf(" (of every %d %ss, the one with the most %s and %s)", run, c.Unit, c.Series[1], c.Series[2])
	return c
}

func (c Stacks) highest() int64 {
	highest := int64(1)
	for _, stack := range c.Stacks {
		highest = max(highest, stack.total())
	}
	return highest
}

// notes lists the distinct notes. A chart marks a bar with the letter of its note.
func (c Stacks) notes() (notes []string) {
	for _, stack := range c.Stacks {
		if stack.Note != "" && !slices.Contains(notes, stack.Note) {
			notes = append(notes, stack.Note)
		}
	}
	return notes
}

func noteLetter(notes []string, note string) string {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	at := min(slices.Index(notes, note), len(letters)-1)
	return letters[at : at+1]
}

func (c Stacks) text(w *textWriter)         { w.document(c.spelled()) }
func (c Stacks) markdown(w *markdownWriter) { w.document(c.spelled()) }

// spelled has a line for each series, all on one scale, and lines of marks below them.
func (c Stacks) spelled() Document {
	const columns, nameWidth = 64, 14
	c = c.thinned(columns)
	heights, highest, notes := []rune(" ▁▂▃▄▅▆▇█"), c.highest(), c.notes()
	var lines, key []string
	addLine := func(name string, cell func(Stack) string) {
		var cells strings.Builder
		for _, stack := range c.Stacks {
			cells.WriteString(cmp.Or(cell(stack), " "))
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%-*s%s", nameWidth, name, &cells), " "))
	}
	for i, name := range c.Series {
		addLine(name, func(s Stack) string {
			return string(heights[int(math.Round(float64(s.Values[i])/float64(highest)*float64(len(heights)-1)))])
		})
	}
	if len(notes) > 0 {
		addLine("", func(s Stack) string {
			if s.Note == "" {
				return ""
			}
			return noteLetter(notes, s.Note)
		})
	}
	for _, note := range notes {
		key = append(key, noteLetter(notes, note)+" "+note)
	}
	if slices.ContainsFunc(c.Stacks, func(s Stack) bool { return s.Event != "" }) {
		addLine("", func(s Stack) string { return "^"[:min(len(s.Event), 1)] })
	}
	for _, stack := range c.Stacks {
		if stack.Event != "" {
			key = append(key, "^ "+stack.Event)
		}
	}
	lines = append(lines, strings.Join(append([]string{"█ " + humanize.Comma(highest)}, key...), "   "))
	return Document{Paragraph{Say(c.Caption + ":")}, Code{Text: strings.Join(lines, "\n")}}
}
