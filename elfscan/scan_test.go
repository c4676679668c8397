package elfscan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
)

func samplePayload() []byte { return buntest.Source("1.0.0", "run();").Payload() }

func TestFindsThePayloadInEveryContainer(t *testing.T) {
	payload := samplePayload()
	for name, container := range buntest.Containers() {
		file := container.Around(payload)
		found, err := Scan(file)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		want := [...]Container{buntest.ELF: ELF, buntest.MachO: MachO, buntest.PE: PE, buntest.ProgramFile: None}[container.Container]
		if found.Container != want || found.Overlay != (container.Placement == buntest.Overlay) {
			t.Errorf("%s: %+v", name, found)
		}
		if got := file[found.Payload.Start:found.Payload.End]; !bytes.HasSuffix(got, payload) || !found.Overlay && len(got) != len(payload) {
			t.Errorf("%s: the payload is %q", name, got)
		}
		if got := string(file[found.Signature.Start:found.Signature.End]); got != "" != container.Signed || container.Signed && got != buntest.Signature {
			t.Errorf("%s: the signature is %q", name, got)
		}
	}
}

func TestNamesThePlatform(t *testing.T) {
	for want, container := range map[string]buntest.Executable{
		"linux-x64": {}, "linux-arm64": {ARM64: true}, "linux-x64-musl": {Musl: true}, "linux-arm64-musl": {ARM64: true, Musl: true},
		"darwin-x64": {Container: buntest.MachO}, "darwin-arm64": {Container: buntest.MachO, ARM64: true},
		"win32-x64": {Container: buntest.PE}, "win32-arm64": {Container: buntest.PE, ARM64: true},
		"": {Container: buntest.ProgramFile},
	} {
		if found, err := Scan(container.Around(samplePayload())); err != nil || found.Platform != want {
			t.Errorf("%s: %+v, %v", want, found, err)
		}
	}
}

func TestUniversalFileGivesThisMachinesArchitecture(t *testing.T) {
	own := buntest.Executable{Container: buntest.MachO, Signed: true, ARM64: runtime.GOARCH == "arm64"}
	other := own
	other.ARM64 = !own.ARM64
	ownPayload, otherPayload := samplePayload(), buntest.Source("2.0.0", "other();").Payload()
	for _, wide := range []bool{false, true} {
		for want, file := range map[string][]byte{
			string(ownPayload):   buntest.Universal(wide, other.Around(otherPayload), own.Around(ownPayload)),
			string(otherPayload): buntest.Universal(wide, own.Around(nil), other.Around(otherPayload)),
		} {
			found, err := Scan(file)
			if err != nil {
				t.Fatal(err)
			}
			if string(file[found.Payload.Start:found.Payload.End]) != want || string(file[found.Signature.Start:found.Signature.End]) != buntest.Signature {
				t.Errorf("wide %v: read %+v", wide, found)
			}
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	files := map[string][]byte{}
	for name, container := range buntest.Containers() {
		files[name] = container.Around(samplePayload())
	}
	files["universal"] = buntest.Universal(false, files["macho signed"])
	for name, file := range files {
		for size := range file {
			if _, err := Scan(file[:size]); err == nil {
				t.Errorf("%s: accepted the first %d of %d bytes", name, size, len(file))
			}
		}
	}
}

func TestNoCorruptFieldPanicsOrAllocates(t *testing.T) {
	for _, name := range []string{"elf", "macho split signed", "pe split signed"} {
		file := buntest.Containers()[name].Around(samplePayload())
		for at := 0; at < len(file)-4; at += 2 {
			buntest.AssertFrugal(t, len(file), 16, func() {
				for _, value := range []uint32{0, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF} {
					corrupt := bytes.Clone(file)
					binary.LittleEndian.PutUint32(corrupt[at:], value)
					_, _ = Scan(corrupt)
				}
			})
		}
	}
}

func TestTablesThatMultiplyAllocateLittle(t *testing.T) {
	le := binary.LittleEndian
	wideSegments, wideSections := buntest.Executable{}.Around(nil), buntest.Executable{}.Around(nil)
	le.PutUint32(wideSegments[54:], 255<<16|0xFFFF)
	le.PutUint32(wideSections[58:], 255<<16|0xFFFF)
	manySections := slices.Concat(buntest.Executable{Container: buntest.PE}.Around(nil)[:328], make([]byte, 40<<16))
	le.PutUint16(manySections[70:], 0xFFFF)
	for name, file := range map[string][]byte{"ELF segments": wideSegments, "ELF sections": wideSections, "PE sections": manySections} {
		buntest.AssertFrugal(t, len(file), 1, func() {
			if _, err := Scan(file); !errors.Is(err, ErrDamaged) {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestErrorsTellTheCausesApart(t *testing.T) {
	wrongLength := buntest.Executable{}.Around(append(samplePayload(), 0))
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":        {nil, ErrUnknownFormat},
		"text":         {[]byte("some text, and " + Trailer), ErrUnknownFormat},
		"Java class":   {[]byte("\xca\xfe\xba\xbe\x00\x00\x00\x41" + strings.Repeat("\x00", 99)), ErrUnknownFormat},
		"plain ELF":    {buntest.Executable{}.Around(nil), ErrNoPayload},
		"plain Mach-O": {buntest.Executable{Container: buntest.MachO}.Around(nil), ErrNoPayload},
		"plain PE":     {buntest.Executable{Container: buntest.PE}.Around(nil), ErrNoPayload},
		"wrong length": {wrongLength, ErrDamaged},
		"cut":          {wrongLength[:200], ErrDamaged},
	} {
		if _, err := Scan(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
