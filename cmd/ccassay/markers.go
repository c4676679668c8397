package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ccassay/finders/marker"
	"ccassay/finders/query"
)

// markerFlags collects -m, -e and --markers in the order in which they are given.
type markerFlags struct {
	given []markerArgument
	scope string
}

type markerArgument struct {
	query.Pattern
	isFile bool
}

// register adds the flags of a command that counts markers.
func (m *markerFlags) register(command *cobra.Command) {
	m.registerPatterns(command, "count")
	command.Flags().StringVar(&m.scope, "scope", string(marker.ScopeProgram), "`part` to count in: "+strings.Join(scopeNames(), ", "))
	completeFlag(command, "scope", scopeNames())
}

// registerPatterns adds -m, -e and --markers, whose help starts with what is done with them.
func (m *markerFlags) registerPatterns(command *cobra.Command, verb string) {
	flags := command.Flags()
	collect := func(isRegex, isFile bool) func(string) error {
		return func(text string) error {
			m.given = append(m.given, markerArgument{query.Pattern{Text: text, IsRegex: isRegex}, isFile})
			return nil
		}
	}
	flags.FuncP("marker", "m", verb+" this `text`; repeatable", collect(false, false))
	flags.FuncP("regex", "e", verb+" this regular `expression`; repeatable", collect(true, false))
	flags.Func("markers", verb+" each line of this `file` (- is stdin); repeatable", collect(false, true))
}

// arguments spells the markers again as flags.
func (m *markerFlags) arguments() (arguments []string) {
	for _, given := range m.given {
		flag := "-m"
		if given.isFile {
			flag = "--markers"
		} else if given.IsRegex {
			flag = "-e"
		}
		arguments = append(arguments, flag, given.Text)
	}
	return arguments
}

func scopeNames() (names []string) {
	for _, scope := range marker.Scopes {
		names = append(names, string(scope))
	}
	return names
}

// markerSet gives the markers that were asked for, or else fallback.
func (a *app) markerSet(flags *markerFlags, fallback []query.Pattern) (*marker.Set, error) {
	scope := strings.ToLower(cmp.Or(flags.scope, string(marker.ScopeProgram)))
	if !slices.Contains(scopeNames(), scope) {
		return nil, usageError{fmt.Errorf("there is no scope %q; use %s", flags.scope, strings.Join(scopeNames(), ", "))}
	}
	var markers []query.Pattern
	for _, argument := range flags.given {
		if !argument.isFile {
			markers = append(markers, argument.Pattern)
			continue
		}
		text, err := a.readText(argument.Text)
		if err != nil {
			return nil, err
		}
		listed, err := marker.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", argument.Text, err)
		}
		markers = append(markers, listed...)
	}
	if markers == nil {
		markers = fallback
	}
	set, err := marker.NewSet(markers, marker.Scope(scope))
	if err != nil {
		return nil, usageError{err}
	}
	return set, nil
}

// patterns gives the markers that were asked for, which can be none.
func (a *app) patterns(flags *markerFlags) ([]query.Pattern, error) {
	set, err := a.markerSet(flags, nil)
	if err != nil {
		return nil, err
	}
	return set.Markers, nil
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
