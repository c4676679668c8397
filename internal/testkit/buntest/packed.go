package buntest

import (
	"slices"
	"strings"
)

const keepBook = 40

// symbol is one byte, and the book that codes it.
type symbol struct {
	book  int
	value byte
}

func bookAfter(text string) int {
	if text == "" {
		return 28
	}
	last := text[len(text)-1]
	for book, members := range append(strings.Split("abcdefghijklmnopqrstuvwxyz", ""),
		"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", "", ".", "(", ")", "_", "$", " ", `"`, "'", "[", "]") {
		if strings.IndexByte(members, last) >= 0 {
			return book
		}
	}
	return 39
}

func frontCode(group []string) (symbols []symbol) {
	previous := ""
	for i, text := range group {
		text = strings.ReplaceAll(text, "\x00", "\xc0\x80")
		kept := 0
		for kept < min(len(text), len(previous), 255) && text[kept] == previous[kept] {
			kept++
		}
		if i > 0 {
			symbols = append(symbols, symbol{keepBook, byte(kept)})
		}
		for at := kept; at <= len(text); at++ {
			symbols = append(symbols, symbol{bookAfter(text[:at]), (text + "\x00")[at]})
		}
		previous = text
	}
	return symbols
}

// code gives a book's symbols lengths of 1, 2, 3 and then 12 bits, so that
// short and long codes both occur. It returns the canonical code of a rank.
func code(rank int) (bits, length int) {
	if rank < 3 {
		return 2<<rank - 2, rank + 1
	}
	return 0b111<<9 + rank - 3, 12
}

// pack builds a packed list.
func pack(texts []string) []byte {
	if len(texts) == 0 {
		return nil
	}
	var books [keepBook + 1][]byte
	var offsets, stream []byte
	for group := range slices.Chunk(texts, 8) {
		offsets = appendU32(offsets, len(stream))
		position := 0
		for _, s := range frontCode(group) {
			if !slices.Contains(books[s.book], s.value) {
				books[s.book] = append(books[s.book], s.value)
			}
			for bits, length := code(slices.Index(books[s.book], s.value)); length > 0; length, position = length-1, position+1 {
				if position%8 == 0 {
					stream = append(stream, 0)
				}
				stream[len(stream)-1] |= byte(bits>>(length-1)&1) << (7 - position%8)
			}
		}
	}
	list := make([]byte, 4*(len(books)+1))
	for k, symbols := range books {
		// 63 stands for the engine's own look-up table of two entries, which readers step over.
		putU32(list, 4*k, len(list)<<6|63)
		counts := make([]byte, 15)
		for rank := range symbols {
			_, length := code(rank)
			counts[length-1]++
		}
		list = slices.Concat(list, make([]byte, 2<<1+4), counts, symbols)
	}
	putU32(list, 4*len(books), len(list)<<6)
	return slices.Concat(list, offsets, stream)
}
