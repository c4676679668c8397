package machine

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// x86Register numbers a register of any width as this package does.
func x86Register(r x86asm.Reg) Register {
	switch {
	case r == 0:
		return None
	case r == x86asm.RIP:
		return Code
	case r >= x86asm.X0 && r <= x86asm.X15:
		return xmm0 + Register(r-x86asm.X0)
	case r >= x86asm.AX && r <= x86asm.R15:
		return Register(r-x86asm.AX) % 16
	case r >= x86asm.SPB && r <= x86asm.R15B:
		return Register(r-x86asm.SPB) + rsp
	case r >= x86asm.AL && r <= x86asm.BH:
		return Register(r - x86asm.AL)
	}
	return None
}

// agreesOnX86 reports whether an operand is what x86asm says.
func agreesOnX86(in *Instruction, operand Register, theirs x86asm.Arg, end int) bool {
	switch arg := theirs.(type) {
	case x86asm.Reg:
		return operand == x86Register(arg)
	case x86asm.Imm:
		unused := 64 - 8*in.Size
		return operand == Immediate && in.Value<<unused == int64(arg)<<unused
	case x86asm.Rel:
		return in.Value == int64(end)+int64(arg)
	case x86asm.Mem:
		if arg.Base == x86asm.RIP {
			arg.Disp += int64(end)
		}
		return operand == Memory && in.Base == x86Register(arg.Base) && in.Index == x86Register(arg.Index) &&
			in.Offset == int32(arg.Disp) && (in.Index == None || 1<<in.Shift == arg.Scale)
	}
	return false
}

// checkX86 compares one instruction with x86asm's, and reports whether both know it.
func checkX86(t *testing.T, arch *Architecture, code []byte, at int) bool {
	t.Helper()
	var in Instruction
	end := arch.Decode(code, at, &in)
	theirs, err := x86asm.Decode(code[at:], 64)
	// With 66, a call or a push has a 16-bit operand on some processors. No compiler writes that.
	if err != nil || theirs.Op == 0 || in.Op == Invalid || theirs.DataSize == 16 && (in.Op >= Call || in.Step != 0) {
		return false
	}
	first, second := theirs.Args[0], theirs.Args[1]
	agrees := true
	switch theirs.Op {
	case x86asm.MOV, x86asm.MOVZX, x86asm.MOVSX, x86asm.MOVSXD, x86asm.MOVUPS, x86asm.MOVSD_XMM:
		agrees = in.Op.IsMove() && agreesOnX86(&in, in.To, first, end) && agreesOnX86(&in, in.B, second, end)
	case x86asm.LEA:
		agrees = in.Op == Address && agreesOnX86(&in, in.To, first, end) && agreesOnX86(&in, Memory, second, end)
	case x86asm.ADD, x86asm.SUB, x86asm.OR, x86asm.CMP:
		want := map[x86asm.Op]Op{x86asm.ADD: Add, x86asm.SUB: Subtract, x86asm.OR: Or, x86asm.CMP: Compare}[theirs.Op]
		agrees = (in.Op == want || in.Op == CompareByte) && agreesOnX86(&in, in.A, first, end) && agreesOnX86(&in, in.B, second, end)
	case x86asm.CALL, x86asm.JMP, x86asm.JE, x86asm.JB:
		agrees = in.Op >= Call && agreesOnX86(&in, in.B, first, end)
	case x86asm.AND, x86asm.NEG, x86asm.SETE, x86asm.CMOVE, x86asm.POPCNT, x86asm.SHL, x86asm.CVTTSD2SI:
		agrees = agreesOnX86(&in, in.To, first, end)
	}
	if end-at != theirs.Len || !agrees {
		t.Fatalf("% x is %s, of %d bytes; got %+v, of %d", code[at:at+theirs.Len], theirs, theirs.Len, in, end-at)
	}
	return true
}

func TestX86AgreesWithXArch(t *testing.T) {
	random, arch, known := rand.New(rand.NewPCG(1, 2)), X86(), 0
	starts := []string{"", "\x48", "\x4d", "\x43", "\x66", "\x0f", "\x49\x0f", "\xf2\x0f", "\xf3\x4c\x0f", "\x66\x0f", "\x66\x0f\x38", "\x66\x41\x0f\x3a"}
	// There are more forms than the trie has room for, and half the instructions are close to the end of their code.
	for i := range 200_000 {
		code := []byte("\x90" + starts[i%len(starts)])
		for len(code) < 20+i%2*20 {
			code = append(code, byte(random.Uint32()))
		}
		if checkX86(t, arch, code, 1) {
			known++
		}
	}
	if known < 80_000 {
		t.Errorf("only %d instructions were compared", known)
	}
}

func TestAnInstructionThatIsCutShortIsInvalid(t *testing.T) {
	for arch, code := range map[*Architecture]string{X86(): "\x48\xb8\x01\x02\x03\x04\x05\x06\x07\x08", ARM64(): "\xc0\x03\x5f\xd6"} {
		for length := range len(code) + 1 {
			var in Instruction
			arch.Decode([]byte(code[:length]), 0, &in)
			if (in.Op == Invalid) != (length < len(code)) {
				t.Errorf("%s, %d bytes: %+v", arch.Name, length, in)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\x45\x8b\x9c\xbd\x00\x00\x06\x00\xf2\x44\x0f\x11\x7c\x24\x08"))
	f.Add([]byte("\xfd\x7b\xbf\xa9\x30\x7a\x61\xb8"))
	architectures := []*Architecture{X86(), ARM64()}
	f.Fuzz(func(t *testing.T, code []byte) {
		for _, arch := range architectures {
			for at := 0; at < len(code); {
				var in Instruction
				next := arch.Decode(code, at, &in)
				if next <= at || in.Op != Invalid && next > len(code) {
					t.Fatalf("%s: %+v at %d ends at %d", arch.Name, in, at, next)
				}
				for _, r := range []Register{in.To, in.Second, in.A, in.B, in.Base, in.Index} {
					if r > Code || r < None && int(r) >= arch.Registers {
						t.Fatalf("%s: %+v has register %d", arch.Name, in, r)
					}
				}
				at = next
			}
		}
	})
}
