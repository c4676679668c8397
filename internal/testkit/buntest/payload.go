package buntest

import (
	"cmp"
	"slices"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"
)

const trailer = "\n---- Bun! ----\n"

// Layout is the sizes of the footer and of a module record.
type Layout struct{ Footer, Record int }

// Layouts is every arrangement that Bun has used, newest first.
var Layouts = []Layout{{32, 52}, {32, 36}, {24, 36}, {24, 28}, {24, 32}}

// Kind is what a module is, and so how it is stored.
type Kind int

// The kinds. The first three are stored as Latin-1, or as UTF-16 if they do not fit it.
const (
	CommonJS Kind = iota
	ESModule
	Text
	File
	// Zstd is a File that is compressed when the payload is built.
	Zstd
)

// Module is a record of the module table.
type Module struct {
	// Name is relative to Bun's root.
	Name     string
	Kind     Kind
	Contents string
	Bytecode string
}

// Payload builds what the container carries, up to the end of the trailer.
func (e Executable) Payload() []byte {
	layout := cmp.Or(e.Layout, Layouts[0])
	var data, table []byte
	store := func(pointers, content []byte) []byte {
		pointers = appendU32(pointers, len(data), len(content))
		data = append(append(data, content...), 0)
		return pointers
	}
	for _, module := range e.Modules {
		contents, encoding := module.stored(layout)
		record := store(nil, []byte(cmp.Or(e.Root, choose(e.Container == PE, "B:/~BUN/root/", "/$bunfs/root/"))+module.Name))
		record = appendU32(store(record, contents), 0, 0)
		if layout.Record >= 36 {
			record = store(record, []byte(module.Bytecode))
			record = append(record, make([]byte, layout.Record-36)...)
		}
		loader := [...]byte{CommonJS: 1, ESModule: 1, Text: 13, File: 5, Zstd: 5}[module.Kind]
		if layout.Record == 32 {
			record = append(record, loader)
		} else {
			record = append(record, encoding, loader, [...]byte{CommonJS: 2, ESModule: 1, Zstd: 0}[module.Kind])
		}
		table = append(table, pad(record, layout.Record)...)
	}
	flags, records := 0, []byte(nil)
	if e.Image != nil {
		// Source hashes and a count of start-up modules come before the image's record.
		flags, records = 1<<5|1<<8|1<<14, make([]byte, 4*len(e.Modules)+4)
		records = appendU32(store(records, e.Image.Bytes()), 0, 0)
	}
	footer := appendU32(nil, len(data)+len(table)+len(records), 0, len(data), len(table), e.Entry, 0, 0, flags)
	return slices.Concat(data, table, records, footer[:layout.Footer], []byte(trailer))
}

func (m Module) stored(layout Layout) (contents []byte, encoding byte) {
	switch {
	case m.Kind == Zstd:
		return Compress([]byte(m.Contents)), 0
	case m.Kind == File || layout.Record == 32:
		return []byte(m.Contents), 0
	}
	contents, wide := engineString(m.Contents)
	return contents, choose[byte](wide, 2, 1)
}

// Compress returns one zstd frame.
func Compress(content []byte) []byte { return zstd.EncodeTo(nil, content) }

// Bomb is a zstd frame of four bytes for each 128 KiB that it inflates to. It does not state its size.
func Bomb(size int) string {
	const block, runLength, last = 128 << 10, 1 << 1, 1
	frame := []byte("\x28\xb5\x2f\xfd\x00\x38")
	for ; size > 0; size -= block {
		frame = appendU32(frame, min(size, block)<<3|runLength|choose(size <= block, last, 0))
	}
	return string(frame)
}

// engineString stores text as JavaScript does: Latin-1 if it fits, else UTF-16.
func engineString(text string) (stored []byte, wide bool) {
	units := utf16.Encode([]rune(text))
	wide = slices.ContainsFunc(units, func(unit uint16) bool { return unit > 0xFF })
	for _, unit := range units {
		if stored = append(stored, byte(unit)); wide {
			stored = append(stored, byte(unit>>8))
		}
	}
	return stored, wide
}
