package code

import (
	"slices"
	"strings"

	"ccassay/internal/quote"
)

// onlyIn returns the features of one list that the other lacks, each once, the most telling first.
func onlyIn(features, other []string) []string {
	seen := make(map[string]bool, len(other))
	for _, feature := range other {
		seen[feature] = true
	}
	var own []string
	for _, feature := range features {
		if !seen[feature] {
			seen[feature], own = true, append(own, feature)
		}
	}
	slices.SortStableFunc(own, func(a, b string) int { return telling(b) - telling(a) })
	return own
}

// telling scores how much a feature says about the code that has it.
func telling(feature string) int {
	const longEnough, ofSentence, ofName, ofEvent = 30, 10, 15, 40
	if feature == "" {
		return 0
	}
	text := strings.TrimSpace(feature[1:])
	score := min(len(text), longEnough)
	switch {
	case feature[0] != '"' && feature[0] != '.':
		return 1
	case strings.IndexFunc(text, func(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }) < 0:
		return 0
	case strings.HasPrefix(text, "tengu_") && strings.Count(text, "_") > 2: // a gate has a code name of two words
		return score + ofEvent
	case feature[0] == '"' && strings.Count(text, " ") >= 2:
		return score + ofSentence
	case strings.Contains(text, "_") && !strings.HasPrefix(text, "tengu_"):
		return score + ofName
	}
	return score
}

// Spell writes a feature for a person: a string in quotes and cut to its first words, and anything else as it is.
func Spell(feature string) string {
	if text, isString := strings.CutPrefix(feature, `"`); isString {
		return `"` + quote.Title(text) + `"`
	}
	return quote.Title(feature)
}

// name takes the most telling feature of a unit or, if that says little, of what it uses, and else the start of its code.
func (p *Program) name(u int, features []string) string {
	const saysEnough, saysSomething, mostAsked = 12, 5, 12
	best := mostTelling(features)
	if telling(best) >= saysEnough {
		return quote.Title(strings.TrimPrefix(best, `"`))
	}
	borrowed := ""
	for _, used := range p.units[u].uses[:min(len(p.units[u].uses), mostAsked)] {
		if used != none && len(p.form.text(int(used))) <= smallUnit {
			borrowed = mostTelling(append(p.form.features(int(used)), borrowed))
		}
	}
	switch {
	case telling(borrowed) >= saysEnough:
		return "near " + quote.Title(strings.TrimPrefix(borrowed, `"`))
	case telling(best) >= saysSomething:
		return quote.Title(strings.TrimPrefix(best, `"`))
	}
	return quote.Title(p.form.text(u))
}

// smallUnit is the most bytes of a unit that is about one thing.
const smallUnit = 1000

func mostTelling(features []string) string {
	if len(features) == 0 {
		return ""
	}
	return slices.MaxFunc(features, func(a, b string) int { return telling(a) - telling(b) })
}

// usesMark starts a feature that names another unit.
const usesMark = "→"

// newlyUsed names the units that one uses, and that its partner, whose uses are given, does not.
func (p *Program) newlyUsed(u int, others, partnerOf []int32) (features []string) {
	const most = 5
	for _, used := range p.units[u].uses {
		isOld := slices.ContainsFunc(others, func(other int32) bool { return other != none && partnerOf[other] == used })
		if used != none && !isOld && len(features) < most {
			features = append(features, usesMark+p.name(int(used), p.form.features(int(used))))
		}
	}
	return features
}
