package aot

import "slices"

// Member is a property of an object.
type Member struct {
	Key string
	// Value is unknown where only the key is known.
	Value Value
	// Getter is set if Value is the closure that computes the property.
	Getter bool
	// Spread is set, with no Key, if Value is spread into the object and its own members are not known.
	Spread bool
}

// pair is a key and one value that it is given.
type pair struct {
	key, value word
	// later is set for a store from outside the function that makes the object.
	later bool
}

// pairs lists what an object is given, in order. If only is not unknown, it lists that key alone.
func (r *resolver) pairs(object, only word) (pairs []pair) {
	if r.spent() {
		return []pair{{only, unknown, true}}
	}
	// What is spread in replaces what was there, and is replaced by what follows.
	replaceable := 0
	add := func(p pair) {
		if len(pairs) > 0 && replaceable > 0 && !p.later {
			kept := slices.DeleteFunc(pairs[:replaceable], func(old pair) bool { return old.key == p.key })
			pairs, replaceable = append(kept, pairs[replaceable:]...), len(kept)
		}
		pairs = append(pairs, p)
	}
	members := tail(r.operands(object), 1)
	for ; len(members) >= 2; members = members[2:] {
		key, value := members[0], members[1]
		switch {
		case key == unknown:
			pairs = r.spread(pairs, value, only)
			replaceable = len(pairs)
		case only == unknown || key == only:
			add(pair{key: key, value: value})
		}
	}
	for _, later := range r.laterStoresOf(object) {
		key := r.operand(later.store, 0)
		if named := r.fieldKey(object, key); key.tag() == tagRaw && named != unknown {
			key = named
		}
		if only == unknown || key == only {
			add(pair{key, r.operand(later.store, 1), true})
		}
	}
	return pairs
}

func (r *resolver) spread(pairs []pair, source, only word) []pair {
	branches := r.branches(Value{word: source})
	for _, branch := range branches {
		kind := r.kindOfValue(branch)
		if kind != nodeObject {
			if only == unknown && branch.word.tag() != tagRaw {
				pairs = append(pairs, pair{value: branch.word})
			}
			continue
		}
		added := r.pairs(branch.word, only)
		if len(branches) == 1 {
			pairs = slices.DeleteFunc(pairs, func(old pair) bool {
				return old.key != unknown && slices.ContainsFunc(added, func(p pair) bool { return p.key == old.key })
			})
		}
		pairs = append(pairs, added...)
	}
	return pairs
}

// distinct returns the values of the pairs of one key, without what only holds the place until the real value comes.
func (r *resolver) distinct(pairs []pair) (values []word) {
	isPlaceholder := func(p pair) bool { return !p.later && (p.value == unknown || p.value == undefined) }
	hasReal := slices.ContainsFunc(pairs, func(p pair) bool { return !isPlaceholder(p) })
	for _, p := range pairs {
		if len(values) == mostValues {
			return append(values, unknown)
		}
		isNew := !slices.ContainsFunc(values, func(other word) bool { return r.alike(p.value, other) })
		if isNew && (!hasReal || !isPlaceholder(p)) {
			values = append(values, p.value)
		}
	}
	return values
}

// stored returns the values that an object is given under a key.
func (r *resolver) stored(object, key word) []word {
	if key == unknown {
		return nil
	}
	return r.distinct(r.pairs(object, key))
}

func (r *resolver) member(object, key word) Value {
	return r.describe(object, key, r.stored(object, key)).Value
}

func (r *resolver) describe(object, key word, values []word) Member {
	m := Member{Key: r.texts.text(key.number())}
	switch {
	case len(values) == 1 && r.kindOf(values[0]) == nodeGetter:
		m.Value, m.Getter = r.resolve(r.operand(values[0], 0)), true
	case len(values) == 1:
		m.Value = r.resolve(values[0])
	case len(values) > 1:
		m.Value = Value{object, key}
		if branches := r.branches(m.Value); len(branches) == 1 {
			m.Value = branches[0]
		}
	}
	return m
}

func (g *Graph) hasMembers(v Value) bool {
	return g.kindOfValue(v) == nodeObject || g.kindOfValue(v) == nodeClosure
}

// Members returns the properties of an object: those of its literal, those that are stored later where the
// object can be traced, those that known objects spread into it and, for an instance, the methods of its class.
// They need not be in the order of the source.
func (g *Graph) Members(object Value) (members []Member) {
	if !g.hasMembers(object) {
		return nil
	}
	pairs := g.resolver().pairs(object.word, unknown)
	byKey := make(map[word][]pair, len(pairs))
	for _, p := range pairs {
		byKey[p.key] = append(byKey[p.key], p)
	}
	for _, p := range pairs {
		switch {
		case p.key == unknown:
			members = append(members, Member{Value: g.value(p.value), Spread: true})
		case p.key.tag() == tagKey && byKey[p.key] != nil:
			r := g.resolver()
			members = append(members, r.describe(object.word, p.key, r.distinct(byKey[p.key])))
			delete(byKey, p.key)
		}
	}
	return members
}

// Member returns one of Members.
func (g *Graph) Member(object Value, key string) (Member, bool) {
	name, known := g.texts.find(key)
	if !known || !g.hasMembers(object) {
		return Member{}, false
	}
	r := g.resolver()
	values := r.stored(object.word, tagKey.with(name))
	return r.describe(object.word, tagKey.with(name), values), len(values) > 0
}

// Element is an element of an array.
type Element struct {
	Value Value
	// Spread is set if Value is spread into the array, and its own elements are not known.
	Spread bool
}

// Elements returns those of an array's literal, and then what the function that makes it pushes on any of its branches.
// A Set of constant strings is given as an array of them, and such a Map as an array of pairs.
func (g *Graph) Elements(array Value) []Element {
	if g.kindOfValue(array) != nodeArray {
		return nil
	}
	return g.resolver().appendElements(nil, array.word)
}

func (r *resolver) appendElements(elements []Element, array word) []Element {
	for _, element := range r.operands(array) {
		if r.kindOf(element) != nodeSpread {
			elements = append(elements, Element{Value: r.value(element)})
			continue
		}
		source := r.resolve(r.operand(element, 0))
		if r.kindOfValue(source) == nodeArray && !r.spent() {
			elements = r.appendElements(elements, source.word)
		} else {
			elements = append(elements, Element{Value: source, Spread: true})
		}
	}
	return elements
}
