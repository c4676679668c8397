// Package bunbundle reads the payload of any Bun standalone executable: its
// modules, its assets and, in a build compiled ahead of time, its image.
// docs/contributing/bun-format.md describes the bytes.
package bunbundle

import (
	"encoding/binary"
	"errors"
	"fmt"

	"ccassay/finders"
)

// ErrDamaged means that a payload fits none of the known layouts.
var ErrDamaged = errors.New("damaged or unknown Bun payload")

var le = binary.LittleEndian

// A payload is data, a footer and a trailer. The footer:
//
//	 0  u64      size of the data
//	 8  pointer  the module table
//	16  u32      index of the entry module
//	20  pointer  built-in arguments, in a footer of 32 bytes only
//	28  u32      flags, likewise
//
// A record of the module table is pointers (name, contents, source map, then as
// many as fit of bytecode, module info and origin path) and four single bytes:
// encoding, loader, module format, side. The oldest has the loader alone.
const (
	footerTableAt = 8
	footerEntryAt = 16
	footerFlagsAt = 28
	trailerSize   = 16
	pointerSize   = 8

	oldestRecordSize = 32
)

// MaxModules is the most records that a module table may have.
const MaxModules = 200_000

// Bundle is a parsed payload. Its slices point into the bytes that were parsed.
type Bundle struct {
	// Start is where the payload begins in those bytes.
	Start      int
	FooterSize int
	RecordSize int
	Flags      uint32
	Modules    []Module
	// Entry indexes Modules.
	Entry int

	data  []byte
	table pointer
}

// pointer is a u32 offset from the start of the payload and a u32 length.
type pointer struct{ offset, length int }

func readPointer(b []byte) pointer { return pointer{int(le.Uint32(b)), int(le.Uint32(b[4:]))} }

func (p pointer) end() int                 { return p.offset + p.length }
func (p pointer) inside(data []byte) bool  { return p.end() <= len(data) }
func (p pointer) slice(data []byte) []byte { return data[p.offset:p.end():p.end()] }

// layout is one arrangement that Bun has used. No field tells them apart.
type layout struct{ footer, record, pointers int }

var layouts = [...]layout{{32, 52, 6}, {32, 36, 4}, {24, 36, 4}, {24, 28, 3}, {24, 32, 3}}

// Parse reads a payload that ends with the trailer. An overlay can have other
// bytes before it; any other payload must start at the first byte.
func Parse(payload []byte, overlay bool) (*Bundle, error) {
	var found *Bundle
	var fitting layout
	for _, candidate := range layouts {
		bundle := candidate.read(payload, overlay)
		if bundle != nil && found != nil {
			return nil, fmt.Errorf("%w: its module table fits more than one layout", ErrDamaged)
		}
		if bundle != nil {
			found, fitting = bundle, candidate
		}
	}
	if found == nil {
		return nil, fmt.Errorf("%w: its footer and module table fit no known layout", ErrDamaged)
	}
	table, shared := found.table.slice(found.data), new(inflater)
	count := len(table) / fitting.record
	if count > MaxModules {
		return nil, fmt.Errorf("its %d modules are over the limit of %d", count, MaxModules)
	}
	found.Modules = make([]Module, count)
	for i := range found.Modules {
		found.Modules[i] = fitting.module(table[i*fitting.record:], found.data)
		found.Modules[i].inflater = shared
	}
	shared.modules = found.Modules
	return found, found.rejectOverlap()
}

// read returns nil unless everything in the payload agrees with the layout.
func (l layout) read(payload []byte, overlay bool) *Bundle {
	footerAt := len(payload) - trailerSize - l.footer
	if footerAt < 0 {
		return nil
	}
	footer := payload[footerAt:]
	size := le.Uint64(footer)
	if size > uint64(footerAt) || !overlay && size != uint64(footerAt) {
		return nil
	}
	start := footerAt - int(size)
	bundle := &Bundle{
		Start: start, FooterSize: l.footer, RecordSize: l.record, Entry: int(le.Uint32(footer[footerEntryAt:])),
		data: payload[start:footerAt], table: readPointer(footer[footerTableAt:]),
	}
	if l.footer > footerFlagsAt {
		bundle.Flags = le.Uint32(footer[footerFlagsAt:])
	}
	count := bundle.table.length / l.record
	if !bundle.table.inside(bundle.data) || bundle.table.length%l.record != 0 || bundle.Entry >= count {
		return nil
	}
	table := bundle.table.slice(bundle.data)
	for i := range count {
		if !l.validRecord(table[i*l.record:], bundle) {
			return nil
		}
	}
	return bundle
}

func (l layout) validRecord(record []byte, bundle *Bundle) bool {
	const longestName = 4096
	for i := range l.pointers {
		if !readPointer(record[pointerSize*i:]).inside(bundle.data) {
			return false
		}
	}
	name := readPointer(record).slice(bundle.data)
	// With --aot --compile-in-place, a module keeps its path on disk.
	return len(name) <= longestName && (isVirtual(name) || bundle.IsCompiled() && diskRoot(name) > 0)
}

func (l layout) module(record, data []byte) Module {
	module := Module{name: readPointer(record).slice(data), Contents: readPointer(record[pointerSize:]).slice(data)}
	attributes := record[pointerSize*l.pointers:]
	if l.record == oldestRecordSize {
		module.loader = attributes[0]
		return module
	}
	module.loader = attributes[1]
	module.IsESM = l.pointers > 3 && attributes[2] == formatESM
	switch attributes[0] {
	case encodingLatin1:
		module.Encoding = finders.Latin1
	case encodingUTF16:
		module.Encoding = finders.UTF16
	}
	return module
}

// rejectOverlap keeps the work on a payload in proportion to its size: records
// that share their contents could otherwise describe terabytes.
func (b *Bundle) rejectOverlap() error {
	total := 0
	for _, module := range b.Modules {
		total += len(module.name) + len(module.Contents)
	}
	if total > 2*len(b.data) {
		return fmt.Errorf("%w: its modules overlap, claiming %d bytes of the %d there are", ErrDamaged, total, len(b.data))
	}
	return nil
}
