//go:build releases

package jsprint

import (
	"bytes"
	"io"
	"testing"

	"ccassay/internal/testkit/releasetest"
)

func TestReleasesKeepTheirTokensAndTheirMeaning(t *testing.T) {
	for _, version := range []string{"1.0.128", "2.1.112", "2.1.113@win32-x64", "2.1.217@linux-x64", "2.1.337@linux-x64"} {
		parsed := 0
		for _, module := range releasetest.Open(t, version).Modules {
			var out bytes.Buffer
			if err := Write(&out, module.Source); err != nil {
				t.Fatalf("%s, %s: %v", version, module.Name, err)
			}
			assertSameTokens(t, module.Source, out.Bytes())
			want, err := syntaxTree(module.Source)
			if err != nil {
				continue // the parser lacks some new syntax
			}
			parsed++
			if got, err := syntaxTree(out.Bytes()); got != want {
				t.Errorf("%s, %s parses differently: %v", version, module.Name, err)
			}
		}
		if parsed == 0 {
			t.Errorf("no module of %s could be parsed", version)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	source := releasetest.Open(b, "2.1.112").Modules[0].Source
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		if err := Write(io.Discard, source); err != nil {
			b.Fatal(err)
		}
	}
}
