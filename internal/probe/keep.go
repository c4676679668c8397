package probe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"ccassay/finders/recording"
	"ccassay/internal/probe/sandbox"
)

// checkKeepFolder refuses, before any time is spent, a folder in which two probes' files could mix.
func checkKeepFolder(folder string) error {
	if folder == "" {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot keep the requests: %w", err)
	}
	if len(entries) > 0 {
		return fmt.Errorf("cannot keep the requests: %s is not empty; name a new folder", folder)
	}
	return nil
}

// keep saves the record under names of ccassay's choosing, never the release's.
func keep(played *recording.Recording, folder string) error {
	if folder == "" {
		return nil
	}
	files := sandbox.Files{}
	for _, run := range played.Runs {
		for kind, requests := range map[string][]recording.Request{"request": run.Requests, "side-request": run.Side} {
			for i, request := range requests {
				files[fmt.Sprintf("%s-%s-%02d.json", run.Name, kind, i+1)] = sandbox.File{Data: request.Body}
			}
		}
		if run.Transcript != nil {
			files[run.Name+"-transcript.jsonl"] = sandbox.File{Data: run.Transcript}
		}
		if run.Output != "" {
			files[run.Name+"-output.txt"] = sandbox.File{Data: []byte(run.Output + "\n")}
		}
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	return files.Write(root)
}
