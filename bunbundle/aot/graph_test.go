package aot_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/bunbundle/aot"
	"ccassay/internal/testkit/buntest"
)

func graphOf(data []byte) (*aot.Graph, error) {
	image, err := aot.Parse(data)
	if err != nil {
		return nil, err
	}
	return image.Graph(nil)
}

func mustGraph(t testing.TB, image buntest.Image) *aot.Graph {
	t.Helper()
	g, err := graphOf(image.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func written(t testing.TB, g *aot.Graph) []byte {
	t.Helper()
	var file bytes.Buffer
	size, err := g.WriteTo(&file)
	if err != nil || int(size) != file.Len() {
		t.Fatal(size, err)
	}
	return file.Bytes()
}

// answers asks a graph of buntest.SampleProgram every kind of question.
func answers(g *aot.Graph) map[string]string {
	list := func(values []aot.Value) string { return strings.Join(spellAll(g, values), " ") }
	got := map[string]string{
		"callers":      list(resultsOf(g.Callers(1))),
		"method calls": list(resultsOf(g.MethodCalls("lookUp"))),
		"methods":      fmt.Sprint(g.Methods("check")),
		"objects":      list(g.Objects("describe")),
		"arrays":       list(slices.Concat(g.Arrays("second"), g.Arrays("Hammer"))),
		"reads":        list(slices.Concat(g.Reads("HOME_DIR"), g.Reads("type"))),
		"templates":    list(g.Templates()),
		"users":        fmt.Sprint(g.Users("Hammer"), g.Users("second"), g.Users("lookUp"), g.Users("^ab+$"), g.Users("absent")),
		"names":        fmt.Sprint(g.Names(func(name string) bool { return strings.HasPrefix(name, "l") })),
	}
	for _, closure := range g.Closures(3) {
		got["closure"] = fmt.Sprint(g.Place(closure).Function, " ", list(g.Captures(closure)))
	}
	for _, text := range []string{"Hammer", "dark", "nails"} {
		literal, _ := g.Literal(text)
		for _, flow := range g.Flows(literal) {
			got["flows of "+text] += fmt.Sprintf("%d:%d %s%d; ", flow.Place.Function, flow.Role, flow.Key, flow.Position)
		}
	}
	for f := range aot.Function(min(g.FunctionCount(), 5)) {
		got[fmt.Sprint("function ", f)] = fmt.Sprint(g.Name(f), g.Module(f), spellUses(g, f), " returns ", list(g.Returns(f)))
	}
	return got
}

func TestEveryArchitectureAndFormatGivesWhatWentIn(t *testing.T) {
	const (
		second = `f(("dark"|"light"),{allowed:["first","second"],limit:1500})`
		tool   = `{describe:closure,name:"Hammer",sizes:[1,"Hammer"]}`
		phrase = "`The Hammer hits nails for ${}`"
	)
	want := map[string]string{
		"callers":         `f("colour",true) ` + second,
		"method calls":    "lookUp(p0,p1)",
		"methods":         "[4]",
		"objects":         tool,
		"arrays":          `["first","second"] [1,"Hammer"]`,
		"reads":           "environment.HOME_DIR p0.type",
		"templates":       phrase,
		"users":           "[0 2 3] [2 5] [1] [4] []",
		"names":           "[lookUp limit]",
		"closure":         `2 "nails"`,
		"flows of Hammer": fmt.Sprintf("2:%d 1; 2:%d name0; 3:%d 2; ", aot.AsElement, aot.AsMember, aot.AsPiece),
		"flows of dark":   fmt.Sprintf("2:%d 0; ", aot.AsArgument),
		"flows of nails":  fmt.Sprintf("3:%d 2; ", aot.AsPiece),
		"function 0":      `["Hammer" .retries] returns {retries:3}`,
		"function 1":      `[.lookUp lookUp(p0,p1)] returns lookUp(p0,p1)`,
		"function 2": `["colour" f("colour",true) "light" "dark" "first" "second" .allowed .limit ` + second +
			` "nails" closure "Hammer" .describe .name .sizes] returns ` + tool,
		"function 3": `describe["The " "Hammer" " hits " " for "] returns ` + phrase,
		"function 4": `check[.type "only compared" p0.type=="only compared" .HOME_DIR /^ab+$/gi .map 9 map(9)] returns map(9)`,
	}
	for _, arm64 := range []bool{false, true} {
		for _, format := range []int{5, 6, 8} {
			image := buntest.SampleProgram()
			image.ARM64, image.Format, image.ShortHeads = arm64, format, format == 6
			g := mustGraph(t, image)
			reopened, err := aot.OpenGraph(written(t, g))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, answers(g)) + cmp.Diff(want, answers(reopened)); diff != "" {
				t.Fatalf("arm64 %v, format %d:\n%s", arm64, format, diff)
			}
		}
	}
}

type body = []buntest.Expression

func TestValuesThatCanBeSeveralAreNeverTakenForOne(t *testing.T) {
	a, b := buntest.Literal("a"), buntest.Literal("b")
	for want, functions := range map[string][]buntest.Function{
		`("a"|"b")`: {{Body: body{buntest.Variable(0)}}, {Body: body{buntest.Assign{Value: a}, buntest.Assign{Value: b}}}},
		`("a"|p0)`:  {{Body: body{buntest.Variable(0)}}, {Body: body{buntest.Assign{Value: a}, buntest.Assign{Value: buntest.Parameter(0)}}}},
		`("a"|unknown)`: {
			{Body: body{buntest.Either{a, buntest.Equals{Value: b, Text: "c"}}}},
		},
		`("b"|2)`: {
			{Body: body{buntest.Captured(0)}},
			{Body: body{buntest.Closure{Captures: body{b}}, buntest.Closure{Captures: body{buntest.Number(2)}}}},
		},
	} {
		for _, arm64 := range []bool{false, true} {
			g := mustGraph(t, buntest.Image{Functions: functions, ARM64: arm64})
			got := "(" + strings.Join(slices.Sorted(slices.Values(spellAll(g, g.Returns(0)))), "|") + ")"
			if got != want {
				t.Errorf("arm64 %v: got %s, want %s", arm64, got, want)
			}
		}
	}
}

func TestACaptureHasItsOwnValueInEachClosure(t *testing.T) {
	g := mustGraph(t, buntest.Image{Functions: []buntest.Function{
		{Body: body{buntest.Concat{buntest.Literal("for "), buntest.Captured(0)}}},
		{Body: body{buntest.Closure{Captures: body{buntest.Literal("a")}}, buntest.Closure{Captures: body{buntest.Literal("b")}}}},
	}})
	capture := g.Pieces(g.Templates()[0])[1]
	var got []aot.Value
	for _, closure := range g.Closures(0) {
		got = append(got, g.Captured(closure, capture))
	}
	if diff := cmp.Diff([]string{`"a"`, `"b"`}, spellAll(g, got)); diff != "" || g.Kind(capture) != aot.KindCapture {
		t.Error(g.Kind(capture), diff)
	}
}

func TestVariablesInACircleAndTextsThatDoubleEnd(t *testing.T) {
	doubling := body{buntest.Assign{Variable: 2, Value: buntest.Literal("x")}}
	for v := buntest.Variable(2); v < 60; v++ {
		doubling = append(doubling, buntest.Assign{Variable: v + 1, Value: buntest.Concat{v, v}})
	}
	g := mustGraph(t, buntest.Image{Functions: []buntest.Function{
		{Body: body{buntest.Assign{Variable: 0, Value: buntest.Variable(1)}, buntest.Assign{Variable: 1, Value: buntest.Variable(0)}}},
		{Body: doubling},
	}})
	for f := range aot.Function(2) {
		if text, constant := g.Text(g.Returns(f)[0]); constant {
			t.Errorf("function %d returns a text of %d bytes", f, len(text))
		}
	}
}

func TestTheGraphDoesNotDependOnTheProcessors(t *testing.T) {
	image := buntest.SampleProgram()
	for range 11 { // enough for several chunks
		image.Functions = append(image.Functions, image.Functions[1:4]...)
	}
	image.Functions = append(image.Functions, slices.Repeat([]buntest.Function{{Body: slices.Repeat(body{buntest.Literal("padding")}, 3000)}}, 40)...)
	data := image.Bytes()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var files [][]byte
	for _, processors := range []int{1, 7} {
		runtime.GOMAXPROCS(processors)
		g, err := graphOf(data)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, written(t, g))
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("the graphs differ")
	}
}

func TestHashSeesAnEditInEachPart(t *testing.T) {
	data := append(buntest.SampleProgram().Bytes(), make([]byte, 9<<20)...)
	seen := map[[16]byte]int{}
	for _, at := range []int{8, 8, 5 << 20, len(data) - 1} {
		edited := slices.Clone(data)
		edited[at]++
		image, err := aot.Parse(edited)
		if err != nil {
			t.Fatal(err)
		}
		hash, err := image.Hash(nil)
		if err != nil {
			t.Fatal(err)
		}
		seen[hash]++
	}
	if len(seen) != 3 {
		t.Errorf("three edits give %d hashes", len(seen))
	}
}
