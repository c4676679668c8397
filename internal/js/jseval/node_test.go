package jseval

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

// expressions makes random expressions of the forms that the evaluator follows.
type expressions struct{ *rand.Rand }

func (g expressions) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g expressions) leaf() string {
	return g.pick("0", "1", "2", "-1", "0.5", "1e21", `""`, `"a"`, `"ab"`, `"1"`, `" A "`, `"toString"`, "!0", "!1", "null", "void 0")
}

// next fills each @ of a form with a smaller expression.
func (g expressions) next(depth int) string {
	if depth == 0 {
		return "(" + g.leaf() + ")"
	}
	form := g.pick(
		"@===@", "@!==@", "@==@", "@!=@", "@<@", "@<=@", "@>@", "@>=@", "@+@", "@-@", "@&&@", "@||@", "@??@", "@?@:@", "!@", "typeof @", "void @", "-@",
		"`${@}-${@}`", "[@,@].includes(@)", "new Set([@,@]).has(@)", "[@,@].join(`-`)", "[@,@][@]", "[@,...[@]].length", "String(@)", "Boolean(@)",
		"String(@) in{a:1,ab:0}", "({a:@,ab:@})[String(@)]", "({a:@,...{a:@}}).a", "String(@).startsWith(String(@))", "String(@).endsWith(String(@))",
		"String(@).includes(String(@))", "String(@).trim().toLowerCase()", "String(@).length", "String(@).charAt(@)", "[@,@].some(x=>x===@)", "[@,@].find(x=>x)",
		"[@,@].filter(x=>x).length", "((x,y=@)=>x??y)(@)", "(x=>{if(x)return @;return @})(@)", "(x=>{switch(x){case 1:case`a`:return @;default:return @}})(@)",
		"(()=>{let s=``;for(let x of[@,@]){if(!x)continue;s+=x}return s})()",
	)
	var filled strings.Builder
	for i, part := range strings.Split(form, "@") {
		if i > 0 {
			filled.WriteString(g.next(g.IntN(depth)))
		}
		filled.WriteString(part)
	}
	return "(" + filled.String() + ")"
}

func TestWhatIsKnownAgreesWithNode(t *testing.T) {
	const count, depth = 5000, 3
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("node is not on PATH")
	}
	g, sources := expressions{rand.New(rand.NewPCG(1, 2))}, make([]string, count)
	for i := range sources {
		sources[i] = g.next(depth)
	}
	command := exec.CommandContext(t.Context(), node, "-e", `
		for (const line of require("fs").readFileSync(0, "utf8").split("\n")) {
			const value = eval(line);
			console.log(Boolean(value) + " " + (value === null ? "null" : typeof value) + " " + (typeof value === "function" ? "" : String(value)).replaceAll("\n", " "));
		}`)
	command.Stdin = strings.NewReader(strings.Join(sources, "\n"))
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	types, known := map[kind]string{undefined: "undefined", null: "null", boolean: "boolean", number: "number", text: "string"}, 0
	for i, want := range strings.Split(string(output), "\n")[:count] {
		value := New(Conventions{}).Evaluate(asked("ask(" + sources[i] + ")"))
		truth, isKnown := value.Truth()
		scalar, isScalar := value.Scalar()
		if isScalar {
			known++
		}
		if isScalar && fmt.Sprint(truth, " ", types[value.kind], " ", scalar) != want || isKnown && !strings.HasPrefix(want, fmt.Sprint(truth)) {
			t.Errorf("%s: got %s, and Node %s", sources[i], spell(value), want)
		}
	}
	if known < count/2 {
		t.Errorf("only %d of %d expressions have a known value", known, count)
	}
}
