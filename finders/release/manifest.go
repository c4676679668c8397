package release

import "ccassay/finders"

// ManifestName is the file that extract writes last, so its presence says that the folder is complete.
const ManifestName = "manifest.json"

// The most that an extracted folder holds.
const (
	MaxExtractedBytes = 1 << 30
	MaxExtractedFiles = 100_000
)

// Manifest describes a folder that extract wrote.
type Manifest struct {
	Releases  finders.List[finders.Identity] `json:"releases"`
	HasSource bool                           `json:"has_source"`
	// Notes says what is missing from the folder, and why.
	Notes finders.List[string]        `json:"notes"`
	Files finders.List[ExtractedFile] `json:"files"`
	// Folder is where it was written.
	Folder string `json:"-"`
}

// FileKind says what an extracted file is.
type FileKind string

// The kinds of extracted file.
const (
	KindSource  FileKind = "source"
	KindAsset   FileKind = "asset"
	KindStrings FileKind = "strings"
	KindArrays  FileKind = "arrays"
)

// ExtractedFile is one file of a Manifest.
type ExtractedFile struct {
	// Path is relative to the folder, with forward slashes.
	Path string `json:"path"`
	// Module is the name in the release, if the file has one.
	Module string   `json:"module,omitempty"`
	Kind   FileKind `json:"kind"`
	Entry  bool     `json:"entry,omitempty"`
	Bytes  int64    `json:"bytes"`
	// Stored is how Bun held the file, if not as it is written.
	Stored string `json:"stored,omitempty"`
	// Pretty is set for source that was laid out.
	Pretty bool `json:"pretty,omitempty"`
}

// The values of Stored.
const (
	StoredZstd  = "zstd"
	StoredUTF16 = "utf-16"
)
