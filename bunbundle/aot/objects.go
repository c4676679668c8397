package aot

import "ccassay/internal/aot/stubs"

// keyAt returns the name of a value's field, or the offset itself where there is none.
func (w *walker) keyAt(value word, offset int) word {
	if f := w.fieldOf(value, offset); f != nil && f.key != unknown {
		return f.key
	}
	return tagRaw.with(offset)
}

// storeField handles a store at an offset from a value.
func (w *walker) storeField(base word, offset int, size uint8, content word) {
	if offset < 0 || offset >= payloadLimit {
		return
	}
	made := w.onEntry(base)
	if elements := w.nodeOf(made, nodeSlot); elements != nil && w.operands[elements.first] == tagRaw.with(stubs.ElementsAt) {
		if array := w.nodeOf(w.onEntry(w.operands[elements.first+1]), nodeArray); array != nil {
			w.addMember(array, unknown, w.value(content))
			return
		}
	}
	object := w.nodeOf(made, nodeObject)
	if object != nil && content.tag() == tagEntry {
		object.kind, w.operands[object.first] = nodeClosure, tagFunction.with(content.number())
		return
	}
	f := w.fieldOf(base, offset)
	switch {
	case f != nil && f.key != unknown:
		w.put(base, f.key, w.represented(f, content))
	case f == nil && offset >= wordSize && size >= 4 && w.isCell(made, offset, size):
		w.put(base, tagRaw.with(offset), w.value(content))
	}
}

// isCell reports whether a store without a name is worth keeping: into a
// closure, or into what can be the cell of a variable that closures share.
func (w *walker) isCell(base word, offset int, size uint8) bool {
	if base.tag() != tagNode {
		return base.tag() == tagVariable && offset >= objectHeaderSize
	}
	n := &w.nodes[base.number()]
	switch n.kind {
	case nodeObject:
		return size == wordSize && len(w.fieldsOf(w.operands[n.first].number())) == 0
	case nodeClosure:
		return offset >= objectHeaderSize
	case nodeSlot:
		return size == wordSize
	}
	return false
}

// represented returns the JavaScript value that a field holds as content.
func (w *walker) represented(f *field, content word) word {
	switch f.representation {
	case representInteger, representOptionalInteger:
		return w.boxInteger(content)
	case representWideInteger:
		if whole, known := w.bitsOf(content); known {
			return w.constant(int64(boxNumber(float64(whole))))
		}
		return w.boxInteger(content)
	case representDouble:
		return w.boxDouble(content)
	}
	if content == tagRaw.with(int(boxedHole)) {
		return unknown
	}
	return w.value(content)
}

// put stores a member: in the node of an object that the function makes, and otherwise in a node of its own.
func (w *walker) put(receiver, key, value word) {
	if pair := w.nodeOf(value, nodeOperation); pair != nil && w.isAccessor(pair) {
		value = w.once(nodeGetter, w.operands[pair.first+1], unknown)
	}
	made := w.onEntry(receiver)
	object := w.nodeOf(made, nodeObject)
	if object == nil {
		object = w.nodeOf(made, nodeClosure)
	}
	if object == nil {
		w.add(nodeStore, key, value, receiver)
		return
	}
	switch last := w.memberOf(object, key); {
	case last == nil:
		w.addMember(object, key, value)
	case last.value == value: // a slow path stores again what its fast path did
	case last.stretch == w.stretch && key.tag() == tagKey:
		last.value = value
	default:
		w.addMember(object, key, value)
	}
}

// isAccessor recognises the operation that pairs a getter with a setter, where there can be 0 for the setter.
func (w *walker) isAccessor(operation *node) bool {
	isClosure := func(value word) bool { return value.tag() == tagFunction || w.nodeOf(value, nodeClosure) != nil }
	getter, setter := w.operands[operation.first+1], w.operands[operation.first+2]
	return isClosure(getter) && (isClosure(setter) || setter == tagRaw.with(0))
}

// build makes an object or a closure, and leaves it in its register or at its place in the frame.
func (w *walker) build(r *stubs.Routine, number int) word {
	var made word
	var size int
	if r.Action == stubs.Allocate {
		shape := w.shapeOf(number)
		made, size = w.add(nodeObject, tagRaw.with(shape)), int(at(w.layouts, shape).size)
	} else {
		made = w.add(nodeClosure, w.closureFunction(number))
	}
	if len(r.Operands) == 0 {
		return made
	}
	address := w.operand(r.Operands[0])
	if address.tag() != tagFrame {
		return made
	}
	w.inFrame = append(w.inFrame, frameObject{start: address.signed(), end: address.signed() + max(size, objectHeaderSize), value: made})
	return address
}

// appendTo adds to an array that the function makes.
func (w *walker) appendTo(array, element word) {
	if n := w.nodeOf(w.onEntry(array), nodeArray); n != nil {
		w.addMember(n, unknown, element)
	}
}

// extendConstant turns a constant array into one of the function's own, in every register that holds it.
func (w *walker) extendConstant(array word) word {
	if array.tag() != tagConstant {
		return array
	}
	own := w.add(nodeArray, w.add(nodeSpread, array))
	for _, state := range [...][]word{w.registers[:w.arch.Registers], w.slots} {
		for i, value := range state {
			if value == array {
				state[i] = own
			}
		}
	}
	return own
}
