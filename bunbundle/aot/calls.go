package aot

import (
	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
)

// call executes a call, or a jump that leaves the function.
func (w *walker) call(in *instruction) {
	stack := w.registers[w.arch.Stack]
	if stack.tag() == tagFrame && stack.signed() < w.deepest[0].signed() {
		w.deepest = [2]word{stack, w.registers[w.arch.Frame]}
	}
	stub := in.stub
	if stub == nil {
		w.callFunction(int(in.Value))
		return
	}
	if len(stub.Steps) > 0 {
		if in.Op == machine.Call {
			w.registers[w.arch.Stack] = moved(stack, -w.arch.ReturnAddressSize)
		}
		for i := range stub.Steps {
			w.step(&stub.Steps[i])
		}
		w.registers[w.arch.Stack] = stack
	}
	switch count := numberIn(w.registers[w.arch.Count]); {
	case in.Op == machine.TailCall && stub.Routine != nil && stub.Routine.Action == stubs.Plain && count > w.arch.ClosureArguments && count <= mostArguments:
		// A tail call with arguments on the stack goes through a routine that first moves them up.
		w.returnWith(w.callValue(nodeCall, w.value(w.registers[w.arch.Callee]), w.value(w.registers[w.arch.This]), tagRaw.with(count)))
	case stub.Routine != nil:
		w.apply(stub.Routine)
	case stub.Function != 0:
		w.callFunction(stub.Function)
	}
}

// returnWith ends a real call.
func (w *walker) returnWith(result word) {
	for _, run := range w.clobbered {
		clear(w.registers[run[0]:run[1]])
	}
	w.registers[w.arch.Result] = result
}

// callFunction executes a direct call.
func (w *walker) callFunction(target int) {
	function := w.functionAt(target)
	if function < 0 {
		w.returnWith(unknown)
		return
	}
	var buffer [2 + positionThis]word
	operands := append(buffer[:0], tagCallee.with(function), unknown)
	if target == int(w.starts[function]) {
		arguments := w.arch.Arguments
		if declared := w.declared[function]; declared != notClosure {
			arguments = arguments[:declared]
		}
		for _, register := range arguments {
			operands = append(operands, w.value(w.registers[register]))
		}
	} else {
		operands = w.appendArguments(operands[:0], w.entryAt(function, target))
	}
	for _, content := range w.registers[w.arch.FirstFloat:][:len(w.arch.Arguments)] {
		// A double travels in a register of its own kind, which does not tell its place among the arguments.
		if _, known := w.bitsOf(content); known {
			w.use(w.boxDouble(content))
		}
	}
	for len(operands) > 2 && operands[len(operands)-1] == unknown {
		operands = operands[:len(operands)-1]
	}
	w.returnWith(w.add(nodeCall, operands...))
}

func (w *walker) appendArguments(operands []word, e *entry) []word {
	held := func(register machine.Register) word { return w.value(w.read(nil, register)) }
	if len(e.captures) > 0 {
		// No closure is made, but its function finds what it captures in the same way.
		closure := w.add(nodeClosure, tagFunction.with(e.function))
		for _, c := range e.captures {
			w.addMember(&w.nodes[closure.number()], tagRaw.with(c.offset), held(c.register))
		}
	}
	operands = append(operands, tagCallee.with(e.function), held(e.receiver))
	for _, register := range e.arguments[:e.count] {
		operands = append(operands, held(register))
	}
	return operands
}

// mostArguments bounds the arguments that are taken from the stack.
const mostArguments = 64

// callValue executes a call of a closure or a method, whose count of arguments can be unknown.
func (w *walker) callValue(kind nodeKind, callee, receiver, count word) word {
	if read := w.nodeOf(callee, nodeRead); read != nil && kind == nodeCall && w.operands[read.first+1] == receiver {
		callee = w.operands[read.first]
	}
	call := w.add(kind, callee, receiver)
	first := 0
	if kind == nodeNew {
		first = 1
	}
	stack, inRegisters := w.registers[w.arch.Stack], w.arch.ClosureArguments
	for i := first; count.tag() == tagRaw && i < min(count.signed(), mostArguments); i++ {
		argument := unknown
		if i < inRegisters {
			argument = w.registers[w.arch.Arguments[i]]
		} else if stack.tag() == tagFrame {
			argument = w.loadSlot(stack.signed() + wordSize*(i-inRegisters))
		}
		w.operands = append(w.operands, w.value(argument))
	}
	if count.tag() != tagRaw {
		w.operands = append(w.operands, unknown)
	}
	n := &w.nodes[call.number()]
	n.count = int32(len(w.operands)) - n.first
	return call
}
