package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"

	"ccassay/finders"
)

const (
	// IndexName is the file that holds all of a Set but the bodies, transcripts and output.
	IndexName = "recordings.json"
	format    = 1
	// topLevelScenario has its files beside the index, where scripts look for them.
	topLevelScenario = "conversation"
)

// Set is recordings of one release under one configuration.
type Set struct {
	Release       finders.Identity `json:"release"`
	Configuration Configuration    `json:"configuration"`
	// Recordings is by scenario.
	Recordings map[string]*Recording `json:"recordings"`
}

type index struct {
	Format int `json:"format"`
	Set
}

// Files lays the set out as files, by slash-separated name. No name is of the release's choosing.
func (s Set) Files() (map[string][]byte, error) {
	encoded, err := json.MarshalIndent(index{format, s}, "", " ")
	files := map[string][]byte{IndexName: encoded}
	return files, errors.Join(err, s.eachRun(func(prefix string, run *Run) error {
		for name, request := range run.requestFiles() {
			files[prefix+name] = request.Body
		}
		if run.Transcript != nil {
			files[prefix+transcriptFile] = run.Transcript
		}
		if run.Output != "" {
			files[prefix+outputFile] = []byte(run.Output + "\n")
		}
		return nil
	}))
}

// ReadSet is the reverse of Files. read returns fs.ErrNotExist for a file that is not there.
func ReadSet(read func(name string) ([]byte, error)) (Set, error) {
	encoded, err := read(IndexName)
	if err != nil {
		return Set{}, err
	}
	var stored index
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return Set{}, fmt.Errorf("%s is damaged: %w", IndexName, err)
	}
	if stored.Format != format {
		return Set{}, fmt.Errorf("%s has format %d, and this ccassay reads format %d; record it again", IndexName, stored.Format, format)
	}
	return stored.Set, stored.eachRun(func(prefix string, run *Run) (err error) {
		for name, request := range run.requestFiles() {
			request.Body, err = read(prefix + name)
			if err != nil {
				return err
			}
		}
		transcript, transcriptErr := read(prefix + transcriptFile)
		output, outputErr := read(prefix + outputFile)
		run.Transcript, run.Output = transcript, string(output[:max(len(output)-len("\n"), 0)])
		return errors.Join(unlessAbsent(transcriptErr), unlessAbsent(outputErr))
	})
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

const transcriptFile, outputFile = "-transcript.jsonl", "-output.txt"

// Folder is where a scenario's files are, among those of a Set.
func Folder(scenario string) string {
	if scenario == topLevelScenario {
		return "."
	}
	return path.Join("scenarios", scenario)
}

// eachRun gives visit each run, with the start of its files' names.
func (s Set) eachRun(visit func(prefix string, run *Run) error) error {
	for name, first := range s.Recordings {
		if first == nil {
			return fmt.Errorf("%s is damaged: %s is empty", IndexName, name)
		}
		for take, played := range append([]*Recording{first}, first.Repeats...) {
			if played == nil {
				return fmt.Errorf("%s is damaged: a repeat of %s is empty", IndexName, name)
			}
			folder := Folder(name)
			if take > 0 {
				folder = path.Join("repeats", name+"-"+strconv.Itoa(take))
			}
			for i := range played.Runs {
				if err := visit(path.Join(folder, played.Runs[i].Name), &played.Runs[i]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// requestFiles returns each request by the end of its file's name.
func (r *Run) requestFiles() map[string]*Request {
	files := map[string]*Request{}
	for i := range r.Requests {
		files[fmt.Sprintf("-request-%02d.json", i+1)] = &r.Requests[i]
	}
	for i := range r.Side {
		files[fmt.Sprintf("-side-request-%02d.json", i+1)] = &r.Side[i]
	}
	return files
}
