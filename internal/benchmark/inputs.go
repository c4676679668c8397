//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders/marker"
	"ccassay/finders/release"
	"ccassay/internal/cache"
	"ccassay/internal/extract"
	"ccassay/internal/library"
	"ccassay/internal/npm"
	"ccassay/internal/testkit/transcripttest"
)

// writeInput creates the file or folder KIND-DETAIL in the current folder.
func writeInput(name string) error {
	kind, detail, _ := strings.Cut(name, "-")
	count, _ := strconv.Atoi(detail)
	switch kind {
	case "file":
		return withRelease(detail, func(r *release.Release) error { return linkOrCopy(r, name) })
	case "source":
		return withRelease(detail, func(r *release.Release) error { return writeSource(r, name) })
	case "defaults":
		var texts []string
		for _, pattern := range marker.Defaults() {
			texts = append(texts, pattern.Text)
		}
		return writeLines(name, texts)
	case "short":
		return writeLines(name, []string{"ttl", "cch", "mcp", "1h\"", "pty"})
	case "literals":
		return writeSample(name, "2.1.113", `"([\w .:/-]{12,60})"`, count)
	case "names":
		return writeSample(name, "2.1.113", `\b((?:tengu|CLAUDE_CODE)_\w+)`, count)
	case "events":
		return writeSample(name, "2.1.270", `"(tengu_\w+)"`, count-2, "tengu_never_shipped", "tengu_cache_made_up")
	case "transcripts":
		_, err := transcripttest.WriteProjects(name, 1, int64(count)*1e6, 300)
		return err
	}
	return fmt.Errorf("no input is called %s", name)
}

// linkOrCopy avoids a symbolic link, which prettier refuses.
func linkOrCopy(r *release.Release, name string) error {
	if os.Link(r.Path, name) == nil {
		return nil
	}
	return os.WriteFile(name, r.File, 0o644)
}

func withRelease(argument string, work func(*release.Release) error) error {
	usual, err := cache.New("", os.Getenv)
	if err != nil {
		return err
	}
	note := func(text string) { log.Print(text) }
	library := library.Library{Store: npm.NewStore(usual, os.Environ(), note), Note: note}
	return library.With(context.Background(), argument, work)
}

// writeSource leaves only the JavaScript, so that a peer reads no more than it must.
func writeSource(r *release.Release, folder string) error {
	result, err := extract.Extract(context.Background(), r, extract.Options{Folder: folder})
	for _, file := range result.Files {
		if err == nil && file.Kind != release.KindSource {
			err = os.Remove(folder + "/" + file.Path)
		}
	}
	return err
}

// writeSample draws markers from one release, so other releases lack some of them, as with a real list.
func writeSample(name, version, expression string, count int, more ...string) error {
	return withRelease(version, func(r *release.Release) error {
		var texts []string
		for _, match := range regexp.MustCompile(expression).FindAllSubmatch(slices.Concat(r.Sources()...), -1) {
			texts = append(texts, strings.TrimSpace(string(match[1])))
		}
		slices.Sort(texts)
		texts = slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return len(text) < 12 })
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		return writeLines(name, append(texts[:count], more...))
	})
}

func writeLines(name string, lines []string) error {
	return os.WriteFile(name, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}
