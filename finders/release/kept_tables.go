package release

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"unsafe"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
)

// Unpacking and checking the string lists of a compiled build takes longer than
// searching them, so they are kept in a form that is used where it is mapped:
//
//	field  u64 size, the bytes, zeros up to a multiple of 8
//	list   three fields: its name, its pool, its spans as they are in memory
//	whole  u64 checksum of the rest, a field with the version, the lists
//
// The pool of the literals and the names is part of the release, and is left empty.
const keptTablesKey = "tables-1"

const (
	fieldAlignment = 8
	spanSize       = int(unsafe.Sizeof(finders.Span{}))
)

// readTables also returns the version that the tables state.
func (r *Release) readTables() (*finders.Tables, string, error) {
	image, err := r.Bundle.Image()
	if err != nil {
		return nil, "", err
	}
	if r.Shortcuts != nil {
		if lists, version := loadLists(r.Shortcuts.Load(keptTablesKey), image); lists != nil {
			tables, err := image.TablesOf(lists)
			return tables, version, err
		}
	}
	tables, err := image.Tables()
	if err != nil {
		return nil, "", err
	}
	version := versionInTables(tables)
	if r.Shortcuts != nil {
		r.Shortcuts.Store(keptTablesKey, bytes.NewReader(storedLists(tables.Lists, version, image)))
	}
	return tables, version, nil
}

func storedLists(lists []finders.StringList, version string, image *aot.Image) []byte {
	stored := make([]byte, fieldAlignment)
	add := func(field []byte) {
		stored = append(binary.LittleEndian.AppendUint64(stored, uint64(len(field))), field...)
		stored = append(stored, make([]byte, -len(stored)&(fieldAlignment-1))...)
	}
	add([]byte(version))
	for _, list := range lists {
		add([]byte(list.Name))
		if unsafe.SliceData(list.Pool) == unsafe.SliceData(image.Pool()) {
			list.Pool = nil
		}
		add(list.Pool)
		add(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list.Spans))), len(list.Spans)*spanSize))
	}
	binary.LittleEndian.PutUint64(stored, uint64(crc32.ChecksumIEEE(stored[fieldAlignment:])))
	return stored
}

// loadLists returns nil for anything that storedLists did not write.
func loadLists(stored []byte, image *aot.Image) (lists []finders.StringList, version string) {
	if len(stored) <= fieldAlignment || binary.LittleEndian.Uint64(stored) != uint64(crc32.ChecksumIEEE(stored[fieldAlignment:])) {
		return nil, ""
	}
	rest := stored[fieldAlignment:]
	next := func() []byte {
		size := int(binary.LittleEndian.Uint64(rest))
		field := rest[fieldAlignment:][:size]
		rest = rest[fieldAlignment+size+(-size&(fieldAlignment-1)):]
		return field
	}
	version = string(next())
	for len(rest) > 0 {
		name, pool, spans := next(), next(), next()
		if len(pool) == 0 {
			pool = image.Pool()
		}
		lists = append(lists, finders.StringList{
			Name: string(name), Pool: pool, Spans: unsafe.Slice((*finders.Span)(unsafe.Pointer(unsafe.SliceData(spans))), len(spans)/spanSize),
		})
	}
	return lists, version
}
