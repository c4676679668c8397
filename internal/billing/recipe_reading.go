package billing

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

func userMessage(text string, isMeta bool) jseval.Value {
	message := jseval.Object(map[string]jseval.Value{"role": jseval.Text("user"), "content": jseval.Text(text)})
	return jseval.Object(map[string]jseval.Value{"type": jseval.Text("user"), "isMeta": jseval.Bool(isMeta), "message": message})
}

func hashOf(hasher jsnav.Node, messages ...jseval.Value) (jseval.Digest, bool) {
	return source.Evaluator().Call(hasher, jseval.List(messages...)).Digest()
}

// The recipe is read off what the code feeds its hash for a text whose characters all differ.
const (
	firstSample  = '\u4E00'
	sampleLength = 8192
)

func isSample(r rune) bool { return firstSample <= r && r < firstSample+sampleLength }

// readRecipe returns the function that feeds the hash.
func (h *Hashing) readRecipe(hasher jsnav.Node) (jsnav.Node, finders.Unknown) {
	sample := make([]rune, sampleLength)
	for i := range sample {
		sample[i] = firstSample + rune(i)
	}
	full, _ := hashOf(hasher, userMessage(string(sample), false))
	empty, _ := hashOf(hasher, userMessage("", false))
	afterMeta, ok := hashOf(hasher, userMessage("", true), userMessage(string(sample), false))
	start := strings.IndexFunc(full.Input, isSample)
	if !ok || start < 0 {
		return jsnav.Node{}, "the function that computes the suffix could not be followed"
	}
	if full.Algorithm != "sha256" || full.Encoding != "hex" || full.Length < 0 {
		return jsnav.Node{}, finders.Unknown(fmt.Sprintf("the suffix is not the start of a hexadecimal SHA-256, but made from %s in %s", full.Algorithm, full.Encoding))
	}
	recipe := Recipe{Salt: full.Input[:start], Length: full.Length}
	h.Version = strings.TrimLeftFunc(full.Input[start:], isSample)
	for _, picked := range strings.TrimSuffix(full.Input[start:], h.Version) {
		recipe.Indices = append(recipe.Indices, int(picked-firstSample))
	}
	fallbacks := strings.TrimSuffix(strings.TrimPrefix(empty.Input, recipe.Salt), h.Version)
	recipe.Fallback = fallbacks[:len(fallbacks)/len(recipe.Indices)]
	if h.Version == "" || slices.ContainsFunc([]rune(h.Version), isSample) || empty.Input != recipe.Salt+recipe.Pick("")+h.Version {
		return jsnav.Node{}, "the suffix is not made of a salt, picked characters and the version"
	}
	h.Recipe, h.SkipsMeta = &recipe, afterMeta.Input == full.Input
	return full.In, ""
}
