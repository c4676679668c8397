package buntest

import "encoding/binary"

// Signature is the bytes that stand for a code signature.
const Signature = "<<< a signature of 32 bytes. >>>"

// headerRoom is the space before the runtime, which every container's headers fit.
const headerRoom = 640

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (e Executable) elf(runtime, section []byte) []byte {
	const names, headerSize = "\x00.shstrtab\x00.bun\x00", 64
	interpreter := choose(e.Musl, "/lib/ld-musl-x86_64.so.1\x00", "/lib64/ld-linux-x86-64.so.2\x00")
	file := make([]byte, 2*headerSize)
	add := func(part []byte) (at int) {
		at, file = len(file), append(file, part...)
		return at
	}
	interpreterAt := add([]byte(interpreter))
	add(runtime)
	sectionAt, namesAt := add(section), add([]byte(names))
	sectionHeader := func(name, kind, at, size int) []byte {
		return pad(appendU32(nil, name, kind, 0, 0, 0, 0, at, 0, size), headerSize)
	}
	tableAt := add(sectionHeader(0, 0, 0, 0))
	add(sectionHeader(1, 3, namesAt, len(names)))
	if section != nil {
		add(sectionHeader(11, 1, sectionAt, len(section)))
	}
	copy(file, "\x7fELF\x02\x01\x01")
	putU32(file, 16, 2|choose(e.ARM64, 183, 62)<<16, 1, 0, 0, headerSize, 0, tableAt, 0, 0,
		headerSize|56<<16, 1|headerSize<<16, (len(file)-tableAt)/headerSize|1<<16)
	putU32(file, headerSize, 3, 4, interpreterAt, 0, 0, 0, 0, 0, len(interpreter), 0, len(interpreter))
	return file
}

// piece is a Mach-O segment or a PE section.
type piece struct {
	name     string
	at, size int
}

// body lays out all that follows the headers. The names are those of the
// runtime, of a whole payload, and of the three parts of a split one.
func (e Executable) body(runtime, section []byte, appendOverlay func([]byte) []byte, names ...string) (file []byte, pieces []piece, signature piece) {
	file = make([]byte, headerRoom)
	add := func(name string, part []byte) {
		pieces, file = append(pieces, piece{name, len(file), len(part)}), append(file, part...)
	}
	add(names[0], pad(runtime, 16))
	switch third := len(section) / 3; {
	case section == nil:
	case e.Split:
		add(names[2], section[:third])
		add(names[3], section[third:2*third])
		add(names[4], section[2*third:])
	default:
		add(names[1], pad(section, 16))
	}
	if file = appendOverlay(file); e.Signed {
		file = pad(file, 16)
		signature = piece{at: len(file), size: len(Signature)}
		file = append(file, Signature...)
	}
	return file, pieces, signature
}

func (e Executable) machO(runtime, section []byte, appendOverlay func([]byte) []byte) []byte {
	file, segments, signature := e.body(runtime, section, appendOverlay, "__TEXT", "__BUN", "__BUN", "__BUN_CODE", "__BUN_DATA")
	var commands []byte
	for _, segment := range segments {
		commands = append(appendU32(commands, 0x19, 72), pad([]byte(segment.name), 16)...)
		commands = appendU32(commands, 0, 0, segment.size, 0, segment.at, 0, segment.size, 0, 1, 1, 0, 0)
	}
	count := len(segments)
	if e.Signed {
		commands, count = appendU32(commands, 0x1d, 16, signature.at, signature.size), count+1
	}
	copy(file, "\xcf\xfa\xed\xfe")
	putU32(file, 4, choose(e.ARM64, 0x0100000c, 0x01000007), 0, 2, count, len(commands))
	copy(file[32:], commands)
	return file
}

// Universal joins Mach-O files into one. A wide one has 64-bit offsets.
func Universal(wide bool, architectures ...[]byte) []byte {
	be := binary.BigEndian
	header := be.AppendUint32(be.AppendUint32(nil, choose[uint32](wide, 0xcafebabf, 0xcafebabe)), uint32(len(architectures)))
	file := make([]byte, headerRoom)
	for _, image := range architectures {
		header = be.AppendUint32(be.AppendUint32(header, le.Uint32(image[4:])), 0)
		if wide {
			header = be.AppendUint64(be.AppendUint64(be.AppendUint64(header, uint64(len(file))), uint64(len(image))), 0)
		} else {
			header = be.AppendUint32(be.AppendUint32(be.AppendUint32(header, uint32(len(file))), uint32(len(image))), 0)
		}
		file = pad(append(file, image...), 16)
	}
	copy(file, header)
	return file
}

func (e Executable) pe(runtime, section []byte, appendOverlay func([]byte) []byte) []byte {
	const ntAt, optionalAt, optionalSize, page = 64, 88, 240, 0x1000
	file, sections, signature := e.body(runtime, section, appendOverlay, ".text", ".bun", ".bundata", ".buncode", ".bundata")
	copy(file, "MZ")
	putU32(file, 60, ntAt)
	copy(file[ntAt:], "PE")
	putU32(file, ntAt+4, choose(e.ARM64, 0xaa64, 0x8664)|len(sections)<<16, 0, 0, 0, optionalSize|0x22<<16)
	putU32(file, optionalAt, 0x20b)
	putU32(file, optionalAt+24, 0x400000, 0, page, 0x200)
	putU32(file, optionalAt+56, page*(1+len(sections)), headerRoom)
	putU32(file, optionalAt+108, 16)
	putU32(file, optionalAt+144, signature.at, signature.size)
	for i, section := range sections {
		at := optionalAt + optionalSize + 40*i
		copy(file[at:], section.name)
		putU32(file, at+8, section.size, page*(i+1), section.size, section.at)
	}
	return file
}
