package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ccassay/internal/cache"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
	"ccassay/internal/testkit/probetest"
)

// goldenSession plays one golden file in a folder of its own, with a registry on loopback.
type goldenSession struct {
	*session
	registry *npmtest.Registry
	// varying holds pairs: a text that differs between runs, and its name in a golden file.
	varying []string
}

func newGoldenSession(t *testing.T) *goldenSession {
	s, folder := &goldenSession{session: newSession(t), registry: npmtest.NewRegistry(t)}, t.TempDir()
	for _, fixtures := range []string{"checks", "lists", "transcripts"} {
		must(t, os.CopyFS(folder, os.DirFS(filepath.Join("../../testdata", fixtures))))
	}
	t.Chdir(folder)
	s.env["npm_config_registry"] = s.registry.URL
	s.varying = []string{
		s.registry.URL, "$REGISTRY", s.env["HOME"], "$HOME", s.env["CCASSAY_CACHE_DIR"], "$CACHE", folder, "$WORK",
		"ccassay " + toolVersion(), "ccassay VERSION", time.Now().Format(time.DateOnly), "YYYY-MM-DD",
	}
	return s
}

// setUp runs a command that prepares a file or the registry, and prints nothing.
func (s *goldenSession) setUp(name string, arguments []string) {
	switch name {
	case "write": // FILE LINE...
		s.write(arguments[0], []byte(strings.Join(arguments[1:], "\n")+"\n"))
	case "edit": // FILE ORIGINAL [OLD NEW]...
		s.write(arguments[0], []byte(s.edited(arguments[1], arguments[2:])))
	case "bundle": // FILE VERSION SCRIPT [TEXT-ASSET]...
		s.write(arguments[0], buntest.Source(arguments[1], s.read(arguments[2]), s.assets(arguments[3:])...).Bytes())
	case "compile": // FILE VERSION [program=early|later | arch=arm64 | damage=code | literal=TEXT | name=TEXT | format=NUMBER | stray=TEXT | asset=FILE]...
		s.compile(arguments[0], arguments[1], arguments[2:])
	case "fake": // FILE [FAULT]...; it skips the file where there is no sandbox
		withSandbox(s.session)
		s.write(arguments[0], []byte(s.read(probetest.Fake(s.t, arguments[1:]...).Path)))
	case "no-sandbox":
		delete(s.env, "PATH")
	case "publish": // VERSION CODE
		s.registry.PublishScript(arguments[0], buntest.Script(arguments[0], arguments[1]))
	case "tag": // TAG VERSION
		s.registry.Tag(arguments[0], arguments[1])
	case "deprecate": // VERSION WARNING
		s.registry.Deprecate(arguments[0], arguments[1])
	case "derive": // AREA NAME CONTENT
		area := (&cache.Cache{Folder: s.env["CCASSAY_CACHE_DIR"], Limit: math.MaxInt64}).Area(arguments[0])
		must(s.t, area.WriteFile(arguments[1], func(file *os.File) error { return os.WriteFile(file.Name(), []byte(arguments[2]), 0o644) }))
	case "publish-file": // VERSION SCRIPT, whose version is 9.0.0
		s.registry.PublishScript(arguments[0], s.edited(arguments[1], []string{"9.0.0", arguments[0]}))
	default:
		s.t.Fatalf("a golden file has no command %q", name)
	}
}

func (s *goldenSession) write(name string, content []byte) {
	buntest.WriteFile(s.t, ".", name, content)
}

func (s *goldenSession) read(name string) string {
	content, err := os.ReadFile(name)
	must(s.t, err)
	return string(content)
}

func (s *goldenSession) edited(original string, edits []string) string {
	text := s.read(original)
	for pair := range slices.Chunk(edits, 2) {
		if !strings.Contains(text, pair[0]) {
			s.t.Fatalf("%s has no %q", original, pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func (s *goldenSession) assets(names []string) (assets []buntest.Module) {
	for _, name := range names {
		assets = append(assets, buntest.Module{Name: name, Kind: buntest.Text, Contents: s.read(name)})
	}
	return assets
}

func (s *goldenSession) compile(name, version string, parts []string) {
	var image buntest.Image
	var assets []string
	isDamaged := false
	for _, part := range parts {
		switch key, value, _ := strings.Cut(part, "="); key {
		case "program":
			image = buntest.Assistant(version, value == "later")
		case "arch":
			image.ARM64 = value == "arm64"
		case "damage":
			isDamaged = true
		case "literal":
			image.Literals = append(image.Literals, value)
		case "name":
			image.Names = append(image.Names, value)
		case "stray":
			image.Stray = value
		case "asset":
			assets = append(assets, value)
		case "format":
			format, err := strconv.Atoi(value)
			must(s.t, err)
			image.Format = format
		default:
			s.t.Fatalf("compile takes no %q", key)
		}
	}
	file := buntest.Compiled(version, image, s.assets(assets)...).Bytes()
	if isDamaged {
		const reservesFrame, noInstruction = "\x48\x8d\xa4\x24", "\x06\x06\x06\x06"
		file = bytes.Replace(file, []byte(reservesFrame), []byte(noInstruction), 1)
	}
	s.write(name, file)
}
