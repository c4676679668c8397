package finders

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccassay/internal/jsindex"
	"ccassay/internal/jsnav"
	"ccassay/internal/parallel"
	"ccassay/internal/program"
)

// shortestPrompt, in bytes, is longer than nearly all messages and labels.
const shortestPrompt = 200

func promptsKind() Kind {
	return Kind{Name: KindPrompts, About: "prompts", whole: listPrompts}
}

func listPrompts(in *Inventory) (Listing, error) {
	prompts, err := in.programPrompts()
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

func (in *Inventory) programPrompts() ([]Item, error) {
	add := func(prompts []Item, text string, location program.Location) []Item {
		if !isProse(text) {
			return prompts
		}
		return append(prompts, Item{Name: Title(text), Location: location, Text: text})
	}
	if in.Program.HasSource() {
		return jsnav.Gather(in.code, func(m *jsnav.Module) (prompts []Item) {
			for _, literal := range m.Literals {
				if literal.End-literal.Start >= shortestPrompt && literal.Kind != jsindex.Regexp {
					prompts = add(prompts, borrowed(m.Value(literal)), literalLocation(m, literal))
				}
			}
			return prompts
		})
	}
	entries, err := in.entries()
	var prompts []Item
	for _, entry := range entries {
		prompts = add(prompts, entry.Text, entryLocation(entry))
	}
	return prompts, err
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
		assets[i] = Item{Text: borrowed(text), Location: program.Location{Module: asset.Name}}
		if path.Ext(name) == ".md" || isProse(assets[i].Text) {
			assets[i].Name = Title(assets[i].Text)
		}
		return nil
	})
}

// EachPassage visits every text of several words, prompt or not. A prompt
// that was cut up or moved is found again among them.
func (in *Inventory) EachPassage(visit func(text string)) error {
	assets, err := in.assets()
	if err != nil {
		return err
	}
	for _, asset := range assets {
		visit(asset.Text)
	}
	if !in.Program.HasSource() {
		entries, err := in.entries()
		for _, entry := range entries {
			visit(entry.Text)
		}
		return err
	}
	modules, err := in.modules()
	for _, m := range modules {
		for _, literal := range m.Literals {
			if literal.End-literal.Start >= int32(len(`"a b c d"`)) && literal.Kind != jsindex.Regexp {
				visit(borrowed(m.Value(literal)))
			}
		}
	}
	return err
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
			return strings.TrimSpace(program.Excerpt(title, 0, longest, 0)) + "…"
		}
	}
	return strings.TrimSpace(string(title))
}
