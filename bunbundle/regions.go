package bunbundle

import "ccassay/finders"

// Regions labels every byte of the payload, given the file offset of the bytes that were parsed.
func (b *Bundle) Regions(parsedAt int) []finders.Region {
	base := parsedAt + b.Start
	var claims []finders.Region
	claim := func(kind finders.RegionKind, p pointer) {
		if p.length > 0 && p.inside(b.data) {
			claims = append(claims, finders.Region{Kind: kind, Start: base + p.offset, End: base + p.end()})
		}
	}
	const index, bytecode = finders.RegionIndex, finders.RegionBytecode
	table := b.table.slice(b.data)
	for i, module := range b.Modules {
		// A record points to its name, contents, source map, bytecode, module info and origin path.
		kinds := [...]finders.RegionKind{index, finders.RegionAssets, finders.RegionAssets, bytecode, bytecode, index}
		if module.IsJavaScript() {
			kinds[1] = finders.RegionSource
		}
		for field := range (b.RecordSize - 4) / pointerSize {
			claim(kinds[field], readPointer(table[i*b.RecordSize+pointerSize*field:]))
		}
	}
	extra := b.records()
	claim(index, pointer{b.table.offset, extra.end - b.table.offset})
	for _, p := range extra.bytecode {
		claim(bytecode, p)
	}
	if image, err := b.Image(); err == nil {
		for _, part := range image.Regions() {
			claim(part.Kind, pointer{extra.image.offset + part.Start, part.End - part.Start})
		}
	}
	footerAt := base + len(b.data)
	end := footerAt + b.FooterSize + trailerSize
	claims = append(claims, finders.Region{Kind: index, Start: footerAt, End: end})
	return finders.Tile(finders.Region{Kind: finders.RegionUnknown, Start: base, End: end}, claims)
}
