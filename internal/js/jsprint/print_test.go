package jsprint

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"ccassay/internal/js/jsindex"
)

func printed(t testing.TB, source string) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, []byte(source)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// assertSameTokens lexes both texts, and also requires every line break to survive.
func assertSameTokens(t testing.TB, source, laidOut []byte) {
	t.Helper()
	before, _ := jsindex.New(source)
	after, err := jsindex.New(laidOut)
	if err != nil {
		t.Fatal(err)
	}
	for a, b := (jsindex.Token{}), (jsindex.Token{}); ; {
		nextA, nextB := before.Next(a.End), after.Next(b.End)
		if nextA.Text != nextB.Text {
			t.Fatalf("the token %q at offset %d became %q", nextA.Text, nextA.Start, nextB.Text)
		}
		if nextA.Kind() == jsindex.None {
			return
		}
		if a.End > 0 && bytes.Contains(source[a.End:nextA.Start], []byte("\n")) && !bytes.Contains(laidOut[b.End:nextB.Start], []byte("\n")) {
			t.Fatalf("the line break before offset %d was lost", nextA.Start)
		}
		a, b = nextA, nextB
	}
}

func isSpace(r rune) bool { return r <= ' ' }

// syntaxTree is what an independent parser makes of source, so it shows any automatic semicolon.
func syntaxTree(source []byte) (string, error) {
	tree, err := js.Parse(parse.NewInputBytes(bytes.Clone(source)), js.Options{})
	if err != nil {
		return "", err
	}
	// The parser keeps or drops an empty statement according to the line that it is on, and keeps a comment's last spaces.
	words := slices.DeleteFunc(strings.FieldsFunc(tree.JSString(), isSpace), func(word string) bool { return strings.Trim(word, ";") == "" })
	return strings.Join(words, " "), nil
}

func TestLayout(t *testing.T) {
	long := strings.Repeat("x", 45)
	for source, want := range map[string]string{
		`function f(a,b=1){if(!a)return-1;else{a++}for(let c of[1,2])b+=c*-a;return{a,b}}f()`: `function f(a, b = 1) {
  if (!a) return -1;
  else {
    a++
  }
  for (let c of [1, 2]) b += c * -a;
  return { a, b }
}
f()
`,
		`switch(a){case 1:case b?2:3:c();break;default:{d()}}`: `switch (a) {
  case 1:
  case b ? 2 : 3:
    c();
    break;
  default: {
    d()
  }
}
`,
		`import{a as b}from"c";var d,e;let f=async(g)=>{try{await g}catch{}},h=1;do{i()}while(j);`: `import { a as b } from "c";
var d, e;
let f = async (g) => {
  try {
    await g
  } catch {}
},
  h = 1;
do {
  i()
} while (j);
`,
		`class A extends B{#a=1;static*b(){yield*c}get d(){}}`:      "class A extends B {\n  #a = 1;\n  static *b() {\n    yield* c\n  }\n  get d() {}\n}\n",
		"f(a,{b:" + long + ",c:" + long + "})":                      "f(a, {\n  b: " + long + ",\n  c: " + long + "\n})\n",
		"if(" + long + "&&" + long + "){}":                          "if (\n  " + long + " &&\n  " + long + "\n) {}\n",
		"a=b?" + long + ":" + long:                                  "a = b\n  ? " + long + "\n  : " + long + "\n",
		"a.b(" + long + ").c(" + long + ")":                         "a.b(" + long + ")\n  .c(" + long + ")\n",
		"#!/bin/node\r\n// note\r\na=`x\r\n${b+c}`/* why */;d=/;/g": "#!/bin/node\r\n// note\na = `x\r\n${b+c}` /* why */ ;\nd = /;/g\n",
		"": "",
	} {
		if diff := cmp.Diff(want, printed(t, source)); diff != "" {
			t.Errorf("%s\n%s", source, diff)
		}
	}
}

