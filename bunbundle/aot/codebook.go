package aot

import "strings"

// Each byte of a packed string is Huffman-coded with the book that the byte
// before it selects. The books of a to z come first. An entry points to a book:
//
//	entry  u32  offset<<6 | 64-bits
//	book   2<<bits + 4 bytes that only the engine uses
//	       15 bytes: how many codes have each length from 1 to 15
//	       the symbols, in the order of their codes
const (
	bookOfCapital     = 26
	bookOfDigit       = 27
	bookOfEmpty       = 28
	bookOfPunctuation = 29 // one for each byte of punctuation
	bookOfOther       = 39
	bookOfKeep        = 40
	bookCount         = 41

	punctuation = `.()_$ "'[]`

	entryOffsetShift = 6
	mostBookBits     = 30
	longestCode      = 15
	quickBits        = 8
)

// codeBook is a canonical Huffman code.
type codeBook struct {
	// quick maps the next bits to a code, or to 0 for a longer one.
	quick           *[1 << quickBits]code
	counts, symbols []byte
}

// code holds all that the next step needs, so that each symbol waits for one load only:
// its length in bits 0-7, its symbol in bits 8-15, and the next book from bit 16.
type code uint32

func newCode(length int, symbol byte) code {
	return code(length) | code(symbol)<<8 | code(bookAfter(symbol))<<(16+quickBits)
}

func (c code) length() uint { return uint(c & 63) }
func (c code) symbol() byte { return byte(c >> 8) }

// nextBook is where the following symbol's book starts among the quick tables.
func (c code) nextBook() uint { return uint(c >> 16) }

func (b *codeBook) load(list []byte, entry uint32) bool {
	shift := 64 - entry&(1<<entryOffsetShift-1)
	if shift > mostBookBits {
		// No book is this large; an unused one can hold anything.
		return true
	}
	at := int(entry>>entryOffsetShift) + 2<<shift + 4
	if at+longestCode > len(list) {
		return false
	}
	b.counts, b.symbols = list[at:at+longestCode], list[at+longestCode:]
	slot, symbol := 0, 0
	for length := 1; length <= quickBits; length++ {
		for range b.counts[length-1] {
			slots := 1 << (quickBits - length)
			if symbol >= len(b.symbols) || slot+slots > len(b.quick) {
				return false
			}
			for c := newCode(length, b.symbols[symbol]); slots > 0; slots-- {
				b.quick[slot] = c
				slot++
			}
			symbol++
		}
	}
	return true
}

// slow decodes a code of any length from the top of window, or gives 0.
func (b *codeBook) slow(window uint64) code {
	firstCode, firstSymbol := 0, 0
	for i, count := range b.counts {
		if n := int(window>>(63-i)) - firstCode; n >= 0 && n < int(count) && firstSymbol+n < len(b.symbols) {
			return newCode(i+1, b.symbols[firstSymbol+n])
		}
		firstCode, firstSymbol = (firstCode+int(count))<<1, firstSymbol+int(count)
	}
	return 0
}

func bookAfter(last byte) int {
	switch {
	case last >= 'a' && last <= 'z':
		return int(last - 'a')
	case last >= 'A' && last <= 'Z':
		return bookOfCapital
	case last >= '0' && last <= '9':
		return bookOfDigit
	}
	if i := strings.IndexByte(punctuation, last); i >= 0 {
		return bookOfPunctuation + i
	}
	return bookOfOther
}
