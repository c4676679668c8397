package reports

import (
	"bytes"
	"encoding/json"
	"strconv"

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
		line = program.AppendJSONString(append(append(line[:0], separator...), `{"name":`...), item.Name)
		line = program.AppendJSONString(append(line, `,"module":`...), item.Module)
		line = strconv.AppendInt(append(line, `,"offset":`...), int64(item.Offset), 10)
		if item.Text != "" {
			line = program.AppendJSONString(append(line, `,"text":`...), item.Text)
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
