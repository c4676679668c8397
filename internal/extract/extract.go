// Package extract writes a release's modules and assets into a folder.
package extract

import (
	"context"
	"encoding/json"
	"fmt"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/npm"
	"ccassay/internal/parallel"
)

// Options says where and how to extract.
type Options struct {
	Folder string
	Pretty bool
	// Force allows replacing files that exist.
	Force bool
}

// Extract writes nothing outside the folder, and nothing at all if a file is in
// the way. After a failure or Ctrl-C it removes what it wrote, which would only block the next run.
func Extract(ctx context.Context, r *release.Release, options Options) (release.Manifest, error) {
	if r.File == nil {
		return release.Manifest{}, fmt.Errorf("%s is an extracted folder already; pass the release that it came from", r.Label)
	}
	files, stringsUnknown := plan(r)
	if len(files) > release.MaxExtractedFiles {
		return release.Manifest{}, fmt.Errorf("%s: its %d modules are over the limit of %d", r.Label, len(files), release.MaxExtractedFiles)
	}
	manifest := release.Manifest{Releases: []finders.Identity{r.Identity}, HasSource: r.HasSource(), Folder: options.Folder}
	if !r.HasSource() {
		manifest.Notes = append(manifest.Notes, "There is no source: this build was compiled ahead of time and holds no JavaScript.")
	}
	if stringsUnknown != nil {
		manifest.Notes = append(manifest.Notes, "Its strings are unknown: "+stringsUnknown.Error()+".")
	}
	ctx, stop := npm.Interruptible(ctx)
	defer stop()
	w := &writer{options: options}
	err := w.writeAll(ctx, files, &manifest)
	w.close(err != nil)
	return manifest, err
}

func (w *writer) writeAll(ctx context.Context, files []plannedFile, manifest *release.Manifest) error {
	if err := w.prepare(files); err != nil {
		return err
	}
	if err := parallel.For(len(files), func(i int) error { return w.write(ctx, &files[i]) }); err != nil {
		return err
	}
	for _, file := range files {
		manifest.Files = append(manifest.Files, file.ExtractedFile)
		if w.options.Pretty && file.Kind == release.KindSource && !file.Pretty {
			manifest.Notes = append(manifest.Notes, file.Path+" is not laid out, because it is damaged, too deeply nested, or holds an HTML-like comment.")
		}
	}
	return w.write(ctx, &plannedFile{
		ExtractedFile: release.ExtractedFile{Path: release.ManifestName},
		decode:        func() ([]byte, error) { return json.MarshalIndent(manifest, "", " ") },
	})
}
