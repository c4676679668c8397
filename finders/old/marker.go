package old

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccassay/internal/search"
)

// The limits on markers.
const (
	MaxMarkers      = 20_000
	MaxMarkerLength = 4096
)

// Marker is a text or a regular expression to count.
type Marker struct {
	Text    string `json:"marker"`
	IsRegex bool   `json:"regex"`
}

// DefaultMarkers are those of the prompt-cache reports that ccassay began with.
func DefaultMarkers() []Marker {
	return []Marker{
		{Text: "deferred_tools_delta"}, {Text: "cch=00000"}, {Text: "[4,7,20]"}, {Text: "cacheScope:null"}, {Text: `cacheScope:"org"`},
	}
}

// Flags spells the marker as arguments of a command.
func (m Marker) Flags() []string {
	if m.IsRegex {
		return []string{"-e", m.Text}
	}
	return []string{"-m", m.Text}
}

// isCode reports a marker that could be syntax, which no list of strings can show to be absent.
func (m Marker) isCode() bool {
	return m.IsRegex || strings.ContainsFunc(m.Text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_- ", r)
	})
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

// MarkerSet is markers that are ready to be counted in any number of releases.
type MarkerSet struct {
	Markers []Marker
	Scope   Scope
	// regexes has an expression at the index of each marker that is one.
	regexes []*search.Regex
}

// NewMarkerSet checks the markers and compiles the expressions among them.
func NewMarkerSet(markers []Marker, scope Scope) (*MarkerSet, error) {
	if len(markers) > MaxMarkers {
		return nil, fmt.Errorf("%d markers are over the limit of %d", len(markers), MaxMarkers)
	}
	set := &MarkerSet{Markers: markers, Scope: scope, regexes: make([]*search.Regex, len(markers))}
	for i, marker := range markers {
		var err error
		switch {
		case marker.Text == "":
			err = errors.New("a marker is empty")
		case len(marker.Text) > MaxMarkerLength:
			err = fmt.Errorf("the marker that starts %.20q is over the limit of %d bytes", marker.Text, MaxMarkerLength)
		case !utf8.ValidString(marker.Text):
			err = fmt.Errorf("the marker %q is not UTF-8", marker.Text)
		case marker.IsRegex:
			set.regexes[i], err = search.NewRegex(marker.Text)
		}
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// ParseMarkers reads a marker file: one literal a line, with blank lines and
// the spaces around each marker dropped. No character is special.
func ParseMarkers(text string) ([]Marker, error) {
	var markers []Marker
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		if strings.ContainsAny(line, "\x00\uFFFD") {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", i+1)
		}
		// Files that were joined can have a byte order mark on any line.
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line != "" {
			markers = append(markers, Marker{Text: line})
		}
	}
	if markers == nil {
		return nil, errors.New("it holds no marker")
	}
	return markers, nil
}
