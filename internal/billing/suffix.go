package billing

import (
	"crypto/sha256"
	"encoding/hex"
	"unicode/utf16"

	"ccassay/finders"
)

// Recipe is how a release derives the suffix from a message.
type Recipe struct {
	Salt string `json:"salt"`
	// Indices count UTF-16 code units, as JavaScript does.
	Indices []int `json:"indices"`
	// Fallback stands in for an index past the end of the text.
	Fallback string `json:"fallback"`
	// Length is how many hex digits of the SHA-256 digest are kept.
	Length int `json:"length"`
}

// Known is the recipe of every release that has been read so far.
func Known() Recipe {
	return Recipe{Salt: "59cf53e54c78", Indices: []int{4, 7, 20}, Fallback: "0", Length: 3}
}

// Pick returns the characters that are hashed. The units are joined before they
// are decoded, since two picked halves can form one surrogate pair.
func (r Recipe) Pick(text string) string {
	units := utf16.Encode([]rune(text))
	var picked []uint16
	for _, index := range r.Indices {
		if index >= 0 && index < len(units) {
			picked = append(picked, units[index])
		} else {
			picked = append(picked, utf16.Encode([]rune(r.Fallback))...)
		}
	}
	return string(utf16.Decode(picked))
}

// Value returns the whole cc_version value, such as 2.1.84.c8e.
func (r Recipe) Value(version, text string) string {
	digest := sha256.Sum256([]byte(r.Salt + r.Pick(text) + version))
	digits := hex.EncodeToString(digest[:])
	return version + "." + digits[:min(max(r.Length, 0), len(digits))]
}

// Suffix is the result of the suffix command, which reads no release.
type Suffix struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Value    string                         `json:"cc_version"`
	Picked   string                         `json:"picked"`
	Recipe   Recipe                         `json:"recipe"`
}

// Compute applies the recipe to a first message.
func (r Recipe) Compute(version, text string) Suffix {
	return Suffix{Value: r.Value(version, text), Picked: r.Pick(text), Recipe: r}
}
