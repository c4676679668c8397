package assay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/library"
)

// Subject is what an argument names: an open release, or a folder that probe --keep wrote.
type Subject struct {
	finders.Identity
	// Build answers unknown to everything where there is only a folder.
	Build *query.Build

	// One of these is set.
	release *release.Release
	kept    *kept
}

// SubjectOf is valid for as long as the release is open.
func SubjectOf(r *release.Release) Subject {
	return Subject{Identity: r.Identity, Build: query.New(&r.Program), release: r}
}

func keptSubject(folder string) (Subject, error) {
	k, err := readKept(folder)
	if err != nil {
		return Subject{}, fmt.Errorf("%s: %w", folder, err)
	}
	program := &finders.Program{
		Identity: k.Release, Discard: func([]byte) {}, Regions: func() []finders.Region { return nil },
		Tables: func() (*finders.Tables, error) {
			return nil, errors.New("a folder of recordings holds none of the release's bytes")
		},
	}
	program.Layout = finders.Compiled
	return Subject{Identity: k.Release, Build: query.New(program), kept: k}, nil
}

// IsKept reports a subject that has recordings, and no release to read or run.
func (s Subject) IsKept() bool { return s.kept != nil }

// IsKept reports whether an argument names a folder of recordings. As with any path, a version of the same name wins.
func IsKept(ctx context.Context, lib *library.Library, argument string) bool {
	if !release.HoldsRecordings(argument) {
		return false
	}
	references, err := lib.Resolve(ctx, argument)
	return err == nil && len(references) == 1 && references[0].Path == argument
}

// With opens the one subject that an argument names, for as long as work runs.
func With(ctx context.Context, lib *library.Library, argument string, work func(Subject) error) error {
	if !IsKept(ctx, lib, argument) {
		return lib.With(ctx, argument, func(r *release.Release) error { return work(SubjectOf(r)) })
	}
	subject, err := keptSubject(argument)
	if err != nil {
		return err
	}
	return work(subject)
}

// Map applies work to each subject that the arguments name, and returns the results in order.
func Map[Result any](ctx context.Context, lib *library.Library, arguments []string, work func(Subject) (Result, error)) (results []Result, err error) {
	for len(arguments) > 0 && err == nil {
		end := slices.IndexFunc(arguments, func(argument string) bool { return IsKept(ctx, lib, argument) })
		if end < 0 {
			end = len(arguments)
		}
		var some []Result
		if end > 0 {
			some, err = library.Map(ctx, lib, arguments[:end], func(r *release.Release) (Result, error) { return work(SubjectOf(r)) })
		} else {
			some = make([]Result, 1)
			err = With(ctx, lib, arguments[0], func(subject Subject) (err error) {
				some[0], err = work(subject)
				return err
			})
		}
		results, arguments = append(results, some...), arguments[max(end, 1):]
	}
	return results, err
}

// Artefact identifies the exact file that was examined.
type Artefact struct {
	finders.Identity
	Bytes  int    `json:"bytes"`
	SHA256 string `json:"sha256"`
	// BunVersion is empty for a script, and where the executable does not state one.
	BunVersion string `json:"bun_version"`
}

func (s Subject) artefact() Artefact {
	if s.kept != nil {
		return s.kept.Artefact
	}
	artefact := Artefact{Identity: s.Identity, Bytes: s.release.Size(), SHA256: s.release.SHA256()}
	artefact.BunVersion, _ = s.release.BunVersion()
	return artefact
}
