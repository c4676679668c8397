package jsnav

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
)

// modules names its sources /m0.js, /m1.js and so on.
func modules(sources ...string) *Resolver {
	p := &finders.Program{}
	for i, source := range sources {
		p.Modules = append(p.Modules, finders.Module{Name: fmt.Sprintf("/m%d.js", i), Source: []byte(source)})
	}
	return New(p)
}

// asked returns the argument of the program's one call of ask.
func asked(t *testing.T, r *Resolver) Node {
	t.Helper()
	hits, unknown := r.Find("ask")
	if unknown != "" || len(hits) != 1 {
		t.Fatalf("found ask %d times: %v", len(hits), unknown)
	}
	call, _ := hits[0].Called()
	return call.Argument(0)
}

const notConstant = "?"

var textCases = []struct {
	want    string
	sources []string
}{
	{"top", []string{`function f(){ask(a)}var a="top"`}},
	{"lazy", []string{`(function(){var a,i=once(()=>{dep();let b="own";b="x",a="lazy"}),b="no";ask(a)})`}},
	{"no", []string{`var i=once(()=>{let b;b="own"}),b="no";ask(b)`}},
	{"chained", []string{`var a,b,c,i=once(()=>{c=b=a="chained",d="no"});ask(a)`}},
	{"inner", []string{`var a="top";function f(){let a="inner";{ask(a)}}`}},
	{"top", []string{`var a="top";function f(){{let a="inner"}for(let a of b)if(c)d;else e;try{}catch(a){}ask(a)}`}},
	{"hoisted", []string{`var a="top";function f(){if(x){var a="hoisted"}ask(a)}`}},
	{notConstant, []string{`var a="top";for(let a of b)if(c)d;else ask(a)`}},
	{notConstant, []string{`var a="top";x(({b:[a]})=>ask(a))`}},
	{notConstant, []string{`function f(){let a="first";if(x){a="second"}ask(a)}`}},
	{notConstant, []string{`var a=b,b=a;ask(a)`}},
	{notConstant, []string{`var a="x";ask(c?d:a)`}},
	{"x-y!", []string{"var a='x',o={...p,k:1},p={get g(){return`${a}-y`}};ask((0,o.g)+'!')"}},
	{"1.2", []string{`ask({VERSION:"1.2"}.VERSION)`}},
	{"far", []string{`import{b as a}from"/m1.js";ask(a)`, `export{c as b}from"./m2.js"`, `export*from"/m3.js"`, `export const z=1,c="far"`}},
	{"star", []string{`import d,*as n from"/m1.js";ask(n.b)`, `var a="star";export{a as b}`}},
	{"late", []string{`async()=>{let{b:a}=await import("/m1.js");ask(a)}`, `var a="late";export{a as b}`}},
	{"meta", []string{`ask(import.meta.require("/m1.js").b)`, `var a="meta";export{a as b}`}},
	{"table", []string{`var n={};def(n,{K:()=>k});var k="table",a,i=once(()=>{a=(init(),cjs(n)).K});ask(a)`}},
	{"table", []string{`var n={};def(n,{K:()=>k});var k="table";async()=>{let{K:a}=await Promise.resolve().then(() => (init(),n));ask(a)}`}},
	{notConstant, []string{`import{a}from"fs";ask(a)`}},
}

func TestText(t *testing.T) {
	for _, c := range textCases {
		got, ok := asked(t, modules(c.sources...)).Text()
		if !ok {
			got = notConstant
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.sources[0], got, c.want)
		}
	}
}

func TestTexts(t *testing.T) {
	for source, want := range map[string]string{
		`var a=["x",b],b="y";ask(new Set([...a,"z"]))`: "[x y z] true",
		`ask(new Set)`:        "[] true",
		`ask(["x",...f()])`:   "[x] false",
		`ask(new Map(["x"]))`: "[] false",
	} {
		if got := fmt.Sprint(asked(t, modules(source)).Texts()); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestCallersAcrossModules(t *testing.T) {
	r := modules(
		`function f(){}ask(f);f(1);x.f(0);(f=>f(0));"f(0)";export{f as g}`,
		`import{g as h}from"/m0.js";h(2);function f(){}f(0);export{h as k}`,
		`import{k}from"/m1.js";k(3);import.meta.require("/m0.js").g(4)`,
		`function g(){}g(0)`,
		`export{k as again}from"/m1.js";export*from"/m0.js"`,
		`import{again as a,g}from"/m4.js";a(5);g(6)`,
		`import*as all from"/m4.js";all.again(7);async function later(){let{again:b}=await import("/m4.js");b(8)}`,
	)
	f, _ := asked(t, r).Function()
	calls, unknown := f.Callers()
	var got []string
	for _, call := range calls {
		got = append(got, call.Argument(0).Code())
	}
	if diff := cmp.Diff([]string{"1", "2", "3", "4", "5", "6", "7", "8"}, got); unknown != "" || diff != "" {
		t.Error(unknown, diff)
	}
}

func TestBrokenModuleIsUnknown(t *testing.T) {
	if _, unknown := modules("ask(").Find("ask"); !strings.Contains(string(unknown), "m0.js") {
		t.Errorf("got %v", unknown)
	}
}

func TestReachIsTheModulesThatBindSomething(t *testing.T) {
	r := modules(
		`export let a=1`, `import{a}from"/m0.js"`, "import {a} from\n './m0.js'", `let{a}=await import("/m0.js")`, `import.meta.require("/m0.js")`,
		`import"/m0.js"`, `import{a}from"/m1.js";f("/m0.js")`, `Array.from`,
	)
	home, unknown := r.Module(0)
	if unknown != "" {
		t.Fatal(unknown)
	}
	a, _ := home.LookUp("a", 0)
	if got, unknown := r.Reach(a); unknown != "" || !cmp.Equal(got, []bool{true, true, true, true, true, false, false, false}) {
		t.Errorf("got %v, %v", got, unknown)
	}
}

func FuzzResolve(f *testing.F) {
	for _, c := range textCases {
		f.Add(c.sources[0], c.sources[len(c.sources)-1])
	}
	f.Fuzz(func(_ *testing.T, first, second string) {
		m, unknown := modules(first, second).Module(0)
		if unknown != "" {
			return
		}
		for _, pair := range m.Brackets {
			for _, node := range m.split(pair) {
				node.Text()
				node.Texts()
				node.Statement().Bytes()
				if function, ok := node.Function(); ok {
					_, _ = function.Callers()
				}
			}
		}
	})
}
