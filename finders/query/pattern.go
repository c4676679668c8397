package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ccassay/finders"
	"ccassay/internal/bytescan"
	"ccassay/internal/search"
)

// MaxPatternLength is the most bytes that a pattern can have.
const MaxPatternLength = 4096

// Pattern is a text or a regular expression to look for. Make one with NewPattern or Literal.
type Pattern struct {
	Text    string `json:"marker"`
	IsRegex bool   `json:"regex"`

	regex *search.Regex
}

// Literal is a pattern for a text that is known not to be empty.
func Literal(text string) Pattern { return Pattern{Text: text} }

// NewPattern checks a pattern, and compiles it if it is a regular expression.
func NewPattern(text string, isRegex bool) (p Pattern, err error) {
	p = Pattern{Text: text, IsRegex: isRegex}
	switch {
	case text == "":
		err = errors.New("a marker is empty")
	case len(text) > MaxPatternLength:
		err = fmt.Errorf("the marker that starts %.20q is over the limit of %d bytes", text, MaxPatternLength)
	case !utf8.ValidString(text):
		err = fmt.Errorf("the marker %q is not UTF-8", text)
	case isRegex:
		p.regex, err = search.NewRegex(text)
	}
	return p, err
}

// Flags spells the pattern as arguments of a command.
func (p Pattern) Flags() []string {
	if p.IsRegex {
		return []string{"-e", p.Text}
	}
	return []string{"-m", p.Text}
}

// Readings returns the texts that a literal pattern stands for. Browsers and
// editors turn spaces into no-break spaces, so a text that has one is read both ways.
func (p Pattern) Readings() []string {
	if p.IsRegex {
		return nil
	}
	if plain := plainSpaces(p.Text); plain != p.Text {
		return []string{p.Text, plain}
	}
	return []string{p.Text}
}

func plainSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text)
}

// Matcher returns a test of decoded texts, for one goroutine. An expression's deadline starts now.
func (p Pattern) Matcher() func(text string) (bool, finders.Unknown) {
	if p.IsRegex {
		matcher := p.regex.Matcher(time.Now())
		return func(text string) (bool, finders.Unknown) {
			first, unknown := matcher.First(bytescan.Bytes(text))
			return first.End > 0, unknown
		}
	}
	readings := p.Readings()
	return func(text string) (bool, finders.Unknown) {
		return slices.ContainsFunc(readings, func(reading string) bool { return strings.Contains(text, reading) }), ""
	}
}

// AnyOf is Matcher for a text that matches any of the patterns. A text with
// slots also matches a phrase that it could give once they are filled.
func AnyOf(patterns []Pattern) func(text string) (bool, finders.Unknown) {
	var matchers []func(string) (bool, finders.Unknown)
	var phrases []string
	for _, pattern := range patterns {
		matchers = append(matchers, pattern.Matcher())
		if phrase := pattern.phrase(); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	seeds := newSeeds(phrases)
	return func(text string) (bool, finders.Unknown) {
		for _, matches := range matchers {
			if found, unknown := matches(text); found || unknown != "" {
				return found, unknown
			}
		}
		return seeds.couldFill(text), ""
	}
}

const fewestWordsOfProse = 4

// CouldBeCode reports a pattern that could be syntax or a number, which no list of strings can show to be absent.
func (p Pattern) CouldBeCode() bool {
	text := plainSpaces(p.Text)
	isPlain := func(punctuation string) bool {
		return !strings.ContainsFunc(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
		})
	}
	switch {
	case p.IsRegex || !strings.ContainsFunc(text, unicode.IsLetter):
		return true
	case isPlain("_- ") || text[0] == '/' && isPlain("_-/"):
		return false
	case len(strings.Fields(text)) >= fewestWordsOfProse && !strings.ContainsAny(text, `"{}=;?`):
		return false
	}
	return !hasWordsInARow(text)
}

// hasWordsInARow recognises prose: in code, one of two words with only a space between them is a keyword.
func hasWordsInARow(text string) bool {
	words := strings.Fields(text)
	for i := 1; i < len(words); i++ {
		left := words[i-1][len(strings.TrimRightFunc(words[i-1], unicode.IsLetter)):]
		right := words[i][:len(words[i])-len(strings.TrimLeftFunc(words[i], unicode.IsLetter))]
		if left != "" && right != "" && !precedesWord(left) && !followsWord(right) {
			return true
		}
	}
	return false
}

func precedesWord(word string) bool {
	return followsWord(word) || slices.Contains(strings.Fields(
		"async await break case class const continue default delete do else export function get import let new return set static throw typeof using var void yield"), word)
}

func followsWord(word string) bool {
	return slices.Contains([]string{"as", "extends", "from", "in", "instanceof", "of"}, word)
}
