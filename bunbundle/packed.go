package bunbundle

import (
	"bytes"
	"encoding/binary"
	"strings"

	"ccassay/internal/program"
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

func (m *image) packedLists() ([]program.StringList, error) {
	coded, err := unpack(program.ListCoded, m.section(sectionWords)[4*m.words:], m.coded)
	if err != nil || !m.hasInlinedList() {
		return []program.StringList{coded}, err
	}
	list, count := m.section(sectionInlined), 0
	if len(list) >= 4 {
		list, count = list[4:], int(le.Uint32(list))
	}
	inlined, err := unpack(program.ListInlined, list, count)
	return []program.StringList{coded, inlined}, err
}

// codeBook is a canonical Huffman code.
type codeBook struct {
	// quick maps the next bits to length<<8 | symbol, or to 0 for a longer code.
	quick           [1 << quickBits]uint16
	counts, symbols []byte
}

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
			for range slots {
				b.quick[slot] = uint16(length)<<8 | uint16(b.symbols[symbol])
				slot++
			}
			symbol++
		}
	}
	return true
}

// slow decodes a code of any length from the top of window, or gives 0.
func (b *codeBook) slow(window uint64) uint16 {
	firstCode, firstSymbol := 0, 0
	for i, count := range b.counts {
		if n := int(window>>(63-i)) - firstCode; n >= 0 && n < int(count) && firstSymbol+n < len(b.symbols) {
			return uint16(i+1)<<8 | uint16(b.symbols[firstSymbol+n])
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
	after [256]*codeBook
	// stream has 8 spare bytes at its end, so that a window can always be loaded.
	stream []byte
	limit  int
	list   program.StringList
}

func unpack(name string, list []byte, count int) (program.StringList, error) {
	u := &unpacker{list: program.StringList{Name: name}, limit: 16*len(list) + 64<<10}
	if count == 0 {
		return u.list, nil
	}
	damaged := imageError("its " + name + " list is damaged")
	if len(list) < 4*(bookCount+1) || count > len(list) {
		return u.list, damaged
	}
	for k := range u.books {
		if !u.books[k].load(list, le.Uint32(list[4*k:])) {
			return u.list, damaged
		}
	}
	for last := range u.after {
		u.after[last] = &u.books[bookAfter(byte(last))]
	}
	offsetsAt, groups := int(le.Uint32(list[4*bookCount:])>>6), (count+groupSize-1)/groupSize
	if offsetsAt+4*groups > len(list) {
		return u.list, damaged
	}
	coded := list[offsetsAt+4*groups:]
	u.stream = make([]byte, len(coded)+8)
	copy(u.stream, coded)
	u.list.Pool, u.list.Spans = make([]byte, 0, 4*len(list)), make([]program.Span, 0, count)
	for group := range groups {
		if !u.group(8*int(le.Uint32(list[offsetsAt+4*group:])), min(groupSize, count-group*groupSize)) {
			return u.list, damaged
		}
	}
	restoreNULs(&u.list)
	return u.list, nil
}

// group appends the strings that start at bit.
func (u *unpacker) group(bit, count int) bool {
	pool, start := u.list.Pool, len(u.list.Pool)
	for book := &u.books[bookOfEmpty]; count > 0; {
		if bit>>3+8 > len(u.stream) {
			return false
		}
		window := binary.BigEndian.Uint64(u.stream[bit>>3:]) << (bit & 7)
		code := book.quick[window>>(64-quickBits)]
		if code == 0 {
			if code = book.slow(window); code == 0 {
				return false
			}
		}
		bit += int(code >> 8)
		switch symbol := byte(code); {
		case book == &u.books[bookOfKeep]:
			previous := pool[start:]
			if int(symbol) > len(previous) {
				return false
			}
			start, book = len(pool), &u.books[bookOfEmpty]
			if pool = append(pool, previous[:symbol]...); symbol > 0 {
				book = u.after[previous[symbol-1]]
			}
		case symbol != 0:
			pool, book = append(pool, symbol), u.after[symbol]
		default:
			u.list.Spans = append(u.list.Spans, program.Span{Start: uint32(start), End: uint32(len(pool))})
			book = &u.books[bookOfKeep]
			count--
		}
	}
	u.list.Pool = pool
	return len(pool) <= u.limit
}

// restoreNULs undoes the two-byte spelling that lets 0 end a string.
func restoreNULs(list *program.StringList) {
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
