package query

import (
	"slices"
	"sync"

	"ccassay/finders"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

// assetReaders inflate each asset at most once.
type assetReaders []func() ([]byte, error)

// AssetTexts returns the text of each asset, in order, and nil for one that is not text.
func (b *Build) AssetTexts() ([][]byte, finders.Unknown) {
	return b.inflate(func(int) bool { return true })
}

func (b *Build) inflate(isWanted func(asset int) bool) ([][]byte, finders.Unknown) {
	readers, _ := Shared(b, func(b *Build) (readers assetReaders, _ finders.Unknown) {
		for _, asset := range b.Assets {
			readers = append(readers, sync.OnceValues(asset.Text))
		}
		return readers, ""
	})
	texts := make([][]byte, len(readers))
	err := parallel.For(len(texts), func(i int) (err error) {
		if isWanted(i) {
			texts[i], err = readers[i]()
		}
		return err
	})
	if err != nil {
		return nil, finders.Unknown(err.Error())
	}
	return texts, ""
}

type assetDigest struct{ *search.Digest }

// assetsThatCanHold is AssetTexts with nil for the assets that no pattern can match, which saves inflating them.
func (b *Build) assetsThatCanHold(patterns []Pattern) ([][]byte, finders.Unknown) {
	var needles [][]byte
	for _, pattern := range patterns {
		if pattern.IsRegex {
			if pattern.regex.Required() == nil {
				return b.AssetTexts()
			}
			needles = append(needles, pattern.regex.Required()...)
		}
		for _, reading := range pattern.Readings() {
			needles = append(needles, []byte(reading))
		}
	}
	digest, _ := Shared(b, func(b *Build) (assetDigest, finders.Unknown) {
		return assetDigest{search.KeptDigest(b.Program, "assets", len(b.Assets), b.AssetTexts)}, ""
	})
	if digest.Digest == nil {
		return b.AssetTexts()
	}
	pieces := digest.Pieces(needles)
	return b.inflate(func(asset int) bool {
		_, found := slices.BinarySearchFunc(pieces, asset, func(piece search.Match, asset int) int { return piece.Text - asset })
		return found
	})
}
