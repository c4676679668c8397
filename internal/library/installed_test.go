package library

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

const mainPackage = "node_modules/@anthropic-ai/claude-code"

// tree makes files in a new folder. Content that starts with -> is the target of a link.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := buntest.WriteFile(t, root, name, []byte(content))
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			if os.Remove(path) != nil || os.Symlink(target, path) != nil {
				t.Skip("this system makes no symbolic links")
			}
		}
	}
	return root
}

func executable(version string) string { return string(buntest.Source(version, "run();").Bytes()) }

// withWrapper adds the npm wrapper, its install script not yet run, and the link that npm makes to it.
func withWrapper(files map[string]string) map[string]string {
	files[mainPackage+"/package.json"], files[mainPackage+"/bin/claude.exe"] = npmtest.Manifest("2.0.0").Content, npmtest.Placeholder.Content
	files["bin/claude"] = "->../" + mainPackage + "/bin/claude.exe"
	return files
}

func TestPathLeadsToTheProgram(t *testing.T) {
	program := executable("2.0.0")
	for name, c := range map[string]struct {
		files          map[string]string
		argument, want string
	}{
		"link":             {map[string]string{"a": "->b", "b": program}, "a", "2.0.0"},
		"script's package": {map[string]string{"p/cli.js": buntest.Script("1.0.0", "run();")}, "p", "1.0.0"},
		"tarball":          {map[string]string{"p": string(npmtest.Tarball(t, npmtest.Entry{Name: "package/claude.exe", Content: program}))}, "p", "2.0.0"},
		"filled wrapper":   {map[string]string{"p/bin/claude.exe": program}, "p", "2.0.0"},
		"local install":    {withWrapper(map[string]string{mainPackage + "-win32-arm64/claude.exe": program}), mainPackage, "2.0.0"},
		"global install":   {withWrapper(map[string]string{mainPackage + "/" + mainPackage + "-linux-x64/claude": program}), "bin/claude", "2.0.0"},
		"bare wrapper":     {withWrapper(map[string]string{}), "bin/claude", "this is the npm wrapper"},
		"other folder":     {map[string]string{"p/a.txt": "a"}, "p", "the folder holds no cli.js"},
		"broken link":      {map[string]string{"a": "->b"}, "a", "no such file"},
		"loop":             {map[string]string{"a": "->a"}, "a", "too many links"},
	} {
		d, err := describe(t, newLibrary(t, nil), filepath.Join(tree(t, c.files), c.argument))
		if d.Version != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %q and %v, want %q", name, d.Version, err, c.want)
		}
	}
}

func TestInstalledIsWhatClaudeWouldStart(t *testing.T) {
	const versions, launcher = ".local/share/claude/versions/", "is only a launcher"
	const pnpmStore = "global/5/.pnpm/@anthropic-ai+claude-code@1.0.9/" + mainPackage
	const pnpmShim = `exec "$basedir/node" "$basedir/` + pnpmStore + `/bin/claude.exe" "$@"`
	older, newer := executable("1.0.9"), executable("1.0.10")
	for name, c := range map[string]struct {
		files      map[string]string
		want, note string
	}{
		"nothing":          {nil, "found no installed Claude Code", ""},
		"PATH comes first": {map[string]string{"bin/claude": older, ".local/bin/claude": newer}, "1.0.9", "installed is"},
		"native link":      {map[string]string{".local/bin/claude": "->../share/claude/versions/1.0.9", versions + "1.0.9": older, versions + "1.0.10": newer}, "1.0.9", ""},
		"newest kept":      {map[string]string{versions + "1.0.9": older, versions + "1.0.10": newer}, "1.0.10", ""},
		"downloading":      {map[string]string{versions + "1.0.9": older, versions + "1.0.10": ""}, "1.0.9", ""},
		"others are named": {map[string]string{versions + "1.0.9": older, versions + "1.0.10": newer}, "1.0.10", "also installed, native: 1.0.9 at "},
		"pnpm":             {map[string]string{"bin/claude": pnpmShim, "bin/" + pnpmStore + "/bin/claude.exe": older, ".local/bin/claude": newer}, "1.0.9", ""},
		"beside a script":  {map[string]string{"bin/claude": "#!/bin/sh\n", "bin/" + mainPackage + "/bin/claude.exe": older}, "1.0.9", ""},
		"shell launcher":   {map[string]string{"bin/claude": "#!/bin/sh\nexec other\n", ".local/bin/claude": newer}, "1.0.10", launcher},
		"Node launcher":    {map[string]string{"bin/claude": "->../start.js", "start.js": "start();\n", ".local/bin/claude": newer}, "1.0.10", launcher},
		"native launcher":  {map[string]string{"bin/claude": string(buntest.Executable{}.Around(nil)), ".local/bin/claude": newer}, "1.0.10", launcher},
		"damaged":          {map[string]string{"bin/claude": older[:300], ".local/bin/claude": newer}, "truncated or damaged", ""},
		"bare wrapper":     {withWrapper(map[string]string{".local/bin/claude": newer}), "this is the npm wrapper", ""},
	} {
		home, notes := tree(t, c.files), ""
		l := newLibrary(t, map[string]string{"HOME": home, "PATH": filepath.Join(home, "bin")})
		l.Note = func(note string) { notes += note }
		d, err := describe(t, l, "installed")
		if d.Version != c.want && !strings.Contains(fmt.Sprint(err), c.want) || !strings.Contains(notes, c.note) {
			t.Errorf("%s: got %q, %v and the notes %q; want %q and %q", name, d.Version, err, notes, c.want, c.note)
		}
	}
}

func TestInstallsLookOnlyWhereTheEnvironmentPoints(t *testing.T) {
	t.Chdir(tree(t, map[string]string{"claude": executable("1.0.0"), ".local/bin/claude": executable("1.0.0")}))
	if found := Installs(func(name string) string { return map[string]string{"PATH": "."}[name] }); found != nil {
		t.Error(found)
	}
}

func TestEveryMethodOfInstallingIsFound(t *testing.T) {
	const extension = "/extensions/anthropic.claude-code-1.0.0-linux-x64/resources/native-binary/claude"
	environment := map[string]string{"HOME": ".", "XDG_DATA_HOME": "data", "APPDATA": "roaming", "LOCALAPPDATA": "local", "HOMEBREW_PREFIX": "brew"}
	for path, method := range map[string]string{
		"data/claude/versions/1.0.0":                                        "native",
		"brew/Caskroom/claude-code/1.0.0/claude":                            "Homebrew",
		"brew/Caskroom/claude-code@latest/1.0.0/claude":                     "Homebrew",
		"local/Microsoft/WinGet/Packages/Anthropic.ClaudeCode_x/claude.exe": "winget",
		".vscode" + extension + ".exe":                                      "VS Code",
		".vscode-server" + extension:                                        "VS Code",
		".vscode-insiders" + extension:                                      "VS Code Insiders",
		".cursor" + extension:                                               "Cursor",
		".windsurf" + extension:                                             "Windsurf",
		"Library/Application Support/Claude/claude-code/1.0.0/claude.app/Contents/MacOS/claude": "desktop app",
		"roaming/Claude/claude-code/1.0.0/claude.exe":                                           "desktop app",
	} {
		root := tree(t, map[string]string{path: executable("1.0.0")})
		found := Installs(func(name string) string { return filepath.Join(root, environment[name]) })
		if len(found) != 1 || found[0].Method != method || !strings.HasSuffix(filepath.ToSlash(found[0].Path), path) {
			t.Errorf("%s: got %v, want %s", path, found, method)
		}
	}
}
