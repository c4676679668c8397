package document

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Lines is plain lines that are written as they come, since a release has hundreds of thousands of strings.
type Lines iter.Seq[string]

func (l Lines) text(w *textWriter) {
	for line := range l {
		w.put(Visible(line), "\n")
	}
}

func (l Lines) markdown(w *markdownWriter) { l.code().markdown(w) }
func (l Lines) html(w *htmlWriter)         { l.code().html(w) }

func (l Lines) code() Code {
	return Code{Text: strings.Join(slices.Collect(iter.Seq[string](l)), "\n")}
}

// LongTable is a table whose rows Markdown and CSV write as they come. A row is valid until the next.
type LongTable struct {
	Header []string
	Rows   iter.Seq[[]Span]
}

func (t LongTable) markdown(w *markdownWriter) {
	Table{Header: t.Header}.markdown(w)
	for row := range t.Rows {
		w.row(row)
	}
}

func (t LongTable) text(w *textWriter) { t.whole().text(w) }
func (t LongTable) html(w *htmlWriter) { t.whole().html(w) }

func (t LongTable) whole() Table {
	table := Table{Header: t.Header}
	for row := range t.Rows {
		table.Rows = append(table.Rows, slices.Clone(row))
	}
	return table
}

// WriteJSONList writes the JSON of head with one more member, a list whose
// elements come already encoded and take a line each. A nil list is null.
func WriteJSONList[Head any](out Output, head Head, member string, elements iter.Seq[[]byte]) error {
	w := out.buffered()
	var opening bytes.Buffer
	out.Writer = &opening
	if err := Write(out, head, nil); err != nil {
		return err
	}
	w.put(string(bytes.TrimSuffix(opening.Bytes(), []byte("\n}\n"))), ",\n  ", strconv.Quote(member), ": ")
	if elements == nil {
		w.put("null\n}\n")
		return w.Flush()
	}
	w.put("[")
	separator := "\n    "
	for element := range elements {
		w.put(separator)
		w.putJSON(element)
		separator = ",\n    "
	}
	w.put("\n  ]\n}\n")
	return w.Flush()
}
