// Package elfscan finds the payload of a Bun standalone executable by way of
// its container: ELF, Mach-O (thin or universal) or PE.
package elfscan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// Container is an executable file format.
type Container string

// The containers.
const (
	ELF   Container = "elf"
	MachO Container = "macho"
	PE    Container = "pe"
	// None is a Bun program file, which is a payload with no runtime around it.
	None Container = "none"
)

// Trailer ends every payload.
const Trailer = "\n---- Bun! ----\n"

var (
	// ErrUnknownFormat means that the file is not an executable.
	ErrUnknownFormat = errors.New("not an ELF, Mach-O or PE executable")
	// ErrNoPayload means a sound executable that carries no Bun program.
	ErrNoPayload = errors.New("an executable with no Bun program in it (not a Bun standalone executable, or cut short)")
	// ErrDamaged means that the container contradicts itself or the size of the file.
	ErrDamaged = errors.New("truncated or damaged")
)

// Range is the bytes from Start up to End.
type Range struct{ Start, End int }

// Executable is what the container says about a file.
type Executable struct {
	Container Container
	// Platform is spelled as npm does, such as linux-x64-musl. A program file has none.
	Platform string
	// Image is the whole file, or the slice of a universal file that was read.
	Image Range
	// Payload ends with Trailer.
	Payload Range
	// Overlay is set for an appended payload. It has no length prefix, so it
	// starts somewhere inside Payload, where its footer says.
	Overlay bool
	// Signature is empty in an unsigned file.
	Signature Range
}

// headers is what each container's reader reports, relative to the image.
type headers struct {
	container Container
	platform  string
	// prefixAt is where the payload's length stands, or noSection.
	prefixAt  int
	signature Range
}

const noSection = -1

// Scan locates the payload. It reads only headers, whatever the size of the file.
func Scan(file []byte) (*Executable, error) {
	if isUniversal(file) {
		return scanUniversal(file)
	}
	return scanImage(file, Range{End: len(file)})
}

func scanImage(file []byte, within Range) (*Executable, error) {
	image := file[within.Start:within.End]
	found, err := readHeaders(image)
	if err != nil {
		return nil, err
	}
	payload, prefixed := prefixedPayload(image, found.prefixAt)
	if !prefixed {
		payload, err = overlayPayload(image, found)
		if err != nil {
			return nil, err
		}
	}
	shift := func(r Range) Range { return Range{Start: within.Start + r.Start, End: within.Start + r.End} }
	return &Executable{
		Container: found.container,
		Platform:  found.platform,
		Image:     within,
		Payload:   shift(payload),
		Overlay:   !prefixed,
		Signature: shift(found.signature),
	}, nil
}

func readHeaders(image []byte) (headers, error) {
	switch {
	case bytes.HasPrefix(image, []byte("\x7fELF")):
		return readELF(image)
	case bytes.HasPrefix(image, []byte("\xcf\xfa\xed\xfe")):
		return readMachO(image)
	case bytes.HasPrefix(image, []byte("MZ")):
		return readPE(image)
	}
	if _, ok := prefixedPayload(image, 0); ok {
		return headers{container: None}, nil
	}
	return headers{}, ErrUnknownFormat
}

// prefixedPayload reads from the file and not from the section, because one
// payload can run on through several adjacent sections.
func prefixedPayload(image []byte, at int) (Range, bool) {
	if at == noSection || len(image)-at < 8 {
		return Range{}, false
	}
	length := binary.LittleEndian.Uint64(image[at:])
	for _, width := range []int{8, 4} {
		start := at + width
		if fits(image, uint64(start), length) && bytes.HasSuffix(image[start:start+int(length)], []byte(Trailer)) {
			return Range{Start: start, End: start + int(length)}, true
		}
		length = uint64(uint32(length))
	}
	return Range{}, false
}

// overlayPayload looks for the trailer and the u64 after it at the end of the
// file, or before a signature that was appended later, with its alignment.
func overlayPayload(image []byte, found headers) (Range, error) {
	const sizeField, alignment = 8, 16
	end, slack := len(image), 0
	if found.signature.End == len(image) {
		end, slack = found.signature.Start, alignment
	}
	from := max(end-slack-sizeField-len(Trailer), 0)
	if at := bytes.LastIndex(image[from:max(end-sizeField, from)], []byte(Trailer)); at >= 0 {
		return Range{End: from + at + len(Trailer)}, nil
	}
	// A plain bun executable has the section too, holding a length of zero.
	if at := found.prefixAt; at != noSection && len(image)-at >= 4 && binary.LittleEndian.Uint32(image[at:]) != 0 {
		return Range{}, damaged(found.container, "the payload does not end where its length says")
	}
	return Range{}, ErrNoPayload
}

func fits(image []byte, offset, size uint64) bool {
	return offset <= uint64(len(image)) && size <= uint64(len(image))-offset
}

func damaged(container Container, cause string) error {
	name := map[Container]string{ELF: "ELF", MachO: "Mach-O", PE: "PE"}[container]
	return fmt.Errorf("%w %s executable: %s", ErrDamaged, name, cause)
}

// platformName joins an operating system and the processor, if npm has a name for it.
func platformName(system string, isX64, isARM64 bool) string {
	switch {
	case isX64:
		return system + "-x64"
	case isARM64:
		return system + "-arm64"
	}
	return system + "-unknown"
}
