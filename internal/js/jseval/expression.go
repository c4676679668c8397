package jseval

import (
	"maps"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// frame is one call of a function, or one expression evaluated on its own.
type frame struct {
	*Evaluator
	// at is the code that was parsed, where its free names are looked up.
	at        jsnav.Node
	outer     *frame
	variables map[*js.Var]Value
	result    Value
	returned  bool
}

func canonical(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

func (f *frame) owner(v *js.Var) *frame {
	for ; f != nil; f = f.outer {
		if _, ok := f.variables[v]; ok {
			return f
		}
	}
	return nil
}

func (f *frame) value(x js.IExpr) Value { return f.lazy(x).forced() }

// lazy evaluates an expression, but can return a deferred call.
func (f *frame) lazy(x js.IExpr) Value {
	if f.spent() {
		return Value{}
	}
	switch x := x.(type) {
	case *js.Var:
		v := canonical(x)
		if owner := f.owner(v); owner != nil {
			return owner.variables[v]
		} else if v.Decl == js.NoDecl {
			return f.free(string(v.Data), f.at)
		}
	case *js.LiteralExpr:
		return literal(*x)
	case *js.GroupExpr:
		return f.lazy(x.X)
	case *js.CommaExpr:
		for _, effect := range x.List[:len(x.List)-1] {
			f.discard(effect)
		}
		return f.lazy(x.List[len(x.List)-1])
	case *js.TemplateExpr:
		return f.template(x)
	case *js.ArrayExpr:
		return f.array(x)
	case *js.ObjectExpr:
		return f.object(x)
	case *js.ArrowFunc:
		return f.closure(&x.Params, &x.Body)
	case *js.FuncDecl:
		if !x.Generator {
			return f.closure(&x.Params, &x.Body)
		}
	case *js.UnaryExpr:
		return f.unary(x)
	case *js.BinaryExpr:
		return f.binary(x)
	case *js.CondExpr:
		return f.conditional(x)
	case *js.DotExpr:
		return f.dot(x)
	case *js.IndexExpr:
		return f.index(f.value(x.X), f.value(x.Y))
	case *js.CallExpr:
		return f.callExpression(x)
	case *js.NewExpr:
		return f.construct(x)
	}
	return Value{}
}

func literal(x js.LiteralExpr) Value {
	switch x.TokenType {
	case js.StringToken:
		return Text(string(jsindex.Unescape(x.Data[1 : len(x.Data)-1])))
	case js.TrueToken, js.FalseToken:
		return Bool(x.TokenType == js.TrueToken)
	case js.NullToken:
		return Value{kind: null}
	}
	if n, ok := jsnav.ParseNumber(string(x.Data)); ok {
		return numberOf(n)
	}
	return Value{}
}

func (f *frame) closure(params *js.Params, body *js.BlockStmt) Value {
	return Value{kind: function, compound: &compound{params: params, body: body, outer: f}}
}

func (f *frame) template(x *js.TemplateExpr) Value {
	if x.Tag != nil {
		return Value{}
	}
	var parts []Value
	for _, part := range x.List {
		parts = append(parts, Text(string(jsindex.Unescape(part.Value[1:len(part.Value)-len("${")]))), f.value(part.Expr))
	}
	return join(append(parts, Text(string(jsindex.Unescape(x.Tail[1:len(x.Tail)-1])))), "")
}

func join(parts []Value, separator string) Value {
	texts, length := make([]string, len(parts)), 0
	for i, part := range parts {
		spelled, ok := part.forced().Scalar()
		length += len(spelled) + len(separator)
		if !ok || length > maxText {
			return Value{}
		}
		texts[i] = spelled
	}
	return Text(strings.Join(texts, separator))
}

func (f *frame) array(x *js.ArrayExpr) Value {
	array := List()
	for _, element := range x.List {
		if !element.Spread {
			array.elements = append(array.elements, f.lazy(element.Value))
		} else if inner := f.value(element.Value); inner.kind == list && !inner.changed && len(array.elements) < maxText {
			array.elements = append(array.elements, inner.elements...)
			f.steps += len(inner.elements)
		} else {
			array.changed = true
		}
	}
	return array
}

func (f *frame) object(x *js.ObjectExpr) Value {
	result := Object(map[string]Value{})
	for _, property := range x.List {
		if key, ok := keyOf(property.Name); ok {
			result.members[key] = f.lazy(property.Value)
		} else if inner := f.value(property.Value); property.Spread && inner.kind == object && !inner.changed && !inner.partial {
			maps.Copy(result.members, inner.members)
		} else {
			result.changed = true
		}
	}
	return result
}

func keyOf(name *js.PropertyName) (string, bool) {
	if name == nil || name.Computed != nil {
		return "", false
	}
	if name.Literal.TokenType == js.StringToken {
		return literal(name.Literal).Text()
	}
	return string(name.Literal.Data), true
}

func (f *frame) conditional(x *js.CondExpr) Value {
	switch truth, known := f.value(x.Cond).Truth(); {
	case !known:
		return either(f.perhaps(x.X), f.perhaps(x.Y))
	case truth:
		return f.lazy(x.X)
	}
	return f.lazy(x.Y)
}

// perhaps evaluates an expression that may not run.
func (f *frame) perhaps(x js.IExpr) Value {
	f.doubts++
	defer func() { f.doubts-- }()
	return f.value(x)
}

func (f *frame) construct(x *js.NewExpr) Value {
	if class := f.value(x.X); class.kind != builtin || class.text != "Set" {
		return Value{kind: truthy}
	}
	if x.Args == nil || len(x.Args.List) == 0 {
		return List()
	}
	return f.array(&js.ArrayExpr{List: []js.Element{{Value: x.Args.List[0].Value, Spread: true}}})
}
