package aot

import (
	"math/bits"

	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
)

const (
	// mostSlots is how many words of a frame are followed.
	mostSlots = 1024
	// mostWorkPerByte bounds the work that does not follow from a function's size. A real one needs a few words for each byte.
	mostWorkPerByte = 256
)

// walker follows the values through one function after another. Each processor has its own.
type walker struct {
	// program is a copy, which has a decoder of its own.
	program
	body
	scratch

	function int
	// running is the block whose state the registers hold, if any.
	running *block
	// offset is that of the instruction at hand, in its function.
	offset int
	// registers has room for the operands that are no registers, which spares a test.
	registers [2 * machine.MaxRegisters]word
	// general counts the registers that are handed from block to block. Floating-point ones only carry a constant a short way.
	general int
	// slots is the frame, a word each, from the entry's stack pointer down.
	slots []word
	// settled has the value of each slot that was only ever given one.
	settled []settledSlot
	// deepest has the stack and frame pointers at the call with the largest frame. A handler starts with them.
	deepest [2]word
	spare   [][]word
	// work counts the words of state that were copied, and of layouts that were searched.
	work int
	// clobbered lists the ranges of registers that a call changes.
	clobbered [][2]int

	entries  map[int]*entry
	spelling spelling
	out      *chunk
}

type settledSlot struct {
	value   word
	written bool
}

func newWalker(p *program) *walker {
	own := *p
	own.arch = p.arch.Copy()
	w := &walker{program: own, general: int(p.arch.FirstFloat), entries: map[int]*entry{}}
	for r := 0; r < p.arch.Registers; {
		run := min(bits.TrailingZeros64(p.arch.Preserved>>r), p.arch.Registers-r)
		if run > 0 {
			w.clobbered = append(w.clobbered, [2]int{r, r + run})
		}
		r += run + 1
	}
	return w
}

// walk adds the nodes of a function to the walker's chunk.
func (w *walker) walk(function int) error {
	if err := w.decode(&w.program, function); err != nil {
		return err
	}
	w.begin(function)
	for place, number := range w.order {
		current := &w.blocks[number]
		if w.running != current {
			w.resume(current, place == 0)
		}
		if current.reentered {
			w.openLoop(current)
		}
		w.run(current)
		if w.overworked() {
			break
		}
	}
	for _, number := range w.order {
		w.release(&w.blocks[number])
	}
	w.endSpelling()
	w.emit()
	if w.overworked() {
		return imageError("function %d takes far more work than one of its size in a real build", function)
	}
	return nil
}

func (w *walker) overworked() bool { return w.work > mostWorkPerByte*(w.end-w.start)+smallAllowance }

func (w *walker) begin(function int) {
	w.function, w.work, w.running = function, 0, nil
	w.settled, w.deepest = w.settled[:0], [2]word{tagFrame.with(0)}
	w.spelling = spelling{text: w.spelling.text[:0], decoded: w.spelling.decoded}
	w.reset()
}

// resume takes up the state that a block was left, or makes one for a block that nothing leads to.
func (w *walker) resume(current *block, isEntry bool) {
	arch := w.arch
	w.stretch++
	clear(w.registers[w.general:arch.Registers])
	if current.state != nil {
		copy(w.registers[:], current.state[:w.general])
		w.slots = append(w.slots[:0], current.state[w.general:]...)
		w.release(current)
		return
	}
	clear(w.registers[:w.general])
	w.registers[arch.Stack], w.registers[arch.Frame] = w.deepest[0], w.deepest[1]
	w.registers[arch.Instance], w.registers[arch.Heap] = tagInstance.with(0), tagRaw.with(0)
	w.registers[arch.NumberTag], w.registers[arch.NotCellMask] = tagInteger.with(0), tagInteger.with(stubs.NotCellMask-stubs.NumberTag)
	w.slots = w.slots[:0]
	for _, slot := range w.settled {
		w.slots = append(w.slots, slot.value)
	}
	w.work += len(w.slots)
	if isEntry {
		w.setParameters(&w.registers, w.function)
	}
}

