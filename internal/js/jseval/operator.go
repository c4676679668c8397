package jseval

import "github.com/tdewolff/parse/v2/js"

func (f *frame) unary(x *js.UnaryExpr) Value {
	switch x.Op {
	case js.AwaitToken:
		return f.lazy(x.X)
	case js.VoidToken:
		f.discard(x.X)
		return Value{kind: undefined}
	case js.NotToken:
		return not(f.value(x.X))
	case js.NegToken:
		if operand := f.value(x.X); operand.kind == number {
			return numberOf(-operand.number)
		}
	case js.TypeofToken:
		names := map[kind]string{undefined: "undefined", null: "object", boolean: "boolean", number: "number", text: "string", list: "object", object: "object", function: "function"}
		if name, ok := names[f.value(x.X).kind]; ok {
			return Text(name)
		}
	case js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken, js.DeleteToken:
		f.assign(x.X, Value{})
	}
	return Value{}
}

func (f *frame) binary(x *js.BinaryExpr) Value {
	switch x.Op {
	case js.AndToken, js.OrToken, js.NullishToken:
		return f.logical(x)
	case js.InToken:
		key := f.value(x.X)
		return f.has(f.value(x.Y), key)
	case js.NullishEqToken:
		if member, isMember := x.X.(*js.DotExpr); isMember && f.AtStart {
			f.memoised[memberName(member)] = f.value(x.Y)
			return f.memoised[memberName(member)]
		}
		return f.assign(x.X, Value{})
	case js.EqToken:
		return f.assign(x.X, f.lazy(x.Y))
	case js.AddEqToken:
		return f.assign(x.X, operate(js.AddToken, f.value(x.X), f.value(x.Y)))
	case js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken, js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken,
		js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken, js.AndEqToken, js.OrEqToken:
		return f.assign(x.X, Value{})
	}
	return operate(x.Op, f.compared(f.value(x.X)), f.compared(f.value(x.Y)))
}

func (f *frame) logical(x *js.BinaryExpr) Value {
	left := f.value(x.X)
	truth, known := left.Truth()
	switch {
	case x.Op == js.NullishToken && left.isNullish():
		return f.lazy(x.Y)
	case x.Op == js.NullishToken && (!known || left.kind == falsy):
		return either(left, f.perhaps(x.Y))
	case x.Op == js.NullishToken, known && truth == (x.Op == js.OrToken):
		return left
	case known:
		return f.lazy(x.Y)
	case x.Op == js.OrToken:
		return or(left, f.perhaps(x.Y))
	}
	return either(Value{kind: falsy}, f.perhaps(x.Y))
}

func operate(op js.TokenType, a, b Value) Value {
	switch {
	case op == js.EqEqEqToken:
		return strictlyEqual(a, b)
	case op == js.NotEqEqToken:
		return not(strictlyEqual(a, b))
	case op == js.NotEqToken:
		return not(operate(js.EqEqToken, a, b))
	case a.isVague() || b.isVague():
	case op == js.EqEqToken && (a.isNullish() || b.isNullish()):
		return Bool(a.isNullish() == b.isNullish())
	case op == js.EqEqToken && a.kind == b.kind:
		return strictlyEqual(a, b)
	case op == js.AddToken && (a.kind == text || b.kind == text):
		return join([]Value{a, b}, "")
	case a.kind == number && b.kind == number:
		return arithmetic(op, a.number, b.number)
	}
	return Value{}
}

func arithmetic(op js.TokenType, a, b float64) Value {
	switch op {
	case js.AddToken:
		return numberOf(a + b)
	case js.SubToken:
		return numberOf(a - b)
	case js.LtToken:
		return Bool(a < b)
	case js.LtEqToken:
		return Bool(a <= b)
	case js.GtToken:
		return Bool(a > b)
	case js.GtEqToken:
		return Bool(a >= b)
	}
	return Value{}
}

// assign stores a value. In a branch that may not run, the target can also keep its old one.
func (f *frame) assign(target js.IExpr, value Value) Value {
	switch target := target.(type) {
	case *js.Var:
		v := canonical(target)
		if owner := f.owner(v); owner != nil && f.doubts > 0 {
			owner.variables[v] = either(owner.variables[v], value)
		} else if owner != nil {
			owner.variables[v] = value
		}
	case *js.DotExpr:
		f.lazy(target.X).spoil()
	case *js.IndexExpr:
		f.lazy(target.X).spoil()
	case *js.ArrayExpr:
		for _, element := range target.List {
			f.assign(element.Value, Value{})
		}
	case *js.ObjectExpr:
		for _, property := range target.List {
			f.assign(property.Value, Value{})
		}
	}
	return value
}

// spoil forgets what code that is not followed could change through a value.
func (v Value) spoil() {
	switch v.kind {
	case list, object:
		v.changed = true
	case function:
		v.outer.forget()
	}
}
