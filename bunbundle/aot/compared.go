package aot

import (
	"unicode/utf8"
	"unsafe"
)

// compareText notes a comparison with a text in Latin-1, which need not be in any list.
func (w *walker) compareText(stored []byte, subject word) {
	w.spelling.decoded = w.spelling.decoded[:0]
	for _, character := range stored {
		w.spelling.decoded = utf8.AppendRune(w.spelling.decoded, rune(character))
	}
	decoded := w.spelling.decoded
	number, known := w.texts.find(unsafe.String(unsafe.SliceData(decoded), len(decoded)))
	if !known {
		number, w.out.newTexts = w.texts.count()+len(w.out.newTexts), append(w.out.newTexts, string(decoded))
	}
	if number != 0 {
		w.once(nodeCompare, tagText.with(number), subject)
	}
}

// spelling puts together a text that exists only as instructions. These load the characters
// of a string up to eight at a time, from its start on, and compare each lot with a constant.
type spelling struct {
	// loadedAt and loadedSize describe the latest load.
	loadedAt, loadedSize int
	// opened is the latest value whose contents were loaded, and subject the one that text is compared with.
	opened, subject word
	text, decoded   []byte
}

// compareCharacters takes a comparison with a constant for a part of a text, if the constant is printable ASCII.
func (w *walker) compareCharacters(constant word) {
	s := &w.spelling
	bits, known := w.bitsOf(constant)
	at, size := s.loadedAt, s.loadedSize
	if !known || size > wordSize || at < 0 || at > len(s.text) || size < wordSize && bits>>(8*size) != 0 {
		return
	}
	var lot [wordSize]byte
	le.PutUint64(lot[:], uint64(bits))
	for _, character := range lot[:size] {
		if character < ' ' && character != '\n' || character > '~' {
			return
		}
	}
	if at == 0 {
		w.endSpelling()
		s.subject = s.opened
	}
	s.text = append(s.text[:at], lot[:size]...)
}

func (w *walker) endSpelling() {
	// Anything shorter is as likely to be a number.
	const shortest = 3
	if len(w.spelling.text) >= shortest {
		w.compareText(w.spelling.text, w.spelling.subject)
	}
	w.spelling.text = w.spelling.text[:0]
}

func (w *walker) compare(a, b word) {
	w.look(a)
	w.look(b)
	switch {
	case a.tag() == tagShape:
		bits, _ := w.bitsOf(b)
		w.guard(a, -int(int32(bits)))
	case a == tagText.with(0) || b == tagText.with(0):
		// This is how the truth of a string is tested.
	case b.tag() == tagText:
		w.once(nodeCompare, b, w.value(a))
	case a.tag() == tagText && b.tag() != tagRaw:
		w.once(nodeCompare, a, w.value(b))
	case w.nodeOf(a, nodeOffset) != nil:
		if b.tag() == tagRaw && b.signed()%elfHeadSize == 0 && b.number()/elfHeadSize < w.image.count(headNamesAt) {
			w.once(nodeCompare, w.nameText(b.number()/elfHeadSize), w.operands[w.nodes[a.number()].first])
		}
	case b.tag() == tagNode:
		w.compareCharacters(b)
	case b.tag() == tagRaw && b.signed() >= ' '<<8:
		w.compareCharacters(b)
	}
}