// setParameters puts in the registers what a function gets at its start.
func (p *program) setParameters(registers *[2 * machine.MaxRegisters]word, function int) {
	arguments := p.arch.Arguments
	if declared := p.declared[function]; declared != notClosure {
		arguments = arguments[:declared]
	}
	registers[p.arch.This], registers[p.arch.Callee] = parameter(function, positionThis), parameter(function, positionClosure)
	for position, register := range arguments {
		registers[register] = parameter(function, position)
	}
}

func (w *walker) release(b *block) {
	if b.state != nil {
		w.spare, b.state = append(w.spare, b.state), nil
	}
}

func (w *walker) save(b *block) {
	if last := len(w.spare) - 1; last >= 0 {
		b.state, w.spare = w.spare[last][:0], w.spare[:last]
	}
	b.state = append(append(b.state, w.registers[:w.general]...), w.slots...)
}

// handOn gives the state to the block that begins at an instruction. If that is
// walked next and nothing else has led to it, a block that has ended need not copy it.
func (w *walker) handOn(from *block, instruction int64, ended bool) {
	number := w.instructions[instruction].block - 1
	if number < 0 {
		return
	}
	to, registers := &w.blocks[number], w.general
	w.work += len(w.slots)
	w.stretch++
	switch {
	case w.overworked():
	case to.place <= from.place:
		w.closeLoop(to, int(from.place) > w.reachable && int(to.place) <= w.reachable)
	case to.state != nil && ended && to.place == from.place+1:
		w.slots = w.slots[:min(len(to.state)-registers, len(w.slots))]
		w.merge(w.registers[:registers], to.state[:registers])
		w.merge(w.slots, to.state[registers:][:len(w.slots)])
		clear(w.registers[registers:w.arch.Registers])
		w.release(to)
		w.running = to
	case to.state != nil:
		to.state = to.state[:min(len(to.state), registers+len(w.slots))]
		w.merge(to.state[:registers], w.registers[:registers])
		w.merge(to.state[registers:], w.slots[:len(to.state)-registers])
	case ended && to.place == from.place+1:
		w.running = to
	default:
		w.save(to)
	}
}

func (w *walker) merge(into, from []word) {
	const lot = 64
	for ; len(from) > 0; into, from = into[min(lot, len(from)):], from[min(lot, len(from)):] {
		// Few words differ, and no branch could foresee which.
		var differing uint64
		ours := into[:min(lot, len(from))]
		for i, value := range from[:len(ours)] {
			differing |= (uint64(value^ours[i]) + (1<<32 - 1)) >> 32 << (i & (lot - 1))
		}
		for ; differing != 0; differing &= differing - 1 {
			i := bits.TrailingZeros64(differing)
			ours[i] = w.join(ours[i], from[i])
		}
	}
}

// openLoop stands a node in for each value, until it is known whether the loop changes it.
func (w *walker) openLoop(b *block) {
	stack, frame, instance, heap := w.arch.Stack, w.arch.Frame, w.arch.Instance, w.arch.Heap
	fixed := uint64(1)<<stack | 1<<frame | 1<<instance | 1<<heap | 1<<w.arch.NumberTag | 1<<w.arch.NotCellMask
	for r, value := range w.registers[:w.general] {
		if fixed>>r&1 == 0 {
			w.registers[r] = w.loopValue(value)
		}
	}
	for i, value := range w.slots {
		w.slots[i] = w.loopValue(value)
	}
	w.work += len(w.slots)
	w.save(b)
}

// closeLoop notes the values that come round. A handler that rejoins knows too little to say that a value is lost.
func (w *walker) closeLoop(b *block, fromHandler bool) {
	for i, standIn := range b.state {
		value := at(w.slots, i-w.general)
		if i < w.general {
			value = w.registers[i]
		}
		if value != standIn && (value != unknown || !fromHandler) {
			w.comeRound(standIn, value)
		}
	}
}
