package finders

import (
	"cmp"
	"slices"
)

// RegionKind says what a range of a file holds.
type RegionKind string

// The kinds of region.
const (
	RegionRuntime   RegionKind = "runtime"   // native code and data outside the payload
	RegionSource    RegionKind = "source"    // JavaScript modules
	RegionBytecode  RegionKind = "bytecode"  // bytecode and the tables that serve it
	RegionCode      RegionKind = "code"      // machine code compiled from the program
	RegionStrings   RegionKind = "strings"   // a compiled build's characters and string indexes
	RegionTables    RegionKind = "tables"    // a compiled build's other tables
	RegionAssets    RegionKind = "assets"    // embedded files and source maps
	RegionIndex     RegionKind = "index"     // module table, module names, footer
	RegionSignature RegionKind = "signature" // code signature
	RegionUnknown   RegionKind = "unknown"   // payload bytes that nothing points to, mostly padding
)

// RegionKinds lists the kinds in the order in which they are shown.
var RegionKinds = []RegionKind{
	RegionRuntime, RegionSource, RegionBytecode, RegionCode, RegionStrings,
	RegionTables, RegionAssets, RegionIndex, RegionSignature, RegionUnknown,
}

// Region is the bytes from Start up to End.
type Region struct {
	Kind       RegionKind
	Start, End int
}

// Tile labels each byte of whole exactly once. Where claims overlap, the one
// that starts first wins; unclaimed bytes keep the kind of whole.
func Tile(whole Region, claims []Region) []Region {
	slices.SortStableFunc(claims, func(a, b Region) int { return cmp.Compare(a.Start, b.Start) })
	var tiles []Region
	next := whole.Start
	extendTo := func(kind RegionKind, end int) {
		end = min(end, whole.End)
		if end > next {
			tiles = append(tiles, Region{Kind: kind, Start: next, End: end})
			next = end
		}
	}
	for _, claim := range claims {
		if claim.End > claim.Start {
			extendTo(whole.Kind, claim.Start)
			extendTo(claim.Kind, claim.End)
		}
	}
	extendTo(whole.Kind, whole.End)
	return tiles
}
