package jsindex

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// FunctionKind says how a function is written.
type FunctionKind uint8

// The kinds of function.
const (
	Keyword FunctionKind = iota // a declaration or expression with the word function
	Method                      // in a class or an object; getters and setters too
	Arrow
)

// Function is a function, from the first word of its header to the end of its body.
type Function struct {
	Start, End int32
	// Params is where the parameters start: at ( or at an arrow's lone name.
	Params int32
	// Body is where the body starts: at { or at an arrow's expression.
	Body int32
	// Parent indexes Functions, and is -1 at the top level.
	Parent int32
	Kind   FunctionKind
}

// Range returns the function's extent.
func (f Function) Range() Range { return Range{int(f.Start), int(f.End)} }

// Functions returns every function in order of Start. They are worked out on the first call.
func (x *Index) Functions() []Function { return x.functions() }

// FunctionAt returns the innermost function that holds offset, in its header or its body.
func (x *Index) FunctionAt(offset int) (Function, bool) {
	functions := x.Functions()
	last := sort.Search(len(functions), func(i int) bool { return int(functions[i].Start) > offset }) - 1
	for i := int32(last); i >= 0; i = functions[i].Parent {
		if offset < int(functions[i].End) {
			return functions[i], true
		}
	}
	return Function{}, false
}

// Outer returns the function that holds f.
func (x *Index) Outer(f Function) (Function, bool) {
	if f.Parent < 0 {
		return Function{}, false
	}
	return x.Functions()[f.Parent], true
}

// Name returns a function's own name, or else the name or key that it is assigned to.
func (x *Index) Name(f Function) (Token, bool) {
	if name := x.StepBack(int(f.Params)); f.Kind == Method || f.Kind == Keyword && name.Kind() == Word && name.Text != "function" {
		return name, true
	}
	sign := x.Previous(int(f.Start))
	name := x.Previous(sign.Start)
	return name, name.Kind() == Word && (sign.Text == "=" || sign.Text == ":")
}

func (x *Index) findFunctions() []Function {
	functions := make([]Function, 0, len(x.arrows))
	for _, pair := range x.Brackets {
		if x.Source[pair.Open] != '(' {
			continue
		}
		brace := x.spaceAfter(int(pair.Close) + 1)
		if brace == len(x.Source) || x.Source[brace] != '{' {
			continue
		}
		if start, kind, ok := x.header(pair); ok {
			body, _ := x.Pair(brace)
			functions = append(functions, Function{Start: int32(start), End: body.Close + 1, Params: pair.Open, Body: body.Open, Kind: kind})
		}
	}
	functions = mergeByStart(functions, x.findArrows())
	for i := range functions {
		parent := int32(i) - 1
		for parent >= 0 && functions[parent].End <= functions[i].Start {
			parent = functions[parent].Parent
		}
		functions[i].Parent = parent
	}
	return functions
}

// mergeByStart sorts each list apart, because each is almost in order already.
func mergeByStart(a, b []Function) []Function {
	byStart := func(f, g Function) int { return cmp.Compare(f.Start, g.Start) }
	slices.SortStableFunc(a, byStart)
	slices.SortStableFunc(b, byStart)
	merged := make([]Function, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].Start < a[0].Start {
			a, b = b, a
		}
		merged, a = append(merged, a[0]), a[1:]
	}
	return append(append(merged, a...), b...)
}

// findArrows goes backwards, so that the arrows in a body are known before the body is read.
func (x *Index) findArrows() []Function {
	arrows := make([]Function, len(x.arrows))
	knownEnd := func(at int) int {
		if i, found := slices.BinarySearch(x.arrows, int32(at)); found {
			return int(arrows[i].End)
		}
		return at
	}
	for i, at := range slices.Backward(x.arrows) {
		params, body := x.StepBack(int(at)), x.Step(int(at)+len("=>"))
		start, end := params.Start, body.End
		if x.keywordBefore(start) == "async" {
			start = x.Previous(start).Start
		}
		if body.Text != "{" {
			end = x.expressionEnd(body.Start, knownEnd)
		}
		arrows[i] = Function{Start: int32(start), End: int32(end), Params: int32(params.Start), Body: int32(body.Start), Kind: Arrow}
	}
	return arrows
}

// header reads backwards from parentheses that are followed by a brace.
func (x *Index) header(params Bracket) (start int, kind FunctionKind, ok bool) {
	name := x.StepBack(int(params.Open))
	// Half of all are plain statements, which no modifier can stand before.
	if (name.Text == "if" || name.Text == "for") && name.Start > 0 && strings.IndexByte(";{}", x.Source[name.Start-1]) >= 0 {
		return name.Start, Method, x.isMethodNamedAsKeyword(name, params)
	}
	keyword := name
	if keyword.Kind() == Word && keyword.Text != "function" {
		keyword = x.Previous(keyword.Start)
	}
	if keyword.Text == "*" {
		keyword = x.Previous(keyword.Start)
	}
	if keyword.Text == "function" {
		return x.modifiersStart(keyword.Start, "async"), Keyword, true
	}
	if name.Kind() != Word && name.Kind() != String && name.Kind() != Number && name.Text != "]" {
		return 0, 0, false
	}
	start = x.modifiersStart(name.Start, "*", "get", "set", "async", "static")
	if start == name.Start && x.isStatementHead(int(params.Open)) {
		return start, Method, x.isMethodNamedAsKeyword(name, params)
	}
	// Anything else before the name makes it a call, as in class A extends b.c(d) {}.
	before := x.Previous(start)
	return start, Method, name.Text != "extends" && before.Text != "extends" && !x.IsProperty(start)
}

// modifiersStart steps back over those of the words that are present, nearest first.
func (x *Index) modifiersStart(start int, words ...string) int {
	before := x.Previous(start)
	for _, word := range words {
		if before.Text == word && !x.IsProperty(before.Start) {
			start, before = before.Start, x.Previous(before.Start)
		}
	}
	return start
}

func (x *Index) isMethodNamedAsKeyword(name Token, params Bracket) bool {
	if name.Text == "catch" {
		return x.keywordBefore(x.StepBack(name.Start).Start) != "try"
	}
	if params.Parent < 0 {
		return false
	}
	parent := x.Brackets[params.Parent]
	return x.Previous(name.Start).Text == "," || x.IsObject(parent) || x.IsClassBody(parent)
}

// IsClassBody reports whether a pair holds the members of a class.
func (x *Index) IsClassBody(pair Bracket) bool {
	if x.Source[pair.Open] != '{' {
		return false
	}
	if x.keywordBefore(int(pair.Open)) == "class" {
		return true
	}
	keyword := x.keywordBefore(x.ChainStart(int(pair.Open)))
	return keyword == "class" || keyword == "extends"
}
