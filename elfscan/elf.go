package elfscan

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

func readELF(image []byte) (headers, error) {
	if err := boundTables(image); err != nil {
		return headers{}, err
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return headers{}, damaged(ELF, "its headers cannot be read: "+err.Error())
	}
	found := headers{
		container: ELF,
		platform:  platformName("linux", file.Machine == elf.EM_X86_64, file.Machine == elf.EM_AARCH64),
		prefixAt:  noSection,
	}
	for _, segment := range file.Progs {
		if !fits(image, segment.Off, segment.Filesz) {
			return headers{}, damaged(ELF, "a segment runs past the end of the file")
		}
		if segment.Type == elf.PT_INTERP && bytes.Contains(image[segment.Off:][:min(segment.Filesz, 256)], []byte("ld-musl")) {
			found.platform += "-musl"
		}
	}
	if section := file.Section(".bun"); section != nil && section.Type != elf.SHT_NOBITS {
		if !fits(image, section.Offset, section.FileSize) {
			return headers{}, damaged(ELF, "section .bun runs past the end of the file")
		}
		found.prefixAt = int(section.Offset)
	}
	return found, nil
}

// boundTables checks every size that debug/elf allocates before it reads: both
// header tables, and the name table, which it inflates and copies for each section.
func boundTables(image []byte) error {
	const mostHeaders, mostNameBytes = 256, 4 << 10
	var header elf.Header64
	if _, err := binary.Decode(image, binary.LittleEndian, &header); err != nil {
		return damaged(ELF, "the file ends inside its header")
	}
	if elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 || elf.Data(header.Ident[elf.EI_DATA]) != elf.ELFDATA2LSB {
		return ErrNoPayload
	}
	if header.Phnum > mostHeaders || header.Shnum > mostHeaders || header.Shoff != 0 && header.Shstrndx >= header.Shnum {
		return damaged(ELF, "its header gives an implausible number of sections")
	}
	if !fits(image, header.Phoff, uint64(header.Phnum)*uint64(header.Phentsize)) {
		return damaged(ELF, "its segment table lies past the end of the file")
	}
	if header.Shoff == 0 {
		return nil
	}
	if !fits(image, header.Shoff, uint64(header.Shnum)*uint64(header.Shentsize)) {
		return damaged(ELF, "its section table lies past the end of the file")
	}
	var names elf.Section64
	_, err := binary.Decode(image[header.Shoff+uint64(header.Shstrndx)*uint64(header.Shentsize):], binary.LittleEndian, &names)
	if err != nil || names.Size > mostNameBytes || elf.SectionFlag(names.Flags)&elf.SHF_COMPRESSED != 0 {
		return damaged(ELF, "its table of section names is implausible")
	}
	return nil
}
