package index

import (
	"encoding/binary"
	"iter"
)

// blockSize is the bytes of text after which a block is closed. A search reads whole blocks.
const blockSize = 16 << 10

// Block is texts of one kind with consecutive numbers. It points into the file.
//
//	u32 First   u8 Kind   u32 len(Pool)   Pool   a varint for the length of each text
type Block struct {
	First uint32
	Kind  uint8
	// Pool is the texts, with nothing between them.
	Pool    []byte
	lengths []byte
}

const kindAt, poolSizeAt, poolAt = 4, 5, 9

func (b *Block) add(text string) {
	b.Pool, b.lengths = append(b.Pool, text...), binary.AppendUvarint(b.lengths, uint64(len(text)))
}

func (b Block) encode() []byte {
	encoded := make([]byte, 0, poolAt+len(b.Pool)+len(b.lengths)+checksumSize)
	encoded = append(binary.LittleEndian.AppendUint32(encoded, b.First), b.Kind)
	encoded = binary.LittleEndian.AppendUint32(encoded, uint32(len(b.Pool)))
	return append(append(encoded, b.Pool...), b.lengths...)
}

func decodeBlock(encoded []byte) (Block, error) {
	if len(encoded) < poolAt {
		return Block{}, ErrDamaged
	}
	rest, size := encoded[poolAt:], int(binary.LittleEndian.Uint32(encoded[poolSizeAt:]))
	if size > len(rest) {
		return Block{}, ErrDamaged
	}
	return Block{First: binary.LittleEndian.Uint32(encoded), Kind: encoded[kindAt], Pool: rest[:size], lengths: rest[size:]}, nil
}

func (s series) block(number uint32) (Block, error) {
	encoded, err := s.get(number)
	if err != nil {
		return Block{}, err
	}
	return decodeBlock(encoded)
}

// Texts yields each text with its number.
func (b Block) Texts() iter.Seq2[uint32, []byte] {
	return func(yield func(uint32, []byte) bool) {
		pool, lengths := b.Pool, b.lengths
		for number := b.First; len(lengths) > 0; number++ {
			length, size := binary.Uvarint(lengths)
			if size <= 0 || length > uint64(len(pool)) || !yield(number, pool[:length]) {
				return
			}
			pool, lengths = pool[length:], lengths[size:]
		}
	}
}
