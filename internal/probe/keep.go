package probe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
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
func (c *conversation) keep(folder string) error {
	if folder == "" {
		return nil
	}
	files := sandbox.Files{}
	for run, exchange := range map[string]Exchange{"fresh": c.fresh, "resumed": c.resumed} {
		for kind, requests := range map[string][]standin.Request{"request": exchange.Requests, "side-request": exchange.Side} {
			for i, request := range requests {
				files[fmt.Sprintf("%s-%s-%02d.json", run, kind, i+1)] = sandbox.File{Data: []byte(request.Body)}
			}
		}
		if transcript, ok := exchange.transcript(); ok {
			files[run+"-transcript.jsonl"] = sandbox.File{Data: transcript}
		}
		if exchange.Output != "" {
			files[run+"-output.txt"] = sandbox.File{Data: []byte(exchange.Output + "\n")}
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
