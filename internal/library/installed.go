package library

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccassay/elfscan"
	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/npm"
)

// Install is a copy of Claude Code on this machine.
type Install struct {
	Method string `json:"method"`
	Path   string `json:"path"`
}

// place is where one method of installing puts its copies.
type place struct {
	method string
	// folder comes from the environment, and pattern is a glob below it.
	folder, pattern string
}

const (
	methodPath   = "PATH"
	methodNative = "native"
	methodNpm    = "npm"

	npmPackage = "node_modules/" + npm.Scope + "/claude-code"
)

// editors keep their extensions below these folders of the home. The server folders serve SSH, WSL and containers.
var editors = []struct{ name, folder string }{
	{"VS Code", ".vscode"}, {"VS Code", ".vscode-server"},
	{"VS Code Insiders", ".vscode-insiders"}, {"VS Code Insiders", ".vscode-server-insiders"},
	{"VSCodium", ".vscode-oss"}, {"VSCodium", ".vscodium-server"},
	{"Cursor", ".cursor"}, {"Cursor", ".cursor-server"},
	{"Windsurf", ".windsurf"}, {"Windsurf", ".windsurf-server"},
}

func homeOf(getenv func(string) string) string { return cmp.Or(getenv("HOME"), getenv("USERPROFILE")) }

// places has those that typing claude would reach first.
func places(getenv func(string) string) (all []place) {
	for _, folder := range filepath.SplitList(getenv("PATH")) {
		if shimmed := shimmedPackage(filepath.Join(folder, "claude")); shimmed != "" {
			all = append(all, place{methodPath, filepath.Dir(shimmed), filepath.Base(shimmed)})
		}
		all = append(all, place{methodPath, folder, "claude"}, place{methodPath, folder, "claude.exe"})
	}
	home := homeOf(getenv)
	all = append(all,
		place{methodNative, home, ".local/bin/claude"},
		place{methodNative, home, ".local/bin/claude.exe"},
		place{methodNpm, home, ".claude/local/" + npmPackage},
		place{methodNpm, getenv("CLAUDE_CONFIG_DIR"), "local/" + npmPackage},
		place{methodNpm, getenv("APPDATA"), "npm/" + npmPackage},
		place{methodNative, getenv("XDG_DATA_HOME"), "claude/versions/*"},
		place{methodNative, home, ".local/share/claude/versions/*"},
		place{"Homebrew", getenv("HOMEBREW_PREFIX"), "Caskroom/claude-code/*/claude"},
		place{"Homebrew", getenv("HOMEBREW_PREFIX"), "Caskroom/claude-code@latest/*/claude"},
		place{"winget", getenv("LOCALAPPDATA"), "Microsoft/WinGet/Packages/Anthropic.ClaudeCode_*/claude.exe"},
	)
	for _, editor := range editors {
		all = append(all, place{editor.name, home, editor.folder + "/extensions/anthropic.claude-code-*/resources/native-binary/claude*"})
	}
	return append(all,
		place{"desktop app", home, "Library/Application Support/Claude/claude-code/*/claude.app/Contents/MacOS/claude"},
		place{"desktop app", getenv("APPDATA"), "Claude/claude-code/*/claude.exe"},
	)
}

// shimmedPackage returns the npm package that a small shell script starts, or the empty text. The scripts
// of pnpm, and of npm on Windows, name it from their own folder; that of ~/.claude/local lies beside it.
func shimmedPackage(script string) string {
	const largestShim = 16 << 10
	info, err := os.Stat(script)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestShim {
		return ""
	}
	content, _ := os.ReadFile(script) // what cannot be read names no package
	relative := npmPackage
	for _, quoted := range strings.Split(string(content), `"$basedir/`)[1:] {
		quoted, _, _ = strings.Cut(quoted, `"`)
		if end := strings.LastIndex(quoted, npm.Scope+"/claude-code/"); end >= 0 {
			relative = quoted[:end] + npm.Scope + "/claude-code"
		}
	}
	return filepath.Join(filepath.Dir(script), relative)
}

// Installs finds the copies of Claude Code without running anything, the one
// that typing claude would start first. It looks only where the environment points.
func Installs(getenv func(string) string) (installs []Install) {
	for _, each := range places(getenv) {
		for _, path := range each.programs() {
			if !slices.ContainsFunc(installs, func(known Install) bool { return known.Path == path }) {
				installs = append(installs, Install{Method: each.method, Path: path})
			}
		}
	}
	return installs
}

// programs has the newest first.
func (p place) programs() (paths []string) {
	if !filepath.IsAbs(p.folder) {
		return nil
	}
	matches, _ := fs.Glob(os.DirFS(p.folder), p.pattern) // fails only on a malformed pattern
	slices.SortStableFunc(matches, func(a, b string) int { return npm.CompareVersions(versionIn(b), versionIn(a)) })
	for _, match := range matches {
		path, err := release.Locate(filepath.Join(p.folder, match))
		if errors.Is(err, npm.ErrWrapper) {
			// It is still the install that claude would start, and opening it says what is missing.
			path, err = filepath.EvalSymlinks(filepath.Join(p.folder, match))
		}
		isDownloading := versionIn(match) != "" && isEmptyFile(path)
		if err == nil && !isDownloading {
			paths = append(paths, path)
		}
	}
	return paths
}

func isEmptyFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// versionIn picks the version out of a path, or returns the empty text.
func versionIn(path string) string {
	for _, part := range strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '-' }) {
		if npm.IsVersion(part) {
			return part
		}
	}
	return ""
}

var errLauncher = errors.New("only a launcher")

func (i Install) open() (*release.Release, error) {
	r, err := release.Open(i.Path)
	if err == nil && r.Layout == finders.Script && r.Version == "" {
		return nil, errors.Join(errLauncher, r.Close())
	}
	// A version manager's launcher can be an executable.
	if errors.Is(err, release.ErrUnrecognised) || errors.Is(err, elfscan.ErrNoPayload) {
		return nil, errLauncher
	}
	return r, err
}

// openInstalled passes over launchers, but says so, since what one starts
// cannot be known without running it.
func (l *Library) openInstalled() (*release.Release, error) {
	installs := Installs(l.Getenv)
	for i, install := range installs {
		r, err := install.open()
		if errors.Is(err, errLauncher) {
			l.Note(install.Path + " is only a launcher; looking further")
			continue
		}
		if err == nil {
			r.Label, r.Argument = cmp.Or(r.Version, wordInstalled), wordInstalled
			l.Note("installed is " + install.Path)
		}
		l.noteOthers(installs[i+1:])
		return r, err
	}
	return nil, errors.New("found no installed Claude Code on PATH or in the usual places; pass its path or its version")
}

// noteOthers names the other copies, since an editor or the desktop app runs its own.
func (l *Library) noteOthers(others []Install) {
	for _, other := range others {
		r, err := other.open()
		if errors.Is(err, errLauncher) {
			continue
		}
		version := ""
		if err == nil {
			version = r.Version
			_ = r.Close() // it was only read
		}
		l.Note("also installed, " + other.Method + ": " + cmp.Or(version, "unknown version") + " at " + other.Path)
	}
}
