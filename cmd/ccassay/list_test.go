package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const listedScript = "../../testdata/lists/sample.js"

func jsonStrings(document, path string) []string {
	var texts []string
	for _, value := range gjson.Get(document, path).Array() {
		texts = append(texts, value.String())
	}
	return texts
}

func (s *session) listed(arguments ...string) []string {
	s.t.Helper()
	return jsonStrings(s.expect(0, append([]string{"list", "--format", "json"}, arguments...)...).stdout, "items.#.name")
}

func assertNames(t *testing.T, what string, got []string, want string) {
	t.Helper()
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("%s: got %q, want %s", what, got, want)
	}
}
