package bunbundle

import (
	"bytes"
	"encoding/binary"
	"strings"

	"ccassay/finders"
)

// A packed list is groups of front-coded strings. Each byte is Huffman-coded
// with the book that the byte before it selects.
const (
	bookCount   = 41
	bookOfEmpty = 28
	bookOfOther = 39
	bookOfKeep  = 40
	groupSize   = 8
	longestCode = 15
	quickBits   = 8
)

func (m *image) packedLists() ([]finders.StringList, error) {
	coded, err := unpack(finders.ListCoded, m.section(sectionWords)[4*m.words:], m.coded)
	if err != nil || !m.hasInlinedList() {
		return []finders.StringList{coded}, err
	}
	list, count := m.section(sectionInlined), 0
	if len(list) >= 4 {
		list, count = list[4:], int(le.Uint32(list))
	}
	inlined, err := unpack(finders.ListInlined, list, count)
	return []finders.StringList{coded, inlined}, err
}

// codeBook is a canonical Huffman code.
type codeBook struct {
	// quick maps the next bits to a code, or to 0 for a longer one.
	quick           *[1 << quickBits]code
	counts, symbols []byte
}

// code holds all that the next step needs, so that each symbol waits for one load only.
type code uint32

func newCode(length int, symbol byte) code {
	return code(length) | code(symbol)<<8 | code(bookAfter(symbol))<<(16+quickBits)
}

func (c code) length() uint { return uint(c & 63) }
func (c code) symbol() byte { return byte(c >> 8) }

// nextBook is where the following symbol's book starts among the quick tables.
func (c code) nextBook() uint { return uint(c >> 16) }

func (b *codeBook) load(list []byte, entry uint32) bool {
	shift := 64 - entry&63
	if shift > 30 {
		// No book is this large; an unused one can hold anything.
		return true
	}
	at := int(entry>>6) + 2<<shift + 4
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
		return 26
	case last >= '0' && last <= '9':
		return 27
	}
	if i := strings.IndexByte(`.()_$ "'[]`, last); i >= 0 {
		return 29 + i
	}
	return bookOfOther
}

type unpacker struct {
	books [bookCount]codeBook
	quick [bookCount << quickBits]code
	after [256]uint
	// stream has 8 spare bytes at its end, so that a window can always be loaded.
	stream []byte
	limit  int
	list   finders.StringList
}

func unpack(name string, list []byte, count int) (finders.StringList, error) {
	u := &unpacker{list: finders.StringList{Name: name}, limit: 16*len(list) + 64<<10}
	if count == 0 {
		return u.list, nil
	}
	damaged := imageError("its " + name + " list is damaged")
	if len(list) < 4*(bookCount+1) || count > len(list) {
		return u.list, damaged
	}
	for k := range u.books {
		u.books[k].quick = (*[1 << quickBits]code)(u.quick[k<<quickBits:])
		if !u.books[k].load(list, le.Uint32(list[4*k:])) {
			return u.list, damaged
		}
	}
	for last := range u.after {
		u.after[last] = uint(bookAfter(byte(last))) << quickBits
	}
	offsetsAt, groups := int(le.Uint32(list[4*bookCount:])>>6), (count+groupSize-1)/groupSize
	if offsetsAt+4*groups > len(list) {
		return u.list, damaged
	}
	coded := list[offsetsAt+4*groups:]
	u.stream = make([]byte, len(coded)+8)
	copy(u.stream, coded)
	u.list.Pool, u.list.Spans = make([]byte, 0, 3*len(list)), make([]finders.Span, 0, count)
	for group := range groups {
		if !u.group(8*uint(le.Uint32(list[offsetsAt+4*group:])), min(groupSize, count-group*groupSize)) {
			return u.list, damaged
		}
	}
	restoreNULs(&u.list)
	return u.list, nil
}

// group appends the strings that start at bit.
func (u *unpacker) group(bit uint, count int) (ok bool) {
	for start, book := len(u.list.Pool), uint(bookOfEmpty<<quickBits); ; {
		if bit, ok = u.appendRest(bit, book); !ok || len(u.list.Pool) > u.limit {
			return false
		}
		previous := u.list.Pool[start:]
		u.list.Spans = append(u.list.Spans, finders.Span{Start: uint32(start), End: uint32(len(u.list.Pool))})
		if count--; count == 0 {
			return true
		}
		keep := u.decode(bit, bookOfKeep<<quickBits)
		if keep == 0 || int(keep.symbol()) > len(previous) {
			return false
		}
		bit, start, book = bit+keep.length(), len(u.list.Pool), bookOfEmpty<<quickBits
		if kept := previous[:keep.symbol()]; len(kept) > 0 {
			u.list.Pool, book = append(u.list.Pool, kept...), u.after[kept[len(kept)-1]]
		}
	}
}

// window holds at least 57 bits from bit on, at its top.
func (u *unpacker) window(bit uint) uint64 {
	return binary.BigEndian.Uint64(u.stream[bit>>3:]) << (bit & 7)
}

func (u *unpacker) holds(bit uint) bool { return bit>>3+8 <= uint(len(u.stream)) }

// decode gives the code at bit, or 0.
func (u *unpacker) decode(bit, book uint) code {
	if !u.holds(bit) {
		return 0
	}
	window := u.window(bit)
	if c := u.quick[book+uint(window>>(64-quickBits))]; c != 0 {
		return c
	}
	return u.books[book>>quickBits].slow(window)
}

// appendRest appends symbols up to the 0 that ends a string, and returns the bit after it.
func (u *unpacker) appendRest(bit, book uint) (uint, bool) {
	const quickCodesInWindow = 57 / quickBits
	for pool := u.list.Pool; u.holds(bit); {
		window, c := u.window(bit), code(0)
		for range quickCodesInWindow {
			if c = u.quick[book+uint(window>>(64-quickBits))]; c.symbol() == 0 {
				break
			}
			pool, bit, window, book = append(pool, c.symbol()), bit+c.length(), window<<c.length(), c.nextBook()
		}
		if c == 0 {
			if c = u.decode(bit, book); c.symbol() != 0 {
				pool, bit, book = append(pool, c.symbol()), bit+c.length(), c.nextBook()
			}
		}
		if c.symbol() == 0 {
			u.list.Pool, bit = pool, bit+c.length()
			return bit, c != 0 && u.holds(bit)
		}
	}
	return 0, false
}

// restoreNULs undoes the two-byte spelling that lets 0 end a string.
func restoreNULs(list *finders.StringList) {
	spelled := []byte("\xc0\x80")
	if bytes.IndexByte(list.Pool, spelled[0]) < 0 {
		return
	}
	for i, span := range list.Spans {
		if text := list.Pool[span.Start:span.End]; bytes.Contains(text, spelled) {
			list.Spans[i].End = span.Start + uint32(copy(text, bytes.ReplaceAll(text, spelled, []byte{0})))
		}
	}
}
