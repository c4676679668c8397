package aot

import (
	"math/bits"
	"slices"
)

// Both tables of functions work in groups of this many.
const functionGroup = 32

// stretchBits is the size of the stretches of code by which a function is found.
const stretchBits = 8

// readStarts reads sectionStarts:
//
//	u16  for each function and one more, padded to 4 bytes: its distance from the start of its group
//	u32  for each group: its start or, with bit 31, the index among these u32s of its 32 whole starts
func (p *program) readStarts() error {
	const spelledOut = 1 << 31
	m := p.image
	count, table := m.count(functionsAt), m.section(sectionStarts)
	groupsAt := 4 * ((count + 2) / 2)
	if count == 0 || count >= mostFunctions || groupsAt+4*((count-1)/functionGroup+1) > len(table) {
		return imageError("it counts %d functions, which does not fit their table", count)
	}
	p.starts = make([]uint32, count+1)
	for f := range count {
		group := u32At(table, groupsAt+4*(f/functionGroup))
		start := group + u16At(table, 2*f)
		if group&spelledOut != 0 {
			start = u32At(table, groupsAt+4*(group&^spelledOut+f%functionGroup))
		}
		p.starts[f] = uint32(start)
	}
	p.starts[count] = uint32(m.count(functionsEndAt))
	p.sharedStart = u32At(m.section(sectionShared), 0)
	p.sharedEnd = p.sharedStart + m.count(sharedSizeAt)
	if !slices.IsSorted(p.starts) || max(int(p.starts[count]), p.sharedEnd) > len(p.code) {
		return selfCheck("its functions are out of order, or lie outside its code")
	}
	p.firstIn = make([]uint32, p.starts[count]>>stretchBits+1)
	f := 0
	for stretch := range p.firstIn {
		for f+1 < count && int(p.starts[f+1]) <= stretch<<stretchBits {
			f++
		}
		p.firstIn[stretch] = uint32(f)
	}
	return nil
}

func (p *program) functionCount() int { return len(p.starts) - 1 }

// extentOf returns where a function's code lies. On arm64 the shared code is between two functions.
func (p *program) extentOf(function int) (start, end int) {
	start, end = int(p.starts[function]), int(p.starts[function+1])
	if start <= p.sharedStart && p.sharedStart < end {
		end = p.sharedStart
	}
	return start, end
}

func (p *program) inFunctions(offset int) bool {
	return offset >= int(p.starts[0]) && offset < int(p.starts[p.functionCount()])
}

// functionAt returns the function that an offset is in, or -1.
func (p *program) functionAt(offset int) int {
	if !p.inFunctions(offset) {
		return -1
	}
	f := int(p.firstIn[offset>>stretchBits])
	for int(p.starts[f+1]) <= offset {
		f++
	}
	return f
}

// A closure has a u64 in sectionClosures:
//
//	bits 0-31   where its code is, in units of the architecture's alignment
//	bits 32-53  its own number
//	bits 58-61  how many parameters it takes in registers
//	bit 62      it takes a list of any length instead
const (
	closureNumberShift = 32
	closureNumberMask  = 1<<22 - 1
	closureCountShift  = 58
	closureCountMask   = 15
	closureTakesList   = 1 << 62

	// notClosure is declared for a function that is only called directly.
	notClosure = -1
	// leastAtStart is the percentage of closures that must lead to the start of a function.
	leastAtStart = 90
)

func (p *program) readClosures() error {
	table := p.image.section(sectionClosures)
	count := len(table) / wordSize
	if counted := u32At(p.header, endOfClosureAt) - u32At(p.header, firstClosureAt); count != counted {
		return selfCheck("it counts %d closures, and has %d", counted, count)
	}
	p.closures, p.declared = make([]int32, count), slices.Repeat([]int8{notClosure}, p.functionCount())
	sound := 0
	for number := range count {
		entry := le.Uint64(table[wordSize*number:])
		offset := int(uint32(entry)) * p.arch.Alignment
		function := p.functionAt(offset)
		if p.stubs.Contains(offset) {
			function = p.functionAt(p.stubs.Stub(offset).Function)
		}
		p.closures[number] = int32(function)
		if function < 0 || int(p.starts[function]) != offset || int(entry>>closureNumberShift&closureNumberMask) != number {
			continue
		}
		sound++
		p.declared[function] = int8(min(int(entry>>closureCountShift&closureCountMask), p.arch.ClosureArguments))
		if entry&closureTakesList != 0 {
			p.declared[function] = int8(p.arch.ClosureArguments)
		}
	}
	if 100*sound < leastAtStart*count {
		return selfCheck("only %d of its %d closures lead to the start of a function", sound, count)
	}
	return nil
}

func (p *program) closureFunction(number int) word {
	if uint(number) >= uint(len(p.closures)) || p.closures[number] < 0 {
		return unknown
	}
	return tagFunction.with(int(p.closures[number]))
}

// functionIDs reads sectionFunctionIDs. An id is a function's place in the source, counted through all modules.
//
//	u32 n, u32 listed, u32 functions
//	(functions+1)/2 u32s, not read
//	3 u32 for each group: a bit for each function that is not listed, and how many were listed before the group
//	n u32s, not read
//	3 bytes for each listed id
//
// A function that is not listed has the id after that of the function before it.
func (p *program) functionIDs() []int {
	const headerWords, groupWords, idSize = 3, 3, 3
	table, count := p.image.section(sectionFunctionIDs), p.functionCount()
	groupsAt := 4 * (headerWords + (count+1)/2)
	idsAt := groupsAt + 4*(groupWords*((count+functionGroup-1)/functionGroup)+u32At(table, 0))
	ids := make([]int, count)
	for f := range ids {
		group, place := groupsAt+4*groupWords*(f/functionGroup), f%functionGroup
		listed := ^uint32(u32At(table, group)) << (functionGroup - 1 - place)
		ids[f] = u24At(table, idsAt+idSize*(u32At(table, group+4)+bits.OnesCount32(listed)-1)) + bits.LeadingZeros32(listed)
	}
	return ids
}

// modules returns the name of each function's module, or 0. The steps that
// start the program name each module and then its top-level function, and the
// module's other functions have the ids that follow. A step is a u32: its
// operation in bits 0-3, and its operand from bit 5.
func (p *program) modules() ([]uint32, error) {
	const operationMask, operandShift, topLevel, openModule = 15, 5, 2, 4
	steps, err := p.image.programTable(startStepsAt, 4, "start steps")
	if err != nil {
		return nil, err
	}
	records, err := p.image.programTable(modulesAt, moduleSize, "modules")
	if err != nil {
		return nil, err
	}
	ids, module := p.functionIDs(), uint32(0)
	// The ids from that of closure 0 up belong to copies that the compiler made.
	byID := make([]uint32, min(u32At(p.header, firstClosureAt), len(p.header)))
	for ; len(steps) > 0; steps = steps[4:] {
		step := u32At(steps, 0)
		switch operand := step >> operandShift; {
		case step&operationMask == openModule:
			module = at(p.names, u24At(records, moduleSize*operand))
		case step&operationMask == topLevel && operand < len(byID):
			byID[operand] = module
		}
	}
	for id := 1; id < len(byID); id++ {
		if byID[id] == 0 {
			byID[id] = byID[id-1]
		}
	}
	modules := make([]uint32, len(ids))
	for f, id := range ids {
		modules[f] = at(byID, id)
	}
	return modules, nil
}
