package bunbundle

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
)

// The most that one compressed asset may inflate to, and all those of a payload together.
const (
	MaxAssetSize  = 128 << 20
	MaxAssetsSize = 512 << 20
)

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxAssetSize), zstd.WithDecoderConcurrency(0))
})

// inflater keeps one payload's total, since a few megabytes can hold thousands of assets at the limit.
type inflater struct {
	total atomic.Int64
	// counted has the first byte of each asset that is in the total.
	counted sync.Map
}

// inflate words its errors to follow the asset's name.
func (f *inflater) inflate(compressed []byte) ([]byte, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, fmt.Errorf("cannot be inflated: %w", err)
	}
	var content []byte
	if f.total.Load() <= MaxAssetsSize {
		// The copy keeps a fault on a mapped file out of the decoder's assembly code.
		content, err = decoder.DecodeAll(bytes.Clone(compressed), nil)
		spent := len(content)
		if err != nil {
			spent = cap(content) // a frame can claim memory that it never fills
		}
		if _, again := f.counted.LoadOrStore(&compressed[0], true); !again {
			f.total.Add(int64(spent))
		}
	}
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded):
		return nil, fmt.Errorf("inflates past the limit of %d MiB", MaxAssetSize>>20)
	case err != nil:
		return nil, fmt.Errorf("is not valid zstd: %w", err)
	case f.total.Load() > MaxAssetsSize:
		return nil, fmt.Errorf("and the others together inflate past the limit of %d MiB", MaxAssetsSize>>20)
	}
	return content, nil
}
