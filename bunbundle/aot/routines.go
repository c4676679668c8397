package aot

import (
	"math/bits"

	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
)

// apply does to the state what a routine of the shared code does.
func (w *walker) apply(r *stubs.Routine) {
	w.out.actions[r.Action]++
	for reads := r.Reads; reads != 0; reads &= reads - 1 {
		w.look(w.registers[bits.TrailingZeros64(reads)])
	}
	result := unknown
	if r.Action != stubs.Plain {
		result = w.act(r)
	}
	for i := range r.Stores {
		store, base := &r.Stores[i], w.value(result)
		if store.Base.Kind != stubs.Unknown {
			base = w.operand(store.Base)
		}
		w.storeAt(base, int(store.Offset), wordSize, w.operand(store.Value))
	}
	if r.Lost == ^w.arch.Preserved {
		w.returnWith(result)
		return
	}
	if r.Number.Kind == stubs.Input {
		w.registers[r.Number.Register&registerMask] = unknown // so that it is not taken for an argument later
	}
	var outputs [machine.MaxRegisters / 8]word
	known := r.Outputs[:min(len(r.Outputs), len(outputs))]
	for i := range known {
		outputs[i] = w.operand(known[i].Value)
	}
	for lost := r.Lost; lost != 0; lost &= lost - 1 {
		w.registers[bits.TrailingZeros64(lost)] = unknown
	}
	for i := range r.Outputs {
		w.registers[r.Outputs[i].Register&registerMask] = at(outputs[:], i)
	}
	if r.Result != machine.None {
		w.registers[r.Result&registerMask] = result
	}
}

func (w *walker) operand(o stubs.Operand) word {
	content := w.registers[o.Register&registerMask]
	switch o.Kind {
	case stubs.Constant:
		return w.constant(o.Value)
	case stubs.Input:
		if o.Value != 0 {
			return moved(content, int(o.Value))
		}
		return content
	case stubs.Literal:
		return w.use(w.literal(numberIn(content)))
	case stubs.Key:
		return w.use(w.keyCell(numberIn(content)))
	case stubs.BoxedInteger:
		return w.boxInteger(content)
	case stubs.BoxedDouble:
		return w.boxDouble(content)
	}
	return unknown
}

// numberIn returns the machine integer in a register, or -1.
func numberIn(content word) int {
	if content.tag() != tagRaw {
		return -1
	}
	return content.signed()
}

// argument returns one of a routine's operands, as a value.
func (w *walker) argument(r *stubs.Routine, i int) word { return w.value(w.operand(r.Operands[i])) }

func (w *walker) act(r *stubs.Routine) word {
	number := w.operand(r.Number)
	switch r.Action {
	case stubs.Read:
		return w.once(nodeRead, w.keyOf(r, number), w.argument(r, 0))
	case stubs.Index:
		return w.index(w.argument(r, 0), w.argument(r, 1))
	case stubs.Write:
		if key := w.keyOf(r, number); key != unknown {
			w.put(w.argument(r, 0), key, w.argument(r, 1))
		}
	case stubs.WriteField:
		w.writeField(w.argument(r, 0), numberIn(number), w.argument(r, 1))
	case stubs.CallMethod:
		return w.callValue(nodeCall, w.keyOf(r, number), w.argument(r, 0), w.operand(r.Count))
	case stubs.CallValue:
		return w.callValue(nodeCall, w.argument(r, 0), w.argument(r, 1), w.operand(r.Count))
	case stubs.Construct:
		return w.callValue(nodeNew, w.argument(r, 0), unknown, w.operand(r.Count))
	case stubs.Allocate, stubs.Closure:
		return w.build(r, numberIn(number))
	case stubs.LazyClosure:
		return w.use(w.closureFunction(numberIn(number)))
	case stubs.ConstantArray:
		return w.use(w.requested(numberIn(number)))
	case stubs.Concatenate:
		return w.gather(nodeConcat, r, unknown)
	case stubs.Array:
		return w.gather(nodeArray, r)
	case stubs.Operation:
		return w.gather(nodeOperation, r, number)
	case stubs.SlowPath:
		if template := w.tagged[numberIn(w.registers[w.arch.Result])]; template != unknown {
			return w.use(template)
		}
		return tagSlow.with(0)
	default:
		return w.actRarely(r, number)
	}
	return unknown
}

func (w *walker) actRarely(r *stubs.Routine, number word) word {
	switch r.Action {
	case stubs.Append:
		w.appendTo(w.extendConstant(w.argument(r, 0)), w.argument(r, 1))
	case stubs.AppendAll:
		w.appendTo(w.extendConstant(w.argument(r, 0)), w.add(nodeSpread, w.argument(r, 1)))
	case stubs.Clone:
		clone := w.add(nodeObject, tagRaw.with(0))
		w.put(clone, unknown, w.argument(r, 0))
		return clone
	case stubs.Spread:
		w.put(w.argument(r, 0), unknown, w.argument(r, 1))
	case stubs.Regexp:
		source, flags := w.regexpSource(numberIn(w.argument(r, 0))), w.argument(r, 1)
		if source != unknown && flags.tag() == tagRaw {
			return w.once(nodeRegexp, source, flags)
		}
	case stubs.CompareText:
		start := uint32(numberIn(number))
		w.compareText(between(w.image.section(sectionText), start, start+uint32(r.Count.Value)), w.argument(r, 0))
	case stubs.CompareShortText:
		if packed, known := w.bitsOf(number); known {
			w.compareText(shortText(uint64(packed), int(r.Count.Value)), w.argument(r, 0))
		}
	case stubs.CompareValues:
		a, b := w.argument(r, 0), w.argument(r, 1)
		if a.tag() == tagText || a.tag() == tagVariable && b.tag() != tagText {
			a, b = b, a
		}
		if b.tag() == tagText || b.tag() == tagVariable {
			w.once(nodeCompare, b, a)
		}
	}
	return unknown
}

// index reads by a computed key.
func (w *walker) index(holder, key word) word {
	if holder == unknown {
		return unknown
	}
	return w.once(nodeIndex, holder, key)
}

// gather makes a node of all of a routine's operands.
func (w *walker) gather(kind nodeKind, r *stubs.Routine, first ...word) word {
	var buffer [8]word
	operands := append(buffer[:0], first...)
	for i := range r.Operands {
		operands = append(operands, w.argument(r, i))
	}
	return w.add(kind, operands...)
}

func (w *walker) keyOf(r *stubs.Routine, number word) word {
	if number.tag() != tagRaw {
		return unknown
	}
	if !r.BySite {
		return w.key(number.signed())
	}
	w.out.sites.include(number.signed())
	return w.siteKey(number.signed())
}

// writeField stores into the field whose record lies at an offset in the layout of the receiver.
func (w *walker) writeField(receiver word, record int, value word) {
	shape := w.shapeIn(receiver)
	record -= w.layoutHeaderSize()
	if key := at(w.fieldsOf(shape), record/fieldSize).key; record >= 0 && key != unknown {
		w.put(receiver, key, value)
	}
}
