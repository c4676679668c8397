package bunbundle

import (
	"bytes"
	"errors"
	"fmt"
	"iter"

	"ccassay/finders"
	"ccassay/internal/parallel"
)

// ErrImage means that a compiled build's tables cannot be read.
var ErrImage = errors.New("the compiled image cannot be read")

func imageError(cause string) error { return fmt.Errorf("%w: %s", ErrImage, cause) }

// The sections of an image that hold strings and constants.
const (
	sectionWords     = 11 // name words, then the coded list
	sectionFar       = 12
	sectionText      = 13
	sectionTextIndex = 14
	sectionLiterals  = 15
	sectionHeads     = 17
	sectionProgram   = 22
	sectionInlined   = 27
)

// image is the header of a program compiled ahead of time.
type image struct {
	data        []byte
	format      int
	loadAddress uint64
	code        pointer
	sections    []pointer
	// The counts of names with a head, heads, names with a word, coded strings and short literals.
	idents, heads, words, coded, short int
}

func (b *Bundle) image() (*image, error) {
	const headerSize, sectionsAt = 584, 112
	if !b.IsCompiled() {
		return nil, errors.New("the build holds neither source nor a compiled image of a known kind")
	}
	at := b.records().image
	if !at.inside(b.data) || at.length < headerSize || !bytes.HasPrefix(at.slice(b.data), []byte("BUNAOT01")) {
		return nil, imageError("no image header is where the payload points")
	}
	data := at.slice(b.data)
	m := &image{data: data, format: int(le.Uint32(data[72:])), loadAddress: le.Uint64(data[56:])}
	switch m.format {
	case 5:
		m.sections = make([]pointer, 27)
	case 6, 8:
		m.sections = make([]pointer, 28)
	default:
		return nil, imageError(fmt.Sprintf("its format is %d, and this ccassay knows 5, 6 and 8", m.format))
	}
	m.code = pointer{int(uint32(le.Uint64(data[40:]))), int(uint32(le.Uint64(data[48:])))}
	for i := range m.sections {
		if m.sections[i] = readPointer(data[sectionsAt+8*i:]); !m.sections[i].inside(data) {
			return nil, imageError(fmt.Sprintf("section %d runs past its end", i))
		}
	}
	counts := data[sectionsAt+8*len(m.sections)+228:]
	for i, count := range []*int{&m.idents, &m.heads, &m.words, &m.coded, &m.short} {
		*count = int(le.Uint32(counts[4*i:]))
	}
	return m, nil
}

func (m *image) section(number int) []byte { return m.sections[number].slice(m.data) }

func (m *image) hasInlinedList() bool { return len(m.sections) > sectionInlined }

func (m *image) regions() []finders.Region {
	claims := []finders.Region{{Kind: finders.RegionCode, Start: m.code.offset, End: m.code.end()}}
	for number, section := range m.sections {
		switch number {
		case sectionWords, sectionFar, sectionText, sectionTextIndex, sectionLiterals, sectionHeads, sectionInlined:
			claims = append(claims, finders.Region{Kind: finders.RegionStrings, Start: section.offset, End: section.end()})
		}
	}
	return finders.Tile(finders.Region{Kind: finders.RegionTables, End: len(m.data)}, claims)
}

// Tables reads the strings and constant arrays of a compiled build. It fails
// rather than return a list that might be missing something.
func (b *Bundle) Tables() (*finders.Tables, error) {
	m, err := b.image()
	if err != nil {
		return nil, err
	}
	if 4*m.words > len(m.section(sectionWords)) {
		return nil, imageError("it counts more names than it holds")
	}
	var spanned, packed []finders.StringList
	var constants constantTable
	err = parallel.Do(
		func() (err error) {
			spanned, err = m.spannedLists()
			return err
		},
		func() (err error) {
			if packed, err = m.packedLists(); err == nil {
				constants, err = m.constants()
			}
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	return &finders.Tables{
		Format:   m.format,
		Lists:    append(spanned, packed...),
		Complete: m.hasInlinedList(),
		Arrays: func(prefixes ...[]byte) iter.Seq[finders.ConstantArray] {
			return constants.arrays(&spanned[0], prefixes)
		},
	}, nil
}
