package bunbundle

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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

var smallDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(smallAssetSize), zstd.WithDecoderConcurrency(0))
})

func isTooLarge(err error) bool {
	return errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded)
}

// inflater keeps one payload's total, since a few megabytes can hold thousands of assets at the limit.
type inflater struct {
	modules []Module
	total   atomic.Int64
	// counted has the first byte of each asset that is in the total.
	counted sync.Map

	// large assets take turns, so that memory does not grow with the number of processors.
	large    sync.Mutex
	stream   *zstd.Decoder
	surveyed bool
}

func (f *inflater) isSpent() bool { return f.total.Load() > MaxAssetsSize }

func (f *inflater) count(asset *Module, size int) {
	_, again := f.counted.LoadOrStore(&asset.Contents[0], true)
	if !again {
		f.total.Add(int64(size))
	}
}

// inflate words its errors to follow the asset's name.
func (f *inflater) inflate(asset *Module) ([]byte, error) {
	content, err := f.inflateSmall(asset)
	if isTooLarge(err) {
		content, err = f.inflateLarge(asset)
	}
	switch {
	case isTooLarge(err):
		return nil, fmt.Errorf("inflates past the limit of %d MiB", MaxAssetSize>>20)
	case err != nil:
		return nil, fmt.Errorf("is not valid zstd: %w", err)
	case f.isSpent():
		return nil, fmt.Errorf("and the others together inflate past the limit of %d MiB", MaxAssetsSize>>20)
	}
	return content, nil
}

// inflateSmall does nothing once the total is past its limit.
func (f *inflater) inflateSmall(asset *Module) ([]byte, error) {
	decoder, err := smallDecoder()
	if err != nil || f.isSpent() {
		return nil, err
	}
	// The copy keeps a fault on a mapped file out of the decoder's assembly code.
	content, err := decoder.DecodeAll(bytes.Clone(asset.Contents), nil)
	switch {
	case err == nil:
		f.count(asset, len(content))
	case !isTooLarge(err):
		f.count(asset, cap(content)) // a frame can claim memory that it never fills
	}
	return content, err
}

// inflateLarge measures every asset of the payload before it makes room for one, so that a refusal costs no memory.
func (f *inflater) inflateLarge(asset *Module) ([]byte, error) {
	f.large.Lock()
	defer f.large.Unlock()
	size, err := f.measure(asset)
	if err != nil {
		return nil, err
	}
	for i := 0; !f.surveyed && i < len(f.modules); i++ {
		if f.modules[i].IsCompressed() {
			_, _ = f.measure(&f.modules[i]) // its fault is reported to whoever reads it
		}
	}
	f.surveyed = true
	if f.isSpent() {
		return nil, nil
	}
	content := make([]byte, size)
	if err := f.open(asset); err != nil {
		return nil, err
	}
	_, err = io.ReadFull(f.stream, content)
	return content, err
}

// measure inflates an asset without keeping it, unless the total is past its limit.
func (f *inflater) measure(asset *Module) (int64, error) {
	if f.isSpent() {
		return 0, nil
	}
	if err := f.open(asset); err != nil {
		return 0, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(f.stream, MaxAssetSize+1))
	f.count(asset, int(size))
	if size > MaxAssetSize {
		return 0, zstd.ErrDecoderSizeExceeded
	}
	return size, err
}

func (f *inflater) open(asset *Module) (err error) {
	compressed := bytes.NewReader(asset.Contents)
	if f.stream != nil {
		return f.stream.Reset(compressed)
	}
	f.stream, err = zstd.NewReader(compressed, zstd.WithDecoderMaxMemory(MaxAssetSize), zstd.WithDecoderConcurrency(1))
	return err
}
