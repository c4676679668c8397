package rules

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// Schema is the JSON Schema of a rule, for editors.
//
//go:embed rule.schema.json
var Schema string

// Names lists the built-in sets of rules.
func Names() (names []string) {
	entries, _ := builtinFiles.ReadDir("builtin") // the folder is embedded
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

// File returns the YAML of a built-in set, or nil if none has that name.
func File(name string) []byte {
	file, _ := builtinFiles.ReadFile("builtin/" + strings.ToLower(name) + ".yaml")
	return file
}

// Load reads the rules of each source: the name of a built-in set, or else the path of a file or of
// a folder. A file that two sources name is read once.
func Load(sources ...string) ([]Rule, error) {
	var l loader
	for _, source := range sources {
		if err := l.load(source); err != nil {
			return nil, err
		}
	}
	return l.rules, nil
}

type loader struct {
	parser
	sets  []string
	files []fs.FileInfo
}

func (l *loader) load(source string) error {
	if set, name := File(source), strings.ToLower(source); set != nil {
		if slices.Contains(l.sets, name) {
			return nil
		}
		l.sets = append(l.sets, name)
		return inFile(name, l.parse(name, set))
	}
	info, err := os.Stat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%q is neither a file, a folder nor a built-in set of rules (%s)", source, strings.Join(Names(), ", "))
	case err != nil:
		return err
	case !info.IsDir():
		return l.loadFile(source, source)
	}
	paths, err := ruleFilesIn(source)
	if err != nil {
		return inFile(source, err)
	}
	for _, path := range paths {
		if err := l.loadFile(source, path); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) loadFile(source, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || slices.ContainsFunc(l.files, func(read fs.FileInfo) bool { return os.SameFile(read, info) }) {
		return err
	}
	l.files = append(l.files, info)
	content, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return err
	}
	return inFile(path, l.parse(source, content))
}

// ruleFilesIn passes over what is hidden, such as .github and the ._ files that a Mac leaves.
func ruleFilesIn(folder string) (paths []string, err error) {
	const maxEntries = 10_000
	entries, files := 0, os.DirFS(folder)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		entries++
		switch {
		case err != nil || name == ".":
			return err
		case entries > maxEntries:
			return fmt.Errorf("a folder of rules is limited to %d files and folders", maxEntries)
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), ".") || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name))):
			return nil
		}
		if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a plain file", name)
		}
		paths = append(paths, filepath.Join(folder, filepath.FromSlash(name)))
		return nil
	})
	if err == nil && paths == nil {
		return nil, errors.New("it holds no file that ends in .yaml or .yml")
	}
	return paths, err
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}
