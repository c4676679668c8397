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

// Kind says what an extracted file is.
type Kind string

// The kinds.
const (
	KindSource  Kind = "source"
	KindAsset   Kind = "asset"
	KindStrings Kind = "strings"
	KindArrays  Kind = "arrays"
)

// File is a line of the manifest.
type File struct {
	// Path is relative to the folder, with forward slashes.
	Path string `json:"path"`
	// Module is the name in the release, if the file has one.
	Module string `json:"module,omitempty"`
	Kind   Kind   `json:"kind"`
	Entry  bool   `json:"entry,omitempty"`
	Bytes  int64  `json:"bytes"`
	// Stored is how Bun held the file, if not as it is written: zstd or utf-16.
	Stored string `json:"stored,omitempty"`
	// Pretty is set for source that was laid out.
	Pretty bool `json:"pretty,omitempty"`

	// One of decode and stream gives the content.
	decode func() ([]byte, error)
	stream func(io.Writer) error
}

// plan lists the files, and says why a compiled build's strings are not among them.
func plan(r *release.Release) (files []File, stringsUnknown error) {
	names := newNamer()
	names.claim(ManifestName)
	if r.Bundle == nil {
		decode := func() ([]byte, error) { return r.File, nil }
		return []File{{Path: r.Modules[0].Name, Module: r.Modules[0].Name, Kind: KindSource, Entry: true, decode: decode}}, nil
	}
	if !r.HasSource() {
		var tables *finders.Tables
		if tables, stringsUnknown = r.Tables(); stringsUnknown == nil {
			files = []File{
				{Path: names.claim("strings.jsonl"), Kind: KindStrings, stream: func(w io.Writer) error { return writeStrings(w, tables) }},
				{Path: names.claim("arrays.txt"), Kind: KindArrays, stream: func(w io.Writer) error { return writeArrays(w, tables) }},
			}
		}
	}
	for i := range r.Bundle.Modules {
		module := &r.Bundle.Modules[i]
		file := File{Module: module.Name(), Kind: KindAsset, Entry: i == r.Bundle.Entry, decode: module.Decode}
		name := module.RelativeName()
		switch {
		case module.IsJavaScript() && len(module.Contents) == 0 && !r.HasSource():
			continue // an empty file would pass for the program
		case module.IsJavaScript():
			if file.Kind = KindSource; !slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"}, path.Ext(name)) {
				name += ".js"
			}
		case module.IsCompressed():
			file.Stored, name = "zstd", strings.TrimSuffix(name, ".zst")
		}
		if module.Encoding == finders.UTF16 {
			file.Stored = "utf-16"
		}
		file.Path = names.claim(name)
		files = append(files, file)
	}
	return files, stringsUnknown
}

// writeStrings writes each distinct string as JSON, on a line of its own.
func writeStrings(w io.Writer, tables *finders.Tables) error {
	buffered := bufio.NewWriterSize(w, 256<<10)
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
