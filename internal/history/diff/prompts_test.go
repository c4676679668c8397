package diff

import (
	"strconv"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
)

const (
	opening = "You are a careful assistant, and the user relies on you. Read the whole of a file before you change it. "
	middle  = "Do not start other agents unless the user asks for them. "
	closing = "When a test fails, find the cause first and only then write the fix that the user asked for."
)

func scriptOf(source string) *query.Build {
	return query.New(&finders.Program{Identity: finders.Identity{Layout: finders.Script}, Modules: []finders.Module{{Name: "cli.js", Source: []byte(source)}}})
}

func literals(texts ...string) (source string) {
	for _, text := range texts {
		source += "f(" + strconv.Quote(text) + ");"
	}
	return source
}

// promptChanges spells each edit as [-deleted-]{+inserted+}, and a whole prompt by its sign.
func promptChanges(before, after string) string {
	d := Between(scriptOf(before), scriptOf(after), Options{Kinds: []string{list.Prompts}}).Kinds[list.Prompts]
	spelled := strings.Repeat("+", len(d.Added)) + strings.Repeat("-", len(d.Removed))
	for _, item := range d.Changed {
		for _, edit := range item.Edits {
			spelled += "[-" + edit.Deleted + "-]{+" + edit.Inserted + "+}"
		}
	}
	return spelled
}

func TestWhatCountsAsAnEdit(t *testing.T) {
	whole := literals(opening + middle + closing)
	for name, c := range map[string][2]string{
		"a word":                           {literals(opening + strings.Replace(middle, "not ", "", 1) + closing), "[-not-]{++}"},
		"a sentence deleted":               {literals(opening + closing + " Say what you did in the end."), "[-" + strings.TrimSpace(middle) + "-]{++}[--]{+Say what you did in the end.+}"},
		"a sentence moved to a literal":    {literals(opening+closing, middle), ""},
		"cut in three":                     {literals(opening, middle, closing), ""},
		"cut inside a sentence and joined": {"f(" + strconv.Quote(opening+middle[:19]) + "+" + strconv.Quote(middle[19:]+closing) + ")", ""},
		"rewritten in another literal":     {literals(opening, strings.Replace(middle, "for them", "you to", 1), closing), "[-for them.-]{+you to.+}"},
		"words give way to a slot":         {"f(`" + opening + middle + strings.Replace(closing, "the user asked for.", "${who}.", 1) + "`)", "[-the user asked for.-]{++}"},
		"gone":                             {"", "-"},
	} {
		if got := promptChanges(whole, c[0]); got != c[1] {
			t.Errorf("%s: got %q, want %q", name, got, c[1])
		}
	}
}

func TestWordsThatAnotherSentenceHasAreNotShownAsDeleted(t *testing.T) {
	const elsewhere = "Stop unless the user asks for more."
	got := promptChanges(literals(opening+middle+closing, elsewhere), literals(opening+"Do not start other agents, ever, on your own. "+closing, "Other agents unless the user asks for them. are rare", elsewhere))
	if strings.Contains(got, "[-agents unless the user asks for them.-]") || !strings.Contains(got, "on your own") {
		t.Error(got)
	}
}

func TestToolsAreComparedWithTheirDescriptionsAndSchemas(t *testing.T) {
	tool := `var lazy=(f)=>f,rule=/^a+$/,shape=lazy(()=>z.object({path:z.string().describe("Where"),mode:z.enum(["a","b"])}));function words(){return` + strconv.Quote(opening+middle+closing) + `}
		var tool={name:"Peek",get inputSchema(){return shape()},prompt(){return words()},mapToolResultToToolResultBlockParam(){}}`
	edited := strings.NewReplacer("careful", "bold", `z.string()`, `z.string().regex(rule)`, `"b"]`, `"b","c"]`, "path:", `deep:z.object({in:z.number()}).describe("Below"),path:`).Replace(tool)
	changed := Between(scriptOf(tool), scriptOf(edited), Options{Kinds: []string{list.Tools}}).Kinds[list.Tools].Changed
	if len(changed) != 1 || len(changed[0].Edits) != 1 || changed[0].Edits[0].Inserted != "bold" {
		t.Fatalf("%+v", changed)
	}
	var got []string
	for _, fact := range changed[0].Facts {
		got = append(got, fact.Name+"="+fact.After)
	}
	if want := `input.path=regex(/^a+$/) string; input.deep=object: Below; input.mode=enum(["a","b","c"])`; strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
