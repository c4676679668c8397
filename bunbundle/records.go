package bunbundle

// The flag bits that announce a record after the module table. The records lie back to back, in bit order:
//
//	 5  a u32 for each module
//	 6  u32 n, then n times a u32 and a pointer
//	 7  pointer
//	 8  u32
//	 9  pointer
//	11  pointer, u32 n, then n u32
//	12  8 bytes
//	13  pointer, 6 u32
//	14  pointer, 2 u32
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
			for entry := rest[4:size]; len(entry) > 0; entry = entry[4+pointerSize:] {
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
		return counted(0, 4+pointerSize)
	case bitStartupModules:
		return 4
	case bitSharedStrings, bitModuleStrings, bitRuntimeOptions:
		return pointerSize
	case bitModuleGraph:
		return counted(pointerSize, 4)
	case bitSharedBytecode:
		return pointerSize + 6*4
	case bitImage:
		return pointerSize + 2*4
	}
	return 0
}
