package release

import (
	"bytes"
	"cmp"
	"sync"
	"unicode/utf8"

	"ccassay/bunbundle"
	"ccassay/elfscan"
	"ccassay/finders"
)

func (r *Release) readExecutable(executable *elfscan.Executable) error {
	bundle, err := bunbundle.Parse(r.File[executable.Payload.Start:executable.Payload.End], executable.Overlay)
	if err != nil {
		return err
	}
	r.Bundle, r.Container, r.Layout = bundle, executable.Container, layoutOf(bundle)
	r.Platform = cmp.Or(executable.Platform, finders.AnyPlatform)
	r.Regions = sync.OnceValue(func() []finders.Region { return regionsOf(len(r.File), executable, bundle) })
	r.Modules = make([]finders.Module, 0, len(bundle.Modules))
	for i := range bundle.Modules {
		module := &bundle.Modules[i]
		switch {
		case !module.IsJavaScript():
			r.Assets = append(r.Assets, finders.Asset{Name: module.Name(), Text: func() ([]byte, error) { return textOf(module) }})
		case r.HasSource():
			if i == bundle.Entry {
				r.Entry = len(r.Modules)
			}
			r.Modules = append(r.Modules, finders.Module{Name: module.Name(), Source: sourceOf(module)})
		}
	}
	if r.HasSource() {
		r.Tables, r.Version = noTables, versionInSource(&r.Program)
	} else {
		tables, version, err := r.readTables()
		r.Tables, r.Version = func() (*finders.Tables, error) { return tables, err }, version
		if image, err := bundle.Image(); err == nil { // Tables has the error
			r.Image = image.Bytes()
		}
	}
	return nil
}

// layoutOf counts a program whose entry is empty as compiled even without a
// known image, so that a new kind of build gives unknown and not zero.
func layoutOf(bundle *bunbundle.Bundle) finders.Layout {
	entry := &bundle.Modules[bundle.Entry]
	if bundle.IsCompiled() || len(entry.Contents) == 0 || !entry.IsJavaScript() {
		return finders.Compiled
	}
	for i := range bundle.Modules {
		if module := &bundle.Modules[i]; module != entry && entry.IsESM && module.IsESM {
			return finders.Chunks
		}
	}
	return finders.Bundle
}

// sourceOf leaves Latin-1 as it is: proving it ASCII would cost as much as a search.
func sourceOf(module *bunbundle.Module) []byte {
	if module.Encoding == finders.UTF16 {
		return module.Encoding.Decode(module.Contents)
	}
	return module.Contents
}

func textOf(module *bunbundle.Module) ([]byte, error) {
	content, err := module.Decode()
	storedAsString := module.Encoding != finders.UTF8
	if err != nil || !storedAsString && !isText(content) {
		return nil, err
	}
	return content, nil
}

func isText(content []byte) bool { return bytes.IndexByte(content, 0) < 0 && utf8.Valid(content) }

func regionsOf(size int, executable *elfscan.Executable, bundle *bunbundle.Bundle) []finders.Region {
	claims := append(bundle.Regions(executable.Payload.Start),
		finders.Region{Kind: finders.RegionSignature, Start: executable.Signature.Start, End: executable.Signature.End},
		// The other architectures of a universal file have payloads of their own.
		finders.Region{Kind: finders.RegionUnknown, End: executable.Image.Start},
		finders.Region{Kind: finders.RegionUnknown, Start: executable.Image.End, End: size},
	)
	outside := finders.RegionRuntime
	if executable.Container == elfscan.None {
		outside = finders.RegionIndex
	}
	return finders.Tile(finders.Region{Kind: outside, End: size}, claims)
}
