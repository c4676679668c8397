package old

import (
	"ccassay/finders"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

// lookInAssets revisits the markers that the program lacks, since text moves between source and assets.
func (s *MarkerSet) lookInAssets(p *finders.Program, counts []Count, lacking []int) error {
	if len(lacking) == 0 || len(p.Assets) == 0 {
		return nil
	}
	inAssets, err := s.countInAssets(p, lacking)
	if err != nil {
		return err
	}
	for _, i := range lacking {
		switch {
		case inAssets[i].Found() && (counts[i].Number != nil || !p.HasSource()):
			counts[i] = inAssets[i]
		case inAssets[i].Number == nil && counts[i].Number != nil:
			counts[i].Number, counts[i].Reason = nil, inAssets[i].Reason
		}
	}
	return nil
}

func (s *MarkerSet) countInAssets(p *finders.Program, wanted []int) ([]Count, error) {
	texts, failures := make([][]byte, len(p.Assets)), make([]error, len(p.Assets))
	err := parallel.For(len(texts), func(i int) error {
		texts[i], failures[i] = p.Assets[i].Text()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, failure := range failures {
		if failure != nil {
			return s.allUnknown(BasisAssets, failure), nil
		}
	}
	return s.countIn(haystack{
		Corpus: search.Corpus{Texts: texts},
		basis:  BasisAssets,
		spell:  asTyped,
		locate: func(text, offset int) finders.Location {
			return finders.Location{Module: p.Assets[text].Name, Offset: offset}
		},
	}, wanted)
}

func (s *MarkerSet) allUnknown(basis Basis, cause error) []Count {
	counts := make([]Count, len(s.Markers))
	for i := range counts {
		counts[i] = Count{Basis: basis, Reason: cause.Error()}
	}
	return counts
}
