package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/finders/release"
	doc "ccassay/reports/document"
)

func grouped(n int) string { return humanize.Comma(int64(n)) }

// ByteSize rounds a size for reading, as in 12 MB.
func ByteSize[Count int | int64](n Count) string { return humanize.Bytes(uint64(n)) }

func textOrUnknown(text *string) doc.Span {
	if text == nil {
		return doc.Span{Text: "unknown", Style: doc.Unsure}
	}
	return doc.Say(*text)
}

// Info lays out each release's identity and byte map.
func Info(info release.Info) (document doc.Document) {
	for _, d := range info.Releases {
		document = append(document, doc.Heading{Level: 2, Text: d.Label}, identityTable(d), regionTable(d))
	}
	return document
}

func identityTable(d release.Description) (table doc.Table) {
	row := func(name string, value doc.Span) { table.Rows = append(table.Rows, []doc.Span{doc.Say(name), value}) }
	row("version", doc.Say(cmp.Or(d.Version, "not stated in the file")))
	row("platform", doc.Say(d.Platform))
	row("layout", doc.Say(string(d.Layout)))
	row("container", doc.Say(string(d.Container)))
	row("built", textOrUnknown(d.BuildTime))
	if d.Payload != nil {
		bun := textOrUnknown(d.BunVersion)
		if d.BunRevision != nil {
			bun.Text += " (" + *d.BunRevision + ")"
		}
		row("Bun", bun)
		row("payload", doc.Say(fmt.Sprintf("%d-byte footer, %d-byte records, flags %#x", d.Payload.FooterSize, d.Payload.RecordSize, d.Payload.Flags)))
	}
	if d.Layout != finders.Script {
		row("modules", doc.Say(fmt.Sprintf("%s: %s JavaScript, %s assets (%s zstd)",
			grouped(d.Modules), grouped(d.JavaScriptModules), grouped(d.Modules-d.JavaScriptModules), grouped(d.CompressedAssets))))
		row("entry", doc.Quote(d.Entry))
	}
	if d.Strings == nil {
		row("source", doc.Say(grouped(d.SourceBytes)+" bytes"))
	} else {
		row("source", doc.Say("none: compiled ahead of time"))
		row("strings", stringCountsSpan(d.Strings))
	}
	row("runs", runsSpan(d.Runs))
	if d.SHA256 != "" {
		row("SHA-256", doc.Quote(d.SHA256))
	}
	return table
}

func runsSpan(part *release.RunningPart) doc.Span {
	if part != nil && *part == release.RunsBytecode {
		return doc.Say("bytecode: an edit of the source is counted, but never runs")
	}
	return textOrUnknown((*string)(part))
}

func stringCountsSpan(counts *release.StringCounts) doc.Span {
	if counts.Distinct == nil {
		return doc.Span{Text: "unknown: " + counts.Reason, Style: doc.Unsure}
	}
	var lists []string
	for _, name := range []string{finders.ListLiterals, finders.ListNames, finders.ListCoded, finders.ListInlined} {
		if count, listed := counts.Lists[name]; listed {
			lists = append(lists, grouped(count)+" "+name)
		}
	}
	return doc.Say(fmt.Sprintf("%s distinct (%s; image format %d)", grouped(*counts.Distinct), strings.Join(lists, ", "), *counts.ImageFormat))
}

func regionTable(d release.Description) doc.Table {
	table := doc.Table{Header: []string{"region", "bytes", "share"}, Numeric: true}
	for _, region := range append(slices.Clip(d.Regions), release.RegionSize{Kind: "total", Bytes: d.Bytes}) {
		share := fmt.Sprintf("%.1f%%", 100*float64(region.Bytes)/float64(d.Bytes))
		table.Rows = append(table.Rows, []doc.Span{doc.Say(string(region.Kind)), doc.Say(grouped(region.Bytes)), doc.Say(share)})
	}
	return table
}

// Extraction sums up what extract wrote.
func Extraction(result release.Manifest) doc.Document {
	count, total := map[release.FileKind]int{}, int64(0)
	for _, file := range result.Files {
		count[file.Kind]++
		total += file.Bytes
	}
	written := doc.Plural(count[release.KindSource], "module") + " and " + doc.Plural(count[release.KindAsset], "asset")
	if count[release.KindStrings] > 0 {
		written = "the strings, the constant arrays and " + doc.Plural(count[release.KindAsset], "asset")
	}
	document := doc.Document{doc.Paragraph{
		doc.Say(fmt.Sprintf("Wrote %s (%s) to ", written, ByteSize(total))), doc.Quote(result.Folder),
		doc.Say("; "), doc.Quote(release.ManifestName), doc.Say(" lists them."),
	}}
	for _, note := range result.Notes {
		document = append(document, doc.Paragraph{{Text: note, Style: doc.Unsure}})
	}
	return document
}
