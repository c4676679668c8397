package aot

import "ccassay/internal/aot/stubs"

// frameObject is an object or a closure that does not outlive its function, and is built in the frame.
type frameObject struct {
	start, end int
	value      word
	// growing is set for a closure until the 0 that ends its captures.
	growing bool
}

// storeInFrameObject handles a store to the frame that may also fill an object there.
func (w *walker) storeInFrameObject(address int, size uint8, content word) {
	if content.tag() == tagEntry {
		closure := w.add(nodeClosure, tagFunction.with(content.number()))
		start := address - stubs.ClosureEntryAt
		w.inFrame = append(w.inFrame, frameObject{start, start + objectHeaderSize, closure, true})
		return
	}
	if last := &w.inFrame[len(w.inFrame)-1]; last.growing && address == last.end {
		last.growing = content != tagRaw.with(0)
		if last.growing {
			last.end += wordSize
		}
	}
	object := w.objectAround(address)
	if object == nil {
		return
	}
	// The place is used again once the object is dead, so only the first store counts.
	key := w.keyAt(object.value, address-object.start)
	if w.memberOf(&w.nodes[object.value.number()], key) == nil {
		w.storeField(object.value, address-object.start, size, content)
	}
}

// objectAround returns the object in the frame that an address is in. Only the last few can still be alive.
func (w *walker) objectAround(address int) *frameObject {
	const alive = 8
	for i := len(w.inFrame) - 1; i >= max(len(w.inFrame)-alive, 0); i-- {
		if object := &w.inFrame[i]; address >= object.start && address < object.end {
			return object
		}
	}
	return nil
}

// value returns what a register's content is to JavaScript. An address is nothing, unless an object was built there.
func (w *walker) value(content word) word {
	if content.tag() < tagFrame {
		return content
	}
	if content.tag() == tagFrame {
		if object := w.objectAround(content.signed()); object != nil && object.start == content.signed() {
			return object.value
		}
	}
	return unknown
}

// slotAt returns the number of the slot at an offset from the entry's stack pointer, if it is followed.
func slotAt(offset int) (int, bool) {
	slot := -offset/wordSize - 1
	return slot, offset%wordSize == 0 && uint(slot) < mostSlots
}

func (w *walker) storeSlot(offset int, value word) {
	slot, followed := slotAt(offset)
	if !followed {
		w.storeHalfSlot(offset, value)
		return
	}
	for len(w.slots) <= slot && value != unknown {
		w.slots = append(w.slots, unknown)
	}
	if slot < len(w.slots) {
		w.slots[slot] = value
	}
	for len(w.settled) <= slot {
		w.settled = append(w.settled, settledSlot{})
	}
	settled := &w.settled[slot]
	switch {
	case !settled.written:
		settled.value, settled.written = value, true
	case settled.value != w.onEntry(value):
		settled.value = unknown
	}
}

func (w *walker) loadSlot(offset int) word {
	slot, followed := slotAt(offset)
	if followed {
		return at(w.slots, slot)
	}
	entry, found := w.recall(factHalfSlot, tagFrame.with(offset), unknown)
	if !found {
		return unknown
	}
	return entry.value
}

// storeHalfSlot keeps what the state has no place for. That is rare, so it makes do with all that was ever stored there.
func (w *walker) storeHalfSlot(offset int, value word) {
	place := tagFrame.with(offset)
	if entry, found := w.recall(factHalfSlot, place, unknown); found {
		value = w.join(entry.value, value)
	}
	entry, _ := w.recall(factHalfSlot, place, unknown)
	*entry = memoEntry{place, unknown, w.stamp(factHalfSlot), value}
}
