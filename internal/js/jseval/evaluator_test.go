package jseval

import (
	"fmt"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/internal/js/jsnav"
)

// asked returns the argument of the source's first call of ask.
func asked(source string) jsnav.Node {
	hits, _ := jsnav.New(&finders.Program{Modules: []finders.Module{{Source: []byte(source)}}}).Find("ask")
	if len(hits) == 0 {
		return jsnav.Node{}
	}
	call, _ := hits[0].Called()
	return call.Argument(0)
}

var conventions = Conventions{GatePrefix: "gate_"}

func spell(v Value) string {
	if scalar, ok := v.Scalar(); ok {
		return scalar
	}
	if truth, known := v.Truth(); known {
		return fmt.Sprintf("?%v", truth)
	}
	return "?"
}

var valueCases = map[string]string{
	"var a='x';ask(`${a}-${[1,2].map(n=>n+1).join('')}`)": "x-23",
	`ask(f()&&!1)`:                                "?false",
	`ask(f()||"x")`:                               "?true",
	`ask(f()?"x":"x")`:                            "x",
	`ask(f()??"x")`:                               "?",
	`ask(process.env.A??"unset")`:                 "unset",
	`ask(gate("gate_x","default"))`:               "default",
	`var state=!1,box={on:!1};ask(state||box.on)`: "?",
	`function g(a,{b=2}={}){if(a)return 1;return b}ask(g())`:                                      "2",
	`function g(){let a=1;if(f())a=0;return a}ask(g())`:                                           "?",
	`function g(){let a=1;f()&&(a=0);return a}ask(g())`:                                           "?",
	`function g(){let a=1;while(f())a=0;return a}ask(g())`:                                        "?",
	`function g(){let a=1;f(()=>{a=0});return a}ask(g())`:                                         "?",
	`function g(){let a=1;x.each(()=>{a=0});return a}ask(g())`:                                    "?",
	`function g(){let a=[];fill(a);return a.includes(1)}ask(g())`:                                 "?",
	`function g(){let a=1;for(let b of[1]){if(f())continue;a=0}return a}ask(g())`:                 "?",
	`function g(a){switch(a){case 1:case 2:return"low";default:break}return"high"}ask(g(1)+g(3))`: "lowhigh",
	`function g(){await using r=f();return 1}ask(g())`:                                            "1",
	`function g(){return g()}ask(g())`:                                                            "?",
	`var a=b,b=a;ask(a)`:                                                                          "?",
	`ask("k"in{k:1}&&null==void 0&&typeof""==="string")`:                                          "true",
}

func TestEvaluate(t *testing.T) {
	for source, want := range valueCases {
		if got := spell(New(conventions).Evaluate(asked(source))); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestHugeCodeIsUnknown(t *testing.T) {
	for _, code := range []string{strings.Repeat("!", 50_000) + "1", "1" + strings.Repeat("+1", maxCode)} {
		if got := spell(New(conventions).Evaluate(asked("ask(" + code + ")"))); got != "?" {
			t.Errorf("got %s", got)
		}
	}
}

func TestSwitches(t *testing.T) {
	for source, want := range map[string]string{
		`var env=make();function f(){if(process.env.A==="0"||env.B_B){log();return}if(process.env.C)log();ask(1)}`: "A=0 B_B=1",
		`function f(){if(!process.env.A)x();else if(gate("gate_g",!0))ask(1)}`:                                     "A=undefined gate_g=false",
		"f=()=>process.env.A?0:[`${!process.env.B&&ask(1)}`]":                                                      "A=1 B=1",
		`function f(){if(x)if(process.env.A)return;function g(){if(process.env.B)return}ask(1)}`:                   "",
		`function f(){x=process.env.A?1:2,ask(1)}`:                                                                 "",
	} {
		var got []string
		guards, _ := asked(source).Guards()
		for _, s := range New(conventions).Switches(guards) {
			got = append(got, s.Name+"="+spell(s.Off))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for source := range valueCases {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		evaluator, node := New(conventions), asked(source)
		first := spell(evaluator.Evaluate(node))
		guards, _ := node.Guards()
		evaluator.Switches(guards)
		if again := spell(evaluator.Evaluate(node)); again != first {
			t.Errorf("got %s, then %s", first, again)
		}
	})
}
