package billing

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/aot/outline"
)

// RecipeTraces returns the known salt and index array, as a build without source holds them, and the header's name.
func RecipeTraces() []string {
	known := Known()
	return []string{known.Salt, finders.NumbersFact("indices", known.Indices).Text, HeaderName}
}

// inferHashing serves a build without source.
func inferHashing(b *query.Build) (Hashing, finders.Unknown) {
	hashers := findHashers(b)
	header := b.Traces(HeaderName)
	switch {
	case len(hashers) == 0 || len(header.Found) == 0:
		return inferFromStrings(b)
	case slices.ContainsFunc(hashers, func(h Hashing) bool { return !reflect.DeepEqual(h.Recipe, hashers[0].Recipe) }):
		return Hashing{}, query.NoSource + ", and several functions hash a salt with the version, in different ways"
	}
	hashers[0].Evidence = append(hashers[0].Evidence, header.Evidence...)
	return hashers[0], ""
}

// findHashers looks for hash.update(`SALT${picked}VERSION`) in a function that names SHA-256 and has one array of indices.
func findHashers(b *query.Build) (hashers []Hashing) {
	graph, unknown := b.Graph()
	if unknown != "" || b.Version == "" {
		return nil
	}
	for _, update := range graph.MethodCalls("update") {
		salt, isHashed := strings.CutSuffix(graph.Template(update.Argument(0)), aot.Hole+b.Version)
		if !isHashed || salt == "" || strings.Contains(salt, aot.Hole) {
			continue
		}
		uses := graph.Uses(update.Place.Function)
		array, indices := onlyIndices(graph, uses)
		if indices == nil || !slices.ContainsFunc(uses, func(use aot.Use) bool { return use.Text == "sha256" }) {
			continue
		}
		recipe, at := Known(), query.FunctionLocation(update.Place.Function)
		recipe.Salt, recipe.Indices = strings.Clone(salt), indices
		hashers = append(hashers, Hashing{Sent: true, Recipe: &recipe, Version: b.Version, Inferred: true, Evidence: []finders.Evidence{
			b.Cite("picks the characters at these indices", at, outline.Spell(graph, array)),
			b.Cite("hashes them between the salt and the version", at, outline.Spell(graph, update.Value)),
		}})
	}
	return hashers
}

// onlyIndices returns the array of whole numbers that a function uses, unless it uses different ones.
func onlyIndices(graph *aot.Graph, uses []aot.Use) (array aot.Value, indices []int) {
	for _, use := range uses {
		elements := graph.Elements(use.Value)
		var numbers []int
		for _, element := range elements {
			if number, ok := graph.Number(element.Value); ok && number >= 0 && number == float64(int32(number)) {
				numbers = append(numbers, int(number))
			}
		}
		switch {
		case use.Kind != aot.UseData || numbers == nil || len(numbers) < len(elements):
		case indices != nil && !slices.Equal(indices, numbers):
			return aot.Value{}, nil
		default:
			array, indices = use.Value, numbers
		}
	}
	return array, indices
}

// inferFromStrings is for a build whose code does not show the recipe.
func inferFromStrings(b *query.Build) (Hashing, finders.Unknown) {
	traces := b.Traces(RecipeTraces()...)
	if len(traces.Evidence) < len(RecipeTraces()) || b.Version == "" {
		return Hashing{}, cmp.Or(traces.Unreadable, query.NoSource+", and does not hold all of the known salt, the known indices, the header's prefix and a version")
	}
	return Hashing{Sent: true, Recipe: new(Known()), Version: b.Version, Inferred: true, Evidence: traces.Evidence}, ""
}
