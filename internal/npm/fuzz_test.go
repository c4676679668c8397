package npm

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"testing"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// FuzzTarball compresses most inputs itself, since a changed byte of gzip only ever fails the checksum.
func FuzzTarball(f *testing.F) {
	program := npmtest.Entry{Name: "package/cli.js", Content: "run();\n"}
	f.Add(npmtest.Tar(f, npmtest.Manifest("1.0.0"), program), true)
	f.Add(npmtest.Tar(f, npmtest.Manifest("1.0.0"), npmtest.Placeholder), true)
	f.Add(npmtest.Tar(f, npmtest.Entry{Name: "package/claude", Target: "../é"}), true)
	f.Add(npmtest.Tarball(f, program), false)
	f.Fuzz(func(t *testing.T, archive []byte, compress bool) {
		// The buffers have a fixed size, and a tar header can claim a megabyte.
		const buffers = 2 << 20
		if compress {
			archive = npmtest.Gzip(t, archive)
		}
		buntest.AssertFrugal(t, buffers+len(archive), 4, func() { _, _ = unpackProgram(bytes.NewReader(archive), io.Discard) })
	})
}

func FuzzPackument(f *testing.F) {
	f.Add([]byte(`{"dist-tags":{"latest":"1.0.1"},"versions":{"1.0.0":{"deprecated":"two\nlines","dist":{"tarball":"x","integrity":"sha512-AA=="}},` +
		`"1.0.1":{"optionalDependencies":{"@anthropic-ai/claude-code-linux-x64":"1.0.1"}},"../up":{},"1.0.2-beta.1":null}}`))
	f.Add([]byte("1.0.1\n1.0.0\n1.0.1 wrapper\n1.0.0 tag stable\n1.0.0 deprecated \"old\""))
	f.Fuzz(func(t *testing.T, document []byte) {
		var fetched, cached *Catalog
		buntest.AssertFrugal(t, len(document), 128, func() {
			fetched, _ = parsePackument(bytes.NewReader(document))
			cached = decodeCatalog(string(document))
		})
		for _, catalog := range []*Catalog{fetched, cached} {
			if catalog == nil {
				continue
			}
			for _, version := range catalog.Versions {
				if bytes.ContainsAny([]byte(version), "/\\@ \n\x00") || !catalog.Has(version) {
					t.Fatalf("%q is listed as a version", version)
				}
				_, _, _ = catalog.tarballs[version].digest()
			}
			again := decodeCatalog(string(catalog.encode()))
			isSame := again != nil && slices.Equal(again.Versions, catalog.Versions) && maps.Equal(again.Tags, catalog.Tags) && maps.Equal(again.Deprecated, catalog.Deprecated)
			if catalog.Versions != nil && !isSame {
				t.Fatalf("the cached form of %v reads back as %+v", catalog.Versions, again)
			}
		}
	})
}
