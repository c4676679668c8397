package show

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/query"
)

var showOptions = Options{Limit: 10, Size: 400}

func programOfSources(sources ...string) *query.Build {
	p := &finders.Program{Identity: finders.Identity{Layout: finders.Chunks, Label: "1.0.0", Argument: "1.0.0"}}
	for i, source := range sources {
		p.Modules = append(p.Modules, finders.Module{Name: fmt.Sprintf("/root/m%d.js", i), Source: []byte(source)})
	}
	return query.New(p)
}

func programOfStrings(complete bool, texts ...string) *query.Build {
	list := finders.StringList{Name: finders.ListLiterals}
	for _, text := range texts {
		list.Spans = append(list.Spans, finders.Span{Start: uint32(len(list.Pool)), End: uint32(len(list.Pool) + len(text))})
		list.Pool = append(list.Pool, text...)
	}
	arrays := func(...[]byte) iter.Seq[finders.ConstantArray] {
		return slices.Values([]finders.ConstantArray{{Index: 3, Text: []byte("[4,7,20]")}})
	}
	return query.New(&finders.Program{
		Identity: finders.Identity{Layout: finders.Compiled, Label: "2.0.0", Argument: "2.0.0"},
		Tables: func() (*finders.Tables, error) {
			return &finders.Tables{Lists: []finders.StringList{list}, Complete: complete, Arrays: arrays}, nil
		},
	})
}

func literalPattern(t testing.TB, text string) query.Pattern {
	t.Helper()
	pattern, err := query.NewPattern(text, false)
	if err != nil {
		t.Skip(err) // the fuzzer's text is no pattern
	}
	return pattern
}

func mustShow(t *testing.T, p *query.Build, options Options) Shown {
	t.Helper()
	shown, err := Matches(p, literalPattern(t, "HIT"), options)
	if err != nil {
		t.Fatal(err)
	}
	return shown
}

func squeezed(snippets []Snippet) string {
	var codes []string
	for _, snippet := range snippets {
		codes = append(codes, strings.Join(strings.Fields(snippet.Code), ""))
	}
	return strings.Join(codes, " | ")
}

