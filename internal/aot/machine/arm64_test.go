package machine

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

// arm64asm keeps most of its operands private, so they are read from how it spells them.
var arm64Operand = regexp.MustCompile(`[XWBHSDQ](\d+)|W?SP|[XW]ZR|#-?(?:0x)?[0-9a-f]+`)

func arm64Operands(spelled string) (registers []Register, numbers []int64) {
	for _, match := range arm64Operand.FindAllStringSubmatch(spelled, -1) {
		number, _ := strconv.Atoi(match[1])
		switch text := match[0]; {
		case text[0] == '#':
			size, _ := strconv.ParseUint(strings.TrimLeft(text, "#-"), 0, 64)
			numbers = append(numbers, int64(size)*int64(1-2*strings.Count(text, "-")))
		case strings.HasSuffix(text, "ZR"):
			registers = append(registers, Immediate)
		case strings.HasSuffix(text, "SP"):
			registers = append(registers, sp)
		case text[0] == 'X' || text[0] == 'W':
			registers = append(registers, Register(number))
		default:
			registers = append(registers, v0+Register(number))
		}
	}
	return registers, append(numbers, 0, 0)
}

// same allows for the zero register being no destination.
func same(ours, theirs Register) bool { return ours == theirs || ours == None && theirs == Immediate }

func agreesOnAccess(in *Instruction, name, spelled string) bool {
	registers, numbers := arm64Operands(spelled)
	transferred := in.To
	if strings.HasPrefix(name, "ST") {
		transferred = in.B
	}
	if !same(transferred, registers[0]) || in.Op == MovePair && !same(in.Second, registers[1]) {
		return false
	}
	if in.Op == MovePair {
		registers = registers[1:]
	}
	offset, step := numbers[0], numbers[0]/StepSize
	switch {
	case len(registers) == 3:
		return in.Base == registers[1] && same(in.Index, registers[2]) && int64(in.Shift) == numbers[0]
	case strings.Contains(spelled, "],"):
		offset = 0
	case !strings.HasSuffix(spelled, "!"):
		step = 0
	}
	return in.Base == registers[1] && int64(in.Offset) == offset && int64(in.Step) == step
}

func agreesOnARM64(in *Instruction, theirs arm64asm.Inst, at int) (agrees, compared bool) {
	name, spelled, _ := strings.Cut(theirs.String(), " ")
	registers, numbers := arm64Operands(spelled)
	unused := 64 - 8*in.Size
	for _, arg := range theirs.Args {
		distance, relative := arg.(arm64asm.PCRel)
		switch {
		case relative && theirs.Op == arm64asm.ADRP:
			return in.Op == Address && in.Offset == int32(int64(at&^0xFFF)+int64(distance)), true
		case relative && in.Base == Code:
			return int64(in.Offset) == int64(at)+int64(distance), true
		case relative:
			return in.Op >= Call && in.Value == int64(at)+int64(distance), true
		}
	}
	switch name {
	case "LDR", "LDRB", "LDRH", "LDRSW", "LDRSB", "LDUR", "LDURB", "LDURSW", "LDP", "STR", "STRB", "STUR", "STURH", "STP":
		return (in.Op.IsMove() || in.Op == MovePair) && agreesOnAccess(in, name, spelled), true
	case "MOV":
		if len(registers) == 1 && !strings.Contains(spelled, "V") {
			return in.Op.IsMove() && same(in.To, registers[0]) && in.Value<<unused == numbers[0]<<unused, true
		}
	case "MOVK":
		return in.Op == Insert && same(in.To, registers[0]) && in.Value == numbers[0] && int64(in.Shift) == numbers[1], true
	case "ADD", "SUB", "ORR":
		if len(registers) == 2 && registers[1] != Immediate {
			want := map[string]Op{"ADD": Add, "SUB": Subtract, "ORR": Or}[name]
			return in.Op == want && in.To == registers[0] && in.A == registers[1] && in.Value<<unused == numbers[0]<<numbers[1]<<unused, true
		}
	case "LSL", "LSR":
		if len(registers) == 2 {
			return in.Op == map[string]Op{"LSL": ShiftLeft, "LSR": ShiftRight}[name] && in.Value == numbers[0], true
		}
	case "CSEL":
		return in.Op == Select && same(in.To, registers[0]) && in.A == registers[1] && in.B == registers[2], true
	case "AND", "EOR", "MADD", "CSINC", "UBFX", "SCVTF", "FCVTZS", "FADD":
		if len(registers) > 1 && !strings.Contains(spelled, "#") {
			return same(in.To, registers[0]), true
		}
	}
	return true, false
}

func TestARM64AgreesWithXArch(t *testing.T) {
	const at, scalableVectors = 0x1234, 0b0010
	random, code, compared := rand.New(rand.NewPCG(3, 4)), make([]byte, at+4), 0
	for range 200_000 {
		le.PutUint32(code[at:], random.Uint32())
		theirs, err := arm64asm.Decode(code[at:])
		var in Instruction
		decodeARM64(code, at, &in)
		if err != nil || arm64Word(le.Uint32(code[at:])).field(25, 4) == scalableVectors {
			continue
		}
		agrees, checked := agreesOnARM64(&in, theirs, at)
		if !agrees {
			t.Fatalf("%08x is %s; got %+v", le.Uint32(code[at:]), theirs, in)
		}
		if checked {
			compared++
		}
	}
	if compared < 40_000 {
		t.Errorf("only %d instructions were compared", compared)
	}
}
