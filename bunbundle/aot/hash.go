package aot

import (
	"slices"

	"github.com/zeebo/xxh3"

	"ccassay/internal/parallel"
)

// Hash returns a digest of the whole image, computed on all processors. It tells
// an edited image from the original, but is not meant to withstand a forger.
// discard is as for Graph.
func (m *Image) Hash(discard func(part []byte)) ([16]byte, error) {
	const partSize, digestSize = 4 << 20, 16
	parts := slices.Collect(slices.Chunk(m.data, partSize))
	digests := make([]byte, digestSize*len(parts))
	err := parallel.For(len(parts), func(i int) error {
		*(*[digestSize]byte)(digests[digestSize*i:]) = xxh3.Hash128(parts[i]).Bytes()
		if discard != nil {
			discard(parts[i])
		}
		return nil
	})
	return xxh3.Hash128(digests).Bytes(), err
}

// Bytes returns what was parsed.
func (m *Image) Bytes() []byte { return m.data }
