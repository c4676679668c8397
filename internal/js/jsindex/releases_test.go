//go:build releases

package jsindex_test

import (
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/testkit/releasetest"
)

// parsed collects what a real parser finds.
type parsed struct {
	source    []byte
	literals  map[int]int // from start to end
	functions [3]int      // by jsindex.FunctionKind
}

// offset works because the tree's texts are slices of the source.
func (p *parsed) offset(text []byte) int {
	return int(uintptr(unsafe.Pointer(&text[0])) - uintptr(unsafe.Pointer(&p.source[0])))
}

func (p *parsed) Exit(js.INode) {}

func (p *parsed) Enter(node js.INode) js.IVisitor {
	switch node := node.(type) {
	case *js.LiteralExpr:
		if node.TokenType == js.StringToken || node.TokenType == js.RegExpToken {
			p.literals[p.offset(node.Data)] = p.offset(node.Data) + len(node.Data)
		}
	case *js.TemplateExpr:
		first := node.Tail
		if len(node.List) > 0 {
			first = node.List[0].Value
		}
		p.literals[p.offset(first)] = p.offset(node.Tail) + len(node.Tail)
	case *js.FuncDecl:
		p.functions[jsindex.Keyword]++
	case *js.MethodDecl:
		p.functions[jsindex.Method]++
	case *js.ArrowFunc:
		p.functions[jsindex.Arrow]++
	case *js.ClassDecl: // Walk leaves out computed names
		for _, element := range node.List {
			if js.Walk(p, element.Name.Computed); element.Method != nil {
				js.Walk(p, element.Method.Name.Computed)
			}
		}
	}
	return p
}

func parseWhole(t *testing.T, x *jsindex.Index) *parsed {
	t.Helper()
	source := append(slices.Clone(x.Source), 0)[:len(x.Source)] // with room for the parser's terminator, it makes no copy
	for token := x.Next(0); token.Kind() != jsindex.None; token = x.Next(token.End) {
		if token.Text == "using" && x.Next(token.End).Kind() == jsindex.Word {
			copy(source[token.Start:], "const")
			if before := x.Previous(token.Start); before.Text == "await" {
				copy(source[before.Start:], "     ")
			}
		}
	}
	tree, err := js.Parse(parse.NewInputBytes(source), js.Options{})
	if err != nil {
		t.Fatalf("%.200s", err)
	}
	p := &parsed{source: source, literals: map[int]int{}}
	js.Walk(p, tree)
	return p
}

// isNoExpression accepts the strings that the tree does not keep as literals: keys, specifiers and directives.
func isNoExpression(x *jsindex.Index, literal jsindex.Literal) bool {
	before, after := x.Previous(int(literal.Start)).Text, x.Next(int(literal.End)).Text
	return literal.Kind == jsindex.String && (slices.Contains([]string{":", "(", "=", "as"}, after) ||
		slices.Contains([]string{"from", "import", "as", "{", ";"}, before) || strings.HasPrefix(string(x.Value(literal)), "use "))
}

func TestAgreesWithAParser(t *testing.T) {
	for _, release := range []string{"2.1.68", "2.1.113@linux-x64", "2.1.337@linux-x64"} {
		literals, functions := 0, 0
		for _, module := range releasetest.Open(t, release).Modules {
			x, err := jsindex.New(module.Source)
			if err != nil {
				t.Fatalf("%s %s: %v", release, module.Name, err)
			}
			want := parseWhole(t, x)
			literals, functions = literals+len(want.literals), functions+len(x.Functions())
			for _, literal := range x.Literals {
				if end, ok := want.literals[int(literal.Start)]; end != int(literal.End) && (ok || !isNoExpression(x, literal)) {
					t.Errorf("%s %s: the parser does not have %.80s", release, module.Name, x.Text(literal.Range()))
				}
				delete(want.literals, int(literal.Start))
			}
			var got [3]int
			for _, f := range x.Functions() {
				got[f.Kind]++
			}
			if len(want.literals) > 0 || got != want.functions {
				t.Errorf("%s %s: %d literals missed; functions %v, want %v", release, module.Name, len(want.literals), got, want.functions)
			}
		}
		t.Logf("%s: %d literals, %d functions", release, literals, functions)
	}
}

func BenchmarkNew(b *testing.B) {
	r := releasetest.Open(b, "2.1.113@linux-x64")
	source := r.Modules[r.Entry].Source
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		if _, err := jsindex.New(source); err != nil {
			b.Fatal(err)
		}
	}
}
