package list

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/bytescan"
	"ccassay/internal/quote"
)

// shortestPrompt, in bytes, is longer than nearly all messages and labels.
const shortestPrompt = 200

func promptsKind() Kind {
	return Kind{Name: Prompts, About: "prompts", whole: listPrompts}
}

func listPrompts(b *query.Build) Listing {
	passages, unknown := b.WholeStrings(isProse)
	documents, unreadable := Documents(b)
	var prompts []Item
	for _, passage := range passages {
		prompts = append(prompts, Passage(b, passage))
	}
	seen := map[string]bool{}
	prompts = slices.DeleteFunc(append(prompts, documents...), func(prompt Item) bool {
		repeated := seen[prompt.Text]
		seen[prompt.Text] = true
		return repeated || prompt.Name == ""
	})
	listing := Listing{Items: slices.Values(prompts), Unknown: cmp.Or(unknown, unreadable)}
	if _, unreadable := b.Code(); unreadable != "" {
		listing.Notes = []string{quote.Capitalised(string(unreadable)) + ". So a template is listed as the pieces between its slots."}
	}
	return listing
}

// isProse tells English from code, data and keyword lists by its small words and its punctuation.
func isProse(text string) bool { return len(text) >= shortestPrompt && readsAsEnglish(text, 20) }

// IsSentence is the same test for a text of any length.
func IsSentence(text string) bool { return readsAsEnglish(text, 6) }

func readsAsEnglish(text string, fewestWords int) bool {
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
	return words >= fewestWords && small*12 >= words && code*2 < small && words*20 >= len(text) && !isPattern(text)
}

// isPattern recognises a regular expression, which a compiled build keeps as a string. Some list whole error messages.
func isPattern(text string) bool {
	const fewestBars = 3
	listsChoices := strings.Count(text, "|") >= fewestBars && !strings.Contains(text, "| ") && !strings.Contains(text, ". ") && !strings.Contains(text, "\n")
	return listsChoices || strings.Count(text, "(?:") > 1
}

// FactFor names the fact that holds a prompt's Audience.
const FactFor = "for"

// Passage makes an item of a text, which has a name only if it is prose.
func Passage(b *query.Build, s query.String) Item {
	item := Item{Text: s.Text, Location: s.Location}
	if isProse(s.Text) {
		item.asPrompt(audienceOfString(b, s))
	}
	return item
}

func (item *Item) asPrompt(audience Audience) {
	item.Name, item.Facts = quote.Title(item.Text), finders.Facts{finders.TextFact(FactFor, string(audience))}
}

// Documents returns the text assets, but for browser libraries. Those that are Markdown or prose have a name.
func Documents(b *query.Build) ([]Item, finders.Unknown) {
	var documents []Item
	texts, unknown := b.AssetTexts()
	for i, text := range texts {
		extension := path.Ext(strings.TrimSuffix(b.Assets[i].Name, ".zst"))
		if len(text) == 0 || extension == ".js" {
			continue
		}
		document := Item{Text: bytescan.String(text), Location: finders.Location{Module: b.Assets[i].Name}}
		if extension == ".md" || isProse(document.Text) {
			document.asPrompt(audienceOfAsset(b.Assets[i].Name, document.Text))
		}
		documents = append(documents, document)
	}
	return documents, unknown
}
