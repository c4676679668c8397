package jsindex

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustIndex(t *testing.T, source string) *Index {
	t.Helper()
	x, err := New([]byte(source))
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return x
}

func expect[T comparable](t *testing.T, source string, got, want []T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", source, diff)
	}
}

var literalCases = map[string][]string{
	`a="x\"y"+'(\x41\u0042\u{43}\103\0'`:                  {`x"y`, "(ABCC\x00"},
	`"\ud83d\ude00","\ud83d!"`:                            {"😀", "\xed\xa0\xbd!"},
	"`a${b+`c${'d'}`}e\\`${f}\r\n`":                       {"a${}e`${}\n", "c${}", "d"},
	"'a\\\r\nb'":                                          {"ab"},
	`a=b/c/d;e=(f)/g/h;i[0]/j/k;l++/m/n;o.return/p/q`:     nil,
	`f(of/2),g(of/2);{}of/h/i;for(j=of/k/l;;);`:           nil,
	`for(of of/'/.exec(a));for await([b]of/"/.c);`:        {`/'/`, `/"/`},
	`if(a)/'/.test(b);return/[/"]/g;x={}/2/y;{}/\//.a`:    {`/'/`, `/[/"]/g`, `/\//`},
	"\uFEFF#!/bin/it's\n// it's\na/* ' */ /b/c;d=/**//e/": {"/e/"},
}

func TestLiterals(t *testing.T) {
	for source, want := range literalCases {
		x := mustIndex(t, source)
		var got []string
		for _, literal := range x.Literals {
			got = append(got, string(x.Value(literal)))
		}
		expect(t, source, got, want)
	}
}

var functionCases = map[string][]string{
	`async function*a(b=()=>1){if(b){}for await(c of d){}try{}catch(e){}}`:  {"async function*a(b=()=>1){if(b){}for await(c of d){}try{}catch(e){}}", "()=>1"},
	`class A extends b.c(d){static async*[e](){}get f(){}catch(g){}if(){}}`: {"static async*[e](){}", "get f(){}", "catch(g){}", "if(){}"},
	`x={with(a){},"b"(){},c:function(){}}`:                                  {"with(a){}", `"b"(){}`, "function(){}"},
	"a?b=>c?d:e:async(f)=>g=>`${h=>i}`,j":                                   {"b=>c?d:e", "async(f)=>g=>`${h=>i}`", "g=>`${h=>i}`", "h=>i"},
	`function \u{b5}(){}a\u{f1}=>b\u{f1}/2`:                                 {`function \u{b5}(){}`, `a\u{f1}=>b\u{f1}/2`},
	"a=b=>c\n+d\ne();switch(a){case 1:{if(b){}}}":                           {"b=>c\n+d"},
}

func TestFunctions(t *testing.T) {
	for source, want := range functionCases {
		x := mustIndex(t, source)
		var got []string
		for _, f := range x.Functions() {
			got = append(got, string(x.Text(f.Range())))
		}
		expect(t, source, got, want)
	}
}

func TestLookUpByOffset(t *testing.T) {
	const source = "var outer=()=>{call(a=>1,`one${['two']}three`)/*four*/}"
	x := mustIndex(t, source)
	at := func(text string) int { return strings.Index(source, text) }
	f, _ := x.FunctionAt(at("three"))
	name, _ := x.Name(f)
	pair, _ := x.Enclosing(at("three"))
	literal, _ := x.LiteralAt(at("three"))
	callee := Range{x.ChainStart(int(pair.Open)), int(pair.Open)}
	expect(t, source, []string{name.Text, string(x.Text(callee)), string(x.Value(literal))}, []string{"outer", "call", "one${}three"})
	expect(t, source, []bool{x.InCode(at("['")), x.InCode(at("two")), x.InCode(at("four")), x.InCode(at(")/*"))}, []bool{true, false, false, true})
}

func TestTokensReadTheSameInBothDirections(t *testing.T) {
	want := strings.Fields("\\u{b5} . x\\u{f1}y\\u{E9} / a ?. b ??= ( 10 >>>= /x/g ) => ... #c !== 'd' + `e${f}` ? 5 : g ++ ;")
	for _, gap := range []string{"", " /* x */ ", " // y\n"} {
		x := mustIndex(t, strings.Join(want, gap))
		var forward, backward []string
		for token := x.Next(0); token.Kind() != None; token = x.Next(token.End) {
			forward = append(forward, token.Text)
		}
		for token := x.Previous(len(x.Source)); token.Kind() != None; token = x.Previous(token.Start) {
			backward = append([]string{token.Text}, backward...)
		}
		expect(t, gap, forward, want)
		expect(t, gap, backward, want)
	}
}

func TestMembers(t *testing.T) {
	x := mustIndex(t, `({a:f(1,2), "b\x21":3,c,get d(){},async*e(){},[f]:4,...g,get(){},})`)
	var got []string
	for _, member := range x.Members(x.Brackets[1]) {
		got = append(got, string('0'+rune(member.Kind))+member.Key+"="+string(x.Text(member.Value)))
	}
	expect(t, "members", got, []string{"0a=f(1,2)", "0b!=3", "1c=c", "3d=get d(){}", "2e=async*e(){}", "0=4", "5=g", "2get=get(){}"})
}

func TestBrokenSourceIsAnError(t *testing.T) {
	for _, source := range []string{"(", ")", "(]", "'a\n'", "`${a)`", "`a", "/* a", "=/a"} {
		if _, err := New([]byte(source)); err == nil {
			t.Errorf("%q was accepted", source)
		}
	}
}

func TestNestingUpToTheLimitIsRead(t *testing.T) {
	for open, closing := range map[string]string{"(": ")", "`${": "}`", "a=>": "", "()=>{": "}"} {
		nested := func(depth int) string { return strings.Repeat(open, depth) + "1" + strings.Repeat(closing, depth) }
		x := mustIndex(t, nested(MaxNesting)+";"+nested(MaxNesting))
		if got, want := len(x.Functions()), 2*MaxNesting*strings.Count(open, "=>"); got != want {
			t.Errorf("%s: found %d functions, want %d", open, got, want)
		}
		if _, err := New([]byte("a=>1;" + nested(MaxNesting+1))); err == nil || !strings.Contains(err.Error(), "nested deeper than the limit") {
			t.Errorf("%s: past the limit, got %v", open, err)
		}
	}
}

func FuzzIndex(f *testing.F) {
	for _, cases := range []map[string][]string{literalCases, functionCases} {
		for source := range cases {
			f.Add([]byte(source))
		}
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		x, err := New(source)
		if err != nil {
			return
		}
		for _, literal := range x.Literals {
			x.Value(literal)
			if found, ok := x.LiteralAt(int(literal.End) - 1); !ok || found != literal {
				t.Errorf("the last byte of %v is in %v", literal, found)
			}
		}
		for _, function := range x.Functions() {
			x.Text(function.Range())
			x.Name(function)
		}
		for _, pair := range x.Brackets {
			for _, member := range x.Members(pair) {
				x.Text(member.Value)
			}
			x.IsObject(pair)
			x.IsClassBody(pair)
		}
		for at := range source {
			x.ExpressionEnd(at)
			x.ChainStart(at)
		}
	})
}
