package document

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"ccassay/internal/quote"
)

// Format is an output format.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	CSV      Format = "csv"
	HTML     Format = "html"
)

// schemaVersion changes only when a documented JSON field does.
const schemaVersion = 1

// Output is where results go, and in what form.
type Output struct {
	Writer io.Writer
	Format Format
	Colour bool
	// Width is the number of terminal columns that a table may take.
	Width int
	// Tool is the name and version of this program.
	Tool string
}

// Write renders a result. Its JSON form is the result's own fields, which
// include releases, after schema and tool; the other forms come from layout.
func Write[Result any](out Output, result Result, layout func(Result) Document) error {
	if out.Format != JSON {
		return out.Render(layout(result))
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(result); err != nil {
		return err
	}
	w := out.buffered()
	w.put(fmt.Sprintf("{\n  \"schema\": %d,\n  \"tool\": %q,", schemaVersion, out.Tool))
	w.putJSON(body.Bytes()[len("{"):])
	return w.Flush()
}

// putJSON escapes the terminal controls that JSON itself allows.
func (w *textWriter) putJSON(encoded []byte) {
	start := 0
	for i := 0; i < len(encoded); i++ {
		if encoded[i] < 0x7F {
			continue
		}
		r, size := utf8.DecodeRune(encoded[i:])
		if quote.SteersDisplay(r) {
			_, _ = w.Write(encoded[start:i])
			w.put(fmt.Sprintf(`\u%04x`, r))
			start = i + size
		}
		i += size - 1
	}
	_, _ = w.Write(encoded[start:])
}

func (o Output) buffered() *textWriter {
	return &textWriter{Writer: bufio.NewWriterSize(o.Writer, 64<<10), colour: o.Colour, width: o.Width}
}

// Render writes a document in any format but JSON.
func (o Output) Render(document Document) error {
	w := o.buffered()
	switch o.Format {
	case Markdown:
		(&markdownWriter{*w}).document(document)
	case HTML:
		(&htmlWriter{*w}).page(document)
	case CSV:
		return w.writeCSV(document)
	default:
		w.document(document)
	}
	return w.Flush()
}
