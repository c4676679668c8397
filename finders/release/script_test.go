package release

import (
	"fmt"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
)

// published has the shape of a real cli.js, and several near misses of its ending.
const published = "#!/usr/bin/env node\n// " + copyrightNotice + "\n// Version: 1.0.0\n" +
	"var init=lazy(()=>{});init();\n" +
	"var guide=`\nasync function main() {\n  use(process.argv);\n}\nmain();\n`;" +
	"function effect(){async function load(){await get()}load();return 1}\n" +
	"async function other(){}other();" +
	"async function start(){let a=process.argv.slice(2);await run(a)}start();\n"

func readsAsScript(source string) error {
	r := &Release{Path: "cli.js"}
	r.File = []byte(source)
	return r.readScript()
}

func TestPublishedScriptIsRefusedWhereverItIsCut(t *testing.T) {
	lastCall := strings.LastIndex(published, "start()")
	for _, ending := range []string{"", "\n"} {
		for size := len("#!/usr/bin/env node"); size < lastCall+len("start()"); size++ {
			err := readsAsScript(published[:size] + ending)
			if !strings.Contains(fmt.Sprint(err), "truncated") {
				t.Errorf("cut after %q: %v", published[max(size-30, 0):size], err)
			}
		}
	}
}

func TestWholeScriptOpensAsPeopleSaveAndPatchIt(t *testing.T) {
	for name, c := range map[string]struct {
		source  string
		isCheap bool
	}{
		"as published":     {published, true},
		"with exports":     {strings.TrimSpace(published) + "export{init as a};\n\n", true},
		"CRLF and BOM":     {byteOrderMark + strings.ReplaceAll(strings.TrimPrefix(published, "#!/usr/bin/env node\n"), "\n", "\r\n"), true},
		"no last line end": {strings.TrimSpace(published), true},
		"patched":          {published + "patch();\n//# sourceMappingURL=cli.js.map", false},
		"awaited":          {strings.Replace(published, "}start();", "}\nawait start().catch(report);", 1), false},
	} {
		err := readsAsScript(c.source)
		if err != nil || endsByCallingMain([]byte(strings.TrimSpace(c.source))) != c.isCheap {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestVerifiedScriptNeedsNoKnownEnding(t *testing.T) {
	path := buntest.WriteFile(t, t.TempDir(), "cli.js", []byte("// "+copyrightNotice+"\nprogram.parse();\n"))
	r, err := OpenVerified(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	_ = r.Close()
	if _, err := OpenFile(path); err == nil {
		t.Error("it opens unverified too")
	}
}

func FuzzScript(f *testing.F) {
	f.Add(published)
	f.Add("// " + copyrightNotice + "\nasync function a(){process.argv}a();export{a};")
	f.Fuzz(func(t *testing.T, source string) {
		buntest.AssertFrugal(t, len(source), 256, func() { _ = readsAsScript(source) })
	})
}
