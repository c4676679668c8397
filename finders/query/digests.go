package query

import (
	"errors"
	"fmt"
	"io"

	"ccassay/finders"
	"ccassay/internal/search"
)

// digest returns the kept digest of some texts, and makes it if there is none.
// It is nil where none can be kept, since making one takes longer than many searches.
func (b *Build) digest(name string, count int, texts digested) *search.Digest {
	if b.Shortcuts == nil {
		return nil
	}
	key := fmt.Sprintf("%s-digest-%d", name, search.DigestFormat)
	if kept := search.OpenDigest(b.Shortcuts.Load(key), count); kept != nil {
		return kept
	}
	b.Shortcuts.Store(key, texts)
	return search.OpenDigest(b.Shortcuts.Load(key), count)
}

// digested is texts that are read only once the cache has a file ready for their digest.
type digested func() ([][]byte, finders.Unknown)

func (texts digested) WriteTo(w io.Writer) (int64, error) {
	all, unknown := texts()
	if unknown != "" {
		return 0, errors.New(string(unknown))
	}
	written, err := w.Write(search.WriteDigest(all))
	return int64(written), err
}

type sourceCorpus search.Corpus

// source returns the modules, ready to be searched.
func (b *Build) source() search.Corpus {
	corpus, _ := Shared(b, func(b *Build) (sourceCorpus, finders.Unknown) {
		texts := b.Sources()
		return sourceCorpus{Texts: texts, Digest: b.digest("source", len(texts), func() ([][]byte, finders.Unknown) { return texts, "" })}, ""
	})
	return search.Corpus(corpus)
}
