package search

import (
	"errors"
	"fmt"
	"io"

	"ccassay/finders"
)

// SourceOf returns a program's modules, with their digest if one can be kept.
func SourceOf(p *finders.Program) Corpus {
	texts := p.Sources()
	return Corpus{Texts: texts, Digest: KeptDigest(p, "source", len(texts), func() ([][]byte, finders.Unknown) { return texts, "" })}
}

// KeptDigest returns the digest of some texts of a program, and makes it if there is none.
// It is nil where none can be kept, since making one takes longer than many searches.
func KeptDigest(p *finders.Program, name string, count int, texts func() ([][]byte, finders.Unknown)) *Digest {
	if p.Shortcuts == nil {
		return nil
	}
	key := fmt.Sprintf("%s-digest-%d", name, digestFormat)
	if kept := OpenDigest(p.Shortcuts.Load(key), count); kept != nil {
		return kept
	}
	p.Shortcuts.Store(key, digested(texts))
	return OpenDigest(p.Shortcuts.Load(key), count)
}

// digested is texts that are read only once the cache has a file ready for their digest.
type digested func() ([][]byte, finders.Unknown)

func (texts digested) WriteTo(w io.Writer) (int64, error) {
	all, unknown := texts()
	if unknown != "" {
		return 0, errors.New(string(unknown))
	}
	written, err := w.Write(WriteDigest(all))
	return int64(written), err
}
