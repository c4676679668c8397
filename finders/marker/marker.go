// Package marker counts texts and regular expressions in releases, and sets the counts side by side.
package marker

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"ccassay/finders/query"
)

// MaxMarkers is the most markers in one set.
const MaxMarkers = 20_000

// Defaults are the markers of the prompt-cache reports that ccassay began with.
func Defaults() []query.Pattern {
	return []query.Pattern{
		{Text: "deferred_tools_delta"}, {Text: "cch=00000"}, {Text: "[4,7,20]"}, {Text: "cacheScope:null"}, {Text: `cacheScope:"org"`},
	}
}

// Scope is the part of a release in which markers are counted.
type Scope string

// The scopes.
const (
	ScopeProgram Scope = "program"
	ScopeAssets  Scope = "assets"
	ScopeRuntime Scope = "runtime"
	ScopeFile    Scope = "file"
)

// Scopes lists the scopes, the default first.
var Scopes = []Scope{ScopeProgram, ScopeAssets, ScopeRuntime, ScopeFile}

// Set is markers that are ready to be counted in any number of releases.
type Set struct {
	Markers []query.Pattern
	Scope   Scope
}

// NewSet checks the markers and compiles the expressions among them.
func NewSet(markers []query.Pattern, scope Scope) (*Set, error) {
	if len(markers) > MaxMarkers {
		return nil, fmt.Errorf("%d markers are over the limit of %d", len(markers), MaxMarkers)
	}
	set := &Set{Scope: scope}
	for _, marker := range markers {
		pattern, err := query.NewPattern(marker.Text, marker.IsRegex)
		if err != nil {
			return nil, err
		}
		set.Markers = append(set.Markers, pattern)
	}
	return set, nil
}

// Parse reads a marker file: one literal a line, with blank lines and
// the spaces around each marker dropped. No character is special.
func Parse(text string) ([]query.Pattern, error) {
	var markers []query.Pattern
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		if strings.ContainsAny(line, "\x00\uFFFD") {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", i+1)
		}
		if strings.Contains(line, "\x1b[") {
			return nil, fmt.Errorf("line %d holds a terminal's colour codes; remove them, or write \\x1b to look for one", i+1)
		}
		// Files that were joined can have a byte order mark on any line, and pasting leaves zero-width spaces.
		line = strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
		if line != "" {
			markers = append(markers, query.Literal(line))
		}
	}
	if markers == nil {
		return nil, errors.New("it holds no marker")
	}
	return markers, nil
}
