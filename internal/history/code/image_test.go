package code

import (
	"strings"
	"sync"
	"testing"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/testkit/buntest"
)

type body = []buntest.Expression

func compiled(t *testing.T, version string, bodies ...body) *query.Build {
	t.Helper()
	var program buntest.Image
	for _, b := range bodies {
		program.Functions = append(program.Functions, buntest.Function{Body: b})
	}
	image, err := aot.Parse(program.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	identity := finders.Identity{Version: version, Layout: finders.Compiled}
	return query.New(&finders.Program{Identity: identity, Image: image.Bytes(), Tables: sync.OnceValues(image.Tables)})
}

// says uses two strings of its own, by which it is paired, and then the rest.
func says(name string, rest ...buntest.Expression) body {
	return append(body{buntest.Literal("this is the " + name + " function"), buntest.Literal(name + " again")}, rest...)
}

func TestWhatTheCompilerOrTheBundlerChangedIsNoChange(t *testing.T) {
	helper, moved := buntest.Literal("a helper's own text"), buntest.Literal("a constant of some module")
	sets := buntest.Assign{Value: buntest.Parameter(0)}
	for name, pair := range map[string][2]*query.Build{
		"order": {compiled(t, "9.0.1", says("first"), says("second")), compiled(t, "9.0.1", says("second"), says("first"))},
		"stamp": {compiled(t, "9.0.1", says("first", buntest.Literal("agent/9.0.1"))), compiled(t, "9.0.2", says("first", buntest.Literal("agent/9.0.2")))},
		"inlining": {
			compiled(t, "9.0.1", says("first", buntest.Call{Function: 1}), body{helper}),
			compiled(t, "9.0.1", says("first", helper, helper)),
		},
		"chunks": {
			compiled(t, "9.0.1", says("first", sets, moved), says("second", sets)),
			compiled(t, "9.0.1", says("first", sets), says("second", sets, moved)),
		},
	} {
		if got, _ := changes(t, pair[0], pair[1]); got != nil {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestAChangeThatInliningRepeatsCountsOnce(t *testing.T) {
	build := func(text buntest.Literal) *query.Build {
		return compiled(t, "9.0.1", says("first", text), says("second", text), says("third", text), says("fourth"))
	}
	got, c := changes(t, build("five minutes"), build("one hour"))
	if len(got) != 1 || c.Changed[0].Repeats != 2 || !strings.Contains(c.Changed[0].Diff, `"one hour"`) {
		t.Errorf("%+v", c)
	}
}
