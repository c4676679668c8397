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
	passages, err := in.passage()
	var prompts []Item
	seen := map[string]bool{}
	for _, passage := range passages {
		if passage.Name != "" && !seen[passage.Text] {
			seen[passage.Text], prompts = true, append(prompts, passage)
		}
	}
	listing := Listing{Items: slices.Values(prompts)}
	if !in.Program.HasSource() {
		listing.Notes = []string{"The build has no source, and stores a template as the pieces between its slots."}
	}
	return listing, err
}

// Passages returns every text of several words, prompt or not. A prompt that
// was cut up or moved is found again among them.
func (in *Inventory) Passages() ([]Item, error) { return in.passage() }

// findPassages gives a name only to the passages that are prompts.
func (in *Inventory) findPassages() ([]Item, error) {
	passages, err := in.programPassages()
	if err != nil {
		return nil, err
	}
	assets := make([]Item, len(in.Program.Assets))
	err = parallel.For(len(assets), func(i int) error {
		asset := in.Program.Assets[i]
		extension := path.Ext(strings.TrimSuffix(asset.Name, ".zst"))
		if extension == ".node" {
			return nil
		}
		text, err := asset.Text()
		if err != nil {
			return fmt.Errorf("%s cannot be read: %w", path.Base(asset.Name), err)
		}
		assets[i] = Item{Text: borrowed(text), Location: program.Location{Module: asset.Name}}
		if extension == ".md" && len(text) > 0 || isProse(assets[i].Text) {
			assets[i].Name = Title(assets[i].Text)
		} else if extension == ".js" || extension == ".asset" { // browser libraries, by the megabyte
			assets[i].Text = ""
		}
		return nil
	})
	return append(passages, assets...), err
}

func (in *Inventory) programPassages() ([]Item, error) {
	const shortest = len("a b c d")
	if in.Program.HasSource() {
		return jsnav.Gather(in.code, func(m *jsnav.Module) (passages []Item) {
			for _, literal := range m.Literals {
				if raw := rawText(m, literal); len(raw) >= shortest && literal.Kind != jsindex.Regexp && strings.Contains(raw, " ") {
					passages = append(passages, newPassage(borrowed(m.Value(literal)), literalLocation(m, literal)))
				}
			}
			return passages
		})
	}
	entries, err := in.entries()
	var passages []Item
	for _, entry := range entries {
		if len(entry.Text) >= shortest && strings.Contains(entry.Text, " ") {
			passages = append(passages, newPassage(entry.Text, entryLocation(entry)))
		}
	}
	return passages, err
}

func newPassage(text string, location program.Location) Item {
	passage := Item{Text: text, Location: location}
	if isProse(text) {
		passage.Name = Title(text)
	}
	return passage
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
