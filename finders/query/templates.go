package query

import (
	"slices"
	"strings"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
	"ccassay/internal/parallel"
)

// A compiled build stores a template as the pieces between its slots, and only its code says how they
// go together. Source has whole templates among its strings, so there the functions below add nothing.

// templateGraph returns the graph of a compiled build whose code can be read.
func (b *Build) templateGraph() (*aot.Graph, bool) {
	if b.HasSource() {
		return nil, false
	}
	graph, unknown := b.Graph()
	return graph, unknown == ""
}

func (c imageCode) stringOf(template aot.Value) String {
	return String{Text: c.graph.Template(template), Location: c.valueOf(template, aot.NoFunction).Location()}
}

func mapTemplates[T any](graph *aot.Graph, pick func(aot.Value) (T, bool)) []T {
	const turn = 4096
	turns := slices.Collect(slices.Chunk(graph.Templates(), turn))
	kept := make([][]T, len(turns))
	parallel.Each(len(turns), func(n int) {
		for _, template := range turns[n] {
			if result, ok := pick(template); ok {
				kept[n] = append(kept[n], result)
			}
		}
	})
	return slices.Concat(kept...)
}

// MapTemplates is MapStrings for the texts of the templates that a compiled build puts together.
func MapTemplates[T any](b *Build, pick func(String) (T, bool)) []T {
	graph, ok := b.templateGraph()
	if !ok {
		return nil
	}
	return mapTemplates(graph, func(template aot.Value) (T, bool) { return pick(String{Text: graph.Template(template)}) })
}

// WholeStrings is Strings with templates in place of their pieces.
func (b *Build) WholeStrings(keep func(text string) bool) ([]String, finders.Unknown) {
	literals, unknown := b.Strings(keep)
	graph, ok := b.templateGraph()
	if !ok {
		return literals, unknown
	}
	code := imageCode{graph, b}
	templates := mapTemplates(graph, func(template aot.Value) (String, bool) {
		if !keep(graph.Template(template)) {
			return String{}, false
		}
		return code.stringOf(template), true
	})
	literals = slices.DeleteFunc(literals, func(literal String) bool {
		wholes, standsAlone := code.wholesOf(literal.Text)
		return !standsAlone && slices.ContainsFunc(wholes, func(whole String) bool { return keep(whole.Text) })
	})
	return append(literals, templates...), unknown
}

// Wholes returns the templates of which a string is a piece, and the string itself unless it is only that.
func (b *Build) Wholes(s String) []String {
	graph, ok := b.templateGraph()
	if !ok {
		return []String{s}
	}
	wholes, standsAlone := imageCode{graph, b}.wholesOf(s.Text)
	if standsAlone {
		return append(wholes, s)
	}
	return wholes
}

// wholesOf takes a text to stand alone where it only fills a slot, as one of two choices does.
func (c imageCode) wholesOf(text string) (wholes []String, standsAlone bool) {
	literal, _ := c.graph.Literal(text)
	for _, flow := range c.graph.Flows(literal) {
		if flow.Role != aot.AsPiece {
			// An argument's register can hold a piece that is left over.
			standsAlone = standsAlone || flow.Role != aot.AsOperand && flow.Role != aot.AsArgument
			continue
		}
		for _, template := range c.graph.Wholes(flow.In) {
			if whole := c.stringOf(template); strings.Contains(whole.Text, text) {
				wholes = append(wholes, whole)
			}
		}
	}
	return wholes, standsAlone || wholes == nil
}
