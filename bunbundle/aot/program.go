package aot

import (
	"bytes"
	"slices"

	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
	"ccassay/internal/parallel"
)

// The header of sectionProgram. Each table has a u32 offset and a u32 count.
const (
	siteCountAt    = 0x14  // u32
	shapeCountAt   = 0x20  // u32: the shapes that have a layout
	firstClosureAt = 0x38  // u32: the id of the function of closure 0
	endOfClosureAt = 0x3C  // u32
	layoutsAt      = 0x54  // table: u32 offset of each shape's layout, or 0
	allocationsAt  = 0x6C  // table: 6 bytes each, of which 3 are the shape
	keyCellsAt     = 0x1FC // table: u32 name number each
	requestsAt     = 0x214 // table: u32s, which code points into
	modulesAt      = 0x254 // table: 40 bytes each, of which 3 are the name number
	startStepsAt   = 0x374 // table: u32 each

	allocationSize = 6
	moduleSize     = 40
)

// program is the tables that give meaning to the numbers in the code. It does not change while the code is walked.
type program struct {
	image   *Image
	arch    *machine.Architecture
	code    []byte
	stubs   *stubs.Library
	discard func(part []byte)

	// starts has the offset of each function, and then the end of the last.
	starts []uint32
	// firstIn has the function in which each stretch of code begins.
	firstIn                []uint32
	sharedStart, sharedEnd int
	// openings has the moves that start function f, from firstOpenings[f] up to firstOpenings[f+1].
	openings      []byte
	firstOpenings []uint32
	// closures has the function of each closure number, and declared each function's count of parameters as a closure.
	closures []int32
	declared []int8

	texts textTable
	// literals and names map to the numbers of texts.
	literals, names []uint32

	layouts []layout
	fields  []field

	header, allocations, keyCells, requests []byte
	// siteBase is the number by which code names the first site, or 0 while it is being found.
	siteBase int
	// constants has the node of the constant at each word of the constant data.
	constants []word
	// sets has the node of the constant Set or Map at each offset of sectionProgram.
	sets map[int]word
	// tagged has the node of the tagged template at each offset of the requests.
	tagged map[int]word
}

func selfCheck(format string, arguments ...any) error {
	return imageError("the self-check failed: "+format, arguments...)
}

func readProgram(m *Image, discard func([]byte)) (*program, error) {
	if !m.code.inside(m.data) {
		return nil, imageError("its code runs past its end")
	}
	p := &program{image: m, discard: discard, code: m.code.slice(m.data), header: m.section(sectionProgram)}
	if err := inTurn(p.readTables, p.readStarts); err != nil {
		return nil, err
	}
	p.arch = p.architecture()
	if err := parallel.Do(p.readTexts, p.readSharedCode, p.readOpenings); err != nil {
		return nil, err
	}
	return p, inTurn(p.readClosures, p.readLayouts)
}

// inTurn runs the steps until one fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) readTables() (err error) {
	for _, table := range []struct {
		into          *[]byte
		at, entrySize int
		name          string
	}{
		{&p.allocations, allocationsAt, allocationSize, "allocations"},
		{&p.keyCells, keyCellsAt, 4, "key cells"},
		{&p.requests, requestsAt, 4, "requests"},
	} {
		*table.into, err = p.image.programTable(table.at, table.entrySize, table.name)
		if err != nil {
			return err
		}
	}
	if sites, counted := len(p.image.section(sectionSites)), u32At(p.header, siteCountAt); sites != 2*counted {
		return selfCheck("it counts %d sites, and names them in %d bytes", counted, sites)
	}
	return nil
}

// architecture goes by the code, since no field of the image states it.
func (p *program) architecture() *machine.Architecture {
	const arm64Return = "\xC0\x03\x5F\xD6"
	arm64 := machine.ARM64()
	unaligned := slices.ContainsFunc(p.starts, func(start uint32) bool { return int(start)%arm64.Alignment != 0 })
	if unaligned || !bytes.Contains(p.code[p.sharedStart:p.sharedEnd], []byte(arm64Return)) {
		return machine.X86()
	}
	return arm64
}

func (p *program) readSharedCode() (err error) {
	p.stubs, err = stubs.New(p.arch, p.code, p.sharedStart, p.sharedEnd)
	if err != nil {
		return selfCheck("%v", err)
	}
	return nil
}

// siteKey returns the name of a site. sectionSites has a u16 name number for each, or 0xFFFF and then a u32.
func (p *program) siteKey(site int) word {
	const longName = 0xFFFF
	sites, offset := p.image.section(sectionSites), site-p.siteBase
	if offset < 0 || offset+2 > len(sites) {
		return unknown
	}
	name := int(le.Uint16(sites[offset:]))
	if name == longName {
		name = u32At(sites, offset+2)
	}
	return p.key(name)
}

func (p *program) keyCell(number int) word {
	if number < 0 || 4*number >= len(p.keyCells) {
		return unknown
	}
	return p.nameText(u32At(p.keyCells, 4*number))
}

// regexpSource returns the text of a regular expression. sectionRegexps has 32 bytes for each, starting with its u32 name number.
func (p *program) regexpSource(number int) word {
	const recordSize = 32
	table := p.image.section(sectionRegexps)
	if number < 0 || number >= len(table)/recordSize {
		return unknown
	}
	return p.nameText(u32At(table, number*recordSize))
}

// requested returns the constant that code asks for with an offset into the requests.
func (p *program) requested(offset int) word {
	if offset%4 != 0 {
		return unknown
	}
	return at(p.constants, u32At(p.requests, offset))
}
