package aot_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccassay/bunbundle/aot"
	"ccassay/internal/testkit/buntest"
)

var le = binary.LittleEndian

// parts cuts an image of format 6 into slices that a test can change it through.
type parts []byte

func (p parts) u32(at int) int  { return int(le.Uint32(p[at:])) }
func (p parts) code() parts     { return p[p.u32(40):] }
func (p parts) sharedSize() int { return p.u32(352) }

func (p parts) section(number int) parts { return p[p.u32(112+8*number):][:p.u32(116+8*number)] }

func (p parts) replace(old, replacement string) {
	before, _, _ := bytes.Cut(p, []byte(old))
	copy(p[len(before):], replacement)
}

func TestEachSelfCheckSaysWhatIsWrong(t *testing.T) {
	const literalsAt, elsewhere = "\x00\x00\x06\x00", "\x00\x00\x07\x00"
	for want, damage := range map[string]func(parts){
		"has no x86-64 instruction":         func(p parts) { p.code()[p.sharedSize()] = 0x06 },
		"jumps into the middle":             func(p parts) { p.code()[p.sharedSize():].replace("\x0f\x84", "\x0f\x84\x01\x00\x00\x00") },
		"jumps out of the code":             func(p parts) { p.code()[p.sharedSize():].replace("\x0f\x84", "\x0f\x84\x00\x00\x00\x01") },
		"functions are out of order":        func(p parts) { clear(p.section(1)[len(p.section(1))-4:]) },
		"sites, and names them in":          func(p parts) { p.section(22)[0x14]++ },
		"does not fit their table":          func(p parts) { p.code().replace("\x02\x40\x08\x00", "\x02\x50\x08\x00") },
		"closures, and has":                 func(p parts) { p.section(22)[0x3C]++ },
		"lead to the start of a function":   func(p parts) { p.section(6)[0]++ },
		"the layout of shape":               func(p parts) { le.PutUint32(p[72:], 8) },
		"literals are used":                 func(p parts) { p.code().replace(literalsAt, "\x00\x00\xfa\xff") },
		"disagree on where the literals":    func(p parts) { secondLiteralStub(p).replace(literalsAt, elsewhere) },
		"bytes of text belong to no string": func(p parts) { clear(p.section(15)[:4]) },
	} {
		data := buntest.SampleProgram().Bytes()
		damage(data)
		if _, err := graphOf(data); !errors.Is(err, aot.ErrImage) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// secondLiteralStub copies the first stub, which loads a literal, over the last.
func secondLiteralStub(p parts) parts {
	shared := p.code()[:p.sharedSize()]
	first := shared[1 : bytes.IndexByte(shared, 0xC3)+1]
	last := shared[bytes.LastIndex(shared, []byte("\x0f\x84")):]
	copy(last, bytes.Repeat([]byte{0xF4}, len(last)))
	copy(last, first)
	return last
}

func TestALargeProgramMustDoEachUsualThing(t *testing.T) {
	image := buntest.Image{Functions: slices.Repeat([]buntest.Function{{Body: body{buntest.Env("HOME")}}}, 2000)}
	if _, err := graphOf(image.Bytes()); !strings.Contains(fmt.Sprint(err), "none of its 2001 functions sets a property") {
		t.Error(err)
	}
}

func TestOpenGraphRefusesAnotherVersionOrLength(t *testing.T) {
	file := written(t, mustGraph(t, buntest.SampleProgram()))
	newer := slices.Clone(file)
	newer[len("ccassayG")]++
	for i, data := range [][]byte{nil, file[:20], file[:len(file)-1], append(slices.Clone(file), 0), newer, append([]byte{0}, file...)[1:]} {
		if _, err := aot.OpenGraph(data); !errors.Is(err, aot.ErrGraph) {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func askIfOpens(file []byte) {
	if g, err := aot.OpenGraph(file); err == nil {
		answers(g)
	}
}

func TestNoDamagedWordOfAGraphPanics(t *testing.T) {
	file := written(t, mustGraph(t, buntest.SampleProgram()))
	for at := 0; at+4 <= len(file); at += 4 {
		sound := le.Uint32(file[at:])
		for _, value := range []uint32{0, sound + 1, sound ^ 32, 0xFFFFFFFF} {
			if sound != 0 && sound != le.Uint32(file[max(at-4, 0):]) || at == 0 {
				le.PutUint32(file[at:], value)
				askIfOpens(file)
			}
		}
		le.PutUint32(file[at:], sound)
	}
}

func samplePrograms() (images [][]byte) {
	for _, arm64 := range []bool{false, true} {
		image := buntest.SampleProgram()
		image.ARM64, image.ShortHeads = arm64, true
		images = append(images, image.Bytes())
	}
	return images
}

func FuzzGraph(f *testing.F) {
	for _, image := range samplePrograms() {
		f.Add(image)
	}
	f.Fuzz(func(t *testing.T, image []byte) {
		g, err := graphOf(image)
		if err != nil {
			if !errors.Is(err, aot.ErrImage) {
				t.Fatal(err)
			}
			return
		}
		answers(g)
	})
}

// FuzzCode leaves the tables sound, so that every input gets as far as the walk.
func FuzzCode(f *testing.F) {
	images := samplePrograms()
	for i, image := range images {
		f.Add(i == 1, uint16(parts(image).sharedSize()), []byte(parts(image).code()[:40]))
	}
	f.Fuzz(func(_ *testing.T, arm64 bool, at uint16, code []byte) {
		image := parts(slices.Clone(images[0]))
		if arm64 {
			image = slices.Clone(images[1])
		}
		copy(image.code()[int(at)%len(image.code()):], code)
		if g, err := graphOf(image); err == nil {
			answers(g)
		}
	})
}

func FuzzOpenGraph(f *testing.F) {
	file := written(f, mustGraph(f, buntest.SampleProgram()))
	f.Add(uint16(64), []byte{2, 1})
	f.Add(uint16(0), file[:64])
	f.Fuzz(func(_ *testing.T, at uint16, damage []byte) {
		damaged := slices.Clone(file)
		copy(damaged[int(at)%len(damaged):], damage)
		askIfOpens(damaged)
	})
}
