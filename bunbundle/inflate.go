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

// smallAssetSize is the most that is inflated on every processor at once.
const smallAssetSize = 8 << 20

var (
	smallDecoder = sync.OnceValues(func() (*zstd.Decoder, error) { return newDecoder(smallAssetSize) })
	largeDecoder = sync.OnceValues(func() (*zstd.Decoder, error) { return newDecoder(MaxAssetSize) })
)

func newDecoder(limit uint64) (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(limit), zstd.WithDecoderConcurrency(0))
}

func isTooLarge(err error) bool {
	return errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded)
}

// inflater keeps one payload's total, since a few megabytes can hold thousands of assets at the limit.
type inflater struct {
	total atomic.Int64
	// counted has the first byte of each asset that is in the total.
	counted sync.Map
	// large assets take turns, so that memory does not grow with the number of processors.
	large sync.Mutex
}

// inflate words its errors to follow the asset's name.
func (f *inflater) inflate(compressed []byte) ([]byte, error) {
	content, err := f.decode(smallDecoder, compressed)
	if isTooLarge(err) {
		f.large.Lock()
		defer f.large.Unlock()
		content, err = f.decode(largeDecoder, compressed)
	}
	spent := len(content)
	if err != nil {
		spent = cap(content) // a frame can claim memory that it never fills
	}
	if _, again := f.counted.LoadOrStore(&compressed[0], true); !again {
		f.total.Add(int64(spent))
	}
	switch {
	case isTooLarge(err):
		return nil, fmt.Errorf("inflates past the limit of %d MiB", MaxAssetSize>>20)
	case err != nil:
		return nil, fmt.Errorf("is not valid zstd: %w", err)
	case f.total.Load() > MaxAssetsSize:
		return nil, fmt.Errorf("and the others together inflate past the limit of %d MiB", MaxAssetsSize>>20)
	}
	return content, nil
}

// decode does nothing once the total is past its limit.
func (f *inflater) decode(open func() (*zstd.Decoder, error), compressed []byte) ([]byte, error) {
	decoder, err := open()
	if err != nil || f.total.Load() > MaxAssetsSize {
		return nil, err
	}
	// The copy keeps a fault on a mapped file out of the decoder's assembly code.
	return decoder.DecodeAll(bytes.Clone(compressed), nil)
}
