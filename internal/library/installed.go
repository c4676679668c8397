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

const (
	methodPath   = "PATH"
	methodNative = "native"
	methodNpm    = "npm"
)

// Installs finds the copies of Claude Code without running anything, the one
// that typing claude would start first. It looks only where the environment points.
func Installs(getenv func(string) string) []Install {
	var installs []Install
	// add takes a folder from the environment and a pattern below it.
	add := func(method, folder, pattern string) {
		if !filepath.IsAbs(folder) {
			return
		}
		matches, _ := fs.Glob(os.DirFS(folder), pattern) // fails only on a malformed pattern
		slices.SortStableFunc(matches, func(a, b string) int { return npm.CompareVersions(versionIn(b), versionIn(a)) })
		for _, match := range matches {
			path, err := release.Locate(filepath.Join(folder, match))
			if errors.Is(err, npm.ErrWrapper) {
				// It is still the install that claude would start, and opening it says what is missing.
				path, err = filepath.EvalSymlinks(filepath.Join(folder, match))
			}
			if err == nil && !slices.ContainsFunc(installs, func(known Install) bool { return known.Path == path }) {
				installs = append(installs, Install{Method: method, Path: path})
			}
		}
	}
	npmPackage := "node_modules/" + npm.Scope + "/" + npm.BaseName(npm.Script)
	for _, folder := range filepath.SplitList(getenv("PATH")) {
		if release.IsFile(filepath.Join(folder, "claude")) || release.IsFile(filepath.Join(folder, "claude.exe")) {
			// On Windows, and in ~/.claude/local, claude is a shell script beside node_modules.
			add(methodPath, folder, npmPackage)
			add(methodPath, folder, "claude")
			add(methodPath, folder, "claude.exe")
		}
	}
	home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	add(methodNative, home, ".local/bin/claude")
	add(methodNative, home, ".local/bin/claude.exe")
	add(methodNpm, home, ".claude/local/"+npmPackage)
	add(methodNpm, getenv("CLAUDE_CONFIG_DIR"), "local/"+npmPackage)
	add(methodNpm, getenv("APPDATA"), "npm/"+npmPackage)
	add(methodNative, home, ".local/share/claude/versions/*")
	add("Homebrew", getenv("HOMEBREW_PREFIX"), "Caskroom/claude-code/*/claude")
	add("winget", getenv("LOCALAPPDATA"), "Microsoft/WinGet/Packages/Anthropic.ClaudeCode_*/claude.exe")
	add("VS Code", home, ".vscode/extensions/anthropic.claude-code-*/resources/native-binary/claude*")
	return installs
}

// versionIn picks the version out of a path, so that the newest of several copies comes first.
func versionIn(path string) string {
	for _, part := range strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '-' }) {
		if npm.IsVersion(part) {
			return part
		}
	}
	return ""
}

// openInstalled passes over launchers, but says so, since what one starts
// cannot be known without running it.
func (l *Library) openInstalled() (*release.Release, error) {
	for _, install := range Installs(l.Getenv) {
		r, err := release.Open(install.Path)
		if err == nil && r.Layout == finders.Script && r.Version == "" {
			err = errors.Join(release.ErrUnrecognised, r.Close())
		}
		// A version manager's launcher can be an executable.
		if errors.Is(err, release.ErrUnrecognised) || errors.Is(err, elfscan.ErrNoPayload) {
			l.Note(install.Path + " is only a launcher; looking further")
			continue
		}
		if err == nil {
			r.Argument = "installed"
			l.Note("installed is " + install.Path)
		}
		return r, err
	}
	return nil, errors.New("found no installed Claude Code on PATH or in the usual places; pass its path or its version")
}
