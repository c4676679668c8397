package index

import (
	"encoding/json"
	"strings"

	"ccassay/finders"
)

// Record is what one part of the index knows of one release.
type Record struct {
	// Rules is the fingerprint of the code that read the release.
	Rules  string
	Layout finders.Layout
	// Set numbers the set of the release's texts. It is 0 if there are none.
	Set uint32 `json:",omitempty"`
	// Unknown says why texts may be missing from the set.
	Unknown finders.Unknown `json:",omitempty"`
	// BySpelling and Unresolved are those of a list.
	BySpelling bool     `json:",omitempty"`
	Unresolved int      `json:",omitempty"`
	Finding    *Finding `json:",omitempty"`
}

// Finding keeps both forms of a finding's facts, where its own JSON has one.
type Finding struct {
	finders.Finding
	Facts []finders.Fact `json:"facts"`
}

// Keep prepares a finding for a record.
func Keep(finding finders.Finding) *Finding { return &Finding{finding, finding.Facts} }

// Restored returns the finding that was kept.
func (f Finding) Restored() finders.Finding {
	f.Finding.Facts = f.Facts
	return f.Finding
}

// factsMark cannot occur in JSON.
const factsMark = "\x00"

// ItemText spells an item of a list as one text, so that the item is a new text only if a fact changes.
func ItemText(name string, facts []finders.Fact) string {
	encoded, _ := json.Marshal(facts) // a fact's JSON is valid
	return name + factsMark + string(encoded)
}

// SplitItem undoes ItemText. It leaves the facts to be decoded for the few items that are wanted.
func SplitItem(text string) (name string, facts func() finders.Facts) {
	end := max(strings.LastIndex(text, factsMark), 0)
	return text[:end], func() finders.Facts {
		var decoded []finders.Fact
		_ = json.Unmarshal([]byte(strings.TrimPrefix(text[end:], factsMark)), &decoded) // the block's checksum held
		return decoded
	}
}
