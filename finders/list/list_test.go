package list

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"ccassay/finders"
	"ccassay/finders/query"
)

func listAll(t *testing.T, modules ...finders.Module) map[string][]string {
	t.Helper()
	b := query.New(&finders.Program{Modules: modules})
	names := map[string][]string{}
	for _, kind := range Kinds() {
		for item := range kind.List(b).Items {
			if item.Name == "" {
				t.Errorf("an item of %s has no name", kind.Name)
			}
			names[kind.Name] = append(names[kind.Name], item.Name)
		}
	}
	return names
}

func TestListFollowsImportsAndMindsShadowing(t *testing.T) {
	names := listAll(t,
		finders.Module{Name: "/a.js", Source: []byte(`function g(n,d){return c().getFeatureValue(n,d)}var k="tengu_constant";g("tengu_direct",1);export{g as x,k}`)},
		finders.Module{Name: "/b.js", Source: []byte(`import{x as y,k}from"/a.js";y(k,2);function f(y){y("shadowed",3)}function g(n){}g("other",4)`)},
	)
	if want := []string{"tengu_constant", "tengu_direct"}; !slices.Equal(names[Gates], want) {
		t.Errorf("got %q, want %q", names[Gates], want)
	}
}

func FuzzList(f *testing.F) {
	sample, err := os.ReadFile("../../testdata/lists/sample.js")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add(regexp.MustCompile(`case ?"\w+":`).ReplaceAll(sample, []byte(`${0}case"":`)))
	for _, seed := range []string{`process.env[]`, `x in process.env`, `"PreToolUse"`, `type:"local"`, `a.option("--ab")`, `f(("tengu_a"))`, `getPromptForCommand`, `case"edited_text_file"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) { listAll(t, finders.Module{Name: "cli.js", Source: source}) })
}
