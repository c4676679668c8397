// Package buntest builds small Bun executables for tests. It follows
// docs/contributing/bun-format.md and shares no code with the readers.
package buntest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Container is the kind of file around the payload.
type Container int

// The containers.
const (
	ELF Container = iota
	MachO
	PE
	// ProgramFile is a payload with no runtime.
	ProgramFile
)

// Placement is how the container points to the payload.
type Placement int

// The placements, newest first.
const (
	Prefix64 Placement = iota
	Prefix32
	Overlay
)

// Executable describes a file. The zero value of each field is what Bun writes today on linux-x64.
type Executable struct {
	Container Container
	Placement Placement
	// Split spreads the payload over three segments or sections, and Signed appends a signature. ELF has neither.
	Split, Signed bool
	ARM64, Musl   bool
	// Runtime is text to put among the native code, after Bun's banner.
	Runtime string

	// Root comes before the name of each module, in place of the root of Bun's virtual file system.
	Root    string
	Layout  Layout
	Modules []Module
	// Entry indexes Modules.
	Entry int
	// Image, if set, makes it a build that was compiled ahead of time.
	Image *Image
}

// What the runtime's banner says.
const (
	BunVersion  = "1.5.0"
	BunRevision = "0123abcde"
)

// BuildTime is when Compiled says that it was built.
const BuildTime = "2026-01-02T03:04:05Z"

// Script is a cli.js that states a version. The code must end with a semicolon.
func Script(version, code string) string { return "// Version: " + version + "\n" + code + "\n" }

// Source describes a release whose one JavaScript module is Script(version, code).
func Source(version, code string, assets ...Module) Executable {
	return Executable{Modules: append([]Module{{Name: "cli", Contents: Script(version, code)}}, assets...)}
}

// Compiled describes a release with no source. It adds the two literals that state the version and build time.
func Compiled(version string, image Image, assets ...Module) Executable {
	image.Literals = slices.Concat(image.Literals, []string{version + " (Claude Code)", version + " (built " + BuildTime + ")"})
	return Executable{Modules: append([]Module{{Name: "cli"}}, assets...), Image: &image}
}

// Bytes builds the file.
func (e Executable) Bytes() []byte { return e.Around(e.Payload()) }

// Around builds the container around a payload, which a test may have damaged.
func (e Executable) Around(payload []byte) []byte {
	var section []byte
	switch e.Placement {
	case Prefix64:
		section = append(le.AppendUint64(nil, uint64(len(payload))), payload...)
	case Prefix32:
		section = append(le.AppendUint32(nil, uint32(len(payload))), payload...)
	case Overlay:
	}
	// A real runtime holds the trailer and the image's magic too, to mislead a reader that searches.
	runtime := []byte("\x00Bun v" + BunVersion + " (" + BunRevision + ")\x00" + trailer + "BUNAOT01\x00" + e.Runtime + "\x00")
	appendOverlay := func(file []byte) []byte {
		if e.Placement != Overlay {
			return file
		}
		file = append(file, payload...)
		return le.AppendUint64(file, uint64(len(file)+8))
	}
	switch e.Container {
	case ELF:
		return appendOverlay(e.elf(runtime, section))
	case MachO:
		return e.machO(runtime, section, appendOverlay)
	case PE:
		return e.pe(runtime, section, appendOverlay)
	}
	return section
}

// Write builds the file in a temporary folder and returns its path.
func (e Executable) Write(t testing.TB) string { return WriteFile(t, t.TempDir(), "claude", e.Bytes()) }

// WriteFile writes an executable file below folder, and the folders that lead to it.
func WriteFile(t testing.TB, folder, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

var le = binary.LittleEndian

func appendU32(b []byte, values ...int) []byte {
	for _, value := range values {
		b = le.AppendUint32(b, uint32(value))
	}
	return b
}

// putU32 overwrites consecutive fields.
func putU32(b []byte, at int, values ...int) { copy(b[at:], appendU32(nil, values...)) }

func pad(b []byte, alignment int) []byte {
	return append(b, make([]byte, (alignment-len(b)%alignment)%alignment)...)
}
