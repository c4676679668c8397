package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// The chart's geometry, in the units of its viewBox.
const (
	svgWidth, svgHeight  = 1100.0, 270.0
	plotLeft, plotRight  = 64.0, svgWidth - 8
	plotTop, plotBottom  = 40.0, svgHeight - 24
	widestSlot           = 56.0
	barShare             = 0.8
	textGap              = 5.0
	textHeight           = 12.0
	characterWidth       = 6.5
	mostBars, gridLevels = 1000, 4
)

// plot places the bars of a chart.
type plot struct {
	*htmlWriter
	// slot is the width that a bar and its gap take, and top the value at the top of the plot.
	slot, top float64
}

func (p plot) x(bar int) float64 { return plotLeft + p.slot*float64(bar) }

func (p plot) y(value int64) float64 { return plotBottom - (plotBottom-plotTop)*float64(value)/p.top }

func (p plot) label(class, anchor string, x, y float64, text string) {
	p.put(fmt.Sprintf(`<text class="%s" text-anchor="%s" x="%.1f" y="%.1f">%s</text>`, class, anchor, x, y, escapeHTML(text)))
}

func (p plot) line(class string, x1, y1, x2, y2 float64) {
	p.put(fmt.Sprintf(`<line class="%s" x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f"/>`, class, x1, y1, x2, y2))
}

// gridStep is a round number, of which gridLevels reach the highest value.
func gridStep(highest int64) int64 {
	for power := int64(1); ; power *= 10 {
		for _, digit := range [...]int64{1, 2, 3, 4, 5, 6, 8} {
			if digit*power*gridLevels >= highest {
				return digit * power
			}
		}
	}
}

func (c Stacks) html(w *htmlWriter) {
	c = c.thinned(mostBars)
	step, notes := gridStep(c.highest()), c.notes()
	p := plot{w, min((plotRight-plotLeft)/float64(len(c.Stacks)), widestSlot), float64(step * gridLevels)}
	w.put("<figure><figcaption>", escapeHTML(c.Caption), `</figcaption><div class="scroll">`)
	w.put(fmt.Sprintf(`<svg class="stacks" viewBox="0 0 %g %g" role="img" aria-label="%s">`+"\n", svgWidth, svgHeight, escapeHTML(c.Caption)))
	for level := range int64(gridLevels + 1) {
		y := p.y(level * step)
		p.line("grid", plotLeft, y, p.x(len(c.Stacks)), y)
		p.label("axis", "end", plotLeft-textGap, y+textHeight/3, humanize.Comma(level*step))
	}
	for i, stack := range c.Stacks {
		p.bar(i, stack, c.Series)
	}
	p.marks(c.Stacks, notes)
	w.put("</svg></div>\n<p class=\"legend\">")
	for i, name := range c.Series {
		w.put(`<span><b class="series`, strconv.Itoa(i), `"></b> `, escapeHTML(name), "</span> ")
	}
	for _, note := range notes {
		w.put("<span><b>", noteLetter(notes, note), "</b> ", escapeHTML(note), "</span> ")
	}
	w.put("</p></figure>\n")
}

func (p plot) bar(index int, stack Stack, series [3]string) {
	tip := []string{stack.Label}
	for i, name := range series {
		tip = append(tip, humanize.Comma(stack.Values[i])+" "+name)
	}
	tip = slices.DeleteFunc(append(tip, stack.Event, stack.Note), func(part string) bool { return part == "" })
	p.put("<g><title>", escapeHTML(strings.Join(tip, ", ")), "</title>")
	var below int64
	for i, value := range stack.Values {
		if value > 0 {
			top := p.y(below + value)
			p.put(fmt.Sprintf(`<rect class="series%d" x="%.2f" y="%.1f" width="%.2f" height="%.1f"/>`,
				i, p.x(index)+p.slot*(1-barShare)/2, top, p.slot*barShare, p.y(below)-top))
		}
		below += value
	}
	p.put("</g>\n")
}

// textRow is a row of texts, which leaves out any that would overlap the one before it.
type textRow struct{ usedUpTo float64 }

func (r *textRow) place(p plot, class string, centre, y float64, text string) {
	half := characterWidth * float64(len(text)) / 2
	centre = min(centre, svgWidth-half)
	if centre-half >= r.usedUpTo {
		p.label(class, "middle", centre, y, text)
		r.usedUpTo = centre + half + textGap
	}
}

func (p plot) marks(stacks []Stack, notes []string) {
	var labels, events, letters textRow
	for i, stack := range stacks {
		centre := p.x(i) + p.slot/2
		labels.place(p, "axis", centre, plotBottom+textGap+textHeight, stack.Label)
		if stack.Event != "" {
			p.line("event", p.x(i), textHeight+textGap, p.x(i), plotBottom)
			events.place(p, "note", p.x(i), textHeight, stack.Event)
		}
		if stack.Note != "" {
			letters.place(p, "note", centre, p.y(stack.total())-textGap, noteLetter(notes, stack.Note))
		}
	}
}
