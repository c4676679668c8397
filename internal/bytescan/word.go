// Package bytescan looks through text eight bytes at a time.
package bytescan

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// EachByte times a byte repeats it through a word.
const EachByte = 0x0101010101010101

// FirstZero sets the high bit of a word's first zero byte. The bits of later bytes mean nothing.
func FirstZero(word uint64) uint64 { return (word - EachByte) &^ word & (0x80 * EachByte) }

// IndexOfThree returns where the first of three bytes stands from at on, or len(text).
// On the short runs of minified code it is several times quicker than bytes.IndexAny.
func IndexOfThree(text []byte, at int, a, b, c byte) int {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		if found := FirstZero(word^uint64(a)*EachByte) | FirstZero(word^uint64(b)*EachByte) | FirstZero(word^uint64(c)*EachByte); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != a && text[at] != b && text[at] != c {
		at++
	}
	return min(at, len(text))
}

// String views bytes that nothing writes to as a string, without a copy.
func String(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Bytes views a string as bytes that must not be written to, without a copy.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
