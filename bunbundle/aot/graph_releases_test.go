//go:build releases

package aot_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/bunbundle/aot"
	"ccassay/finders/release"
	"ccassay/internal/testkit/releasetest"
)

func graphOfRelease(t testing.TB, r *release.Release) *aot.Graph {
	t.Helper()
	image, err := r.Bundle.Image()
	if err != nil {
		t.Fatal(err)
	}
	g, err := image.Graph(r.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func compileWithBun(t *testing.T, flags string) *aot.Graph {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../../testdata/bun/references")); err != nil {
		t.Fatal(err)
	}
	releasetest.Bun(t, "1.5.0", folder, strings.Fields("build --compile --aot main.js --outfile app "+flags)...)
	r, err := release.Open(filepath.Join(folder, "app"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return graphOfRelease(t, r)
}

// distinct spells values in a fixed order, each once: the compiler can write one call several times.
func distinct(g *aot.Graph, values []aot.Value) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(spellAll(g, values)))), " ")
}

// passedTo follows a parameter to the arguments of all callers.
func passedTo(g *aot.Graph, v aot.Value) (values []aot.Value) {
	f, position, isParameter := g.Parameter(v)
	if !isParameter {
		return g.Branches(v)
	}
	for _, call := range g.Callers(f) {
		values = append(values, passedTo(g, call.Argument(position))...)
	}
	return values
}

func answersOfBunsProgram(g *aot.Graph) map[string]string {
	got := map[string]string{}
	for method := range strings.FieldsSeq("first second third take recover sawState") {
		got[method] = distinct(g, resultsOf(g.MethodCalls(method)))
	}
	for _, method := range []string{"lookUpSwitch", "afterWaiting", "ran"} {
		for _, call := range g.MethodCalls(method) {
			got[method] = distinct(g, slices.Concat(passedTo(g, call.Argument(0)), passedTo(g, call.Argument(1))))
		}
	}
	for _, call := range g.MethodCalls("step") {
		got["step"] = spell(g, call.Argument(1)) + " " + g.Kind(call.Argument(0)).String()
	}
	for _, marker := range []string{"marker template ", "marker comparisons", "marker method/"} {
		for _, f := range g.Users(marker) {
			got[marker] += g.Name(f) + distinct(g, g.Returns(f))
		}
	}
	var compared []string
	for _, use := range g.Uses(g.Users("marker comparisons")[0]) {
		if use.Kind == aot.UseComparison {
			compared = append(compared, spell(g, use.Value)+"=="+use.Text)
		}
	}
	got["compared"] = strings.Join(slices.Sorted(slices.Values(compared)), " ")
	for _, command := range g.Objects("run") {
		name, _ := g.Member(command, "name")
		description, _ := g.Member(command, "description")
		if text, _ := g.Text(name.Value); description.Getter {
			got[text] = distinct(g, g.Captures(description.Value))
		}
	}
	return got
}

func TestAProgramCompiledByBunGivesWhatWentIn(t *testing.T) {
	want := map[string]string{
		"first":  `first("marker constants",{alpha:"table alpha",beta:{deep:[1,"table deep"]},count:3},["before","during","after"],["allowed one","allowed two"])`,
		"second": `second([["nail",2],["screw",3]],/^top-level$/u,4096,0.75)`,
		"third":  `third(("initial mode"|"other mode"),[4,7,20],[0.5,-2.25],"Hammer")`,
		"take": `take("marker environment",(environment.FIRST_VARIABLE|environment.SECOND_VARIABLE)) ` +
			`take("marker literals",[p0,"e1","e2","e3",null,9,false],new f("argument",2),undefined,"fifth","sixth") ` +
			`take("marker spreads",{...:p0,name:"Hammer"},["before","during","after",p0,...p0.more],{name:p0.name,shared:"from base"}) ` +
			`take(closure,closure)`,
		"recover":            "recover(p0)",
		"sawState":           `sawState(("changed inside"|"marker shared"))`,
		"lookUpSwitch":       `"marker switches" "switch three" "switch two" 1500 true {allow:["main*","sdk"],depth:2.5}`,
		"afterWaiting":       `"awaited name" start("marker waits")`,
		"ran":                `"first command" "second command" unknown`,
		"step":               `"Hammer" join`,
		"marker template ":   "`marker template ${} uses Hammer on ${}!`",
		"marker comparisons": `"marker comparisons" "no" "yes" /ab+c/gi 2`,
		"marker method/":     "fetchAll`marker method/${}`",
		"compared":           "p0.kind==a long compared string p0.type==a_rather_longer_case_label p0.type==ab p0.type==medium_one",
		"first command":      `"one"`,
		"second command":     `"two"`,
	}
	for name, flags := range map[string]string{
		"program file, as Claude Code": "--no-compile-function-source --obfuscate --no-compile-runtime",
		"executable, in place":         "--compile-in-place",
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, answersOfBunsProgram(compileWithBun(t, flags))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReleasesOfEachArchitectureAndContainer(t *testing.T) {
	for _, name := range []string{"2.1.339@linux-x64", "2.1.358@darwin-arm64", "2.1.358@win32-x64"} {
		t.Run(name, func(t *testing.T) {
			g := graphOfRelease(t, releasetest.Open(t, name))
			gate, _ := g.Literal("tengu_prompt_cache_1h_config")
			allowed := 0
			for _, flow := range g.Flows(gate) {
				call, _ := g.Call(flow.In)
				list, _ := g.Member(call.Argument(flow.Position+1), "allowlist")
				allowed = max(allowed, strings.Count(spell(g, list.Value), `"repl_main_thread*","sdk"`))
			}
			if allowed != 1 {
				t.Error("no call has the gate with its default list")
			}
			usesIndices := func(f aot.Function) bool {
				return slices.ContainsFunc(g.Uses(f), func(use aot.Use) bool { return spell(g, use.Value) == "[4,7,20]" })
			}
			if !slices.ContainsFunc(g.Users("59cf53e54c78"), usesIndices) {
				t.Error("no function has both the salt and the indices")
			}
			var tools []aot.Value
			for _, tool := range g.Objects("mapToolResultToToolResultBlockParam") {
				name, _ := g.Member(tool, "name")
				tools = append(tools, name.Value)
			}
			if names := distinct(g, tools); !strings.Contains(names, `"Bash"`) || !strings.Contains(names, `"Monitor"`) {
				t.Error(names)
			}
		})
	}
}

func BenchmarkGraph(b *testing.B) {
	r := releasetest.Open(b, "2.1.358@linux-x64")
	for b.Loop() {
		graphOfRelease(b, r)
	}
}
