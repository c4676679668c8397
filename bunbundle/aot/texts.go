package aot

import (
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"

	"ccassay/finders"
)

// textTable numbers distinct texts, so that a literal and a name that are spelled alike have one number.
// Text 0 is the empty one.
type textTable struct {
	// pool is UTF-8, and text n lies from starts[n] to starts[n+1].
	pool   []byte
	starts []uint32
	// slots is a hash table of text numbers, with a power of two of them. 0 is a free slot.
	slots []uint32
}

func newTextTable(texts, size int) textTable {
	return textTable{
		pool:   make([]byte, 0, size),
		starts: make([]uint32, 2, texts+2),
		slots:  make([]uint32, 2<<bits.Len(uint(texts))),
	}
}

func (t *textTable) count() int { return max(len(t.starts)-1, 0) }

func (t *textTable) text(number int) string {
	text := between(t.pool, at(t.starts, number), at(t.starts, number+1))
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// probe returns the slot that has a text, or the free one where it belongs.
func (t *textTable) probe(text string) (slot int, found bool) {
	slot = int(xxh3.HashString(text) >> 1)
	for range t.slots {
		slot = (slot + 1) & (len(t.slots) - 1)
		number := int(t.slots[slot])
		if number == 0 || t.text(number) == text {
			return slot, number != 0
		}
	}
	return 0, false
}

func (t *textTable) find(text string) (number int, found bool) {
	slot, found := t.probe(text)
	if !found {
		return 0, text == ""
	}
	return int(t.slots[slot]), true
}

// add returns the number of a text, which it gives one if it is new.
func (t *textTable) add(stored []byte, encoding finders.Encoding) uint32 {
	start := len(t.pool)
	t.pool = encoding.AppendDecoded(t.pool, stored)
	if len(t.pool) == start {
		return 0
	}
	slot, found := t.probe(unsafe.String(&t.pool[start], len(t.pool)-start))
	if found {
		t.pool = t.pool[:start]
		return t.slots[slot]
	}
	number := uint32(t.count())
	t.slots[slot], t.starts = number, append(t.starts, uint32(len(t.pool)))
	if 2*t.count() > len(t.slots) {
		t.grow()
	}
	return number
}

func (t *textTable) grow() {
	t.slots = make([]uint32, 2*len(t.slots))
	for number := 1; number < t.count(); number++ {
		slot, _ := t.probe(t.text(number))
		t.slots[slot] = uint32(number)
	}
}

func (t *textTable) addAll(list finders.StringList) []uint32 {
	numbers := make([]uint32, len(list.Spans))
	for i, span := range list.Spans {
		numbers[i] = t.add(list.Pool[span.Start:span.End], span.Encoding)
	}
	return numbers
}

// readTexts numbers the literals, the names, the strings that are only compared and those of one character.
func (p *program) readTexts() error {
	const characters = 256
	lists, err := p.image.spannedLists()
	if err != nil {
		return err
	}
	text := p.image.section(sectionText)
	if err := checkCoverage(text, lists); err != nil {
		return err
	}
	p.texts = newTextTable(len(lists[0].Spans)+len(lists[1].Spans)+characters, len(text)+smallAllowance)
	// The characters come first, so that the number of each is its code plus one.
	for code := range characters {
		p.texts.add([]byte{byte(code)}, finders.Latin1)
	}
	p.literals, p.names = p.texts.addAll(lists[0]), p.texts.addAll(lists[1])
	inlined, err := p.image.inlinedList()
	p.texts.addAll(inlined)
	return err
}

func character(code byte) word { return tagText.with(int(code) + 1) }

// numbered looks a literal or a name up in its list of text numbers.
func numbered(t tag, list []uint32, number int) word {
	if uint(number) >= uint(len(list)) {
		return unknown
	}
	return t.with(int(list[number]))
}

func (p *program) literal(number int) word { return numbered(tagText, p.literals, number) }
func (p *program) key(name int) word       { return numbered(tagKey, p.names, name) }
func (p *program) nameText(name int) word  { return numbered(tagText, p.names, name) }
