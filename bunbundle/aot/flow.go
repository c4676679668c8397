package aot

import (
	"math/bits"
	"slices"

	"ccassay/internal/aot/machine"
)

// block is a run of instructions that is entered only at the top. It can be left by any of its branches.
type block struct {
	first, end int32
	// firstEdge and endOfEdges index body.edges.
	firstEdge, endOfEdges int32
	// place is the block's index in order plus one, or 0 if it has none yet.
	place int32
	// reentered is set if a block that is walked later leads back here.
	reentered bool
	// state is what the registers and the frame hold on entry.
	state []word
}

// Until the blocks are numbered, instruction.block can hold these.
const (
	markTarget = -1
	// markSkipped begins a way that tells nothing new.
	markSkipped = -2
)

// findBlocks gives each jump the number of its target's block. It reports whether all targets are instructions.
func (b *body) findBlocks() bool {
	for _, index := range b.transfers {
		in := &b.instructions[index]
		if in.Op != machine.Branch && in.Op != machine.Jump {
			continue
		}
		target := b.indexAt[int(in.Value)-b.start] - b.epoch
		if target >= uint32(len(b.instructions)) {
			return false
		}
		in.Value = int64(target)
	}
	b.leaders = append(b.leaders[:0], make([]uint64, len(b.instructions)/64+1)...)
	b.markTargets()
	b.split()
	for i, target := range b.edges {
		b.edges[i] = b.instructions[target].block - 1
	}
	return true
}

// markTargets drops the branches that tell nothing new, which are half of all.
func (b *body) markTargets() {
	previous, previousTarget := 0, int64(-1)
	for _, index := range b.transfers {
		in := &b.instructions[index]
		if in.Op != machine.Branch {
			continue
		}
		target := &b.instructions[in.Value]
		switch {
		case in.Value == previousTarget && b.onlyInspects(previous+1, int(index)):
			in.Op = machine.Nop
		case !b.tellsNothing(int(in.Value), int64(index)+1):
			b.markTarget(in.Value)
			previousTarget = in.Value
		case target.block == 0:
			in.Op, target.block, previousTarget = machine.Nop, markSkipped, -1
		default:
			in.Op, previousTarget = machine.Nop, -1
		}
		previous = int(index)
	}
	skipping := false
	for i, index := range b.transfers {
		in := &b.instructions[index]
		if in.Op == machine.Jump && (!skipping || b.isEntered(b.transfers[i-1]+1, index)) {
			b.markTarget(in.Value)
		}
		skipping = in.Op > machine.Branch && int(index)+1 < len(b.instructions) && b.instructions[index+1].block == markSkipped
	}
}

// onlyInspects reports whether instructions do no more than look at the headers of objects.
// A row of such checks leads to one slow path, and the first hands it all that it needs.
func (b *body) onlyInspects(first, end int) bool {
	for i := first; i < end; i++ {
		in := &b.instructions[i]
		if in.block == markTarget || in.Op != machine.Compare && (in.Op != machine.Load || in.Size == wordSize || in.Offset >= objectHeaderSize) {
			return false
		}
	}
	return b.instructions[end].block != markTarget
}

func (b *body) isEntered(first, last int32) bool {
	return slices.ContainsFunc(b.instructions[first:last+1], func(in instruction) bool { return in.block == markTarget })
}

// tellsNothing reports whether the way from an instruction only throws, or only does slowly
// what the way past the branch does fast, or makes a call without effect and comes straight back.
func (b *body) tellsNothing(first int, afterBranch int64) bool {
	const longest = 12
	slow, idle := false, false
	for i := first; i < min(first+longest, len(b.instructions)); i++ {
		switch in := &b.instructions[i]; in.Op {
		case machine.Trap:
			return true
		case machine.Jump:
			return slow || idle && in.Value == afterBranch
		case machine.Call:
			if in.stub == nil || !in.stub.Slow && !in.stub.Idle {
				return false
			}
			slow, idle = slow || in.stub.Slow, true
		case machine.Set:
			if idle {
				return false
			}
		case machine.Copy, machine.Load, machine.Insert:
		default:
			return false
		}
	}
	return false
}

