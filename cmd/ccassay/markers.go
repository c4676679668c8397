package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ccassay/finders/old"
)

// markerFlags collects -m, -e and --markers in the order in which they are given.
type markerFlags struct {
	given []markerArgument
	scope string
}

type markerArgument struct {
	old.Marker
	isFile bool
}

func (m *markerFlags) register(command *cobra.Command) {
	flags := command.Flags()
	collect := func(isRegex, isFile bool) func(string) error {
		return func(text string) error {
			m.given = append(m.given, markerArgument{old.Marker{Text: text, IsRegex: isRegex}, isFile})
			return nil
		}
	}
	flags.FuncP("marker", "m", "count this `text`; repeatable", collect(false, false))
	flags.FuncP("regex", "e", "count this regular `expression`; repeatable", collect(true, false))
	flags.Func("markers", "count each line of this `file` as text; - is stdin", collect(false, true))
	flags.StringVar(&m.scope, "scope", string(old.ScopeProgram), "`part` to count in: "+strings.Join(scopeNames(), ", "))
	completeFlag(command, "scope", scopeNames())
}

func scopeNames() (names []string) {
	for _, scope := range old.Scopes {
		names = append(names, string(scope))
	}
	return names
}

// markerSet gives the markers that were asked for, or else fallback.
func (a *app) markerSet(flags *markerFlags, fallback []old.Marker) (*old.MarkerSet, error) {
	scope := strings.ToLower(flags.scope)
	if !slices.Contains(scopeNames(), scope) {
		return nil, usageError{fmt.Errorf("there is no scope %q; use %s", flags.scope, strings.Join(scopeNames(), ", "))}
	}
	var markers []old.Marker
	for _, argument := range flags.given {
		if !argument.isFile {
			markers = append(markers, argument.Marker)
			continue
		}
		text, err := a.readText(argument.Text)
		if err != nil {
			return nil, err
		}
		listed, err := old.ParseMarkers(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", argument.Text, err)
		}
		markers = append(markers, listed...)
	}
	if markers == nil {
		markers = fallback
	}
	set, err := old.NewMarkerSet(markers, old.Scope(scope))
	if err != nil {
		return nil, usageError{err}
	}
	return set, nil
}

// readText reads a file, or stdin for "-", as UTF-8 unless a byte order mark says otherwise.
func (a *app) readText(path string) (string, error) {
	const limit = 16 << 20
	source := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder())), limit+1))
	if len(text) > limit {
		return "", fmt.Errorf("%s: the text is over the limit of %d MiB", path, limit>>20)
	}
	return string(text), err
}
