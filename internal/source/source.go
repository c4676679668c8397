// Package source gives the checks a build's JavaScript, for what only evaluating it can tell:
// conditions and control flow, which package query leaves out because an image has none.
package source

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/bytescan"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
)

// Of returns the build's source. It is the same resolver that the build's own queries use.
func Of(b *query.Build) (*jsnav.Resolver, finders.Unknown) {
	if b.Basis() != query.BasisSource {
		return nil, query.NoSource + ", and conditions cannot be read from machine code"
	}
	return query.Shared(b, func(b *query.Build) (*jsnav.Resolver, finders.Unknown) { return jsnav.New(b.Program), "" })
}

// Literals returns the literals that are exactly text. Where keep is not nil, it must accept the place too.
func Literals(b *query.Build, text string, keep func(source []byte, offset int) bool) ([]jsnav.Node, finders.Unknown) {
	code, unknown := Of(b)
	if unknown != "" {
		return nil, unknown
	}
	return code.Literals(text, keep)
}

// Expression returns the expression that starts where a value does, and nothing without source.
func Expression(b *query.Build, value query.Value) jsnav.Node {
	code, unknown := Of(b)
	if unknown != "" || !value.Found() {
		return jsnav.Node{}
	}
	at := value.Location()
	m, _ := code.Named(at.Module)
	return m.Node(at.Offset, m.ExpressionEnd(at.Offset))
}

// Cite makes evidence of a piece of code, which is empty if that was not found.
func Cite(b *query.Build, note string, code jsnav.Node) finders.Evidence {
	if !code.Found() {
		return finders.Evidence{}
	}
	return b.Cite(note, code.Location(), bytescan.String(code.Bytes()))
}

// CalleeOrSelf returns the function that a condition calls, if it calls just one.
func CalleeOrSelf(condition jsnav.Node) jsnav.Node {
	if calls := condition.Calls(); len(calls) == 1 && len(calls[0].Arguments) == 0 {
		if callee, ok := calls[0].Callee.Function(); ok {
			return callee.Node
		}
	}
	return condition
}

// Evaluator returns an evaluator that knows how Claude Code takes values from outside.
func Evaluator() *jseval.Evaluator {
	return jseval.New(jseval.Conventions{GatePrefix: "tengu_", Interactive: "isInteractive", NotInteractive: "isNonInteractiveSession"})
}

// GateFacts names the gate among some switches and gives its default. It returns the gate's guard too.
func GateFacts(switches []jseval.Switch) (finders.Facts, jsnav.Guard) {
	i := slices.IndexFunc(switches, func(s jseval.Switch) bool { return s.Kind == jseval.Gate })
	if i < 0 {
		return nil, jsnav.Guard{}
	}
	byDefault := finders.UnknownFact("gate_default", "it is not a constant")
	if on, known := switches[i].Default.Truth(); known {
		byDefault = finders.BoolFact("gate_default", on)
	}
	return finders.Facts{finders.TextFact("gate", switches[i].Name), byDefault}, switches[i].Guard
}

// OffSwitches is the fact that lists the environment variables among switches, as NAME=value.
func OffSwitches(switches []jseval.Switch) finders.Fact {
	var settings []string
	for _, s := range switches {
		if value, ok := s.Off.Text(); ok && s.Kind == jseval.Variable {
			settings = append(settings, s.Name+"="+value)
		}
	}
	return finders.ListFact("off_switches", settings)
}
