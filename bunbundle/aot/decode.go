package aot

import (
	"math"
	"math/bits"

	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
)

// body is the code of one function.
type body struct {
	start, end int
	// instructions leaves out those that change nothing that is followed.
	instructions []instruction
	// transfers lists the instructions that branch, or after which control does not go on.
	transfers []int32
	// indexAt has, for each offset at which an instruction begins, epoch plus the index
	// of the next instruction that was kept. What is below epoch is left from other functions.
	indexAt []uint32
	epoch   uint32

	// leaders has a bit for each instruction at which a block begins.
	leaders []uint64
	blocks  []block
	// edges has the successors of each block in turn.
	edges []int32
	// order lists the blocks so that each comes after those that lead to it, loops apart.
	order []int32
	// reachable counts the blocks that the entry leads to. The others are exception handlers and the like.
	reachable int
	stack     []int32
	veneer    [3]machine.Instruction
}

type instruction struct {
	machine.Instruction
	// stub is what a call or jump into the shared code goes to. In other instructions it is a leftover.
	stub *stubs.Stub
	// offset is from the start of the function.
	offset int32
	// block is the number, plus one, of the block that begins here, or one of the marks in flow.go.
	block int32
}

// decode is also the self-check of the code: every function must decode to its very end, and jump only to instructions.
func (b *body) decode(p *program, function int) error {
	b.start, b.end = p.extentOf(function)
	b.prepare()
	end, decoded := b.readInstructions(p)
	if !decoded {
		return selfCheck("function %d has no %s instruction at offset %d", function, p.arch.Name, end-b.start)
	}
	if !b.findTargets(p) {
		return selfCheck("function %d jumps out of the code", function)
	}
	// An adapter runs on into the function after it.
	last, count := machine.Instruction{Op: machine.Trap}, len(b.instructions)
	if count > 0 && b.instructions[count-1].Op <= machine.Branch && int(p.starts[function+1]) == end && p.inFunctions(end) {
		last = machine.Instruction{Op: machine.TailCall, Value: int64(end)}
	}
	b.instructions = append(b.instructions, instruction{Instruction: last, offset: int32(end - b.start)})
	b.transfers = append(b.transfers, int32(count))
	if !b.findBlocks() {
		return selfCheck("function %d jumps into the middle of an instruction", function)
	}
	b.sort()
	return nil
}

// readInstructions returns where it stopped. It is the innermost loop of the
// whole pass, and counts without branching so that the processor can run ahead.
func (b *body) readInstructions(p *program) (end int, ok bool) {
	const growth = 8 << 10
	instructions, transfers := b.instructions[:cap(b.instructions)], b.transfers[:cap(b.transfers)]
	count, transferCount, at, end := 0, 0, b.start, b.end
	for at < end {
		if count >= min(len(instructions), len(transfers)) {
			instructions, transfers = doubled(instructions, growth), doubled(transfers, growth)
			instructions, transfers = instructions[:cap(instructions)], transfers[:cap(transfers)]
		}
		in := &instructions[count]
		next := p.arch.Decode(p.code, at, &in.Instruction)
		if in.Op == machine.Invalid || next > end {
			return at, false
		}
		b.indexAt[at-b.start], transfers[transferCount] = b.epoch+uint32(count), int32(count)
		in.offset, in.block, at = int32(at-b.start), 0, next
		// On arm64 a function can end in constants, which it loads, and in veneers.
		if p.arch.ReturnAddressSize == 0 && in.Base == machine.Code && in.Op == machine.Load && int(in.Offset) >= at {
			end = min(end, int(in.Offset))
		}
		count, transferCount = count+isAbove(in.Op, machine.Nop), transferCount+isAbove(in.Op, machine.Data-1)
	}
	b.instructions, b.transfers = instructions[:count], transfers[:transferCount]
	return end, true
}

// isAbove is 1 or 0.
func isAbove(op, limit machine.Op) int { return int(uint(int(limit)-int(op)) >> (bits.UintSize - 1)) }

func (b *body) prepare() {
	size := b.end - b.start
	b.epoch += uint32(len(b.instructions)) + 1
	if len(b.indexAt) < size || b.epoch > math.MaxUint32/2 {
		b.indexAt, b.epoch = make([]uint32, 2*size), 1
	}
}

// findTargets looks up where each call and jump goes, and reports whether all go to code. It drops the calls from transfers.
func (b *body) findTargets(p *program) bool {
	kept := 0
	for _, index := range b.transfers {
		in := &b.instructions[index]
		in.stub = nil
		switch in.Op {
		case machine.Data:
			in.Op = machine.Trap
			if index > 0 && b.instructions[index-1].takesInlineWord() {
				in.Op = machine.Nop
			}
		case machine.Call, machine.Jump, machine.Branch:
			if !b.findTarget(p, in) {
				return false
			}
		}
		b.transfers[kept] = index
		kept += isAbove(in.Op, machine.Branch-1)
	}
	b.transfers = b.transfers[:kept]
	return true
}

func (b *body) holds(offset int64) bool { return offset >= int64(b.start) && offset < int64(b.end) }

// findTarget turns a call that never returns into a trap, and a jump that leaves the function into a tail call.
func (b *body) findTarget(p *program, in *instruction) bool {
	if p.arch.ReturnAddressSize == 0 && in.Op != machine.Branch && b.holds(in.Value) {
		in.Value = b.pastVeneer(p, in.Value)
	}
	if in.Op != machine.Call && b.holds(in.Value) {
		return true
	}
	if p.stubs.Contains(int(in.Value)) {
		in.stub = p.stubs.Stub(int(in.Value))
	} else if !p.inFunctions(int(in.Value)) {
		return false
	}
	switch throws := in.stub != nil && in.stub.Throws; {
	case in.Op == machine.Branch && throws:
		in.Op = machine.Nop
	case in.Op == machine.Branch:
		in.Op = machine.BranchOut
	case throws:
		in.Op = machine.Trap
	case in.Op == machine.Jump:
		in.Op = machine.TailCall
	}
	return true
}

func (in *instruction) takesInlineWord() bool {
	return in.Op == machine.Call && in.stub != nil && in.stub.Routine != nil && in.stub.Routine.SkipsWord
}

// pastVeneer returns where a call really goes. An arm64 call reaches 128 MiB,
// and one that must go further is aimed at three instructions that jump on.
func (b *body) pastVeneer(p *program, target int64) int64 {
	page, offset, jump := &b.veneer[0], &b.veneer[1], &b.veneer[2]
	next := p.arch.Decode(p.code, int(target), page)
	if page.Op != machine.Address || page.Base != machine.Code {
		return target
	}
	p.arch.Decode(p.code, p.arch.Decode(p.code, next, offset), jump)
	if offset.Op != machine.Add || jump.Op != machine.JumpIndirect || jump.B != page.To {
		return target
	}
	return int64(page.Offset) + offset.Value
}

// doubled makes room in a list. append alone grows a long one by a quarter, and leaves four times its size as garbage.
func doubled[T any](list []T, room int) []T {
	if len(list)+room <= cap(list) {
		return list
	}
	return append(make([]T, 0, 2*cap(list)+room), list...)
}
