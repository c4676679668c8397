package aot

import (
	"iter"

	"ccassay/finders"
	"ccassay/internal/parallel"
)

// Tables reads the strings and constant arrays. It fails rather than return a
// list that might be missing something.
func (m *Image) Tables() (*finders.Tables, error) {
	var spanned, packed []finders.StringList
	var constants constantTable
	err := parallel.Do(
		func() (err error) {
			spanned, err = m.spannedLists()
			if err != nil {
				return err
			}
			return checkCoverage(m.section(sectionText), spanned)
		},
		func() (err error) {
			packed, err = m.packedLists()
			if err != nil {
				return err
			}
			constants, err = m.constants()
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	return &finders.Tables{
		Format:   m.Format,
		Lists:    append(spanned, packed...),
		Complete: m.hasInlinedList(),
		Arrays: func(prefixes ...[]byte) iter.Seq[finders.ConstantArray] {
			return constants.arrays(&spanned[0], prefixes)
		},
	}, nil
}
