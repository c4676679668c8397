package aot

import (
	"bytes"
	"encoding/binary"

	"ccassay/finders"
)

// A packed list is groups of eight strings, read from the top bit of each byte down:
//
//	41 u32   an entry for each code book
//	   u32   where the group offsets are, <<6
//	   ...   the books
//	   u32   for each group, its offset from the end of these offsets
//	   ...   the groups
//
// A string is symbols up to a 0. Each but a group's first begins with a symbol
// of bookOfKeep: how many bytes it shares with the string before it.
const (
	groupSize = 8
	// mostExpansion is how many times its own size a list may unpack to.
	mostExpansion = 16
)

func (m *Image) packedLists() ([]finders.StringList, error) {
	words := m.section(sectionWords)
	coded, err := unpack(finders.ListCoded, words[min(4*m.count(wordNamesAt), len(words)):], m.count(codedAt))
	if err != nil || !m.hasInlinedList() {
		return []finders.StringList{coded}, err
	}
	inlined, err := m.inlinedList()
	return []finders.StringList{coded, inlined}, err
}

// inlinedList is empty in a format that has none.
func (m *Image) inlinedList() (finders.StringList, error) {
	if !m.hasInlinedList() {
		return finders.StringList{}, nil
	}
	list, count := m.section(sectionInlined), 0
	if len(list) >= 4 {
		list, count = list[4:], int(le.Uint32(list))
	}
	return unpack(finders.ListInlined, list, count)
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
	u := &unpacker{list: finders.StringList{Name: name}, limit: mostExpansion*len(list) + smallAllowance}
	if count == 0 {
		return u.list, nil
	}
	damaged := imageError("its %s list is damaged", name)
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
	offsetsAt, groups := int(le.Uint32(list[4*bookCount:])>>entryOffsetShift), (count+groupSize-1)/groupSize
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
	start, book := len(u.list.Pool), uint(bookOfEmpty<<quickBits)
	for {
		bit, ok = u.appendRest(bit, book)
		if !ok || len(u.list.Pool) > u.limit {
			return false
		}
		previous := u.list.Pool[start:]
		u.list.Spans = append(u.list.Spans, finders.Span{Start: uint32(start), End: uint32(len(u.list.Pool))})
		count--
		if count == 0 {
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
			c = u.quick[book+uint(window>>(64-quickBits))]
			if c.symbol() == 0 {
				break
			}
			pool, bit, window, book = append(pool, c.symbol()), bit+c.length(), window<<c.length(), c.nextBook()
		}
		if c == 0 {
			c = u.decode(bit, book)
			if c.symbol() != 0 {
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