var hazards = []string{
	"function f(){return\na}", "a\n++\nb", "a++\nb", "a+ +b- -c+ ++d", "1 .toString();1..toString()", "a/ /b/.c/d", "if(a)/b{/.test(c)",
	"a=b\n(c)", "a:for(;;){continue\na;break a}", "function*f(){yield\na;b?yield:c}", "async\nfunction f(){}", "a=async b=>c", "a?.5:b?.[0]",
	"class A{a\nb;get\nc(){}static{d}}", "/a/ in b", "a=`${`${{b:1}.b}`}`", "a// b\n.c", "function f(){return/*\n*/a}", "a-- >b", "a-\n--/b/.c", "a+++/b/.c", "a\n++/b/.c", "do a();while(b)c()",
	`a={b\u{f1}c\u{e9}:1,\u{b5}:2}.\u{b5}`, "a\rb", "a={if:1,catch(b){},class:2}.if", "function f(){return(" + strings.Repeat("a&&", 60) + "b)}", "throw " + strings.Repeat("a().", 60) + "b",
}

func TestHazardsKeepTheirMeaning(t *testing.T) {
	for _, source := range hazards {
		laidOut := []byte(printed(t, source))
		assertSameTokens(t, []byte(source), laidOut)
		want, err := syntaxTree([]byte(source))
		got, errAfter := syntaxTree(laidOut)
		if err != nil || got != want {
			t.Errorf("%q became %q: %v", source, laidOut, errors.Join(err, errAfter))
		}
	}
}

func TestDeepNestingGivesLinearOutput(t *testing.T) {
	const depth = jsindex.MaxNesting
	for _, pair := range [][2]string{{"{", "}"}, {"f(", ")"}, {"[", "]"}, {"a?", ":b"}, {"if(a)", ""}} {
		source := strings.Repeat(pair[0], depth) + "c" + strings.Repeat(pair[1], depth)
		laidOut := printed(t, source)
		assertSameTokens(t, []byte(source), []byte(laidOut))
		if len(laidOut) > 70*len(source) {
			t.Errorf("%d bytes of %s gave %d", len(source), pair[0], len(laidOut))
		}
	}
}

func TestUnreadableSourceWritesNothing(t *testing.T) {
	for source, readable := range map[string]bool{"f(`a": false, "-->a;b": false, "a\n-->b;c": false, "a<!--b;c": false, `a-->b;"<!--"`: true} {
		var out strings.Builder
		if err := Write(&out, []byte(source)); (err == nil) != readable || (out.Len() > 0) != readable {
			t.Errorf("%q: wrote %q, error %v", source, out.String(), err)
		}
	}
}

func TestAPartWithAnHTMLLikeCommentIsLeftAsItIs(t *testing.T) {
	const source = "function f(){a<!--b;c()\n}function g(){a;b}"
	index, err := jsindex.New([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	second := strings.LastIndex(source, "function")
	if got := Part(index, jsindex.Range{End: second}); got != source[:second] {
		t.Errorf("got %q", got)
	}
	if got := Part(index, jsindex.Range{Start: second, End: len(source)}); !strings.Contains(got, "a;\n") {
		t.Errorf("the next line's function is %q", got)
	}
}

func TestWriteErrorIsReturned(t *testing.T) {
	reader, writer := io.Pipe()
	_ = reader.Close()
	if err := Write(writer, []byte("a")); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("error %v", err)
	}
}

func FuzzWrite(f *testing.F) {
	for _, source := range hazards {
		f.Add([]byte(source))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		var out bytes.Buffer
		if Write(&out, source) != nil {
			return
		}
		if !bytes.Equal(bytes.Join(bytes.FieldsFunc(source, isSpace), nil), bytes.Join(bytes.FieldsFunc(out.Bytes(), isSpace), nil)) {
			t.Fatalf("%q became %q", source, out.Bytes())
		}
		if want, err := syntaxTree(source); err == nil && utf8.Valid(source) {
			if got, err := syntaxTree(out.Bytes()); got != want {
				t.Fatalf("%q became %q: %v", source, out.Bytes(), err)
			}
		}
	})
}