func TestShowTakesWhatBelongsToAMatch(t *testing.T) {
	filler := strings.Repeat("z(1);", 200)
	for source, want := range map[string]string{
		`function a(){}function b(c){return c+"HIT"}b()`:        `functionb(c){returnc+"HIT"}`,
		`function a(b){return b.some((c)=>c==="HIT")}`:          `functiona(b){returnb.some((c)=>c==="HIT")}`,
		`function a(){b(()=>{c("HIT")});d("HIT")}`:              `functiona(){b(()=>{c("HIT")});d("HIT")}`,
		`class A{b(){HIT}c(){}d(){HIT}}`:                        `b(){HIT} | d(){HIT}`,
		`function a(){}var b=1,c={d:["HIT"]},e=2;`:              `c={d:["HIT"]}`,
		`function a(){}var b=(c)=>c.HIT;d()`:                    `varb=(c)=>c.HIT`,
		"a();var b=`x${c}HIT${`y`}`;d()":                        "varb=`x${c}HIT${`y`}`",
		"a();var b=`x${c.HIT}`;d()":                             "varb=`x${c.HIT}`",
		"a();\n// a HIT here\nb()":                              "//aHIThere",
		`function a(){` + filler + `y("HIT");` + filler + `}`:   strings.Repeat("z(1);", 20) + `y("HIT");` + strings.Repeat("z(1);", 19),
		`a="` + strings.Repeat("é", 500) + `HIT` + filler + `"`: strings.Repeat("é", 100) + "HIT" + filler[:197],
	} {
		if got := squeezed(mustShow(t, programOfSources(source), showOptions).Snippets); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestShowCountsWhatItLeavesOut(t *testing.T) {
	p := programOfSources(strings.Repeat(`function a(){b();HIT;HIT}`, 7), "nothing", strings.Repeat(`function c(){HIT}`, 7))
	p.Assets = []finders.Asset{{Name: "/root/a.md", Text: func() ([]byte, error) { return []byte("a HIT, a HIT"), nil }}}
	shown := mustShow(t, p, showOptions)
	if shown.Search.Matches == nil || *shown.Search.Matches != 21 || len(shown.Snippets) != 10 || shown.Omitted != 4 || !slices.Equal(shown.Snippets[0].Lines, []int{3, 4}) {
		t.Errorf("%+v", shown)
	}
	if assets := shown.Search.Assets; len(assets) != 1 || assets[0].Matches != 2 || assets[0].Command != "ccassay show --at a.md:2 1.0.0" {
		t.Errorf("%+v", assets)
	}
}

func TestShowFollowsNamesAcrossModules(t *testing.T) {
	p := programOfSources(`import{x as a}from"/root/m1.js";function b(c){return a(c.k,"HIT")}`, `var k,i=l(()=>{j();k=300});function d(){return k}export{d as x}`)
	options := showOptions
	options.Follow = []string{"a", "k"}
	if got, want := squeezed(mustShow(t, p, options).Definitions), "functiond(){returnk} | k=300"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	options.Follow = []string{"k"}
	if _, err := Matches(p, literalPattern(t, "HIT"), options); err == nil {
		t.Error("followed a property")
	}
}

func TestShowWithoutSourceGivesStringsShortestFirst(t *testing.T) {
	p := programOfStrings(false, "about HIT", "other", "HIT", "HIT")
	if shown := mustShow(t, p, showOptions); squeezed(shown.Snippets) != "HIT | aboutHIT" || !shown.Search.Partial || shown.Snippets[0].Offset != 2 {
		t.Errorf("%+v", shown)
	}
	for at, want := range map[finders.Location]string{{Module: "literals", Offset: 1}: "other", {Module: "arrays", Offset: 3}: "[4,7,20]"} {
		if shown, err := At(p, at, showOptions); err != nil || squeezed(shown.Snippets) != want {
			t.Errorf("%v: %+v, %v", at, shown, err)
		}
	}
}

func mustDiff(t *testing.T, before, after *query.Build, follow ...string) Difference {
	t.Helper()
	options := showOptions
	options.Follow = follow
	diff, err := Diff(before, after, literalPattern(t, "HIT"), options)
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func TestRenamingIsNoChange(t *testing.T) {
	long := strings.Repeat("x", 80)
	for before, after := range map[string]string{
		`function a(b,c){return b-c+"HIT"}`:                          `function Zq9(c,b){return c-b+"HIT"}`,
		"function a(b){return`${b.c}HIT${(d)=>d}`}":                  "function e(f){return`${f.c}HIT${(f)=>f}`}",
		`function a({b,c:d}){return{b,c:d,HIT}}`:                     `function a({b:e,c}){return{b:e,c,HIT}}`,
		`function a(){b:for(;;){HIT;break b}}`:                       `function a(){c:for(;;){HIT;break c}}`,
		`class A{#b;c(){this.#b=HIT}}`:                               `class B{#z;c(){this.#z=HIT}}`,
		`function a(){return"HIT—"}`:                                 `function a(){return'HIT\u2014'}`,
		`function a(){import("/root/chunk-1a.js");HIT}`:              `function a(){import("/root/chunk-2b.js");HIT}`,
		`function a(b){for(let of of b)of.HIT}`:                      `function a(b){for(let c of b)c.HIT}`,
		`function a(b){f(b,b,b,b,"HIT` + long + `")}`:                `function a(bbb){f(bbb,bbb,bbb,bbb,"HIT` + long + `")}`,
		`function a(){{let b=1;b++}{let b=2;b--}HIT}`:                `function a(){{let b=1;b++}{let c=2;c--}HIT}`,
		`function a(){HIT(1)}function b(){HIT.c}`:                    `function b(){HIT.c}function a(){HIT(1)}`,
		`var x=1,y=2;function a(b){switch(b){case x:{HIT}}return y}`: `var y=1,x=2;function a(b){switch(b){case y:{HIT}}return x}`,
	} {
		diff := mustDiff(t, programOfSources(before), programOfSources(after))
		if diff.Changed == nil || *diff.Changed || len(diff.Places[0].Redefined) > 0 {
			t.Errorf("%s\n%s\n%+v", before, after, diff.Places)
		}
	}
}

func TestARealChangeIsShown(t *testing.T) {
	const before = `var x=1,y=2;function a(b,c){let d=b.p-c;{let c=3;g(c)}return{k:d,HIT:"s",m:new Map(x/y)}}`
	for _, edit := range [][2]string{
		{"b.p", "b.q"}, {`"s"`, `"t"`}, {"p-c", "p+c"}, {"b.p-c", "c.p-b"}, {"(b,c)", "(c,b)"}, {"k:d", "j:d"}, {"k:d", "d"}, {"k:d", "k:b"},
		{"Map", "Set"}, {"x/y", "y/x"}, {"x/y", "x/x"}, {"let c=3", "let e=3"}, {"let d", "var d"}, {"=3", "=4"}, {"g(c)", "h(c)"},
	} {
		diff := mustDiff(t, programOfSources(before), programOfSources(strings.Replace(before, edit[0], edit[1], 1)))
		if !*diff.Changed || !strings.Contains(diff.Places[0].Diff, "\n+") {
			t.Errorf("%s to %s: %+v", edit[0], edit[1], diff.Places)
		}
	}
}

func TestDiffHoldsOnlyTheChangedLines(t *testing.T) {
	diff := mustDiff(t, programOfSources(`function a(b){c(b);return b.HIT}`), programOfSources(`function z(y){c(y);`+strings.Repeat("d(y,1);", 200)+`return y.HIT}`))
	want := "@@ -1,4 +1,204 @@\n function z(y) {\n   c(y);\n" + strings.Repeat("+  d(y, 1);\n", 200) + "   return y.HIT\n }\n"
	if got := diff.Places[0].Diff; got != want {
		t.Error(got)
	}
}

func TestANewItemDoesNotTakeItsNeighboursNames(t *testing.T) {
	for _, c := range [][3]string{
		{`var a,b,c;f({HIT:()=>a,ONE:()=>b,TWO:()=>c})`, `var w,x,y,z;f({HIT:()=>w,ONE:()=>x,NEW:()=>y,TWO:()=>z})`, "NEW"},
		{`function f(){let a=g("HIT"),b=g("two");return a}`, `function f(){let x=g("HIT"),y=g("new"),z=g("two");return x}`, "new"},
	} {
		long := strings.NewReplacer("ONE", "ONE"+strings.Repeat("_", 80), "two", "two"+strings.Repeat("_", 80))
		diff := mustDiff(t, programOfSources(long.Replace(c[0])), programOfSources(long.Replace(c[1]))).Places[0].Diff
		if strings.Contains(diff, "\n-") || !strings.Contains(diff, c[2]) {
			t.Error(diff)
		}
	}
}

func TestAChangedDefinitionIsNamedAndCanBeFollowed(t *testing.T) {
	diff := mustDiff(t, programOfSources(`var k=300;function a(){return k.HIT}`), programOfSources(`var n=3600;function b(){return n.HIT}`), "n")
	if *diff.Changed || !slices.Equal(diff.Places[0].Redefined, []string{"n"}) || !strings.HasSuffix(diff.Definitions[0].Diff, "-var n = 300\n+var n = 3600\n") {
		t.Errorf("%+v", diff)
	}
}

func TestCodeAndStringsAreNotCompared(t *testing.T) {
	for _, before := range []*query.Build{programOfSources(`a("HIT")`), programOfStrings(true, "HIT")} {
		if diff := mustDiff(t, before, programOfStrings(true, "HIT")); diff.Changed != nil || diff.Reason == "" {
			t.Errorf("%+v", diff)
		}
	}
}

func FuzzShow(f *testing.F) {
	f.Add("function a({b},c){d:for(;;){break d}return`${b}e`+/f/}", "class A{#b=1;get c(){return{c,...d}}}// e", "e", uint8(20))
	f.Fuzz(func(t *testing.T, before, after, text string, size uint8) {
		old, pattern, options := programOfSources(before), literalPattern(t, text), Options{Limit: 5, Size: int(size) + 1}
		shown, err := Matches(old, pattern, options)
		if err != nil {
			return
		}
		for _, snippet := range shown.Snippets {
			if snippet.Offset+snippet.Bytes > len(before) {
				t.Fatalf("%+v", snippet)
			}
		}
		if same, err := Diff(old, old, pattern, options); err == nil && same.Changed != nil && *same.Changed {
			t.Fatalf("differs from itself: %+v", same.Places)
		}
		_, _ = Diff(old, programOfSources(after), pattern, options) // must not panic
	})
}
