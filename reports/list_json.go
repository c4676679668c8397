package reports

import (
	"encoding/json"
	"strconv"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// listHead is the JSON of a list up to its items.
type listHead struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Kind     string                         `json:"kind"`
	Basis    query.Basis                    `json:"basis"`
	Unknown  finders.Unknown                `json:"unknown,omitempty"`
	Notes    finders.List[string]           `json:"notes"`
}

// writeListJSON writes one line an item. A list that is unknown is null.
func writeListJSON(out doc.Output, release finders.Identity, listing list.Listing) error {
	head := listHead{[]finders.Identity{release}, listing.Kind, listing.Basis, listing.Unknown, listing.Notes}
	if listing.Unknown != "" {
		return doc.WriteJSONList(out, head, "items", nil)
	}
	var line []byte
	return doc.WriteJSONList(out, head, "items", eachItem(listing, func(item list.Item) []byte {
		line = quote.AppendJSONString(append(line[:0], `{"name":`...), item.Name)
		line = quote.AppendJSONString(append(line, `,"module":`...), item.Module)
		line = strconv.AppendInt(append(line, `,"offset":`...), int64(item.Offset), 10)
		if item.Text != "" {
			line = quote.AppendJSONString(append(line, `,"text":`...), item.Text)
		}
		if len(item.Facts) > 0 {
			facts, _ := json.Marshal(item.Facts) // a fact holds its own valid JSON
			line = append(append(line, `,"facts":`...), facts...)
		}
		line = append(line, '}')
		return line
	}))
}
