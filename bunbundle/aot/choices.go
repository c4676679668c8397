package aot

import "slices"

// Choices is Branches that also takes holder[key] for each thing that the
// holder has, and choice.key for that member of each, where those are literals.
// Of the ways in which one call of a method is compiled, it keeps the call by name.
func (g *Graph) Choices(v Value) []Value {
	const deepest = 3
	var choices collection
	g.addChoices(&choices, v, deepest)
	return choices.values
}

// mostChoices bounds what tables of tables can come to.
const mostChoices = 1024

func (g *Graph) addChoices(choices *collection, v Value, depth int) {
	for _, branch := range g.withoutGuesses(g.Branches(g.Held(v))) {
		contents := g.contentsBehind(branch, depth)
		if len(contents) == 0 {
			choices.add(branch)
		}
		for _, content := range contents {
			if len(choices.values) > mostChoices {
				choices.add(Value{})
				return
			}
			g.addChoices(choices, content, depth-1)
		}
	}
}

// contentsBehind returns what a read can give, and nothing unless it knows some holder.
func (g *Graph) contentsBehind(read Value, depth int) (contents []Value) {
	holder, name, byName := g.Read(read)
	if !byName {
		holder, _, _ = g.Index(read)
	}
	if depth == 0 || holder == (Value{}) {
		return nil
	}
	var holders collection
	g.addChoices(&holders, holder, depth-1)
	for _, one := range holders.values {
		if g.kindOfValue(one) == nodeObject && g.isInstance(one.word) {
			continue
		}
		if byName {
			if member, has := g.Member(one, name); has && !member.Getter {
				contents = append(contents, member.Value)
			}
			continue
		}
		for _, element := range g.Elements(one) {
			contents = append(contents, element.Value)
		}
		for _, member := range g.Members(one) {
			contents = append(contents, member.Value)
		}
	}
	return contents
}

// withoutGuesses drops the direct calls that stand beside a call by name on the same receiver. The compiler
// guessed the receiver's class for those, and can have copied the method in. The call by name is as it was written.
func (g *Graph) withoutGuesses(values []Value) []Value {
	var receivers []word
	for _, v := range values {
		if g.kindOfValue(v) == nodeCall && g.operand(v.word, 0).tag() == tagKey {
			receivers = append(receivers, g.operand(v.word, 1))
		}
	}
	if receivers == nil {
		return values
	}
	return slices.DeleteFunc(values, func(v Value) bool {
		return g.kindOfValue(v) == nodeCall && g.operand(v.word, 0).tag() == tagCallee &&
			(slices.Contains(receivers, g.operand(v.word, 1)) || slices.Contains(receivers, g.operand(v.word, firstArgument)))
	})
}