// split ends a block before each target, and after each instruction that control does not get past.
func (b *body) split() {
	b.blocks, b.edges = b.blocks[:0], b.edges[:0]
	transfers, open := b.transfers, false
	for _, first := range b.findLeaders() {
		transfers, open = b.addEdges(transfers, first, open)
		if open {
			b.closeBlock(int(first), true)
		}
		b.blocks, open = append(b.blocks, block{first: first, firstEdge: int32(len(b.edges))}), true
		b.instructions[first].block = int32(len(b.blocks))
	}
	b.addEdges(transfers, int32(len(b.instructions)), open)
}

// findLeaders returns the instructions at which a block begins, in order.
func (b *body) findLeaders() []int32 {
	b.markTarget(0)
	for _, index := range b.transfers[:len(b.transfers)-1] {
		// Nothing that is seen leads to a handler. Padding is traps.
		if next := &b.instructions[index+1]; b.instructions[index].Op > machine.Branch && next.block == 0 && next.Op != machine.Trap {
			b.markTarget(int64(index) + 1)
		}
	}
	leaders := b.stack[:0]
	for i, set := range b.leaders {
		for ; set != 0; set &= set - 1 {
			leaders = append(leaders, int32(64*i+bits.TrailingZeros64(set)))
		}
	}
	b.stack = leaders
	return leaders
}

func (b *body) markTarget(index int64) {
	b.instructions[index].block = markTarget
	b.leaders[index/64] |= 1 << (index & 63)
}

// addEdges takes the transfers before an instruction, and reports whether the last block is still open then.
func (b *body) addEdges(transfers []int32, end int32, open bool) (rest []int32, stillOpen bool) {
	for ; len(transfers) > 0 && transfers[0] < end; transfers = transfers[1:] {
		in := &b.instructions[transfers[0]]
		if !open || in.Op < machine.Branch {
			continue
		}
		if in.Op <= machine.Jump {
			b.edges = append(b.edges, int32(in.Value))
		}
		if in.Op > machine.Branch {
			b.closeBlock(int(transfers[0])+1, false)
			open = false
		}
	}
	return transfers, open
}

func (b *body) closeBlock(end int, fallsThrough bool) {
	if fallsThrough {
		b.edges = append(b.edges, int32(end))
	}
	last := &b.blocks[len(b.blocks)-1]
	last.end, last.endOfEdges = int32(end), int32(len(b.edges))
}

// sort puts the blocks in reverse postorder: first those that the entry leads to, then those of each other root.
func (b *body) sort() {
	b.order = b.order[:0]
	for root := range int32(len(b.blocks)) {
		if b.blocks[root].place == 0 {
			b.sortFrom(root)
		}
		if root == 0 {
			b.reachable = len(b.order)
		}
	}
}

// sortFrom takes a block's last edge last so that, once the order is reversed, that block comes next.
func (b *body) sortFrom(root int32) {
	const visiting, visited = -1, -2
	first := len(b.order)
	b.blocks[root].place, b.stack = visiting, append(b.stack[:0], root)
	for len(b.stack) > 0 {
		number := b.stack[len(b.stack)-1]
		current := &b.blocks[number]
		if current.firstEdge == current.endOfEdges {
			current.place, b.order, b.stack = visited, append(b.order, number), b.stack[:len(b.stack)-1]
			continue
		}
		next := b.edges[current.firstEdge]
		current.firstEdge++
		if next < 0 {
			continue
		}
		switch successor := &b.blocks[next]; {
		case successor.place == 0:
			successor.place, b.stack = visiting, append(b.stack, next)
		case successor.place != visited:
			successor.reentered = true
		}
	}
	slices.Reverse(b.order[first:])
	for i, number := range b.order[first:] {
		b.blocks[number].place = int32(first + i + 1)
	}
}
