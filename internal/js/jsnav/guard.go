package jsnav

import (
	"slices"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
)

// Guard is a condition on the way to a piece of code.
type Guard struct {
	Condition Node
	// Wanted is the truth value that the condition must have.
	Wanted bool
}

// maxGuards is the most conditions on the way to one piece of code. Releases have a few dozen.
const maxGuards = 1000

// Guards returns what must hold for the node to run once its function is
// called: the conditions around it and the early exits before it, outermost first.
func (n Node) Guards() ([]Guard, finders.Unknown) {
	f, ok := n.Enclosing()
	if !ok {
		return nil, ""
	}
	m := n.Module
	var guards []Guard
	for at := n.Start; at > int(f.Shape.Body); {
		start := int(f.Shape.Body)
		pair, nested := m.Enclosing(at)
		nested = nested && pair.Open >= f.Shape.Body
		if nested {
			start = m.Inside(pair).Start
		}
		var level []Guard
		if nested && m.Source[pair.Open] == '{' && (pair.Open == f.Shape.Body || !m.IsObject(pair)) {
			level, start = m.statementGuards(start, at)
		}
		guards = slices.Concat(level, m.expressionGuards(start, at), guards)
		if len(guards) > maxGuards {
			return nil, "the code lies behind too many conditions to follow"
		}
		if !nested {
			break
		}
		at = int(pair.Open)
		if m.Source[at] == '$' { // go on from the start of the slot's template
			at = m.Node(at-1, at).Literal().Start
		}
	}
	return guards, ""
}

// statementGuards walks a block's statements up to the one that holds target, and returns where that starts.
func (m *Module) statementGuards(at, target int) ([]Guard, int) {
	var guards []Guard
	for len(guards) <= maxGuards {
		keyword := m.Next(at)
		head := m.Step(keyword.End)
		end := m.statementEnd(at, 0)
		switch {
		case (keyword.Text == "function" || keyword.Text == "async" && head.Text == "function") && keyword.End <= target:
			f, _ := m.At(keyword.Range).Enclosing()
			at = max(f.End, keyword.End)
		case keyword.Text == "if" && head.Text == "(" && head.End <= target:
			condition := m.Node(m.Next(head.Start+1).Start, m.Previous(head.End-1).End)
			thenEnd := m.statementEnd(head.End, 0)
			switch {
			case target < thenEnd:
				guards, at = append(guards, Guard{condition, true}), head.End
			case target < end:
				guards, at = append(guards, Guard{condition, false}), m.Next(thenEnd).End
			case m.exits(head.End, thenEnd):
				guards, at = append(guards, Guard{condition, false}), end
			default:
				at = end
			}
		case end > target || keyword.End > target:
			if keyword.Text != "for" && keyword.Text != "while" || head.End > target {
				return guards, keyword.Start
			}
			at = head.End
		default:
			at = max(end, keyword.End)
		}
	}
	return guards, target
}

// exits reports whether a statement always leaves the block that it is in.
func (m *Module) exits(at, end int) bool {
	if first := m.Next(at); first.Text == "{" {
		at, end = first.End, end-1
	}
	for token := m.Next(at); token.Start < end; token = m.Next(max(m.statementEnd(token.Start, 0), token.End)) {
		switch token.Text {
		case "return", "throw", "continue", "break":
			return true
		}
	}
	return false
}

// expressionGuards finds the ?:, && and || that are still open at target.
func (m *Module) expressionGuards(at, target int) []Guard {
	var conditionals, logical []Guard
	operand, end := -1, at // where the current condition starts, and where it ends so far
	for token := m.Step(at); token.End <= target && token.Kind() != jsindex.None && len(conditionals) <= maxGuards; token = m.Step(token.End) {
		if operand < 0 {
			operand = token.Start
		}
		condition := m.Node(operand, max(end, operand))
		end = token.End
		switch token.Text {
		case "&&":
			logical = []Guard{{condition, true}}
			continue
		case "||":
			logical = []Guard{{condition, false}}
			continue
		case "?":
			conditionals = append(conditionals, Guard{condition, true})
		case ":":
			for len(conditionals) > 0 && !conditionals[len(conditionals)-1].Wanted {
				conditionals = conditionals[:len(conditionals)-1]
			}
			if len(conditionals) > 0 {
				conditionals[len(conditionals)-1].Wanted = false
			}
		case ",", ";":
			conditionals = nil
		case "=", "+=", "??=", "=>", "...", "return", "let", "const", "var":
		default:
			continue
		}
		operand, logical = -1, nil
	}
	return append(conditionals, logical...)
}
