package old

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/parallel"
	"ccassay/internal/quote"
)

// shortestPrompt, in bytes, is longer than nearly all messages and labels.
const shortestPrompt = 200

func promptsKind() Kind {
	return Kind{Name: KindPrompts, About: "prompts", whole: listPrompts}
}

func listPrompts(in *Inventory) (Listing, error) {
	var prompts []Item
	err := in.eachString(nil, func(text string, at finders.Location) {
		if isProse(text) {
			prompts = append(prompts, passageItem(strings.Clone(text), at))
		}
	})
	if err != nil {
		return Listing{}, err
	}
	assets, err := in.assets()
	seen := map[string]bool{}
	prompts = slices.DeleteFunc(append(prompts, assets...), func(prompt Item) bool {
		repeated := seen[prompt.Text]
		seen[prompt.Text] = true
		return repeated || prompt.Name == ""
	})
	listing := Listing{Items: slices.Values(prompts)}
	if !in.Program.HasSource() {
		listing.Notes = []string{"The build has no source, and stores a template as the pieces between its slots."}
	}
	return listing, err
}

// readAssets gives a name only to the assets that are prompts.
func (in *Inventory) readAssets() ([]Item, error) {
	assets := make([]Item, len(in.Program.Assets))
	return assets, parallel.For(len(assets), func(i int) error {
		asset := in.Program.Assets[i]
		name := strings.TrimSuffix(asset.Name, ".zst")
		if slices.Contains([]string{".node", ".js", ".asset"}, path.Ext(name)) { // add-ons, browser libraries and fonts
			return nil
		}
		text, err := asset.Text()
		if err != nil {
			return fmt.Errorf("%s cannot be read: %w", path.Base(asset.Name), err)
		}
		if assets[i] = passageItem(borrowed(text), finders.Location{Module: asset.Name}); path.Ext(name) == ".md" {
			assets[i].Name = Title(assets[i].Text)
		}
		return nil
	})
}

// passageItem gives a name to a text that is a prompt.
func passageItem(text string, location finders.Location) Item {
	item := Item{Text: text, Location: location}
	if isProse(text) {
		item.Name = Title(text)
	}
	return item
}

// isProse tells English from code, data and keyword lists by its small words and its punctuation.
func isProse(text string) bool {
	if len(text) < shortestPrompt {
		return false
	}
	const sample = 4000
	text = text[:min(len(text), sample)]
	words, small, code := 0, 0, 0
	for word := range strings.FieldsSeq(text) {
		words++
		switch word {
		case "the", "The", "a", "an", "to", "of", "is", "are", "you", "You", "your", "that", "it", "be", "on", "when", "with", "and", "or", "not", "this", "This", "for", "in":
			small++
		}
		if last := word[len(word)-1]; last == '{' || word == "}" || word == "=" || word == "//" || strings.HasSuffix(word, ");") {
			code++
		}
	}
	return words >= 20 && small*12 >= words && code*2 < small && words*20 >= len(text)
}

// Title names a text by its first words.
func Title(text string) string {
	const longest = 80
	var title []byte
	for word := range strings.FieldsSeq(text) {
		if title = append(append(title, word...), ' '); len(title) > longest+1 {
			return strings.TrimSpace(quote.Excerpt(title, 0, longest, 0)) + "…"
		}
	}
	return strings.TrimSpace(string(title))
}
