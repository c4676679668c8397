// Package locate finds the files in which Claude Code keeps conversations, and names them without naming their user.
package locate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// Extension ends the name of every transcript.
const Extension = ".jsonl"

// longestName is where Claude Code cuts the name of a project's folder.
const longestName = 200

// Home is one user's store of conversations.
type Home struct {
	folder, config string
	// projectName replaces the name that is derived from a working folder.
	projectName string
	users       []string
}

// NewHome reads the variables that Claude Code does.
func NewHome(getenv func(string) string) Home {
	h := Home{folder: getenv("HOME"), config: getenv("CLAUDE_CONFIG_DIR")}
	if runtime.GOOS == "windows" {
		h.folder = cmp.Or(getenv("USERPROFILE"), h.folder)
	}
	h.users = []string{getenv("USER"), getenv("USERNAME")}
	if h.folder != "" {
		h.users = append(h.users, filepath.Base(h.folder))
	}
	name := getenv("CLAUDE_CODE_PROJECT_DIR_NAME")
	if h.config != "" && IsName(name) {
		h.projectName = name
	}
	if h.config == "" && h.folder != "" {
		h.config = filepath.Join(h.folder, ".claude")
	}
	return h
}

// Folder is the user's home folder.
func (h Home) Folder() string { return h.folder }

// Projects is the folder that holds every project's conversations.
func (h Home) Projects() (string, error) {
	if h.config == "" {
		return "", errors.New("neither CLAUDE_CONFIG_DIR nor a home folder is set")
	}
	return filepath.Abs(filepath.Join(norm.NFC.String(h.config), "projects"))
}

func dashed(path string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(path)) {
		if !isAlphanumeric(rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return string(name)
}

// ProjectName is the name of the folder for the conversations held in cwd.
func ProjectName(cwd string) string {
	name := dashed(cwd)
	if len(name) <= longestName {
		return name
	}
	// This is Java's string hash, which Claude Code appends in base 36.
	var hash int32
	for _, unit := range utf16.Encode([]rune(cwd)) {
		hash = 31*hash + int32(unit)
	}
	return name[:longestName] + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// Location is where a project's folder or a conversation's file is, or would be.
type Location struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}

// Locate finds the conversation id of the working folder dir, or with no id, the folder that holds them.
func (h Home) Locate(dir, id string) (Location, error) {
	projects, err := h.Projects()
	if err != nil {
		return Location{}, err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return Location{}, err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		dir = resolved
	}
	// Releases differ on whether they compose accents. The newest do so only on macOS.
	names := []string{ProjectName(dir), ProjectName(norm.NFC.String(dir))}
	if runtime.GOOS == "darwin" {
		slices.Reverse(names)
	}
	if h.projectName != "" {
		names = slices.Insert(names, 0, h.projectName)
	}
	within := func(name string) string {
		if id == "" {
			return filepath.Join(projects, name)
		}
		return filepath.Join(projects, name, id+Extension)
	}
	for _, name := range names {
		if exists(within(name)) {
			return Location{Path: within(name), Exists: true}, nil
		}
	}
	// Older executables end a long name with a hash of their runtime's.
	matches, err := existing(projects, within, func(candidate string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return len(name) > longestName && strings.HasPrefix(candidate, name[:longestName+1])
		})
	})
	switch {
	case err != nil || len(matches) == 0:
		return Location{Path: within(names[0])}, err
	case len(matches) > 1:
		return Location{}, fmt.Errorf("%d project folders start with the same %d characters; name the conversation's id or file", len(matches), longestName)
	}
	return Location{Path: matches[0], Exists: true}, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// existing lists the paths that exist within the accepted projects.
func existing(projects string, within func(name string) string, accept func(name string) bool) (paths []string, err error) {
	entries, err := os.ReadDir(projects)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if accept(entry.Name()) && exists(within(entry.Name())) {
			paths = append(paths, within(entry.Name()))
		}
	}
	return paths, err
}

// IsName reports whether text can name a project or a conversation: 1 to 64 letters, digits, _ or -.
func IsName(text string) bool {
	return text != "" && len(text) <= 64 && dashed(text) == strings.ReplaceAll(text, "_", "-")
}

// IsID reports whether text has the shape of a conversation's id.
func IsID(text string) bool {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdefABCDEF", r) {
			return '0'
		}
		return r
	}, text) == "00000000-0000-0000-0000-000000000000"
}

// Resolve turns a file, a folder or an id into a path. An id is sought in the
// project of the current folder, then in all others. Its errors name no folder.
func (h Home) Resolve(argument string) (string, error) {
	info, err := os.Stat(argument)
	if err == nil && (!info.IsDir() || !IsID(argument)) {
		return argument, nil
	}
	if !IsID(argument) {
		return "", h.WithoutPaths(err)
	}
	path, err := h.search(argument)
	lower := strings.ToLower(argument)
	if err != nil && lower != argument {
		return h.search(lower)
	}
	return path, err
}

func (h Home) search(id string) (string, error) {
	here, err := h.Locate(".", id)
	if err == nil && here.Exists {
		return here.Path, nil
	}
	projects, err := h.Projects()
	if err != nil {
		return "", err
	}
	within := func(name string) string { return filepath.Join(projects, name, id+Extension) }
	matches, err := existing(projects, within, func(string) bool { return true })
	switch {
	case err != nil:
		return "", h.WithoutPaths(err)
	case len(matches) == 0:
		return "", fmt.Errorf("no project has a conversation %s; check CLAUDE_CONFIG_DIR, or name the file", id)
	case len(matches) > 1:
		return "", fmt.Errorf("%d projects have a conversation %s; run this in its working folder, or name the file", len(matches), id)
	}
	return matches[0], nil
}
