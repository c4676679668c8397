package npm

import (
	"archive/tar"
	"bytes"
	"io"
	"strings"
	"testing"

	"ccassay/internal/testkit/npmtest"
)

func assertRefused(t *testing.T, tarball []byte, want string) {
	t.Helper()
	_, err := unpackProgram(bytes.NewReader(tarball), io.Discard)
	assertFails(t, err, want)
}

func TestTakesOnlyTheProgramAtTheTop(t *testing.T) {
	var program strings.Builder
	version, err := unpackProgram(bytes.NewReader(npmtest.Tarball(t,
		npmtest.Entry{Name: "package/../../cli.js", Content: "climbs"},
		npmtest.Entry{Name: "/package/claude", Content: "absolute"},
		npmtest.Entry{Name: "package/vendor/cli.js", Content: "nested"},
		npmtest.Entry{Name: "package/claude", Target: "../../elsewhere"},
		npmtest.Manifest("1.2.3"),
		npmtest.Entry{Name: "./package/cli.js", Content: "the program"},
	)), &program)
	if err != nil || version != "1.2.3" || program.String() != "the program" {
		t.Errorf("%q, %v", program.String(), err)
	}
}

func TestBadTarballs(t *testing.T) {
	claiming := func(name string, size int64) []byte {
		var archive bytes.Buffer
		if err := tar.NewWriter(&archive).WriteHeader(&tar.Header{Name: name, Size: size}); err != nil {
			t.Fatal(err)
		}
		return npmtest.Gzip(t, archive.Bytes())
	}
	for name, c := range map[string]struct {
		tarball []byte
		want    string
	}{
		"wrapper":       {npmtest.Tarball(t, npmtest.Manifest("2.0.0"), npmtest.Placeholder), "pass 2.0.0@" + HostPlatform() + " to download it"},
		"other package": {npmtest.Tarball(t, npmtest.Entry{Name: "package/package.json", Content: `{"name":"other","version":"1.0.0"}`}), "holds no cli.js"},
		"not tar":       {npmtest.Gzip(t, []byte("some text")), "damaged tarball"},
		"short entry":   {claiming("package/cli.js", 100), "damaged tarball"},
		"huge program":  {claiming("package/cli.js", 1<<40), "limit of 2 GiB"},
		"huge other":    {claiming("package/README.md", maxUnpacked), "limit of 2 GiB"},
	} {
		t.Run(name, func(t *testing.T) { assertRefused(t, c.tarball, c.want) })
	}
}

func TestBombAfterTheArchiveIsRefused(t *testing.T) {
	const member = 8 << 20
	bomb := append(npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: "run();"}),
		bytes.Repeat(npmtest.Gzip(t, make([]byte, member)), maxUnpacked/member)...)
	assertRefused(t, bomb, "limit of 2 GiB")
}

func TestEveryTruncationOfATarballIsRefused(t *testing.T) {
	tarball := npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: "run();"})
	for size := range tarball {
		assertRefused(t, tarball[:size], "truncated or damaged tarball")
	}
}
