// Package finders holds the values that every layer shares: the program inside
// a release, and what was found in it. It imports nothing else of ccassay.
// The packages below it ask the questions.
package finders

import "io"

// Layout says how a release carries its program.
type Layout string

// The layouts, oldest first.
const (
	Script   Layout = "script"   // a bare cli.js
	Bundle   Layout = "bundle"   // an executable holding one main module
	Chunks   Layout = "chunks"   // an executable holding many ES modules
	Compiled Layout = "compiled" // an executable compiled ahead of time, with no source
)

// AnyPlatform is the platform of a script, which runs wherever Node does.
const AnyPlatform = "any"

// Identity names a release. Version and Platform are read from its bytes.
type Identity struct {
	// Version is empty when the file does not state one.
	Version  string `json:"version"`
	Platform string `json:"platform"`
	Layout   Layout `json:"layout"`
	// Label heads the release's column. It holds no folder name.
	Label string `json:"label"`
	// Argument names the release in a command that repeats a result. It holds no folder name.
	Argument string `json:"argument"`
}

// Program is all that a finder sees. Its byte slices point into a read-only
// mapping: never write to them, and copy what must outlive the release.
type Program struct {
	Identity
	// Modules is the JavaScript source. It is empty in a compiled build.
	Modules []Module
	// Entry indexes Modules.
	Entry  int
	Assets []Asset
	// File is the whole executable or script.
	File []byte
	// Discard, if set, frees the memory behind a part of File that a bulk scan has finished with.
	Discard func(part []byte)
	// Regions labels every byte of File, in order.
	Regions func() []Region
	// Tables reads a compiled build's strings and constant arrays, once. The
	// error says why they cannot be read, which a finder reports as unknown.
	Tables func() (*Tables, error)
	// Image is the part of File that holds a compiled build's machine code and tables, if that was found.
	Image []byte
	// Cache, if set, keeps what is slow to work out from Image between runs.
	Cache Cache
	// Shortcuts, if set, keeps what makes a search quicker. It is for this very file, and holds nothing once that changes.
	Shortcuts Cache
}

// Cache keeps data between runs. It can forget anything at any time.
type Cache interface {
	// Load returns what was stored under a key, or nil. The bytes last as long as the program's, and are read-only too.
	Load(key string) []byte
	// Store tries to keep data.
	Store(key string, data io.WriterTo)
}

// HasSource reports whether Modules holds the program.
func (p *Program) HasSource() bool { return p.Layout != Compiled }

// Sources returns the source of each module, in order.
func (p *Program) Sources() [][]byte {
	sources := make([][]byte, len(p.Modules))
	for i, module := range p.Modules {
		sources[i] = module.Source
	}
	return sources
}

// Module is one JavaScript module.
type Module struct {
	// Name is the path by which other modules import this one.
	Name string
	// Source is UTF-8 in a script. Bun stores Latin-1, and escapes all but ASCII in code.
	Source []byte
}

// Asset is an embedded file that is not one of the program's modules.
type Asset struct {
	Name string
	// Text returns the decompressed content as UTF-8, or nil if it is not text.
	Text func() ([]byte, error)
}

// Bytes returns the parts of File that are of one kind.
func (p *Program) Bytes(kind RegionKind) [][]byte {
	var parts [][]byte
	for _, region := range p.Regions() {
		if region.Kind == kind {
			parts = append(parts, p.File[region.Start:region.End])
		}
	}
	return parts
}
