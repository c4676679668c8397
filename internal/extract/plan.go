package extract

import (
	"bufio"
	"io"
	"path"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/quote"
)

// plannedFile is a line of the manifest, with a way to its content.
type plannedFile struct {
	release.ExtractedFile
	// One of decode and stream is set.
	decode func() ([]byte, error)
	stream func(io.Writer) error
}

// plan lists the files, and says why a compiled build's strings are not among them.
func plan(r *release.Release) (files []plannedFile, stringsUnknown error) {
	if r.Bundle == nil {
		name := r.Modules[0].Name
		script := release.ExtractedFile{Path: name, Module: name, Kind: release.KindSource, Entry: true}
		return []plannedFile{{ExtractedFile: script, decode: func() ([]byte, error) { return r.File, nil }}}, nil
	}
	names := newNamer()
	names.claim(release.ManifestName)
	if !r.HasSource() {
		files, stringsUnknown = planTables(r, names)
	}
	for i := range r.Bundle.Modules {
		module := &r.Bundle.Modules[i]
		file := release.ExtractedFile{Module: module.Name(), Kind: release.KindAsset, Entry: i == r.Bundle.Entry}
		name := module.RelativeName()
		switch {
		case module.IsJavaScript() && len(module.Contents) == 0 && !r.HasSource():
			continue // an empty file would pass for the program
		case module.IsJavaScript():
			file.Kind, name = release.KindSource, withSourceExtension(name)
		case module.IsCompressed():
			file.Stored, name = release.StoredZstd, strings.TrimSuffix(name, ".zst")
		}
		if module.Encoding == finders.UTF16 {
			file.Stored = release.StoredUTF16
		}
		file.Path = names.claim(name)
		files = append(files, plannedFile{ExtractedFile: file, decode: module.Decode})
	}
	return files, stringsUnknown
}

func planTables(r *release.Release, names *namer) ([]plannedFile, error) {
	tables, err := r.Tables()
	if err != nil {
		return nil, err
	}
	planned := func(name string, kind release.FileKind, write func(io.Writer, *finders.Tables) error) plannedFile {
		file := release.ExtractedFile{Path: names.claim(name), Kind: kind}
		return plannedFile{ExtractedFile: file, stream: func(w io.Writer) error { return write(w, tables) }}
	}
	return []plannedFile{planned("strings.jsonl", release.KindStrings, writeStrings), planned("arrays.txt", release.KindArrays, writeArrays)}, nil
}

func withSourceExtension(name string) string {
	if slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"}, path.Ext(name)) {
		return name
	}
	return name + ".js"
}

// writeStrings writes each distinct string as JSON, on a line of its own.
func writeStrings(w io.Writer, tables *finders.Tables) error {
	const bufferSize = 256 << 10
	buffered := bufio.NewWriterSize(w, bufferSize)
	for entry := range tables.Distinct() {
		if _, err := buffered.Write(append(quote.AppendJSONString(buffered.AvailableBuffer(), entry.Text), '\n')); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

func writeArrays(w io.Writer, tables *finders.Tables) error {
	buffered := bufio.NewWriter(w)
	for array := range tables.Arrays() {
		if _, err := buffered.Write(append(array.Text, '\n')); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
