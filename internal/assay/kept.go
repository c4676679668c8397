package assay

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/finders/recording"
	"ccassay/internal/parallel"
	"ccassay/internal/probe/sandbox"
)

const (
	readingName = "reading.json"
	// A whole probe keeps about 40 MB.
	maxKeptFile, maxKeptBytes = 64 << 20, 1 << 30
)

// kept is the content of a folder that probe --keep wrote. It has all that check needs, so that it can stand for the release.
type kept struct {
	recording.Set
	reading
}

// reading is what was read from the release's bytes.
type reading struct {
	Artefact Artefact      `json:"artefact"`
	Findings []keptFinding `json:"findings"`
}

// keptFinding spells out each fact, since a fact's usual JSON loses its text.
type keptFinding struct {
	finders.Finding
	Facts []finders.Fact `json:"facts"`
}

// CheckNewFolder refuses, before any time is spent, a folder in which the files of two probes could mix.
func CheckNewFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", folder)
	}
	return nil
}

func keep(folder string, subject Subject, recorded recording.Set) error {
	var read reading
	parallel.All(func() { read.Artefact = subject.artefact() }, func() {
		for _, finding := range subject.read(builtin.Checks()).Findings {
			read.Findings = append(read.Findings, keptFinding{finding, finding.Facts})
		}
	})
	files, err := recorded.Files()
	if err != nil {
		return err
	}
	files[readingName], err = json.MarshalIndent(read, "", " ")
	return cmp.Or(err, writeFolder(folder, files))
}

// writeFolder overwrites nothing.
func writeFolder(folder string, contents map[string][]byte) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	files := sandbox.Files{}
	for name, content := range contents {
		files[name] = sandbox.File{Data: content}
	}
	return files.Write(root)
}

// readKept reads nothing outside the folder, which may be a stranger's.
func readKept(folder string) (*kept, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	room := int64(maxKeptBytes)
	read := func(name string) ([]byte, error) {
		info, err := root.Stat(name)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular() || info.Size() > maxKeptFile:
			return nil, fmt.Errorf("%s is not a plain file of up to %d MiB", name, maxKeptFile>>20)
		case info.Size() > room:
			return nil, fmt.Errorf("the recordings are over the limit of %d GiB", maxKeptBytes>>30)
		}
		room -= info.Size()
		content, err := root.ReadFile(name)
		if err == nil && path.Ext(name) == ".json" && !json.Valid(content) {
			return nil, fmt.Errorf("%s is damaged: it is not valid JSON", name)
		}
		return content, err
	}
	k := &kept{}
	k.Set, err = recording.ReadSet(read)
	if err != nil {
		return nil, err
	}
	encoded, err := read(readingName)
	if err != nil {
		return nil, err
	}
	return k, json.Unmarshal(encoded, &k.reading)
}

// read gives the verdicts of reading: for a folder, those that were kept.
func (s Subject) read(checks check.Set) check.Report {
	report := checks.Read(s.Build)
	if s.kept == nil {
		return report
	}
	report.Release = s.Identity
	for i, unread := range report.Findings {
		if at := slices.IndexFunc(s.kept.Findings, func(f keptFinding) bool { return f.Check == unread.Check }); at >= 0 {
			report.Findings[i] = s.kept.Findings[at].Finding
			report.Findings[i].Facts = s.kept.Findings[at].Facts
		}
	}
	return report
}
