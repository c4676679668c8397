package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"

	"ccassay/finders"
	"ccassay/internal/program"
)

// listHead is the JSON of a list up to its items.
type listHead struct {
	Releases program.List[program.Identity] `json:"releases"`
	Kind     string                         `json:"kind"`
	Basis    finders.Basis                  `json:"basis"`
	Unknown  string                         `json:"unknown,omitempty"`
	Notes    program.List[string]           `json:"notes"`
}

// listJSON writes one line an item. A list that is unknown is null.
func (w *textWriter) listJSON(out Output, release program.Identity, listing finders.Listing) error {
	var head bytes.Buffer
	out.Writer = &head
	if err := Write(out, listHead{[]program.Identity{release}, listing.Kind, listing.Basis, listing.Unknown, listing.Notes}, nil); err != nil {
		return err
	}
	w.put(string(bytes.TrimSuffix(head.Bytes(), []byte("\n}\n"))), ",\n  \"items\": ")
	if listing.Unknown != "" {
		w.put("null\n}\n")
		return nil
	}
	w.put("[")
	var line []byte
	separator := "\n    "
	for item := range listing.Items {
		line = appendJSONString(append(append(line[:0], separator...), `{"name":`...), item.Name)
		line = appendJSONString(append(line, `,"module":`...), item.Module)
		line = strconv.AppendInt(append(line, `,"offset":`...), int64(item.Offset), 10)
		if item.Text != "" {
			line = appendJSONString(append(line, `,"text":`...), item.Text)
		}
		_, _ = w.Write(line)
		if len(item.Facts) > 0 {
			facts, err := json.Marshal(item.Facts)
			if err != nil {
				return err
			}
			w.putJSON(append([]byte(`,"facts":`), facts...))
		}
		w.put("}")
		separator = ",\n    "
	}
	w.put("\n  ]\n}\n")
	return nil
}

// appendJSONString differs from encoding/json in keeping a lone surrogate, as
// an escape. Strings that differ only there would otherwise become the same.
func appendJSONString(out []byte, text string) []byte {
	out = append(out, '"')
	for {
		plain := 0
		for plain < len(text) && text[plain]-' ' <= '~'-' ' && text[plain] != '"' && text[plain] != '\\' {
			plain++
		}
		if out, text = append(out, text[:plain]...), text[plain:]; text == "" {
			return append(out, '"')
		}
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80 {
			r, size = 0xD000|rune(text[1]&0x3F)<<6|rune(text[2]&0x3F), 3
		}
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case steersDisplay(r) || !utf8.ValidRune(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
		text = text[size:]
	}
}
