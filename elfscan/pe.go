package elfscan

import (
	"bytes"
	"errors"
	"io"

	"github.com/saferwall/pe"
	"github.com/saferwall/pe/log"
)

func readPE(image []byte) (headers, error) {
	file, err := parsePEHeaders(image)
	if err != nil {
		return headers{}, damaged(PE, "its headers cannot be read: "+err.Error())
	}
	machine := file.NtHeader.FileHeader.Machine
	found := headers{
		container: PE,
		platform:  platformName("win32", machine == pe.ImageFileMachineAMD64, machine == pe.ImageFileMachineARM64),
		prefixAt:  noSection,
	}
	for _, section := range file.Sections {
		offset, size := section.Header.PointerToRawData, section.Header.SizeOfRawData
		if !fits(image, uint64(offset), uint64(size)) {
			return headers{}, damaged(PE, "a section runs past the end of the file")
		}
		name := string(bytes.TrimRight(section.Header.Name[:], "\x00"))
		if (name == ".bun" || name == ".bundata") && found.prefixAt == noSection {
			found.prefixAt = int(offset)
		}
	}
	if optional, ok := file.NtHeader.OptionalHeader.(pe.ImageOptionalHeader64); ok {
		// This one directory holds a file offset in place of an address.
		certificate := optional.DataDirectory[pe.ImageDirectoryEntryCertificate]
		offset, size := uint64(certificate.VirtualAddress), uint64(certificate.Size)
		if !fits(image, offset, size) {
			return headers{}, damaged(PE, "its signature runs past the end of the file")
		}
		found.signature = Range{Start: int(offset), End: int(offset + size)}
	}
	return found, nil
}

// parsePEHeaders never closes the parser, since that would unmap the caller's bytes.
func parsePEHeaders(image []byte) (*pe.File, error) {
	if len(image) < pe.TinyPESize {
		return nil, pe.ErrInvalidPESize
	}
	// By default the library logs to stdout and, on Windows, fetches root certificates.
	file, err := pe.NewBytes(image, &pe.Options{Fast: true, DisableCertValidation: true, Logger: log.NewStdLogger(io.Discard)})
	if err != nil {
		return nil, err
	}
	if err := file.ParseDOSHeader(); err != nil {
		return nil, err
	}
	if err := file.ParseNTHeader(); err != nil {
		return nil, err
	}
	const mostSections = 96 // the format's own limit
	sections := int(file.NtHeader.FileHeader.NumberOfSections)
	if sections > mostSections {
		return nil, errors.New("they give an implausible number of sections")
	}
	if err := file.ParseSectionHeader(); err != nil {
		return nil, err
	}
	// The library stops, without an error, at a section that it finds too odd.
	if len(file.Sections) < sections {
		return nil, errors.New("a section lies outside the file")
	}
	return file, nil
}
