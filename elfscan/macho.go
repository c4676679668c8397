package elfscan

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"runtime"
	"strings"
)

// The load commands are walked by hand: debug/macho allocates gigabytes when one count is corrupt.
const (
	machHeaderSize    = 32
	commandSegment    = 0x19
	commandSignature  = 0x1d
	segmentHeaderSize = 72
	cpuX64            = 0x01000007
	cpuARM64          = 0x0100000c
)

func readMachO(image []byte) (headers, error) {
	le := binary.LittleEndian
	if len(image) < machHeaderSize || !fits(image, machHeaderSize, uint64(le.Uint32(image[20:]))) {
		return headers{}, damaged(MachO, "the file ends inside its load commands")
	}
	cpu := le.Uint32(image[4:])
	found := headers{container: MachO, platform: platformName("darwin", cpu == cpuX64, cpu == cpuARM64), prefixAt: noSection}
	commands := image[machHeaderSize:][:le.Uint32(image[20:])]
	for range le.Uint32(image[16:]) {
		if len(commands) < 8 || le.Uint32(commands[4:]) < 8 || !fits(commands, 0, uint64(le.Uint32(commands[4:]))) {
			return headers{}, damaged(MachO, "a load command has an impossible size")
		}
		command := commands[:le.Uint32(commands[4:])]
		commands = commands[len(command):]
		switch kind := le.Uint32(command); {
		case kind == commandSegment && len(command) >= segmentHeaderSize:
			offset, size := le.Uint64(command[40:]), le.Uint64(command[48:])
			if !fits(image, offset, size) {
				return headers{}, damaged(MachO, "a segment runs past the end of the file")
			}
			if string(bytes.TrimRight(command[8:24], "\x00")) == "__BUN" && size > 0 {
				found.prefixAt = int(offset)
			}
		case kind == commandSignature && len(command) >= 16:
			offset, size := uint64(le.Uint32(command[8:])), uint64(le.Uint32(command[12:]))
			if !fits(image, offset, size) {
				return headers{}, damaged(MachO, "its signature runs past the end of the file")
			}
			found.signature = Range{Start: int(offset), End: int(offset + size)}
		}
	}
	return found, nil
}

const (
	universalMagic32 = "\xca\xfe\xba\xbe"
	universalMagic64 = "\xca\xfe\xba\xbf"
)

func isUniversal(file []byte) bool {
	const fewestJavaVersions = 45 // a Java class has the same magic, then its version
	return len(file) >= 8 && (string(file[:4]) == universalMagic32 || string(file[:4]) == universalMagic64) &&
		binary.BigEndian.Uint32(file[4:]) < fewestJavaVersions
}

// scanUniversal reads the slice that this machine would run, or else the first with a payload.
func scanUniversal(file []byte) (*Executable, error) {
	slices, err := universalSlices(file)
	if err != nil {
		return nil, err
	}
	var first *Executable
	var failure error
	for _, slice := range slices {
		executable, err := scanImage(file, slice)
		switch {
		case errors.Is(err, ErrDamaged):
			failure = err
		case err != nil:
		case strings.HasSuffix(executable.Platform, "arm64") == (runtime.GOARCH == "arm64"):
			return executable, nil
		case first == nil:
			first = executable
		}
	}
	if first == nil {
		return nil, cmp.Or(failure, ErrNoPayload)
	}
	return first, nil
}

func universalSlices(file []byte) ([]Range, error) {
	be := binary.BigEndian
	wide, entrySize := string(file[:4]) == universalMagic64, 20
	if wide {
		entrySize = 32
	}
	slices := make([]Range, be.Uint32(file[4:]))
	if len(file) < 8+len(slices)*entrySize {
		return nil, damaged(MachO, "the file ends inside its list of architectures")
	}
	for i := range slices {
		entry := file[8+i*entrySize:]
		offset, size := uint64(be.Uint32(entry[8:])), uint64(be.Uint32(entry[12:]))
		if wide {
			offset, size = be.Uint64(entry[8:]), be.Uint64(entry[16:])
		}
		if !fits(file, offset, size) {
			return nil, damaged(MachO, "an architecture runs past the end of the file")
		}
		slices[i] = Range{Start: int(offset), End: int(offset + size)}
	}
	return slices, nil
}
