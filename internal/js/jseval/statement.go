package jseval

import "github.com/tdewolff/parse/v2/js"

// flow is the set of ways in which a statement can end.
type flow uint8

const (
	goesOn flow = 1 << iota
	returns
	breaks
	continues
)

// give notes one of the values that the function can return.
func (f *frame) give(value Value) {
	if f.returned {
		value = either(f.result, value)
	}
	f.result, f.returned = value, true
}

func (f *frame) bind(element js.BindingElement, value Value) {
	if element.Default != nil {
		value = value.forced()
		if value.kind == undefined {
			value = f.lazy(element.Default)
		}
	}
	switch target := element.Binding.(type) {
	case *js.Var:
		f.variables[canonical(target)] = value
	case *js.BindingObject:
		for _, item := range target.List {
			if key, ok := keyOf(item.Key); ok {
				f.bind(item.Value, f.member(value.forced(), key))
			}
		}
	}
}

func (f *frame) block(statements []js.IStmt) flow {
	for _, statement := range statements {
		if declared, ok := statement.(*js.FuncDecl); ok && declared.Name != nil {
			f.variables[canonical(declared.Name)] = f.lazy(declared)
		}
	}
	ends, doubts := goesOn, f.doubts
	for _, statement := range statements {
		ends = ends&^goesOn | f.statement(statement)
		if ends&goesOn == 0 {
			break
		}
		if ends&(breaks|continues) != 0 {
			f.doubts++
		}
	}
	f.doubts = doubts
	return ends
}

func (f *frame) statement(s js.IStmt) flow {
	switch s := s.(type) {
	case nil, *js.EmptyStmt, *js.FuncDecl, *js.ClassDecl, *js.DirectivePrologueStmt:
	case *js.ExprStmt:
		f.discard(s.Value)
	case *js.VarDecl:
		f.declare(s)
	case *js.BlockStmt:
		return f.block(s.List)
	case *js.ReturnStmt:
		if s.Value == nil {
			f.give(Value{kind: undefined})
		} else {
			f.give(f.lazy(s.Value))
		}
		return returns
	case *js.IfStmt:
		return f.branch(s)
	case *js.BranchStmt:
		if s.Label != nil {
			return f.giveUp()
		} else if s.Type == js.BreakToken {
			return breaks
		}
		return continues
	case *js.SwitchStmt:
		return f.switchStatement(s)
	case *js.ForOfStmt:
		return f.forOf(s)
	default:
		return f.giveUp()
	}
	return goesOn
}

// giveUp ends a function at a statement that is not followed.
func (f *frame) giveUp() flow {
	f.forget()
	f.result, f.returned = Value{}, true
	return returns
}

// forget makes every variable in sight unknown.
func (f *frame) forget() {
	for owner := f; owner != nil; owner = owner.outer {
		for v, value := range owner.variables {
			owner.variables[v] = Value{}
			value.spoil()
		}
	}
}

func (f *frame) declare(s *js.VarDecl) {
	for _, element := range s.List {
		value := Value{kind: undefined}
		if element.Default != nil {
			value = f.lazy(element.Default)
		}
		if s.TokenType == js.VarToken && f.doubts > 0 { // it outlives the branch
			value = Value{}
		}
		f.bind(js.BindingElement{Binding: element.Binding}, value)
	}
}

func (f *frame) branch(s *js.IfStmt) flow {
	switch truth, known := f.value(s.Cond).Truth(); {
	case !known:
		f.doubts++
		defer func() { f.doubts-- }()
		return f.statement(s.Body) | f.statement(s.Else)
	case truth:
		return f.statement(s.Body)
	}
	return f.statement(s.Else)
}

func (f *frame) switchStatement(s *js.SwitchStmt) flow {
	subject, start := f.value(s.Init), len(s.List)
	for i, clause := range s.List {
		if clause.Cond == nil {
			start = i
			continue
		}
		matches, known := strictlyEqual(subject, f.compared(f.value(clause.Cond))).Truth()
		if !known {
			return f.giveUp()
		}
		if matches {
			start = i
			break
		}
	}
	var statements []js.IStmt
	for _, clause := range s.List[start:] {
		statements = append(statements, clause.List...)
	}
	ends := f.block(statements)
	if ends&breaks != 0 {
		return ends&^breaks | goesOn
	}
	return ends
}

func (f *frame) forOf(s *js.ForOfStmt) flow {
	items := f.value(s.Value)
	declaration, declared := s.Init.(*js.VarDecl)
	if !declared || len(declaration.List) != 1 || items.kind != list || items.changed {
		return f.giveUp()
	}
	var ends flow
	for _, item := range items.elements {
		f.bind(declaration.List[0], item)
		round := f.block(s.Body.List)
		ends |= round & returns
		switch {
		case round == returns:
			return returns
		case round&^returns == breaks:
			return ends | goesOn
		case round&breaks != 0 || f.spent():
			return f.giveUp()
		}
	}
	return ends | goesOn
}
