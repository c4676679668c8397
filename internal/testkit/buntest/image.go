package buntest

import (
	"cmp"
	"slices"
)

// Image describes a program that was compiled ahead of time.
type Image struct {
	// Format is 6 unless set. Format 5 has no inlined list.
	Format int
	// ShortHeads gives the 8-byte string records of Mach-O and PE in place of ELF's 24.
	ShortHeads bool
	// The lists keep their order.
	Literals, Names, Coded, Inlined []string
	// Arrays are the constant arrays. A string in one must be among Literals.
	Arrays []Array
	// Functions, if there are any, are compiled for x86-64 or ARM64. What they need is added to Literals and Names.
	Functions []Function
	ARM64     bool
	// Stray is text that no list covers, which fails the reader's self-check.
	Stray string
}

const (
	imageHeaderSize = 584
	loadAddress     = 0x200000000
)

// pool builds the characters and the two tables that point into them.
type pool struct {
	text, far, heads []byte
	headCount        int
	shortHeads       bool
}

func (p *pool) add(text string) (offset, units int, wide bool) {
	stored, wide := engineString(text)
	if wide {
		p.text = pad(p.text, 2)
	}
	offset, p.text = len(p.text), append(p.text, stored...)
	return offset, len(stored) / choose(wide, 2, 1), wide
}

func (p *pool) addFar(offset, units int) (number int) {
	if number = len(p.far) / 4; units > 0 && units < 256 {
		p.far = appendU32(p.far, offset<<8|units)
	} else {
		p.far = appendU32(p.far, 0, offset, units)
	}
	return number
}

func (p *pool) addHead(text string) (number int) {
	switch offset, units, wide := p.add(text); {
	case !p.shortHeads:
		// The characters come straight after the header.
		p.heads = le.AppendUint64(appendU32(p.heads, 1, units), uint64(loadAddress+imageHeaderSize+offset))
		p.heads = appendU32(p.heads, choose(wide, 0, 4), 0)
	case units == 0:
		p.heads = appendU32(p.heads, 0, 0)
	case units < 256:
		p.heads = appendU32(p.heads, offset<<8|units, 1|choose(wide, 1<<24, 0))
	default:
		p.heads = appendU32(p.heads, p.addFar(offset, units)<<8, 1|choose(wide, 1<<24, 0))
	}
	p.headCount++
	return p.headCount - 1
}

// addWords refers to the strings by head and by far entry in turn.
func (p *pool) addWords(words []byte, texts []string) []byte {
	for i, text := range texts {
		if i%2 == 0 {
			words = appendU32(words, 1<<28|p.addHead(text))
			continue
		}
		offset, units, wide := p.add(text)
		words = appendU32(words, 1<<27|choose(wide, 1<<24, 0)|p.addFar(offset, units))
	}
	return words
}

// addLiterals writes the first of them, up to half, in the short form while they fit it.
func (p *pool) addLiterals(literals []string) (words []byte, short int) {
	for _, literal := range literals[:len(literals)/2] {
		if stored, wide := engineString(literal); wide || len(stored) > 127 {
			break
		}
		offset, units, _ := p.add(literal)
		words, short = appendU32(words, offset<<7|units), short+1
	}
	return append(p.addWords(words, literals[short:]), make([]byte, 4*short)...), short
}

// Bytes builds the image.
func (m Image) Bytes() []byte {
	const shortProgramHeader = 0x218
	format := cmp.Or(m.Format, 6)
	sections := make([][]byte, choose(format == 5, 27, 28))
	sections[22], _ = programTables(m.Arrays, m.Literals, shortProgramHeader)
	code, idents, sharedSize := []byte("\xcc\xcc\xcc\xcc\xcc\xcc\xcc\xcc"), len(m.Names)/2, 0
	if len(m.Functions) > 0 {
		c := m.compile()
		c.addSections(sections, format)
		m, code, idents, sharedSize = c.image, c.code, len(c.image.Names), c.labels[functionLabel(0)]
	}
	p := &pool{shortHeads: m.ShortHeads}
	for _, name := range m.Names[:idents] {
		p.addHead(name)
	}
	nameWords := p.addWords(nil, m.Names[idents:])
	literalWords, short := p.addLiterals(m.Literals)
	sections[11], sections[12], sections[15], sections[17] = slices.Concat(nameWords, pack(m.Coded)), p.far, literalWords, p.heads
	if format != 5 {
		sections[27] = append(appendU32(nil, len(m.Inlined)), pack(m.Inlined)...)
	}
	image := make([]byte, imageHeaderSize)
	place := func(pointerAt int, content []byte) {
		putU32(image, pointerAt, len(image), len(content))
		image = pad(append(image, content...), 8)
	}
	place(112+8*13, pad(append(p.text, m.Stray...), 8))
	for number, content := range sections {
		if content != nil {
			place(112+8*number, content)
		}
	}
	copy(image, "BUNAOT01")
	putU32(image, 32, len(image)+len(code), 0, len(image), 0, len(code))
	le.PutUint64(image[56:], loadAddress)
	putU32(image, 72, format)
	if len(m.Functions) > 0 {
		putU32(image, 112+8*len(sections), len(m.Functions), 0, len(code), 0, sharedSize)
	}
	putU32(image, choose(format == 5, 556, 564), idents, p.headCount, len(m.Names)-idents, len(m.Coded), short)
	return append(image, code...)
}
