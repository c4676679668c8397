package release

import (
	"bytes"
	"cmp"
	"sync"
	"unicode/utf8"

	"ccassay/bunbundle"
	"ccassay/elfscan"
	"ccassay/internal/program"
)

func (r *Release) readExecutable(executable *elfscan.Executable) error {
	bundle, err := bunbundle.Parse(r.File[executable.Payload.Start:executable.Payload.End], executable.Overlay)
	if err != nil {
		return err
	}
	r.Bundle, r.Container, r.Layout = bundle, executable.Container, layoutOf(bundle)
	r.Platform = cmp.Or(executable.Platform, program.AnyPlatform)
	r.Regions = sync.OnceValue(func() []program.Region { return regionsOf(len(r.File), executable, bundle) })
	r.Modules = make([]program.Module, 0, len(bundle.Modules))
	for i := range bundle.Modules {
		module := &bundle.Modules[i]
		switch {
		case !module.IsJavaScript():
			r.Assets = append(r.Assets, program.Asset{Name: module.Name(), Text: func() ([]byte, error) { return textOf(module) }})
		case r.HasSource():
			if i == bundle.Entry {
				r.Entry = len(r.Modules)
			}
			r.Modules = append(r.Modules, program.Module{Name: module.Name(), Source: sourceOf(module)})
		}
	}
	if r.HasSource() {
		r.Tables, r.Version = noTables, versionInSource(&r.Program)
	} else {
		r.Tables = sync.OnceValues(bundle.Tables)
		r.Version = versionInTables(&r.Program)
	}
	return nil
}

// layoutOf counts a program whose entry is empty as compiled even without a
// known image, so that a new kind of build gives unknown and not zero.
func layoutOf(bundle *bunbundle.Bundle) program.Layout {
	entry := &bundle.Modules[bundle.Entry]
	if bundle.IsCompiled() || len(entry.Contents) == 0 || !entry.IsJavaScript() {
		return program.Compiled
	}
	for i := range bundle.Modules {
		if module := &bundle.Modules[i]; module != entry && entry.IsESM && module.IsESM {
			return program.Chunks
		}
	}
	return program.Bundle
}

// sourceOf leaves Latin-1 as it is: proving it ASCII would cost as much as a search.
func sourceOf(module *bunbundle.Module) []byte {
	if module.Encoding == program.UTF16 {
		return module.Encoding.Decode(module.Contents)
	}
	return module.Contents
}

func textOf(module *bunbundle.Module) ([]byte, error) {
	content, err := module.Decode()
	storedAsString := module.Encoding != program.UTF8
	if err != nil || !storedAsString && (bytes.IndexByte(content, 0) >= 0 || !utf8.Valid(content)) {
		return nil, err
	}
	return content, nil
}

func regionsOf(size int, executable *elfscan.Executable, bundle *bunbundle.Bundle) []program.Region {
	claims := append(bundle.Regions(executable.Payload.Start),
		program.Region{Kind: program.RegionSignature, Start: executable.Signature.Start, End: executable.Signature.End},
		// The other architectures of a universal file have payloads of their own.
		program.Region{Kind: program.RegionUnknown, End: executable.Image.Start},
		program.Region{Kind: program.RegionUnknown, Start: executable.Image.End, End: size},
	)
	outside := program.RegionRuntime
	if executable.Container == elfscan.None {
		outside = program.RegionIndex
	}
	return program.Tile(program.Region{Kind: outside, End: size}, claims)
}
