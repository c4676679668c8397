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

func TestNamesThatArriveIndirectly(t *testing.T) {
	for _, c := range []struct{ kind, source, want string }{
		{Gates, `function on(){return client()?.pinned("tengu_pinned",!0)}`, "tengu_pinned"},
		{Gates, `var k="tengu_held";function ask(n){return reader(n)}ask(k);seen.has("tengu_other");Error("tengu_text")`, "tengu_held"},
		{Events, `function f(log){log("tengu_handed_in",{a:1})}`, "tengu_handed_in"},
		{Env, `var t=[["m","REGION_ONE"]];function r(n){return process.env[n]}for(let[m,v]of t)r(v)`, "REGION_ONE"},
		{Env, `function f(e){return e.env.DEBUG_LEVEL}`, "DEBUG_LEVEL"},
		{Tools, `var a={name:"Watch",maxResultSizeChars:1,mapToolResultToToolResultBlockParam(){}},b={...a,inputSchema:{}}`, "Watch"},
		{Tools, `var a={name:"Watch"},b={...a,inputSchema:{},mapToolResultToToolResultBlockParam(){}}`, "Watch"},
		{Commands, `host.command.register({name:"radio",description:d});host.hook.register({name:"no",description:d})`, "radio"},
		{Commands, `add(script,{name:"research",description:d,whenToUse:w,phases:p})`, "research"},
		{Flags, `function main(a){mark("cli_entry");a.some((x)=>x==="--exec")}function git(a){a.includes("--force")}`, "--exec"},
		{Flags, `cli.addOption(new O("--resume-at <message id>","Where"))`, "--resume-at"},
	} {
		if got := listAll(t, finders.Module{Name: "cli.js", Source: []byte(c.source)})[c.kind]; !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s of %s: got %q", c.kind, c.source, got)
		}
	}
}

func TestAnAccessorInsideABundlersWrapper(t *testing.T) {
	const source = `(function(exports){function make(t){let v={};for(let n in t)Object.defineProperty(v,n,{get:()=>process.env[n]});return v}
		var vars=make({});function f(){return vars.DISABLE_IT}})`
	names := listAll(t, finders.Module{Name: "cli.js", Source: []byte(source)}, finders.Module{Name: "addon.js", Source: []byte("1")})
	if !slices.Equal(names[Env], []string{"DISABLE_IT"}) {
		t.Errorf("got %q", names[Env])
	}
}

func TestNamesResolveThroughReExports(t *testing.T) {
	names := listAll(t,
		finders.Module{Name: "/a.js", Source: []byte(`var k="radio";export{k}`)},
		finders.Module{Name: "/b.js", Source: []byte(`export{k as j}from"/a.js"`)},
		finders.Module{Name: "/c.js", Source: []byte(`import{j}from"/b.js";var c={type:"local",name:j,description:"d"}`)},
	)
	if !slices.Equal(names[Commands], []string{"radio"}) {
		t.Errorf("got %q", names[Commands])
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
