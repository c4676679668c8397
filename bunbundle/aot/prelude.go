package aot

// prelude is the nodes that come from tables and not from code: the constant data, and the methods of classes.
type prelude struct {
	*program
	nodes []word
	// methodNames has the name of each function that is a method.
	methodNames []uint32
}

// start begins a node.
func (b *prelude) start(kind nodeKind, operands ...word) word {
	node := tagConstant.with(len(b.nodes))
	b.nodes = append(append(b.nodes, header(kind, 0)), operands...)
	return node
}

func (b *prelude) build() error {
	// Position 0 holds no node, so that a reference is never 0.
	b.start(nodeNone)
	table, err := b.image.constants()
	if err != nil {
		return err
	}
	b.constants = make([]word, len(table)/wordSize)
	var operands []word
	table.walk(func(number int, h constantHeader, body []byte) bool {
		kind := nodeObject
		operands = operands[:0]
		if h.kind() == constantArray {
			kind, operands = nodeArray, b.appendElements(operands, h, body[wordSize:])
		} else {
			operands = b.appendMembers(operands, h, body)
		}
		b.constants[number] = b.start(kind, operands...)
		// An object can have many more fields than words.
		return len(b.nodes) <= len(b.header)
	})
	b.addSets()
	b.addTaggedTemplates()
	for position, w := range b.nodes {
		if w.tag() == tagNode {
			b.nodes[position] = at(b.constants, w.number())
		}
	}
	b.addClasses()
	if len(b.nodes) > len(b.header) {
		return imageError("its constants and classes overlap far more than a real build's")
	}
	return nil
}

// value translates an element of constant data. Until all constants have nodes, tagNode holds the number of a constant's first word.
func (b *prelude) value(element boxed) word {
	switch {
	case element >= boxedInt32 && fitsPayload(int64(int32(element))):
		return tagInteger.with(int(int32(element)))
	case element.isNumber():
		high, middle, low := splitBits(uint64(element))
		return b.start(nodeBits, high, middle, low)
	case element == boxedHole:
		return unknown
	case !element.isReference():
		return tagRaw.with(int(element))
	}
	switch kind, number := element.reference(); {
	case kind == referenceToLiteral:
		return b.literal(number)
	case kind == referenceToConstant && number < len(b.constants):
		return tagNode.with(number)
	}
	return unknown
}

func (b *prelude) appendElements(elements []word, h constantHeader, body []byte) []word {
	for ; len(body) > 0; body = body[wordSize:] {
		element := boxed(le.Uint64(body))
		if h.holdsDoubles() {
			element += doubleOffset
		}
		elements = append(elements, b.value(element))
	}
	return elements
}

func (b *prelude) appendMembers(members []word, h constantHeader, body []byte) []word {
	shape, keys := b.shapeOf(h.operand()), body[wordSize*h.count():]
	if h.kind() == constantExtraNames || h.kind() == constantNames {
		shape = 0
	}
	members = append(members, tagRaw.with(shape))
	if h.kind() == constantWords {
		return b.appendFields(members, shape, body)
	}
	for i := range h.count() {
		key := b.key(u32At(keys, 4*i))
		if h.kind() == constantFields || h.kind() == constantFieldsAndNames {
			key = at(b.fieldsOf(shape), u16At(keys, 2*i)).key
		}
		members = append(members, key, b.value(boxed(le.Uint64(body[wordSize*i:]))))
	}
	if h.kind() == constantFieldsAndNames {
		members = append(members, unknown, b.value(boxed(le.Uint64(body[len(body)-wordSize:]))))
	}
	return members
}

// objectHeaderSize is where the first field of an object is.
const objectHeaderSize = 16

// appendFields reads a constant that is the memory of its object.
func (b *prelude) appendFields(members []word, shape int, memory []byte) []word {
	for _, f := range b.fieldsOf(shape) {
		offset := int(f.offset) - objectHeaderSize
		low, high := boxed(u32At(memory, offset)), boxed(u32At(memory, offset+4))
		var value word
		switch f.representation {
		case representBoxed:
			value = b.value(high<<32 | low)
		case representDouble:
			value = b.value(high<<32 | low + doubleOffset)
		case representWideInteger:
			value = b.value(boxNumber(float64(int64(high<<32 | low))))
		case representString, representReference:
			value = b.value(widen(low))
		case representInteger:
			value = b.value(boxedInt32 | low)
		case representBoolean:
			value = b.value(boxed(uint8(low)))
		}
		if f.key != unknown && (value != unknown || !f.optional) {
			members = append(members, f.key, value)
		}
	}
	return members
}

func (b *prelude) addClasses() {
	b.methodNames = make([]uint32, b.functionCount())
	firstID := u32At(b.header, firstClosureAt)
	for shape := range b.layouts {
		methods := b.methodsOf(shape)
		if len(methods) == 0 || len(b.nodes) > len(b.header) {
			continue
		}
		b.layouts[shape].class = b.start(nodeObject, tagRaw.with(0))
		for ; len(methods) >= methodSize; methods = methods[methodSize:] {
			key, function := b.key(u24At(methods, 0)), b.closureFunction(u32At(methods, 4)-firstID)
			if key != unknown && function != unknown {
				b.nodes, b.methodNames[function.number()] = append(b.nodes, key, function), uint32(key.number())
			}
		}
	}
}
