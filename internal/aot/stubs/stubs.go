// Package stubs works out what the shared code of a compiled image does.
//
// A function does nearly everything by putting a number in a register and
// calling into the shared code. That code has no names and moves with every
// build, so each place that is called is recognised by what it does: its usual
// path is executed with unknown inputs, and the accesses it makes are matched.
package stubs

import (
	"sync"
	"sync/atomic"

	"ccassay/internal/aot/machine"
)

// Stub is a place in the shared code that functions call.
type Stub struct {
	// Steps are plain instructions that come first: the moves of a thunk, or a piece that several functions share.
	Steps []machine.Instruction
	// Routine is where the steps lead, or nil if they return or go on to a function.
	Routine *Routine
	// Function is the offset of the function that the steps go on to, or 0.
	Function int
	// Throws is set if the stub never returns.
	Throws bool
	// Slow is set if it is the slow path of something, and Idle if it does nothing that is followed.
	Slow, Idle bool

	at int
}

// Library is the shared code of one image. It is safe for concurrent use.
type Library struct {
	Offsets Offsets

	arch       *machine.Architecture
	code       []byte
	start, end int
	// known has a place for every two bytes; hardly any stub is shorter.
	known []atomic.Pointer[Stub]

	// mutex guards the rest, and the decoder.
	mutex    sync.Mutex
	steps    [mostSteps]machine.Instruction
	routines map[int]*Routine
	scratch  path
}

// New reads code[start:end] as shared code. The error says which self-check it fails.
func New(arch *machine.Architecture, code []byte, start, end int) (*Library, error) {
	l := &Library{
		arch: arch.Copy(), code: code[:end], start: start, end: end,
		known: make([]atomic.Pointer[Stub], (end-start)/2+1), routines: map[int]*Routine{},
	}
	return l, l.vote()
}

// Contains reports whether an offset is in the shared code.
func (l *Library) Contains(at int) bool { return at >= l.start && at < l.end }

// Stub returns the stub at an offset in the shared code.
func (l *Library) Stub(at int) *Stub {
	place := &l.known[(at-l.start)/2]
	stub := place.Load()
	if stub == nil || stub.at != at {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		stub = l.read(at)
		place.Store(stub)
	}
	return stub
}

// mostSteps bounds the plain instructions of a stub.
const mostSteps = 64

// read takes straight runs of instructions as they are, up to the first run that is a routine.
func (l *Library) read(at int) *Stub {
	stub := &Stub{at: at}
	steps := &l.steps
	count, runStart, countAtRunStart := 0, at, 0
	for range mostSteps {
		in := &steps[count]
		at = l.arch.Decode(l.code, at, in)
		leaves := in.Op == machine.Jump && !l.Contains(int(in.Value))
		if leaves {
			stub.Function = int(in.Value)
		}
		if leaves || in.Op == machine.Return {
			stub.Steps = append(stub.Steps, steps[:count]...)
			return stub
		}
		if in.Op == machine.Jump {
			at, runStart, countAtRunStart = int(in.Value), int(in.Value), count
			continue
		}
		if in.Op >= machine.Data || in.Op == machine.Invalid || in.Step < 0 {
			break
		}
		// A routine has further entries that begin with a move or two.
		if in.Op == machine.Copy && count == countAtRunStart {
			runStart, countAtRunStart = at, count+1
		}
		count++
	}
	r := l.routine(runStart)
	stub.Routine, stub.Throws, stub.Slow = r, r.Action == Throw, r.Action == SlowPath
	if !stub.Throws {
		stub.Steps = append(stub.Steps, steps[:countAtRunStart]...)
	}
	stub.Idle = r.Action == Plain && len(r.Stores) == 0 && len(r.Outputs) == 0 && countAtRunStart <= 1
	return stub
}

func (l *Library) routine(at int) *Routine {
	routine := l.routines[at]
	if routine == nil {
		routine = l.classify(at)
		l.routines[at] = routine
	}
	return routine
}
