// Package aot reads the image that Bun writes when it compiles a program ahead
// of time: machine code and tables in place of source. Image.Tables lists its
// strings. Image.Graph reads the code too, and tells what is done with them.
// docs/contributing/bun-format.md describes the bytes.
package aot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"ccassay/finders"
)

// ErrImage means that a compiled image is damaged or of an unknown kind.
var ErrImage = errors.New("the compiled image cannot be read")

func imageError(format string, arguments ...any) error {
	return fmt.Errorf("%w: %s", ErrImage, fmt.Sprintf(format, arguments...))
}

var le = binary.LittleEndian

// The header of an image:
//
//	  0  "BUNAOT01"
//	 40  u64 offset of the code
//	 48  u64 size of the code
//	 56  u64 address at which the image is loaded; 0 in Mach-O and PE
//	 72  u32 format
//	112  a u32 offset and a u32 size for each section: 27 in format 5, then 28
//
// The counts follow the last section, and their offsets are from there:
//
//	  0  u32 functions
//	  8  u32 offset in the code at which the last function ends
//	 16  u32 size of the shared code
//	228  u32 names that have a head (a string record in sectionHeads)
//	232  u32 heads
//	236  u32 names that have a word
//	240  u32 coded strings
//	244  u32 short literals
const (
	imageMagic    = "BUNAOT01"
	codeOffsetAt  = 40
	codeSizeAt    = 48
	loadAddressAt = 56
	formatAt      = 72
	sectionsAt    = 112
	headerSize    = 584

	functionsAt     = 0
	functionsEndAt  = 8
	sharedSizeAt    = 16
	headNamesAt     = 228
	headsAt         = 232
	wordNamesAt     = 236
	codedAt         = 240
	shortLiteralsAt = 244
)

// The sections that are read.
const (
	sectionFunctionIDs = 0
	sectionStarts      = 1
	sectionClosures    = 6
	sectionShared      = 10 // the offset of the shared code
	sectionWords       = 11 // name words, then the coded list
	sectionFar         = 12
	sectionText        = 13
	sectionTextIndex   = 14
	sectionLiterals    = 15
	sectionSites       = 16
	sectionHeads       = 17
	sectionRegexps     = 18
	sectionProgram     = 22
	sectionInlined     = 27
)

// Image is a program compiled ahead of time. It points into the bytes that were parsed.
type Image struct {
	// Format is the version of the image's layout: 5, 6 or 8.
	Format int

	data        []byte
	loadAddress uint64
	code        extent
	sections    []extent
	counts      []byte
}

// extent is a range of the image.
type extent struct{ offset, size int }

const extentSize = 8

func readExtent(b []byte) extent { return extent{int(le.Uint32(b)), int(le.Uint32(b[4:]))} }

func (e extent) end() int                 { return e.offset + e.size }
func (e extent) inside(data []byte) bool  { return e.end() <= len(data) }
func (e extent) slice(data []byte) []byte { return data[e.offset:e.end():e.end()] }

// Parse reads the header of an image, and nothing else.
func Parse(data []byte) (*Image, error) {
	if len(data) < headerSize || !bytes.HasPrefix(data, []byte(imageMagic)) {
		return nil, imageError("no image header is where the payload points")
	}
	m := &Image{
		Format:      int(le.Uint32(data[formatAt:])),
		data:        data,
		loadAddress: le.Uint64(data[loadAddressAt:]),
		code:        extent{int(le.Uint32(data[codeOffsetAt:])), int(le.Uint32(data[codeSizeAt:]))},
	}
	switch m.Format {
	case 5:
		m.sections = make([]extent, sectionInlined)
	case 6, 8:
		m.sections = make([]extent, sectionInlined+1)
	default:
		return nil, imageError("its format is %d, and this ccassay knows 5, 6 and 8", m.Format)
	}
	for i := range m.sections {
		m.sections[i] = readExtent(data[sectionsAt+extentSize*i:])
		if !m.sections[i].inside(data) {
			return nil, imageError("section %d runs past its end", i)
		}
	}
	m.counts = data[sectionsAt+extentSize*len(m.sections) : headerSize]
	return m, nil
}

func (m *Image) section(number int) []byte { return m.sections[number].slice(m.data) }

func (m *Image) count(at int) int { return int(le.Uint32(m.counts[at:])) }

func (m *Image) hasInlinedList() bool { return len(m.sections) > sectionInlined }

// Regions labels every byte of the image as code, strings or other tables.
func (m *Image) Regions() []finders.Region {
	claims := []finders.Region{{Kind: finders.RegionCode, Start: m.code.offset, End: m.code.end()}}
	for number, section := range m.sections {
		switch number {
		case sectionWords, sectionFar, sectionText, sectionTextIndex, sectionLiterals, sectionHeads, sectionInlined:
			claims = append(claims, finders.Region{Kind: finders.RegionStrings, Start: section.offset, End: section.end()})
		}
	}
	return finders.Tile(finders.Region{Kind: finders.RegionTables, End: len(m.data)}, claims)
}
