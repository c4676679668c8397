package jsnav

import "ccassay/internal/js/jsindex"

// Kind says how a name was declared.
type Kind uint8

// The kinds of definition.
const (
	Variable  Kind = iota
	Declared       // a function or a class
	Parameter      // its value is never known
	Imported       // from outside the program, such as a Node built-in; Value is the specifier
)

// Definition is where a name is declared. Two uses mean the same thing if their definitions have the same Name.
type Definition struct {
	// Name is the name in its declaration.
	Name Node
	Kind Kind
	// Value is what the declaration or a lazy initialiser assigns, if that is exactly one expression.
	Value Node
	// Key is the member of Value that the name takes, in a pattern or an import.
	Key string
	// TopLevel is set for a name that a module, or the function that wraps it, declares.
	TopLevel bool
	extent   jsindex.Range
}

// stepBudget is how many names and members one question may follow. It also ends cycles.
const stepBudget = 256

// Definition finds where a name, or a member of an imported module, is declared.
// It follows imports and exports, but no assignment.
func (n Node) Definition() (Definition, bool) {
	budget := stepBudget
	return n.definition(&budget)
}

// Binding is Definition for one name, but stops where the module itself binds it: at an import, or in a pattern.
func (n Node) Binding() (Definition, bool) {
	s, b := n.Module.lookUp(n.first().Text, n.Start)
	if b == nil {
		return Definition{}, false
	}
	d := n.Module.bound(s, b)
	if d.Kind == Imported {
		if _, isOwn := n.Module.imported(n.Module.wordOrString(d.Value.first())); isOwn {
			d.Kind = Variable
		}
	}
	return d, true
}

func (m *Module) bound(s *scope, b *binding) Definition {
	d := Definition{Name: m.Node(int(b.at), int(b.at)+len(b.name)), Kind: b.kind, Key: b.key, TopLevel: m.isTopLevel(s), extent: s.extent}
	if b.writes == 1 {
		d.Value = Node{Module: m, Range: b.value, form: b.form}
	}
	return d
}

// LookUp finds the definition that a name would have at an offset.
func (m *Module) LookUp(name string, offset int) (Definition, bool) {
	budget := stepBudget
	s, b := m.lookUp(name, offset)
	return m.define(s, b, &budget)
}

func (n Node) definition(budget *int) (Definition, bool) {
	*budget--
	if *budget < 0 {
		return Definition{}, false
	}
	if n.IsName() {
		s, b := n.Module.lookUp(n.first().Text, n.Start)
		return n.Module.define(s, b, budget)
	}
	if object, key, ok := n.Property(); ok {
		return object.resolve(budget).export(key, budget)
	}
	return Definition{}, false
}

// export finds a definition in a node that stands for a module.
func (n Node) export(key string, budget *int) (Definition, bool) {
	switch n.form {
	case namespace:
		return n.Module.exported(key, budget)
	case getterTable:
		if getter, ok := n.ownMember(key, budget).asFunction(); ok {
			return getter.Result().definition(budget)
		}
	}
	return Definition{}, false
}

func (m *Module) define(s *scope, b *binding, budget *int) (Definition, bool) {
	if b == nil {
		return Definition{}, false
	}
	d := m.bound(s, b)
	if b.kind == Imported {
		if other, ok := m.imported(m.wordOrString(d.Value.first())); ok {
			if b.key != wholeModule {
				return other.exported(b.key, budget)
			}
			d.Kind, d.Key, d.Value = Variable, "", other.namespace()
		}
	} else if b.key != "" {
		if exported, ok := d.Value.resolve(budget).export(b.key, budget); ok {
			return exported, true
		}
	}
	return d, true
}

// isTopLevel accepts the module's scope, and the body of a function that is the module's first statement.
func (m *Module) isTopLevel(s *scope) bool {
	if s.extent.Start == 0 && s.extent.End == len(m.Source) {
		return true
	}
	f, ok := m.FunctionAt(s.extent.Start - len("{"))
	return ok && f.Parent < 0 && int(f.Body)+1 == s.extent.Start && m.Previous(m.Previous(int(f.Start)).Start).Kind() == jsindex.None && m.Previous(int(f.Start)).Text == "("
}

// Resolve follows names, members, imports and parentheses to the expression
// that gives the node its value. Where it can go no further it returns the last
// expression that it reached. A top-level name is taken to keep its first value.
func (n Node) Resolve() Node {
	budget := stepBudget
	return n.resolve(&budget)
}

func (n Node) resolve(budget *int) Node {
	for *budget--; *budget >= 0 && n.Found() && n.form == expression; *budget-- {
		next := n.step(budget)
		if !next.Found() {
			break
		}
		n = next
	}
	return n
}

// step returns the expression that the node takes its value from, if there is one.
func (n Node) step(budget *int) Node {
	first := n.first()
	switch {
	case first.End == n.End && first.Kind() == jsindex.Word:
		d, _ := n.definition(budget)
		return d.held(budget)
	case first.End == n.End && first.Text == "(":
		pair, _ := n.Module.Pair(first.Start)
		if parts := n.Module.split(pair); len(parts) > 0 {
			return parts[len(parts)-1]
		}
	case first.End == n.End:
	case first.Text == "await":
		if operand := n.Module.Node(n.Module.Next(first.End).Start, n.End); operand.isChain() {
			return operand
		}
	default:
		if object, key, ok := n.Property(); ok {
			return object.member(key, budget)
		}
		if call, ok := n.Call(); ok {
			return call.loaded(budget)
		}
	}
	return Node{}
}

// Held returns the expression whose value the name holds, if that is known.
func (d Definition) Held() Node {
	budget := stepBudget
	return d.held(&budget)
}

func (d Definition) held(budget *int) Node {
	switch {
	case !d.Value.Found() || d.Kind == Imported:
		return Node{}
	case d.Kind == Variable && !d.TopLevel && len(d.Assignments()) > 1:
		return Node{}
	case d.Key != "":
		return d.Value.member(d.Key, budget)
	}
	return d.Value
}

// loaded returns the module that a call loads, or the value that it passes through.
func (c Call) loaded(budget *int) Node {
	if len(c.Arguments) != 1 {
		return Node{}
	}
	argument := c.Arguments[0]
	switch string(c.Callee.Bytes()) {
	case "import", "import.meta.require", "require":
		if other, ok := c.Module.imported(c.Module.wordOrString(argument.first())); ok {
			return other.namespace()
		}
	case "Promise.resolve().then": // what a bundler makes of import() in a single file
		if f, ok := argument.asFunction(); ok {
			return f.Result()
		}
	case "Object.freeze":
		return argument
	default: // a bundler's conversion between module systems
		if c.Callee.IsName() && argument.IsName() {
			if d, _ := argument.definition(budget); d.Value.form == getterTable {
				return d.Value
			}
		}
	}
	return Node{}
}
