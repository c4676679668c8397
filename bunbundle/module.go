package bunbundle

import (
	"bytes"
	"fmt"
	"strings"

	"ccassay/finders"
)

const (
	unixRoot    = "/$bunfs/"
	windowsRoot = "B:/~BUN/"

	encodingLatin1 = 1
	encodingUTF16  = 2
	formatESM      = 1
	lastJSLoader   = 3 // JSX, JS, TS and TSX come first
	loaderFile     = 5

	zstdMagic = "\x28\xb5\x2f\xfd"
)

// Module is one record of the module table: a JavaScript module or an asset.
type Module struct {
	// Contents is the bytes as stored.
	Contents []byte
	Encoding finders.Encoding
	IsESM    bool

	name     []byte
	loader   byte
	inflater *inflater
}

func isVirtual(name []byte) bool {
	return bytes.HasPrefix(name, []byte(unixRoot)) || bytes.HasPrefix(name, []byte(windowsRoot))
}

// diskRoot is the length of the / or C:/ that begins an absolute path, or 0.
func diskRoot(name []byte) int {
	switch {
	case bytes.HasPrefix(name, []byte("/")):
		return len("/")
	case len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\'):
		return len("C:/")
	}
	return 0
}

// Name is the module's path in Bun's virtual file system or, if it was compiled in place, on disk.
func (m *Module) Name() string { return string(m.name) }

// RelativeName is Name without the root that Bun puts before every path.
func (m *Module) RelativeName() string {
	if !isVirtual(m.name) {
		return string(m.name[diskRoot(m.name):])
	}
	return strings.TrimPrefix(string(m.name[len(unixRoot):]), "root/")
}

// IsJavaScript goes by the loader, since an asset can be named *.js and the entry need not be.
func (m *Module) IsJavaScript() bool { return m.loader <= lastJSLoader }

// IsCompressed reports a zstd asset, which only its first bytes give away.
func (m *Module) IsCompressed() bool {
	return m.loader == loaderFile && bytes.HasPrefix(m.Contents, []byte(zstdMagic))
}

// Decode returns the file that went in: inflated, and as UTF-8 if Bun stored it as a string.
func (m *Module) Decode() ([]byte, error) {
	if !m.IsCompressed() {
		return m.Encoding.Decode(m.Contents), nil
	}
	content, err := m.inflater.inflate(m)
	if err != nil {
		return nil, fmt.Errorf("asset %s %w", m.RelativeName(), err)
	}
	return content, nil
}
