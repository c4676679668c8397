package bunbundle

// The flag bits that announce a record after the module table.
const (
	bitSourceHashes    = 5
	bitRuntimeBytecode = 6
	bitSharedStrings   = 7
	bitStartupModules  = 8
	bitModuleStrings   = 9
	bitModuleGraph     = 11
	bitRuntimeOptions  = 12
	bitSharedBytecode  = 13
	bitImage           = 14
)

// records is what follows the module table, as far as it can be followed.
type records struct {
	// bytecode is the blobs and tables that only the bytecode needs.
	bytecode []pointer
	// image is the compiled image; its length is 0 if there is none.
	image pointer
	end   int
}

// IsCompiled reports whether the program was compiled ahead of time.
func (b *Bundle) IsCompiled() bool { return b.Flags&(1<<bitImage) != 0 }

func (b *Bundle) records() records {
	found := records{end: b.table.end()}
	for bit := bitSourceHashes; bit <= bitImage; bit++ {
		if b.Flags&(1<<bit) == 0 {
			continue
		}
		rest := b.data[found.end:]
		size := recordSize(bit, rest, len(b.Modules))
		if size > len(rest) {
			break
		}
		found.end += size
		switch bit {
		case bitRuntimeBytecode:
			for entry := rest[4:size]; len(entry) > 0; entry = entry[12:] {
				found.bytecode = append(found.bytecode, readPointer(entry[4:]))
			}
		case bitSharedStrings, bitModuleStrings, bitModuleGraph, bitSharedBytecode:
			found.bytecode = append(found.bytecode, readPointer(rest))
		case bitImage:
			found.image = readPointer(rest)
		}
	}
	return found
}

func recordSize(bit int, rest []byte, modules int) int {
	counted := func(countAt, each int) int {
		if len(rest) < countAt+4 {
			return countAt + 4
		}
		return countAt + 4 + each*int(le.Uint32(rest[countAt:]))
	}
	switch bit {
	case bitSourceHashes:
		return 4 * modules
	case bitRuntimeBytecode:
		return counted(0, 12)
	case bitStartupModules:
		return 4
	case bitSharedStrings, bitModuleStrings, bitRuntimeOptions:
		return 8
	case bitModuleGraph:
		return counted(8, 4)
	case bitSharedBytecode:
		return 32
	case bitImage:
		return 16
	}
	return 0
}
