package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/internal/extract"
	"ccassay/internal/program"
	"ccassay/internal/release"
)

func grouped(n int) string { return humanize.Comma(int64(n)) }

func byteSize[Count int | int64](n Count) string { return humanize.Bytes(uint64(n)) }

func textOrUnknown(text *string) Span {
	if text == nil {
		return Span{Text: "unknown", Style: Unsure}
	}
	return Say(*text)
}

// Info lays out each release's identity and byte map.
func Info(info release.Info) (document Document) {
	for _, d := range info.Releases {
		document = append(document, Heading{Level: 2, Text: d.Label}, identityTable(d), regionTable(d))
	}
	return document
}

func identityTable(d release.Description) (table Table) {
	row := func(name string, value Span) { table.Rows = append(table.Rows, []Span{Say(name), value}) }
	row("version", Say(cmp.Or(d.Version, "not stated in the file")))
	row("platform", Say(d.Platform))
	row("layout", Say(string(d.Layout)))
	row("container", Say(string(d.Container)))
	row("built", textOrUnknown(d.BuildTime))
	if d.Payload != nil {
		bun := textOrUnknown(d.BunVersion)
		if d.BunRevision != nil {
			bun.Text += " (" + *d.BunRevision + ")"
		}
		row("Bun", bun)
		row("payload", Say(fmt.Sprintf("%d-byte footer, %d-byte records, flags %#x", d.Payload.FooterSize, d.Payload.RecordSize, d.Payload.Flags)))
		row("modules", Say(fmt.Sprintf("%s: %s JavaScript, %s assets (%s zstd)",
			grouped(d.Modules), grouped(d.JavaScriptModules), grouped(d.Modules-d.JavaScriptModules), grouped(d.CompressedAssets))))
		row("entry", Quote(d.Entry))
	}
	if d.Strings == nil {
		row("source", Say(grouped(d.SourceBytes)+" bytes"))
	} else {
		row("source", Say("none: compiled ahead of time"))
		row("strings", stringCountsSpan(d.Strings))
	}
	if d.SHA256 != "" {
		row("SHA-256", Quote(d.SHA256))
	}
	return table
}

func stringCountsSpan(counts *release.StringCounts) Span {
	if counts.Distinct == nil {
		return Span{Text: "unknown: " + counts.Reason, Style: Unsure}
	}
	var lists []string
	for _, name := range []string{program.ListLiterals, program.ListNames, program.ListCoded, program.ListInlined} {
		if count, listed := counts.Lists[name]; listed {
			lists = append(lists, grouped(count)+" "+name)
		}
	}
	return Say(fmt.Sprintf("%s distinct (%s; image format %d)", grouped(*counts.Distinct), strings.Join(lists, ", "), *counts.ImageFormat))
}

func regionTable(d release.Description) Table {
	table := Table{Header: []string{"region", "bytes", "share"}, Numeric: true}
	for _, region := range append(slices.Clip(d.Regions), release.RegionSize{Kind: "total", Bytes: d.Bytes}) {
		share := fmt.Sprintf("%.1f%%", 100*float64(region.Bytes)/float64(d.Bytes))
		table.Rows = append(table.Rows, []Span{Say(string(region.Kind)), Say(grouped(region.Bytes)), Say(share)})
	}
	return table
}

// Extraction sums up what extract wrote.
func Extraction(result extract.Result) Document {
	count, total := map[extract.Kind]int{}, int64(0)
	for _, file := range result.Files {
		count[file.Kind]++
		total += file.Bytes
	}
	written := Plural(count[extract.KindSource], "module") + " and " + Plural(count[extract.KindAsset], "asset")
	if count[extract.KindStrings] > 0 {
		written = "the strings, the constant arrays and " + Plural(count[extract.KindAsset], "asset")
	}
	document := Document{Paragraph{
		Say(fmt.Sprintf("Wrote %s (%s) to ", written, byteSize(total))), Quote(result.Folder),
		Say("; "), Quote(extract.ManifestName), Say(" lists them."),
	}}
	for _, note := range result.Notes {
		document = append(document, Paragraph{{Text: note, Style: Unsure}})
	}
	return document
}
