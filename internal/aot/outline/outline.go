// Package outline writes out what a function of a compiled image uses, a line for each thing,
// in a form that looks like JavaScript. It is all that can be shown of a function without source.
package outline

import (
	"slices"
	"strings"

	"ccassay/bunbundle/aot"
)

// Of lists a function's calls, comparisons, data, strings, properties and constant results, in the order in which its code can run.
func Of(g *aot.Graph, f aot.Function) string { return newSpeller(g, true).outline(f) }

// Comparable is Of without what differs in every build: the numbers of functions, and the calls that only those tell apart.
func Comparable(g *aot.Graph, f aot.Function) string { return newSpeller(g, false).outline(f) }

func (s *speller) outline(f aot.Function) string {
	uses := s.Uses(f)
	lines := make([]string, len(uses))
	// The larger things go first, so that the smaller get a line only if no other shows them.
	for i, use := range uses {
		lines[i] = s.action(use)
	}
	results := s.results(f)
	for i, use := range slices.Backward(uses) {
		if use.Kind == aot.UseData && !use.Nested && !s.shownValues[use.Value] && s.belongsTo(use.Value, f) {
			lines[i] = s.spell(use.Value)
		}
	}
	for _, kind := range []aot.UseKind{aot.UseTemplate, aot.UseText, aot.UseName, aot.UseRegexp, aot.UseNumber, aot.UseClosure} {
		for i, use := range uses {
			if use.Kind == kind {
				lines[i] = s.ingredient(use)
			}
		}
	}
	var text strings.Builder
	// An empty literal says nothing, and some built-in functions look as if they made an empty array.
	written := map[string]bool{"": true, "{}": true, "[]": true, "return []": true}
	for _, line := range append(lines, results...) {
		if !written[line] {
			written[line] = true
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

// belongsTo tells data that a function makes or holds from an object with a life of its own, which it only refers to.
func (s *speller) belongsTo(data aot.Value, f aot.Function) bool {
	maker := s.Place(data).Function
	return maker == f || maker == aot.NoFunction || s.Kind(data) == aot.KindArray
}

func (s *speller) action(use aot.Use) string {
	switch use.Kind {
	case aot.UseComparison:
		s.shownTexts[use.Text], s.depth, s.budget = true, 1, mostValues
		return s.holder(use.Value) + " === " + quoted(use.Text)
	case aot.UseCall:
		call, _ := s.Call(use.Value)
		if call.Method != "" || s.numbered && call.Function != aot.NoFunction || slices.ContainsFunc(call.Arguments, s.isTelling) {
			return s.call(call)
		}
	}
	return ""
}

// isTelling reports a value that says something by itself.
func (s *speller) isTelling(v aot.Value) bool {
	kind := s.Kind(v)
	return kind >= aot.KindText && kind <= aot.KindArray
}

func (s *speller) results(f aot.Function) (lines []string) {
	for _, result := range s.Returns(f) {
		if s.isTelling(result) {
			lines = append(lines, "return "+s.spell(result))
		}
	}
	return lines
}

// ingredient writes a string in full, however long.
func (s *speller) ingredient(use aot.Use) string {
	switch {
	case use.Kind == aot.UseName && !s.shownKeys[use.Text]:
		return "." + use.Text
	case use.Kind == aot.UseText && !s.shownTexts[use.Text]:
		return inFull(use.Text)
	case use.Kind == aot.UseName || use.Kind == aot.UseText || s.shownValues[use.Value] || use.Kind == aot.UseClosure && !s.numbered:
		return ""
	case use.Kind != aot.UseTemplate:
		return s.spell(use.Value)
	}
	s.show(use.Value)
	if text := s.Template(use.Value); strings.ReplaceAll(text, aot.Hole, "") != "" {
		return inFull(text)
	}
	return ""
}

// inFull keeps the lines of a long text, so that it can be read and compared.
func inFull(text string) string {
	if len(text) <= longestInline {
		return quoted(text)
	}
	return "`" + text + "`"
}
